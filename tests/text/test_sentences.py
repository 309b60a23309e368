from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gistree.text.layout import find_layout
from gistree.text.sentences import split_sentences


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text, find_layout(text))]


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Okafor 😀 paid 3.50 for it.", "She left."],
        ["It broke.", "**Nobody** minded.", "*So* be it."],
        ["He said “It is cheap. It is waterproof.” and left.", "We bought it."],
        ['I have the 12" one.', "It spins.", 'The 16" does not.', "'Odd,' she said.", '"Very."'],
        ["See https://example.org/a.B?c=D for more.", "Then call."],
    ],
)
def test_splits_between_sentences_only(expected):
    assert sentences(" ".join(expected)) == expected


def test_list_numbers_stay_with_their_items():
    assert sentences("1. Stop it. Wait.\n2. Start it.") == ["1. Stop it.", "Wait.", "2. Start it."]


def test_a_long_paragraph_splits_as_a_short_one_does():
    assert (
        sentences("The boat (a new one) left at 3.5 knots. " * 700)
        == ["The boat (a new one) left at 3.5 knots."] * 700
    )


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text(st.sampled_from('Ab. ?"\n*#-|`😀\u00a0\ud800。') | st.characters(), max_size=80))
def test_sentences_cover_every_visible_character_once(text):
    ranges = split_sentences(text, find_layout(text))
    assert all(start < end and text[start:end] == text[start:end].strip() for start, end in ranges)
    assert all(left[1] <= right[0] for left, right in pairwise(ranges))
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())
