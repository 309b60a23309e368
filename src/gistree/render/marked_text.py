"""A text as HTML, with some ranges of it marked."""

from bisect import bisect_right
from collections.abc import Iterable

from gistree.render.text import markup
from gistree.tree import Range


class MarkedText:
    """A text and the ranges of code points to mark in it, which must not overlap."""

    def __init__(self, text: str, marks: Iterable[Range]) -> None:
        self._text = text
        self._edges = [edge for mark in sorted(marks) for edge in mark]

    def html(self, start: int, end: int) -> str:
        """One stretch of the text. A mark that crosses either end is cut there."""
        parts = []
        index = bisect_right(self._edges, start)
        while start < end:
            stop = min(self._edges[index], end) if index < len(self._edges) else end
            piece = markup(self._text[start:stop])
            parts.append(f"<mark>{piece}</mark>" if index % 2 else piece)
            start, index = stop, index + 1
        return "".join(parts)
