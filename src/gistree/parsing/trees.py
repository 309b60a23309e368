"""From the scores of splits and labels to one tree: greedily, or by the chances of all likely nodes."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from gistree.parsing.pointing import ABSENT, Item, Step, child_items, point_to_splits
from gistree.runtime.graph import Array
from gistree.tree import Range

Candidates = Callable[[int, int], Array]
Choices = tuple[Array, Array]
"""The candidate splits of a span, and their probabilities."""

_TEMPERATURE = 1.5  # A trained pointer is too sure of itself.


class Scorer(Protocol):
    def splits(self, step: Step) -> Array:
        """A score for each candidate. Steps must come in order, as each continues the one before."""

    def labels(self, splits: Array) -> Array:
        """Probabilities over the labels, for rows of (start, split, end)."""


@dataclass(frozen=True)
class ScoredTree:
    splits: Array
    """(start, split, end) for each node, in pre-order."""
    sure: Array
    """Each node's probability, leaving its label aside."""
    labels: Array
    """Each node's probabilities over the labels."""
    choices: dict[Range, Choices]
    """For each span of three EDUs or more."""


def greedy_tree(size: int, candidates: Candidates, scorer: Scorer, decoder: str) -> ScoredTree:
    choices: dict[Range, Choices] = {}
    sure = np.ones(size)

    def choose(step: Step) -> Array:
        scores = scorer.splits(step)
        best, probabilities = step.best(scores), step.probabilities(scores)
        sure[step.candidates[best]] = probabilities[best]
        choices.update(_choices(step, probabilities))
        return best

    splits = point_to_splits([(0, size)], candidates, choose, decoder)
    return ScoredTree(splits, sure[splits[:, 1]], scorer.labels(splits), choices)


def searched_tree(
    size: int, candidates: Candidates, scorer: Scorer, floor: float, same_class: Array
) -> ScoredTree:
    """The tree with the most nodes expected to be right in span, nuclearity and class."""
    chances, choices = _likely_nodes(size, candidates, scorer, floor)
    splits, weights = np.array(list(chances)), np.array(list(chances.values()))
    labels = scorer.labels(splits)
    classes = np.einsum("nl,lc->nc", labels, same_class)
    # A node can be right though its split is wrong, so all nodes over one span pool their chances.
    _, span = np.unique(splits[:, 0] * (size + 1) + splits[:, 2], return_inverse=True)
    pooled = np.zeros((span.max() + 1, labels.shape[1]))
    np.add.at(pooled, span, weights[:, None] * classes)
    chosen = _best_tree(size, splits, pooled[span, classes.argmax(axis=1)])
    sure = np.bincount(span, weights)[span[chosen]]
    return ScoredTree(splits[chosen], sure, labels[chosen], choices)


def _likely_nodes(
    size: int, candidates: Candidates, scorer: Scorer, floor: float
) -> tuple[dict[tuple[int, int, int], float], dict[Range, Choices]]:
    """Top-down, follow each span's best split and all others whose chance is above `floor`."""
    chances: dict[tuple[int, int, int], float] = defaultdict(float)
    choices: dict[Range, Choices] = {}
    # Each open span, with the chance and the decoder's item of each way that leads to it.
    ways: dict[Range, list[tuple[float, Item]]] = {(0, size): [(1.0, (0, size, ABSENT, ABSENT, 0))]}
    while True:
        reached = {span: sum(chance for chance, _ in found) for span, found in ways.items()}
        for (start, end), chance in reached.items():
            if end - start == 2:
                chances[start, start + 1, end] += chance
        rows = [max(found)[1] for (start, end), found in ways.items() if end - start > 2]
        if not rows:
            return chances, choices
        step = Step.of(rows, [candidates(*row[:2]) for row in rows])
        scores = scorer.splits(step)
        probabilities = step.probabilities(scores / _TEMPERATURE)
        choices = _choices(step, probabilities) | choices
        weights = probabilities * np.array([reached[row[:2]] for row in rows])[step.owners]
        kept = weights > floor
        kept[step.best(scores)] = True
        weights /= np.add.reduceat(probabilities * kept, step.offsets)[step.owners]
        ways = defaultdict(list)
        for row, split, chance in zip(
            *(column[kept].tolist() for column in (step.owners, step.candidates, weights)), strict=True
        ):
            start, end = rows[row][:2]
            chances[start, split, end] += chance
            for item in child_items(start, split, end, row):
                ways[item[:2]].append((chance, item))


def _best_tree(size: int, splits: Array, gains: Array) -> list[int]:
    """The rows, in pre-order, that make the tree of the greatest summed gain."""
    rows, values = splits.tolist(), gains.tolist()
    best = {(edu, edu + 1): (0.0, ABSENT) for edu in range(size)}
    for row in np.argsort(splits[:, 2] - splits[:, 0], kind="stable").tolist():
        start, split, end = rows[row]
        total = values[row] + best[start, split][0] + best[split, end][0]
        best[start, end] = max(best.get((start, end), (0.0, ABSENT)), (total, row))
    chosen, pending = [], [(0, size)]
    while pending:
        if (row := best[pending.pop()][1]) != ABSENT:
            start, split, end = rows[row]
            chosen.append(row)
            pending += [(split, end), (start, split)]
    return chosen


def _choices(step: Step, probabilities: Array) -> dict[Range, Choices]:
    firsts = step.offsets.tolist()
    return {
        (item[0], item[1]): (step.candidates[first:stop], probabilities[first:stop])
        for item, first, stop in zip(step.items.tolist(), firsts, [*firsts[1:], None], strict=True)
    }
