"""Segmentation and Parseval counts for one pair of documents.

Items are keyed by position among the text's non-space characters, so the two sides may differ in
their EDUs and in their spacing (`School ,` against `School,`).
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate
from os.path import commonprefix

from gistree.document import Document, Span
from gistree.errors import InputError
from gistree.relations import relation_class
from gistree.tree import Range, Tree

COLUMNS = ("span", "nuclearity", "relation", "full", "relation_fine", "full_fine")
METRICS = (
    "segmentation",
    "segmentation_inside",
    *COLUMNS,
    *(f"rst_{column}" for column in COLUMNS),
)
UNLABELLED = "(none)"

Items = dict[Range, tuple[str, str | None]]
"""The nuclearity and relation of each constituent."""


@dataclass
class Tally:
    """For each metric the (matched, gold, predicted) counts, and the label pairs on matched spans."""

    counts: dict[str, tuple[int, int, int]] = field(default_factory=dict)
    nuclearities: Counter[tuple[str, str]] = field(default_factory=Counter)
    relations: Counter[tuple[str, str]] = field(default_factory=Counter)


def tally(gold: Document, predicted: Document, *, sentence_level: bool = False) -> Tally:
    """Compare two analyses of one text.

    At sentence level only the gold sentences that form a subtree count, as in Lin et al. (2019).
    """
    _check_same_text(gold, predicted)
    gold_edges, predicted_edges = _edges(gold), _edges(predicted)
    gold_tree, predicted_tree = gold.tree.binarized(), predicted.tree.binarized()
    sentences = _positions(gold.text, gold.sentences)
    result = Tally()

    gold_starts, predicted_starts = set(gold_edges[:-1]), set(predicted_edges[:-1])
    result.counts["segmentation"] = _overlap(gold_starts, predicted_starts)
    if sentences:
        given = set(sentences)
        result.counts["segmentation_inside"] = _overlap(gold_starts - given, predicted_starts - given)

    for prefix, items_of in (("", _parseval_items), ("rst_", _rst_parseval_items)):
        gold_items = items_of(gold_tree, gold_edges)
        predicted_items = items_of(predicted_tree, predicted_edges)
        counts = _compare(gold_items, predicted_items)
        result.counts.update({prefix + column: count for column, count in zip(COLUMNS, counts, strict=True)})
    return result


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _check_same_text(gold: Document, predicted: Document) -> None:
    if gold.text != predicted.text and (ours := _squeezed(gold.text)) != (theirs := _squeezed(predicted.text)):
        at = len(commonprefix([ours, theirs]))
        around = slice(max(0, at - 15), at + 15)
        name = "" if gold.id is None else f" of {gold.id!r}"
        raise InputError(
            f"the gold and predicted texts{name} differ in more than spacing: "
            f"{ours[around]!r} against {theirs[around]!r}"
        )


def _positions(text: str, spans: Iterable[Span]) -> list[int]:
    """How many non-space characters come before each span, and then how many there are in all."""
    starts = [span.start for span in spans]
    if not starts:
        return []
    pieces = zip([0, *starts], [*starts, len(text)], strict=True)
    return list(accumulate(len(_squeezed(text[start:end])) for start, end in pieces))


def _edges(document: Document) -> list[int]:
    return _positions(document.text, document.edus)


def _overlap(gold: set[int], predicted: set[int]) -> tuple[int, int, int]:
    return len(gold & predicted), len(gold), len(predicted)


def _parseval_items(tree: Tree, edges: list[int]) -> Items:
    """Original Parseval: every inner node, with the relation between its children."""
    return {(edges[node.start], edges[node.end]): (node.nuclearity, node.relation) for node in tree}


def _rst_parseval_items(tree: Tree, edges: list[int]) -> Items:
    """RST-Parseval: every child, with its own role and its relation to its parent."""
    return {
        (edges[start], edges[end]): (role, node.relation if role == "S" or node.multinuclear else "span")
        for node in tree
        for (start, end), role in zip(node.children, node.nuclearity, strict=True)
    }


def _compare(gold: Items, predicted: Items) -> list[tuple[int, int, int]]:
    matched = [0] * len(COLUMNS)
    for span in gold.keys() & predicted.keys():
        (gold_roles, gold_relation), (roles, relation) = gold[span], predicted[span]
        nuclearity, fine = roles == gold_roles, relation == gold_relation
        coarse = relation_class(relation or "") == relation_class(gold_relation or "")
        for column, hit in enumerate((True, nuclearity, coarse, nuclearity and coarse, fine, nuclearity and fine)):
            matched[column] += hit
    return [(count, len(gold), len(predicted)) for count in matched]
