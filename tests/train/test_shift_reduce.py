import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gistree.document import Document
from gistree.errors import InputError
from gistree.train.shift_reduce import parser as shift_reduce
from gistree.train.shift_reduce.parser import ShiftReduceParser
from gistree.train.shift_reduce.transitions import State, derivation
from gistree.tree import Node, Tree
from gistree.treebank.search import search
from gistree.treebank.settings import PAPER

PATTERNS = [
    (
        ["If {} rains,", "we stay", "because {} is wet."],
        [((0, 1, 3), "SN", "condition"), ((1, 2, 3), "NS", "cause")],
    ),
    (
        ["They saw {},", "which was red,", "and left."],
        [((0, 2, 3), "NN", "list"), ((0, 1, 2), "NS", "elaboration")],
    ),
]


def make_documents(count, seed, relations=True):
    generator = random.Random(seed)
    documents = []
    for number in range(count):
        edus, nodes = PATTERNS[number % 2]
        nodes = [Node(bounds, roles, relation if relations else None) for bounds, roles, relation in nodes]
        documents.append(Document.from_edus([edu.format(generator.randrange(999)) for edu in edus], nodes))
    return documents


def parsed(parser, documents):
    return parser.parse([replace(each, tree=Tree(len(each.edus))) for each in documents])


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(1, 20), st.integers(0, 999))
def test_a_derivation_rebuilds_its_tree(size, seed):
    generator = random.Random(seed)
    tree = search([0] * size, [generator.uniform(0.1, 1) for _ in range(size)], 1, None, PAPER, seed).tree
    state = State(7, 7 + size)
    for action, _ in derivation(tree):
        state.apply(action)
    assert state.tree() == tree


def test_both_stages_are_learned():
    tests = [*make_documents(4, 1), Document.from_edus(["Alone."]), Document("")]
    assert parsed(ShiftReduceParser().fit(make_documents(40, 0)), tests) == tests


def test_a_second_fit_keeps_what_silver_trees_taught(monkeypatch):
    monkeypatch.setattr(shift_reduce, "BATCH_DOCUMENTS", 16)
    parser = ShiftReduceParser().fit(make_documents(40, 0, relations=False), epochs=2)
    parser.fit([Document.from_edus(["Stop", "now"], [Node((0, 1, 2), "NS")])], epochs=1)
    tests = make_documents(4, 1, relations=False)
    assert parsed(parser, tests) == tests


def test_there_must_be_trees_to_learn_from():
    with pytest.raises(InputError, match="no document has a tree"):
        ShiftReduceParser().fit([Document.from_edus(["Alone."])])
