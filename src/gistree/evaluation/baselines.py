"""Trees that ignore the words: the floor that any parser should clear."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from gistree.document import Document
from gistree.errors import UsageError
from gistree.tree import Node, Tree, in_preorder

BASELINES = ("right", "left", "hierarchical-right", "hierarchical-left")


def branching(document: Document, kind: str, nuclearity: str = "NS", relation: str | None = None) -> Document:
    """The document with a tree that branches one way, and has one label on every node.

    The hierarchical kinds branch inside each of the document's sentences, then over the sentences.
    """
    if kind not in BASELINES:
        raise UsageError(f"the baseline must be one of {', '.join(BASELINES)}, not {kind!r}")
    size = len(document.edus)
    cuts = {0, size}
    if kind.startswith("hierarchical"):
        starts = [edu.start for edu in document.edus]
        cuts.update(bisect_left(starts, sentence.start) for sentence in document.sentences)
    edges = sorted(cuts)
    runs = [edges, *(range(start, end + 1) for start, end in pairwise(edges))]
    nodes = (
        Node(bounds, nuclearity, relation) for run in runs for bounds in _chain(run, kind.endswith("right"))
    )
    return replace(document, tree=Tree(size, in_preorder(nodes)))


def majority_label(documents: Iterable[Document]) -> tuple[str, str | None]:
    """The commonest nuclearity in these trees, and the commonest relation that goes with it."""
    labels = [
        (node.nuclearity, node.relation) for document in documents for node in document.tree.binarized()
    ]
    if not labels:
        return "NS", None
    nuclearity = Counter(roles for roles, _ in labels).most_common(1)[0][0]
    return Counter(label for label in labels if label[0] == nuclearity).most_common(1)[0][0]


def _chain(edges: Sequence[int], rightward: bool) -> Iterator[tuple[int, int, int]]:
    for at in range(1, len(edges) - 1):
        yield (edges[at - 1], edges[at], edges[-1]) if rightward else (edges[0], edges[at], edges[at + 1])
