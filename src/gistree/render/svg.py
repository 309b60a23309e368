"""The classic RST diagram: EDUs along the bottom, span bars, and arrows from satellite to nucleus.

Each EDU has a column at least as wide as the longest label. A label stands between two neighbouring
stems, which are at least a column apart, so no two labels can overlap.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import copysign, sqrt

from gistree.document import Document
from gistree.render.labels import heading, range_label, sentiments
from gistree.render.text import columns, markup, printable, wrap
from gistree.tree import Node, Range

# Lengths are in pixels.
_TEXT_SIZE, _LABEL_SIZE, _NUMBER_SIZE, _LINE_HEIGHT = 13, 11, 10, 17
_MARGIN, _PADDING = 16, 7
_NARROWEST_COLUMN, _WIDEST_COLUMN, _ROW_WIDTH, _ROW_GAP = 96, 300, 1200, 28
_LEVEL_HEIGHT, _ARC_HEIGHT, _ARC_STEP = 54, 24, 22
_INK, _ACCENT, _MUTED, _NEGATIVE, _POSITIVE = "#1f2430", "#1a5fb4", "#6b7280", "#b42318", "#1a7f37"

# Helvetica's advance widths in ems, rounded up by group. Arial and Liberation Sans share them.
_EM_WIDTHS = {
    character: width
    for characters, width in {
        "ijl'’‘|": 0.23,
        " ftI.,:;!/\\[]": 0.28,
        'r-()"“”{}*': 0.36,
        "cksvxyzJ": 0.5,
        "abdeghnopquL0123456789?$#_–": 0.56,
        "ABEFKPSTVXYZ&+<=>": 0.67,
        "wCDGHNOQRU": 0.78,
        "mM%": 0.89,
        "W@—…": 1.02,
    }.items()
    for character in characters
}


def text_width(text: str, size: float = _TEXT_SIZE) -> float:
    """An estimate from above of the width of a line."""
    return size * sum([_EM_WIDTHS.get(character) or 0.7 * columns(character) for character in text])


def render_svg(document: Document) -> str:
    """The diagram as an SVG file. The trees of a forest stand side by side, in rows."""
    layout = _Layout(document)
    units = iter(document.tree.walk())
    parts, width, y = [], 0.0, float(_MARGIN)
    for start, end, roots in layout.rows():
        y += max(layout.height[root] for root in roots)
        parts.append(f'<g transform="translate({_MARGIN - layout.edges[start]:.0f} {y:.0f})">')
        for unit, parent, _, _ in units:
            parts += layout.draw(unit, parent)
            if unit == (end - 1, end):
                break
        parts.append("</g>\n")
        width = max(width, layout.edges[end] - layout.edges[start])
        y += max(map(layout.text_height, range(start, end))) + _ROW_GAP
    width, height = round(width + 2 * _MARGIN), round(max(y - _ROW_GAP, _MARGIN) + _MARGIN)
    title = markup(": ".join(filter(None, ["RST diagram", heading(document)])))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" aria-label="{title}" color="{_INK}" fill="currentColor" '
        f'font-family="Helvetica, Arial, Liberation Sans, sans-serif" font-size="{_TEXT_SIZE}" '
        f'text-anchor="middle">\n<rect width="{width}" height="{height}" fill="#fff"/>\n'
        f"{''.join(parts)}</svg>\n"
    )


@dataclass(frozen=True, slots=True)
class _Arrow:
    """From the satellite at `place` to the nearest nucleus, at `target`. It passes over `rank` others."""

    place: int
    target: int

    @property
    def rank(self) -> int:
        return abs(self.place - self.target) - 1


def _arrows(node: Node) -> list[_Arrow]:
    """A satellite points to the nucleus before it, or to the first if there is none."""
    arrows, nucleus = [], node.nuclearity.index("N")
    for place, letter in enumerate(node.nuclearity):
        if letter == "N":
            nucleus = place
        else:
            arrows.append(_Arrow(place, nucleus))
    return arrows


def _column_width(text: str) -> float:
    """Wide enough to make a squat block of the text, and to hold its longest word if any column can."""
    longest = text_width(max(text.split(), key=len, default="")[:100]) + 2 * _PADDING + 1
    return min(max(17 * sqrt(len(text)), longest), _WIDEST_COLUMN)


class _Layout:
    """Where everything stands. Heights count up from the line that the EDUs hang from."""

    def __init__(self, document: Document) -> None:
        self.tree = document.tree
        self.scores = sentiments(document)
        relations = {name for node in self.tree for name in node.relations or [node.relation] if name}
        self.labels = {name: markup(printable(name)) for name in relations}
        label_widths = [text_width(printable(name), _LABEL_SIZE) + 2 * _PADDING for name in relations]
        narrowest = max([_NARROWEST_COLUMN, *label_widths])
        widths = [max(narrowest, _column_width(edu.text)) for edu in document.edus]
        self.edges = [0, *accumulate(map(round, widths))]
        self.lines = [
            wrap(edu.text, width - 2 * _PADDING, text_width)
            for edu, width in zip(document.edus, widths, strict=True)
        ]
        self.stem = {(edu, edu + 1): (a + b) / 2 for edu, (a, b) in enumerate(pairwise(self.edges))}
        self.height = dict.fromkeys(self.stem, 0)
        self.children_height: dict[Range, int] = {}
        for node in reversed(self.tree.nodes):
            unit, children = (node.start, node.end), node.children
            first, last = children[node.nuclearity.index("N")], children[node.nuclearity.rindex("N")]
            self.stem[unit] = (self.stem[first] + self.stem[last]) / 2
            self.children_height[unit] = max(self.height[child] for child in children)
            self.height[unit] = self.children_height[unit] + self._rise(node)

    @staticmethod
    def _rise(node: Node) -> int:
        arcs = 1 + max((arrow.rank for arrow in _arrows(node)), default=-1)
        if node.multinuclear:  # Lines to the nuclei fan out above any arrows.
            return _LEVEL_HEIGHT + 12 + _ARC_STEP * arcs
        return _LEVEL_HEIGHT + _ARC_STEP * (arcs - 1)

    def rows(self) -> Iterator[tuple[int, int, list[Range]]]:
        """The first EDU, the end and the roots of each row."""
        row: list[Range] = []
        for root in self.tree.roots:
            if row and self.edges[root[1]] - self.edges[row[0][0]] > _ROW_WIDTH:
                yield row[0][0], row[-1][1], row
                row = []
            row.append(root)
        if row:
            yield row[0][0], row[-1][1], row

    def text_height(self, edu: int) -> int:
        return 18 + _LINE_HEIGHT * (len(self.lines[edu]) + 2 * bool(self.scores))

    def draw(self, unit: Range, parent: Node | None) -> Iterator[str]:
        """A unit's bar, and below it the EDU's text or the links to the node's children."""
        start, end = unit
        x = self.stem[unit]
        y = -(self.children_height[parent.start, parent.end] if parent else self.height[unit])
        left, right = self.edges[start] + _PADDING, self.edges[end] - _PADDING
        yield f'<g data-start="{start}" data-end="{end}">' + _stroke(f"M{left} {y}H{right}", width=1.5)
        if node := self.tree.node_at.get(unit):
            yield _text(x - 5, y + 13, range_label(start, end), _NUMBER_SIZE, _MUTED, ' text-anchor="end"')
            yield from self._links(node, x, y)
        else:
            if y:
                yield _stroke(f"M{x:.1f} {y}V0", _MUTED, more=' stroke-dasharray="2 3"')
                yield _stroke(f"M{left} 0H{right}", width=1.5)
            yield from self._edu(start, x)
        yield "</g>\n"

    def _edu(self, edu: int, x: float) -> Iterator[str]:
        y = 14
        yield _text(x, y, str(edu + 1), _NUMBER_SIZE, _MUTED)
        if self.scores:
            polarity, attention = self.scores[edu]
            colour = _NEGATIVE if polarity < 0 else _POSITIVE
            yield _text(x, y + _LINE_HEIGHT - 2, f"polarity {polarity:+.2f}", _LABEL_SIZE, colour)
            yield _text(x, y + 2 * _LINE_HEIGHT - 4, f"attention {attention:.2f}", _LABEL_SIZE, _MUTED)
            y += 2 * _LINE_HEIGHT
        for number, line in enumerate(self.lines[edu], 1):
            yield f'<text x="{x:.1f}" y="{y + number * _LINE_HEIGHT}">{markup(line)}</text>'

    def _links(self, node: Node, x: float, top: int) -> Iterator[str]:
        y = -self.children_height[node.start, node.end]
        stems, relations = [self.stem[child] for child in node.children], node.child_relations
        if node.multinuclear:
            label = self.labels.get(relations[node.nuclearity.index("N")] or "")
            fork = y - self._rise(node) + 34
            yield _stroke(f"M{x:.1f} {top}V{fork - 17 if label else fork}")
            if label:
                yield _text(x, fork - 5, label, _LABEL_SIZE, _ACCENT)
            nuclei = (stem for stem, letter in zip(stems, node.nuclearity, strict=True) if letter == "N")
            yield _stroke("".join(f"M{x:.1f} {fork}L{stem:.1f} {y}" for stem in nuclei), _ACCENT)
        else:
            yield _stroke(f"M{x:.1f} {top}V{y}")
        for arrow in _arrows(node):
            source, target = stems[arrow.place], stems[arrow.target]
            neighbour = stems[arrow.place + (1 if target > source else -1)]
            lift = _ARC_HEIGHT * 0.75 + _ARC_STEP * arrow.rank
            yield _arc(source, target, y, lift)
            if label := self.labels.get(relations[arrow.place] or ""):
                yield _text((source + neighbour) / 2, y - lift - 5, label, _LABEL_SIZE, _ACCENT)


def _arc(source: float, target: float, y: float, lift: float) -> str:
    """An arrow that rises from one bar, runs level and comes down beside the stem of another."""
    way = copysign(1, target - source)
    tip, bend = target - 5 * way, 36 * way
    curve = (
        f"M{source:.1f} {y}Q{source + 6 * way:.1f} {y - lift} {source + bend:.1f} {y - lift}"
        f"H{tip - bend:.1f}Q{tip - 10 * way:.1f} {y - lift} {tip - 4 * way:.1f} {y - 7}"
    )
    head = f"M{tip:.1f} {y - 1}l{-1.5 * way} -9.5l{-6 * way} 3.6z"
    return _stroke(curve, _ACCENT) + f'<path d="{head}" fill="{_ACCENT}"/>'


def _stroke(path: str, colour: str = "currentColor", width: float = 1, more: str = "") -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"{more}/>'


def _text(x: float, y: float, content: str, size: int, colour: str, more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.0f}" font-size="{size}" fill="{colour}"{more}>{content}</text>'
