"""Token numbers, by which rs4 and rsd files place their signals."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from gistree.document import Document
from gistree.formats.faults import FormatError
from gistree.formats.spelling import TOKEN
from gistree.tree import Range


class Tokens:
    """The space-separated tokens of a document's EDUs, numbered from 1."""

    def __init__(self, document: Document) -> None:
        text = document.text
        self._ranges = [
            token.span() for start, end in document.edus for token in TOKEN.finditer(text, start, end)
        ]
        self._starts = [start for start, _ in self._ranges]
        self._ends = [end for _, end in self._ranges]

    def ranges(self, numbers: Iterable[int], line: int) -> tuple[Range, ...]:
        """The offsets of the tokens that a signal on this line of a file names."""
        ranges = []
        for number in numbers:
            if not 1 <= number <= len(self._ranges):
                raise FormatError(
                    line, f"a signal names token {number}, but there are {len(self._ranges)} tokens"
                )
            ranges.append(self._ranges[number - 1])
        return tuple(ranges)

    def numbers(self, ranges: Iterable[Range]) -> list[int]:
        """The numbers of the tokens that these offsets touch."""
        return [
            index + 1
            for start, end in ranges
            for index in range(bisect_right(self._ends, start), bisect_left(self._starts, end))
        ]
