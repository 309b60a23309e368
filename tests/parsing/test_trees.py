import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gistree.parsing.pointing import allowed_splits
from gistree.parsing.trees import _TEMPERATURE, greedy_tree, searched_tree
from gistree.tree import Node, Tree


class RandomScorer:
    """Scores and labels that depend on the node alone."""

    def __init__(self, size, seed):
        rng = np.random.default_rng(seed)
        self.scores = rng.normal(scale=2, size=(size + 1,) * 3)
        self.probabilities = rng.dirichlet(np.ones(3), (size + 1,) * 3)

    def splits(self, step):
        return self.scores[tuple(step.splits().T)]

    def labels(self, splits):
        return self.probabilities[tuple(splits.T)]


def all_trees(scorer, start, end):
    """Every tree over a span, with its probability."""
    if end - start == 1:
        yield [], 1.0
        return
    weights = np.exp(scorer.scores[start, start + 1 : end, end] / _TEMPERATURE)
    for split, share in enumerate(weights / weights.sum(), start + 1):
        for left, left_chance in all_trees(scorer, start, split):
            for right, right_chance in all_trees(scorer, split, end):
                yield [(start, split, end), *left, *right], share * left_chance * right_chance


def any_split(size):
    return allowed_splits([], np.ones(size + 1, int))


@given(st.integers(2, 6), st.integers(0, 1000))
def test_an_unpruned_search_finds_the_tree_that_trying_all_finds(size, seed):
    scorer = RandomScorer(size, seed)
    trees = list(all_trees(scorer, 0, size))
    right = np.zeros((size + 1, size + 1, 3))
    for nodes, chance in trees:
        for node in nodes:
            right[node[0], node[2]] += chance * scorer.probabilities[node]

    def expected(nodes):
        return sum(right[node[0], node[2], scorer.probabilities[tuple(node)].argmax()] for node in nodes)

    found = searched_tree(size, any_split(size), scorer, 0, np.eye(3))
    assert expected(found.splits) == pytest.approx(max(expected(nodes) for nodes, _ in trees))
    assert found.sure == pytest.approx(right[found.splits[:, 0], found.splits[:, 2]].sum(axis=1))


@given(st.integers(0, 1000), st.sampled_from([0.01, 0.1]))
def test_a_pruned_search_gives_a_whole_tree_that_keeps_the_groups(seed, floor):
    groups = [(1, 9), (2, 5), (9, 12)]
    candidates = allowed_splits(groups, np.ones(14, int))
    splits = searched_tree(13, candidates, RandomScorer(13, seed), floor, np.eye(3)).splits.tolist()
    Tree(13, tuple(Node(tuple(bounds), "NN") for bounds in splits)).validate()
    assert {(0, 13), *groups} <= {(start, end) for start, _, end in splits}


@given(st.integers(0, 1000))
def test_a_search_that_follows_only_best_splits_is_greedy(seed):
    scorer = RandomScorer(12, seed)
    searched = searched_tree(12, any_split(12), scorer, 2, np.eye(3))
    assert searched.splits.tolist() == greedy_tree(12, any_split(12), scorer, "path").splits.tolist()
