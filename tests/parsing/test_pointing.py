import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gistree.parsing.pointing import ABSENT, Step, allowed_splits, point_to_edu_ends, point_to_splits
from gistree.tree import Node, Tree


def any_split(start, end):
    return np.arange(start + 1, end)


def by_recursion(scores, start, end):
    if end - start < 2:
        return []
    split = max(range(start + 1, end), key=scores.__getitem__)
    return [[start, split, end], *by_recursion(scores, start, split), *by_recursion(scores, split, end)]


@pytest.mark.parametrize("decoder", ["path", "stack"])
@given(st.permutations(range(14)))
def test_decoders_agree_with_plain_recursion(decoder, order):
    scores = np.array(order)
    nodes = point_to_splits([(0, 14)], any_split, lambda step: step.best(scores[step.candidates]), decoder)
    assert nodes.tolist() == by_recursion(scores, 0, 14)


def test_the_stack_goes_depth_first_and_knows_parent_and_sibling():
    seen = []

    def halve(step):
        seen.extend(step.items.tolist())
        return step.best(-abs(2 * step.candidates - step.items[step.owners, :2].sum(1)))

    point_to_splits([(0, 12)], any_split, halve, "stack")
    assert seen[:4] == [[0, 12, ABSENT, ABSENT], [0, 6, 11, ABSENT], [0, 3, 5, ABSENT], [3, 6, 5, 2]]


@given(st.integers(0, 1000))
def test_groups_become_subtrees_whatever_the_scores(seed):
    rng = np.random.default_rng(seed)
    groups = [(1, 9), (2, 5), (5, 9), (9, 12)]
    candidates = allowed_splits(groups, np.ones(14, int))
    nodes = point_to_splits(
        [(0, 13)], candidates, lambda step: step.best(rng.random(len(step.owners))), "path"
    )
    Tree(13, tuple(Node(tuple(bounds), "NN") for bounds in nodes.tolist())).validate()
    assert set(groups) <= {(start, end) for start, _, end in nodes.tolist()}


def test_work_per_edu_is_bounded_on_a_long_chain():
    def candidates_per_edu(size):
        counts = []

        def first(step):
            counts.append(len(step.candidates))
            return step.offsets

        point_to_splits([(0, size)], allowed_splits([], np.ones(size + 1, int)), first, "path")
        return sum(counts) / size

    assert candidates_per_edu(10_000) < 1.5 * candidates_per_edu(1_000)


def test_the_segmenter_points_only_where_a_cut_is_allowed():
    may_cut = np.array([1, 0, 1, 0, 1, 1, 1, 0], bool)
    assert sorted(point_to_edu_ends([0, 5, 8], may_cut, lambda step: step.offsets)) == [2, 4, 6]


def test_probabilities_sum_to_one_for_each_decision():
    step = Step.of([(0, 3, 0), (3, 7, 0)], [np.arange(1, 3), np.arange(4, 7)])
    assert step.probabilities(np.array([900.0, 900, 0, 0, 0])) == pytest.approx([1 / 2] * 2 + [1 / 3] * 3)
