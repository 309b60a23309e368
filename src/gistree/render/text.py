"""Users' text made fit to display: harmless, measured and wrapped."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from html import escape

# Controls become their visible pictures, such as ␛. Surrogates, non-characters and the marks that
# reorder a line have none.
_PICTURES = {chr(code): chr(0x2400 + code) for code in range(0x20)} | {"\x7f": "␡"}
_UNSAFE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def harmless(text: str) -> str:
    """Replace what could act on a terminal or break XML, one character for one. Line ends and tabs stay."""
    return _UNSAFE.sub(lambda match: " " if match[0].isspace() else _PICTURES.get(match[0], "\ufffd"), text)


def printable(text: str) -> str:
    """The text as one harmless line."""
    return harmless(" ".join(text.split()))


def markup(text: str) -> str:
    """The text as harmless content or attribute value of HTML or SVG."""
    return escape(harmless(text))


def columns(text: str) -> int:
    """How many cells of a terminal the text takes."""
    if text.isascii():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in text
        if unicodedata.category(character) not in ("Mn", "Me", "Cf")
    )


def wrap(text: str, width: float, measure: Callable[[str], float] = columns) -> list[str]:
    """The text as printable lines that `measure` at most `width`. There is always one."""
    text = printable(text)
    if measure(text) <= width:
        return [text]
    lines: list[str] = []
    line, used, space = "", 0.0, measure(" ")
    for word in text.split(" "):
        for piece, size in _pieces(word, width, measure):
            if line and used + space + size <= width:
                line, used = f"{line} {piece}", used + space + size
            else:
                lines.append(line)
                line, used = piece, size
    return [*lines[1:], line]


def _pieces(word: str, width: float, measure: Callable[[str], float]) -> Iterator[tuple[str, float]]:
    """A word with its size, cut between visible characters if no line can hold it."""
    if (size := measure(word)) <= width:
        yield word, size
        return
    import regex

    piece, size = "", 0.0
    for character in regex.findall(r"\X", word):
        added = measure(character)
        if piece and size + added > width:
            yield piece, size
            piece, size = "", 0.0
        piece, size = piece + character, size + added
    yield piece, size
