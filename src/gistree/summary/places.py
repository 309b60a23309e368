"""Lists and tables as they are meant, where their markup does not show it."""

from collections.abc import Sequence
from typing import NamedTuple

from gistree.summary import cues
from gistree.summary.passages import Passage, Sentence
from gistree.summary.speakers import turn_of
from gistree.text.blocks import Kind

_LONGEST_BARE_ITEM = 12  # In words, of an item that has no bullet.
_LEAST_ROWS = 3  # Of a table in plain text.


class Place(NamedTuple):
    """A block's sentences, with the kind and depth that its neighbours show it to have."""

    numbers: list[int]
    kind: Kind
    depth: int
    opens_table: bool = False


class PlaceFinder:
    def __init__(self, sentences: Sequence[Sentence], passages: Sequence[Passage]) -> None:
        self._sentences, self._passages = sentences, passages

    def places(self, blocks: list[list[int]]) -> list[Place]:
        """Of one passage's blocks, each given by its sentences."""
        return self._with_bare_items(self._with_tables(self._nested(blocks)))

    def _nested(self, blocks: list[list[int]]) -> list[Place]:
        """Lists nest as they are meant, where their indents do not show it."""
        firsts = [self._sentences[numbers[0]] for numbers in blocks]
        places: list[Place] = []
        parent: Sentence | None = None  # An item that ends in a colon, and has its own items at its level.
        for numbers, first, following in zip(blocks, firsts, [*firsts[1:], None], strict=True):
            kind, depth = first.block.kind, 0 if first.block.kind == "heading" else first.block.level
            next_item = following.block.level if following and following.block.kind == "item" else None
            words = self._sentences[numbers[-1]].visible
            is_title = kind == "paragraph" and cues.is_title(words)
            leads = next_item == depth and (is_title or cues.ends_in_lead_in(words))
            if parent and (leads or depth < parent.block.level or cues.is_next_item(parent.text, first.text)):
                parent = None
            if kind == "paragraph" and leads:
                depth -= 1  # With no blank line above it, a new lead-in is read as part of the last item.
            elif kind == "code" and places and places[-1].kind == "item" and next_item:
                depth = max(depth, places[-1].depth)
            else:
                depth += bool(parent)
            places.append(Place(numbers, kind, depth))
            parent = first if kind == "item" and leads else parent
        return places

    def _with_bare_items(self, places: list[Place]) -> list[Place]:
        """Short lines after a colon are items if they have no stops, or if their lead-in promises a list."""
        for start, place in enumerate(places):
            lead = self._sentences[place.numbers[-1]].visible
            if place.kind != "paragraph" or not cues.ends_in_colon(lead):
                continue
            end, promises = start + 1, cues.promises_list(lead)
            while end < len(places) and self._is_bare_item(places[end], promises):
                end += 1
            for at in range(start + 1, end) if end > start + 2 else ():
                places[at] = places[at]._replace(kind="item", depth=place.depth + 1)
        return places

    def _is_bare_item(self, place: Place, may_have_stop: bool) -> bool:
        line = self._sentences[place.numbers[0]]
        if place.kind != "paragraph" or len(place.numbers) > 1 or cues.ends_in_colon(line.visible):
            return False
        is_short = len(line.visible.split()) <= _LONGEST_BARE_ITEM
        return is_short and not turn_of(line) and (may_have_stop or cues.is_term(line.visible))

    def _with_tables(self, places: list[Place]) -> list[Place]:
        """Find each table's header. In plain text, its rows are lines that are cut into as many cells."""
        start = 0
        while start < len(places):
            end, shared = start + 1, self._cell_breaks(places[start])
            while shared and end < len(places) and self._goes_on(places[end]):
                if shared := shared & self._cell_breaks(places[end]):
                    end += 1
            if end - start >= _LEAST_ROWS or places[start].kind == "row":
                for at in range(start, end):
                    places[at] = places[at]._replace(kind="row", opens_table=at == start)
            start = end
        return places

    def _cell_breaks(self, place: Place) -> set[tuple[int, int]]:
        if place.kind == "paragraph" and len(place.numbers) == 1:
            return cues.cell_breaks(self._sentences[place.numbers[0]].text)
        return {(-1, 0)} if place.kind == "row" else set()

    def _goes_on(self, place: Place) -> bool:
        """Whether a row is of the table above. A marked header holds the line of dashes below it."""
        row, before = self._sentences[place.numbers[0]], self._sentences[place.numbers[0] - 1]
        if place.kind == "row":
            return "-" not in row.text.partition("\n")[2]
        return self._passages[row.passage].text.count("\n", before.end, row.start) < 2
