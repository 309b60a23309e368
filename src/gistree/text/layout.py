"""The blocks of a text (paragraphs, headings, list items, code) and how they nest."""

import re
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Block:
    """A run of text that no sentence or EDU crosses. Code and table rows are never cut."""

    start: int
    end: int
    kind: Literal["paragraph", "heading", "item", "code", "row"] = "paragraph"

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


def find_layout(text: str) -> Layout:
    """Find the blocks of plain text or Markdown."""
    return Layout(tuple(Block(*found.span()) for found in re.finditer(r"\S(?:.*\S)?", text)))
