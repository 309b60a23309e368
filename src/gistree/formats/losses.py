"""What writing a document as a tree file leaves out, found by reading the file back."""

from collections import Counter
from collections.abc import Iterator

from gistree.document import Document
from gistree.tree import Tree


def losses(document: Document, reread: Document) -> Iterator[str]:
    """Phrases for whatever of the text and annotation did not come back."""
    texts = [edu.text for edu in document.edus]
    if _squeezed(document.text) != _squeezed("".join(texts)):
        yield "text outside the EDUs"
    if _squeezed("".join(texts)) != _squeezed(reread.text):
        yield "control characters"
    ours, theirs = document.tree, reread.tree
    if ours.nodes and not theirs.nodes:
        yield "trees"
    elif _shape(ours) != _shape(theirs):
        yield "the grouping of nodes that mix several nuclei with satellites"
    elif [node.child_relations for node in ours] != [node.child_relations for node in theirs]:
        yield "some relation names"
    if Counter(ours.secondary_edges) != Counter(theirs.secondary_edges):
        yield "some secondary edges" if theirs.secondary_edges else "secondary edges"
    if _signals(ours) != _signals(theirs):
        yield "some signals" if theirs.signals else "signals"


def routine_losses(document: Document, reread: Document) -> Iterator[str]:
    """Phrases for what no tree file is expected to hold."""
    if document.text.strip() != reread.text and _squeezed(document.text) == _squeezed(reread.text):
        yield "the text's own spacing"
    if document.sentences:
        yield "sentence boundaries"
    if any(node.confidence is not None for node in document.tree):
        yield "confidences"
    if document.fields:
        yield "other fields"


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _shape(tree: Tree) -> list[object]:
    return [(node.bounds, node.nuclearity) for node in tree]


def _signals(tree: Tree) -> Counter[object]:
    return Counter((each.source, each.target, each.type, each.subtype, each.status) for each in tree.signals)
