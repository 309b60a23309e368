from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st
from tree_samples import documents

from gistree.document import Document
from gistree.render.explanations import EXPLANATIONS
from gistree.render.svg import render_svg
from gistree.render.text import printable


def texts(svg):
    return [element.text or "" for element in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def test_every_relation_and_span_is_labelled(ferry):
    assert {node.relation for node in ferry.tree} | {"1–5", "1–3", "2–3", "4–5"} <= set(
        texts(render_svg(ferry))
    )


def test_arrows_point_from_satellite_to_nucleus(ferry):
    root = ElementTree.fromstring(render_svg(ferry))
    middle = {each.text: float(each.get("x")) for each in root.iterfind(".//{*}text")}
    for start, end, satellite, nucleus in [(0, 3, "1", "2"), (1, 3, "3", "2"), (3, 5, "5", "4")]:
        *_, curve, head = root.findall(f".//*[@data-start='{start}'][@data-end='{end}']/{{*}}path")
        tail, tip = (float(path.get("d")[1:].split()[0]) for path in (curve, head))
        assert tail == middle[satellite]
        assert abs(tip - middle[nucleus]) < 10


def test_silver_tree_shows_its_scores(silver):
    assert {"polarity -0.50", "attention 0.80"} <= set(texts(render_svg(silver)))


def test_forest_wraps_into_rows():
    root = ElementTree.fromstring(render_svg(Document.from_edus(["Go."] * 100, [])))
    assert int(root.get("width")) < 1300
    assert len(root.findall(".//*[@data-start]")) == 100


def test_deep_tree_grows_linearly(chain):
    assert len(render_svg(chain(10_000))) < 120 * len(render_svg(chain(100)))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(documents(st.text(st.characters(), max_size=60), mixed=True), st.text(max_size=9))
def test_any_document_is_well_formed_and_keeps_its_text(document, name):
    drawn = "".join(texts(render_svg(replace(document, id=name)))).replace(" ", "")
    assert all(printable(edu.text).replace(" ", "") in drawn for edu in document.edus)


def test_the_docs_explain_the_32_relations_as_the_pictures_do():
    page = (Path(__file__).parents[2] / "docs" / "relations.md").read_text(encoding="utf-8")
    rows = [line.split(" | ") for line in page.splitlines() if line.startswith("| `")]
    assert {row[0].strip("|` "): row[1] for row in rows} == EXPLANATIONS
    assert len(EXPLANATIONS) == 32
