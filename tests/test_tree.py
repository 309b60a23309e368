import pytest
from hypothesis import given, settings
from tree_samples import nodes_over, rain

from gistree.errors import InputError
from gistree.relations import GUM_MONONUCLEAR, GUM_MULTINUCLEAR, relation_class
from gistree.tree import Node, Tree


@pytest.mark.parametrize(
    ("nuclearity", "relations", "expected"),
    [
        ("NNN", "aaa", [((0, 1, 3), "NN", "a"), ((1, 2, 3), "NN", "a")]),
        ("SNS", "a.b", [((0, 1, 3), "SN", "a"), ((1, 2, 3), "NS", "b")]),
        ("NSS", ".ab", [((0, 2, 3), "NS", "b"), ((0, 1, 2), "NS", "a")]),
        ("SSN", "ab.", [((0, 1, 3), "SN", "a"), ((1, 2, 3), "SN", "b")]),
        ("NNS", "aab", [((0, 2, 3), "NS", "b"), ((0, 1, 2), "NN", "a")]),
    ],
)
def test_wide_nodes_branch_right_where_a_nucleus_allows(nuclearity, relations, expected):
    tree = Tree(3, (Node.from_children((0, 1, 2, 3), nuclearity, relations),))
    assert tree.binarized().nodes == tuple(Node(*node) for node in expected)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(nodes_over(9, mixed=True))
def test_binarizing_keeps_roots_and_heads(nodes):
    tree = Tree(9, nodes)
    binary = tree.binarized()
    binary.validate()
    assert binary.roots == tree.roots
    assert len(binary) == 9 - len(tree.roots)
    assert tree.heads().items() <= binary.heads().items()


def test_roots_of_a_forest_include_unattached_edus():
    assert Tree(5, (Node((1, 2, 3), "NS"),)).roots == [(0, 1), (1, 3), (3, 4), (4, 5)]
    assert Tree(1).roots == [(0, 1)]
    assert Tree().roots == []


def test_walk_visits_nodes_and_edus_in_preorder():
    visits = [(unit, place, depth) for unit, _, place, depth in rain().tree.walk()]
    assert visits == [
        ((0, 4), 0, 0),
        ((0, 2), 0, 1),
        ((0, 1), 0, 2),
        ((1, 2), 1, 2),
        ((2, 4), 1, 1),
        ((2, 3), 0, 2),
        ((3, 4), 1, 2),
    ]
    assert rain().tree.heads()[0, 4] == 1


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [
        ([Node((0, 1), "N")], "three or more bounds"),
        ([Node((0, 2, 1), "NS")], "rising order"),
        ([Node((3, 4, 5), "NS")], "outside the 4 EDUs"),
        ([Node((0, 1, 2), "SS")], "at least one N"),
        ([Node((0, 1, 2), "NSS")], "2 letters"),
        ([Node((0, 1, 3), "NS")], r"no node spans EDUs \[1, 3\)"),
        ([Node((0, 1, 2), "NS"), Node((1, 2, 3), "NS")], "overlaps"),
        ([Node((0, 2, 4), "NS"), Node((2, 3, 4), "NS"), Node((0, 1, 2), "NS")], "pre-order"),
    ],
)
def test_validate_names_the_fault(nodes, cause):
    with pytest.raises(InputError, match=cause):
        Tree(4, tuple(nodes)).validate()


def test_gum_has_32_relations_in_15_classes():
    relations = {*GUM_MONONUCLEAR, *GUM_MULTINUCLEAR}
    assert (len(relations), len(set(map(relation_class, relations)))) == (32, 15)
    assert relation_class("non-volitional-cause") == "non-volitional-cause"
