"""The blocks of a text (paragraphs, headings, list items, code) and how they nest."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from gistree.text.lines import split_lines, split_paragraphs
from gistree.text.markdown import ITEM_MARK, Kind, Structure, read_markdown

Range = tuple[int, int]

_LEADING_MARK = re.compile(rf"(?:{ITEM_MARK}|\(?(?:[a-z]|[ivx]{{2,4}}|\d\d?)\))(?=\s+\S)")
_HEADING_MARK = re.compile(r"\A[^\w#]*#{1,6}(?:\s+\d[\d.]*[.)](?=\s+\S))?|(?<=\s)#+\Z")
# Each group is a mark. Every repeat is bounded or stops at the next opener, so the search is linear.
_INLINE_MARKS = re.compile(
    r"""(?=[`!\[*_~])(?:
      (?<!`)(`{1,3})[^`]{1,200}(`{1,3})
    | (!?\[)[^\[\]]{0,500}(\]\((?:[^\s()]|\([^\s()]*\)){1,2000}+(?:\s"[^"]{0,200}")?\))
    | (?<![\w*\\])(\*{1,3})(?=[^\s*])(?P<starred>(?:[^*]|\*[^*]{1,100}\*(?!\*)){1,500}?)(?<=\S)(\5)(?![\w*])
    | (?<!\w)(_{1,2})(?=[^\s_])[^_]{1,500}+(?<=\S)(\8)(?!\w)
    | (~~)(?=[^\s~])[^~]{1,500}+(?<=\S)(~~)
    )""",
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Block:
    """A run of text that no sentence or EDU crosses. Code and table rows are never cut."""

    start: int
    end: int
    kind: Kind = "paragraph"

    @property
    def whole(self) -> bool:
        return self.kind in ("code", "row")


@dataclass(frozen=True, slots=True)
class Layout:
    """All offsets count code points in the untouched text.

    `blocks` are in order, have no white space at either end, and cover every visible character.
    `groups` are nested ranges that must each be a subtree: a section, its body, a list, an item.
    `markup` ranges stay in the EDUs but are hidden from the models: `#`, `**`, `1.`, a link's target.
    """

    blocks: tuple[Block, ...]
    groups: tuple[tuple[int, int], ...] = ()
    markup: tuple[tuple[int, int], ...] = ()

    def without_markup(self, text: str, filler: str) -> str:
        """`text` with `filler` in place of each character of markup, so that offsets hold."""
        pieces = []
        done = 0
        for start, end in sorted(self.markup):
            start, end = max(start, done), max(end, done)
            pieces += [text[done:start], filler * (end - start)]
            done = end
        return "".join([*pieces, text[done:]])


def find_layout(text: str) -> Layout:
    """Find the blocks of plain text or Markdown, in time linear in its length."""
    lines = list(split_lines(text))
    structure = read_markdown(text, lines)
    is_markdown = bool(structure and structure.runs)
    if structure is None or not is_markdown:
        runs = groupby(lines, key=lambda line: bool(line.content))
        structure = Structure([("paragraph", list(run)) for is_written, run in runs if is_written])
    blocks = list(_blocks(text, structure, has_blank_lines=is_markdown or len(structure.runs) > 1))
    markup = [*structure.markup, *_marks_in_blocks(text, blocks)]
    groups = _block_ranges(blocks, structure.groups)
    blocks = _covering(text, blocks)
    return Layout(
        tuple(blocks),
        tuple((blocks[first].start, blocks[last].end) for first, last in groups),
        _merged(text, markup),
    )


def _blocks(text: str, structure: Structure, has_blank_lines: bool) -> Iterator[Block]:
    prose = [lines for kind, lines in structure.runs if kind in ("paragraph", "item")]
    paragraphs = split_paragraphs(prose, has_blank_lines)
    for kind, lines in structure.runs:
        if kind not in ("paragraph", "item"):
            yield Block(lines[0].start, lines[-1].end, kind)
            continue
        for start, end in next(paragraphs):
            yield Block(start, end, kind)
            kind = "paragraph"


def _marks_in_blocks(text: str, blocks: Sequence[Block]) -> Iterator[Range]:
    may_have_inline_marks = any(mark in text for mark in ("`", "](", "*", "_", "~~"))
    for block in blocks:
        if block.kind == "heading":
            for mark in _HEADING_MARK.finditer(text[block.start : block.end]):
                yield block.start + mark.start(), block.start + mark.end()
        elif block.kind == "paragraph" and (leading := _LEADING_MARK.match(text, block.start, block.end)):
            yield leading.span()
        if may_have_inline_marks and block.kind != "code":
            yield from _inline_marks(text, block.start, block.end)


def _inline_marks(text: str, start: int, end: int) -> Iterator[Range]:
    """Emphasis, code spans and links. markdown-it gives no offsets within a block."""
    for found in _INLINE_MARKS.finditer(text, start, end):
        opener, *inside, closer = (span for span in found.regs[1:] if span[0] >= 0)
        yield opener
        yield closer
        if inside:
            yield from _inline_marks(text, *inside[0])


def _block_ranges(blocks: Sequence[Block], groups: Iterable[Range]) -> list[Range]:
    """The first and last block of each group that has several, outer groups first."""
    ends = [block.end for block in blocks]
    found = {(bisect_right(ends, start), bisect_right(ends, end) - 1) for start, end in groups}
    return sorted((each for each in found if each[0] < each[1]), key=lambda each: (each[0], -each[1]))


def _covering(text: str, blocks: list[Block]) -> list[Block]:
    """Stretch the blocks over what lies between them: rules, empty marks, invisible characters."""
    covered = 0
    for index, block in enumerate(blocks):
        gap = text[covered : block.start]
        if gap and not gap.isspace():
            # A list number on a line of its own leads to what follows; a rule closes what came before.
            if index and not gap.rstrip().endswith((".", ")")):
                blocks[index - 1] = replace(blocks[index - 1], end=covered + len(gap.rstrip()))
            else:
                blocks[index] = replace(block, start=block.start - len(gap.lstrip()))
        covered = block.end
    if blocks and text[covered:].strip():
        blocks[-1] = replace(blocks[-1], end=len(text.rstrip()))
    return blocks


def _merged(text: str, ranges: Iterable[Range]) -> tuple[Range, ...]:
    """The ranges in order, apart from one another, with no white space at their ends."""
    merged: list[Range] = []
    for start, end in sorted(ranges):
        end = start + len(text[start:end].rstrip())
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        elif start < end:
            merged.append((start, end))
    return tuple(merged)
