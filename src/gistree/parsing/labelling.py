"""From the network's probabilities to labelled nodes with a confidence."""

import numpy as np

from gistree.parsing.features import Boundary, Outline
from gistree.parsing.model import ParserModel
from gistree.parsing.trees import ScoredTree
from gistree.runtime.graph import Array
from gistree.tree import Node

_FLOOR = 1e-4


class Labeller:
    def __init__(self, model: ParserModel) -> None:
        self._settings, self._same_class = model.settings, model.same_class

    def nodes(self, tree: ScoredTree, outline: Outline, tags: Array) -> list[Node]:
        labels = self.best_labels(tree)
        evidence = self.evidence(tree, labels, outline, tags)
        weights = self._settings.calibration
        odds = evidence[:, 0] if weights is None else (evidence * weights).sum(axis=1)
        confidences = np.round(1 / (1 + np.exp(-odds)), 3).tolist()
        names = [self._settings.labels[label] for label in labels.tolist()]
        rows = zip(tree.splits.tolist(), names, confidences, strict=True)
        return [
            Node(tuple(bounds), nuclearity, relation, sure) for bounds, (nuclearity, relation), sure in rows
        ]

    def best_labels(self, tree: ScoredTree) -> Array:
        """The likeliest relation of the likeliest class."""
        best_class = np.einsum("nl,lc->nc", tree.labels, self._same_class).argmax(axis=1)
        return np.asarray((tree.labels * self._same_class[best_class]).argmax(axis=1))

    @staticmethod
    def evidence(tree: ScoredTree, labels: Array, outline: Outline, tags: Array) -> Array:
        """A row for each node, from which a logistic regression tells whether it is right.

        `tags` holds each word's boundary probabilities. The first column is the uncalibrated log odds.
        """
        start, split, end = tree.splits.T
        split_sure = np.ones(outline.size + 1)
        split_sure[split] = tree.sure
        edu_sure = np.append(1 - tags[outline.word_bounds[:-1], Boundary.NONE], 1)
        label_sure = tree.labels[np.arange(len(labels)), labels]
        sure = [
            label_sure,
            tree.sure,
            split_sure[start] * split_sure[end],
            edu_sure[tree.splits].prod(1),
        ]
        both = np.clip(label_sure * tree.sure, _FLOOR, 1 - _FLOOR)
        in_sentence = outline.boundaries[split] == Boundary.EDU.value
        columns = [np.log(both / (1 - both)), *np.log(np.maximum(sure, _FLOOR)), np.log(end - start)]
        return np.array([*columns, in_sentence, end - start == outline.size, np.ones(len(labels))]).T
