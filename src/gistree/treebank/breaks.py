"""How strongly a text breaks between one EDU and the next."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from gistree.document import Document, Span
from gistree.parsing.features import unit_openers
from gistree.text.layout import Block, find_layout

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

    starts = np.array([edu.start for edu in edus])

    def crossings(units: Sequence[Span | Block]) -> list[int]:
        return list(np.flatnonzero(unit_openers(starts, units)[1:]))

    for gap in crossings(document.sentences):
        breaks[gap] = Break.SENTENCE
    if paragraphs and ("\n" in text or "\r" in text):
        for gap in crossings(find_layout(text).blocks):
            if breaks[gap] == Break.SENTENCE:
                breaks[gap] = Break.PARAGRAPH
    return breaks
