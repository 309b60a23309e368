"""How strongly a text breaks between one EDU and the next."""

from bisect import bisect_right
from collections.abc import Iterable
from enum import IntEnum
from itertools import pairwise

from gistree.document import Document
from gistree.text.layout import find_layout

PARTING_MARKS = frozenset(",;:.!?…–—-")


class Break(IntEnum):
    NONE = 0
    PUNCTUATION = 1
    SENTENCE = 2
    PARAGRAPH = 3


def find_breaks(document: Document, *, punctuation: bool = True, paragraphs: bool = True) -> list[int]:
    """The `Break` after each EDU but the last. A paragraph break counts only between sentences."""
    text, edus = document.text, document.edus
    breaks: list[int] = [
        Break.PUNCTUATION if punctuation and text[edu.end - 1 : edu.end] in PARTING_MARKS else Break.NONE
        for edu in edus[:-1]
    ]

    def crossings(starts: Iterable[int]) -> list[int]:
        edges = list(starts)
        homes = [bisect_right(edges, edu.start) for edu in edus]
        return [gap for gap, (before, after) in enumerate(pairwise(homes)) if before != after]

    for gap in crossings(sentence.start for sentence in document.sentences):
        breaks[gap] = Break.SENTENCE
    if paragraphs and ("\n" in text or "\r" in text):
        for gap in crossings(block.start for block in find_layout(text).blocks):
            if breaks[gap] == Break.SENTENCE:
                breaks[gap] = Break.PARAGRAPH
    return breaks
