"""A document as HTML: its text beside an outline of its tree. `assets/view.js` brings it to life.

The outline is a flat list of rows that know their depth, so no tree is too deep for a browser.
"""

from collections.abc import Iterator, Sequence

from gistree.document import Document
from gistree.render.explanations import explain
from gistree.render.labels import heading, is_doubtful, node_label, range_label, sentiments
from gistree.render.marked_text import MarkedText
from gistree.render.svg import render_svg
from gistree.render.text import markup
from gistree.tree import Node, Range

_DEEPEST_INDENT = 32
_MOST_EDUS_IN_DIAGRAM, _MOST_EDUS_IN_OPEN_DIAGRAM = 100, 14
_ROLES = {"N": "nucleus", "S": "satellite"}


def tree_view(document: Document, kept: Sequence[Range] = (), *, open_diagram: bool = True) -> str:
    """The body of a document's view, with the `kept` ranges of its text marked."""
    text = MarkedText(document.text, kept)
    scores = sentiments(document)
    rows = "".join(_rows(document, text, scores))
    levels = min(max((depth for *_, depth in document.tree.walk()), default=0), _DEEPEST_INDENT)
    return (
        f'<header><h2>{markup(heading(document))}</h2><span class="gt-counts">{_counts(document)}</span>'
        f"{_CONTROLS if document.tree.nodes else ''}</header>{_diagram(document, open_diagram)}"
        f'<div class="gt-panes"><div class="gt-text" tabindex="0" role="region" aria-label="Text">'
        f"{''.join(_paragraphs(document, text, scores))}</div>"
        f'<div class="gt-tree" role="tree" aria-label="Tree" '
        f'style="--levels:{max(levels, 1)}">{rows}</div></div>'
        '<p class="gt-status" aria-live="polite"></p>'
    )


_CONTROLS = (
    '<div class="gt-controls" hidden><label>Gist <input class="gt-peel" type="range" min="0" '
    'aria-label="Layers of satellites shown"> Full text</label><output></output>'
    '<button type="button" class="gt-fold">Fold all</button>'
    '<button type="button" class="gt-unfold">Unfold all</button></div>'
)


def _counts(document: Document) -> str:
    size, doubtful = len(document.edus), sum(map(is_doubtful, document.tree))
    counts = f"{size:,} EDU{'' if size == 1 else 's'}"
    if doubtful:
        counts += f' <span class="gt-doubt">{doubtful:,} doubtful node{"" if doubtful == 1 else "s"}</span>'
    return counts + (", each with its polarity and attention" if sentiments(document) else "")


def _diagram(document: Document, is_open: bool) -> str:
    if not document.tree.nodes or len(document.edus) > _MOST_EDUS_IN_DIAGRAM:
        return ""
    state = " open" if is_open and len(document.edus) <= _MOST_EDUS_IN_OPEN_DIAGRAM else ""
    return (
        f'<details class="gt-diagram"{state}><summary>Diagram</summary>'
        f'<div tabindex="0">{render_svg(document)}</div></details>'
    )


def _paragraphs(document: Document, text: MarkedText, scores: list[tuple[float, float]]) -> Iterator[str]:
    """Each EDU holds the gap after it, so that hiding it leaves no hole."""
    edus = document.edus
    hard_wrapped = any("\n" in edu.text for edu in edus)
    yield "<p>" + text.html(0, edus[0].start if edus else len(document.text)).lstrip()
    for index, edu in enumerate(edus):
        following = edus[index + 1].start if index + 1 < len(edus) else len(document.text)
        gap = document.text[edu.end : following]
        tint = f' style="{_tint(scores[index][0])}"' if scores else ""
        yield f'<span class="gt-edu"><span{tint}>{text.html(edu.start, edu.end)}</span>'
        if gap.count("\n") > hard_wrapped:
            yield f"{markup(gap.strip())}</span></p><p>"
        else:
            yield f"{text.html(edu.end, following)}</span>"
    yield "</p>"


def _rows(document: Document, text: MarkedText, scores: list[tuple[float, float]]) -> Iterator[str]:
    tree, heads = document.tree, document.tree.heads()
    strongest = max((attention for _, attention in scores), default=0) or 1
    layers: list[int] = []  # For each ancestor, how many satellites it lies within.
    for (start, end), parent, place, depth in tree.walk():
        role = parent.nuclearity[place] if parent else ""
        del layers[depth:]
        layers.append((layers[-1] if layers else 0) + (role == "S"))
        badge = f'<abbr class="gt-{role}" title="{_ROLES[role]}">{role}</abbr>' if role else ""
        if depth > _DEEPEST_INDENT:
            badge = f'<span class="gt-number">depth {depth}</span>{badge}'
        if parent and parent.relations and (relation := parent.relations[place]):
            badge += f'<span class="gt-number">{markup(relation)}</span>'
        yield (
            f'<div role="treeitem" aria-level="{depth + 1}" data-start="{start}" data-end="{end}" '
            f'data-role="{role}" data-layer="{layers[-1]}" style="--depth:{min(depth, _DEEPEST_INDENT)}"'
        )
        if node := tree.node_at.get((start, end)):
            yield f' aria-expanded="true" data-head="{heads[start, end]}">{badge}{_node(node)}</div>\n'
        else:
            edu = document.edus[start]
            score = _sentiment(*scores[start], strongest) if scores else ""
            yield (
                f'>{badge}<span class="gt-number">{end}</span>'
                f'<span class="gt-words" dir="auto">{text.html(edu.start, edu.end)}</span>{score}</div>\n'
            )


def _node(node: Node) -> str:
    meanings = " ".join(
        dict.fromkeys(explain(name, node.multinuclear) for name in node.relations or [node.relation] if name)
    ) or explain(None, node.multinuclear)
    confidence = ""
    if node.confidence is not None:
        kind, word = ("gt-doubt", "doubtful:") if is_doubtful(node) else ("gt-number", "·")
        confidence = f'<span class="{kind}" title="confidence">{word} {node.confidence:.0%}</span>'
    return (
        f'<b class="gt-relation" title="{markup(meanings)}">{markup(node_label(node))}</b>'
        f'<span class="gt-number">{range_label(node.start, node.end)}</span>{confidence}'
        '<span class="gt-preview" dir="auto"></span>'
    )


def _sentiment(polarity: float, attention: float, strongest: float) -> str:
    return (
        f'<span class="gt-polarity" title="polarity" style="{_tint(polarity)}">{polarity:+.2f}</span>'
        f'<span class="gt-attention" title="attention" style="--share:{attention / strongest:.0%}">'
        f"{attention:.2f}</span>"
    )


def _tint(polarity: float) -> str:
    return f"--tint:rgb({'229 72 61' if polarity < 0 else '34 170 90'} / {abs(polarity) * 0.4:.2f})"
