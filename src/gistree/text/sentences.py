"""Sentence boundaries by rule, for work that does not run the parser."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sentencex import get_sentence_boundaries

from gistree.text.layout import Layout

# The splitter takes quadratic time in a paragraph's length, so it gets long ones in pieces.
_PIECE = 10_000
_PLAIN_QUOTES = str.maketrans("“”„‘’", "\"\"\"''")
_ODD_SPACE = re.compile(r"[^\S ]")
_QUOTATION = re.compile(r'(?<!\w)"(?=\S)[^"]{1,240}(?<=\S)"(?!\w)')
_FULL_WIDTH_STOPS = "。！？"


def visible_text(text: str, layout: Layout) -> str:
    """`text` with blanks for its markup and one form of each space and quote. Offsets are unchanged."""
    pieces, done = [], 0
    for start, end in sorted(layout.markup):
        start = max(start, done)
        pieces += [text[done:start], " " * (end - start)]
        done = max(done, end)
    pieces.append(text[done:])
    return _ODD_SPACE.sub(" ", "".join(pieces)).translate(_PLAIN_QUOTES)


def split_sentences(text: str, layout: Layout) -> list[tuple[int, int]]:
    """Ranges that cover every visible character. Code, table rows and short quotations stay whole."""
    visible = visible_text(text, layout)
    sentences = []
    for block in layout.blocks:
        starts = [block.start]
        for start in () if block.whole else _later_starts(visible, block.start, block.end):
            while start > starts[-1] and visible[start - 1] == " " and not text[start - 1].isspace():
                start -= 1  # Opening markup belongs to the sentence that it opens.
            if start > starts[-1] and (text[start - 1].isspace() or text[start - 1] in _FULL_WIDTH_STOPS):
                starts.append(start)
        for start, end in pairwise([*starts, block.end]):
            sentences.append((start, start + len(text[start:end].rstrip())))
    return sentences


def _later_starts(visible: str, start: int, end: int) -> Iterator[int]:
    """Where the second and later sentences of a block begin."""
    while start < end:
        piece = visible[start : min(end, start + _PIECE)]
        quotations = [found.span() for found in _QUOTATION.finditer(piece)]
        cuts = [
            found["end_index"] - len(found["text"].lstrip())
            for found in get_sentence_boundaries("en", piece)[1:]
            if found["text"].strip()
        ]
        cuts = [cut for cut in cuts if cut and not any(left < cut < right for left, right in quotations)]
        yield from (start + cut for cut in cuts)
        start += cuts[-1] if cuts and start + _PIECE < end else _PIECE
