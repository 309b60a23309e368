"""The bundled model knows when a text does not answer, and stops when nothing more bears on the question."""

import pytest

import gistree
from gistree.errors import UsageError

POOL = (
    "The town pool opens at six on weekdays. Its tiles came from Portugal. "
    "Herons sometimes land on the roof. A mural of boats covers the east wall."
)
OTHERS = [f"Allotment {number} grows {crop}." for number in range(20) for crop in ("beans", "leeks")]


def test_a_question_with_no_answer_gets_none():
    summary = gistree.summarize(POOL, "How deep is the diving pit?", words=50)
    assert (summary.text, summary.spans) == ("", ())
    assert "no answer" in summary.note
    assert summary.to_record()["answerable"] == round(summary.answerable, 4) < 0.2


def test_min_score_moves_the_threshold_and_zero_fills_the_budget():
    assert gistree.summarize(POOL, "How deep is the diving pit?", words=50, min_score=0).text == POOL
    assert gistree.summarize(POOL, "When does the pool open?", min_score=1).text == ""


def test_a_budget_is_a_ceiling():
    summary = gistree.summarize(POOL, "When does the pool open?", words=50)
    assert (summary.text, summary.note) == ("The town pool opens at six on weekdays.", None)


def test_each_passage_has_its_relevance():
    summary = gistree.summarize([OTHERS[0], POOL, ""], "Where were the pool's tiles made?")
    assert summary.relevance[0] < 0.5 < summary.relevance[1] == summary.answerable
    assert summary.parts[0] == ""
    assert summary.relevance[2] == 0


def test_a_text_of_one_short_sentence_can_answer():
    assert gistree.summarize("It rained, so we left.", "Why did they leave?").text
    assert not gistree.summarize("It rained, so we left.", "Who won the chess final?").text


def test_more_passages_do_not_raise_the_chance():
    few, many = (gistree.summarize([POOL, *OTHERS[:count]], "Who built the pool?") for count in (1, 40))
    assert many.answerable <= few.answerable + 0.02


@pytest.mark.parametrize("question", [None, "What is this text about?", "Summarise the main points"])
def test_a_general_summary_is_never_empty(question):
    assert gistree.summarize(POOL, question).text


def test_the_right_section_wins():
    text = "## Kayaks\n\nHire costs nine pounds an hour.\n\n## Canoes\n\nHire costs twelve pounds an hour."
    summary = gistree.summarize(text, "How much does it cost to hire a canoe?")
    assert summary.text == "## Canoes\nHire costs twelve pounds an hour."


def test_both_parts_of_a_question_are_answered():
    text = gistree.summarize(POOL, "When does the pool open, and where did its tiles come from?").text
    assert text == "The town pool opens at six on weekdays. Its tiles came from Portugal."


def test_a_second_hop_is_found():
    passages = [
        "The Marsh Line is a railway that ends at Port Ellery. It has one track.",
        "Port Ellery is a fishing town. Port Ellery has 4,200 inhabitants.",
        *OTHERS[:3],
    ]
    text = gistree.summarize(
        passages, "How many people live in the town where the Marsh Line ends?", words=40
    ).text
    assert "ends at Port Ellery" in text
    assert "4,200" in text


def test_a_method_that_gives_no_chance_refuses_a_threshold():
    assert gistree.summarize(POOL, "Why?", method="bm25").answerable is None
    with pytest.raises(UsageError, match="min_score"):
        gistree.summarize(POOL, "Why?", method="bm25", min_score=0.5)
