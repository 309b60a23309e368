import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gistree
from gistree import Document, Summarizer
from gistree.errors import InputError, ModelError, UsageError
from gistree.parsing.parser import Parser
from gistree.summary import passages as splitting

BAKERY = (
    "The bakery opened in 1987 on a quiet corner. Its rye loaves won a regional prize. "
    "The café side, which seated twelve people, was run by the owner's niece. "
    "It closed last May because the landlord doubled the rent. A florist has the shop now."
)
FILLER = [
    f"In week {number} the {crew} crew repainted the {thing} and logged the hours."
    for number in range(40)
    for crew, thing in [("north", "railings"), ("night", "benches"), ("relief", "lamp posts")]
]
LOAN = "The loan will be repaid in 2041, and the board has promised to cut the fare on that day."
MARKDOWN = """Set the limit first, since the default is low.

```python
# not a heading. Not prose, but code
limit = cfg.get("max.size", 3.5)

if limit > 2: run()
```

| Plan | Limit | Note |
|---|---|---|
| Free | 2 GB | Slow, but stable. |

Restart when you are done."""
LOCAL_METHODS = ["hscm", "lead", "bm25", "lexrank", "mmr"]


@pytest.mark.parametrize("method", ["hscm", "bm25", "mmr"])
def test_the_summary_follows_the_question(method):
    for question, answer in [("Why did it close?", "doubled the rent"), ("What prize did it win?", "rye")]:
        assert answer in gistree.summarize(BAKERY, question, sentences=1, method=method).text


@pytest.mark.parametrize("method", LOCAL_METHODS)
@pytest.mark.parametrize("question", [None, "", "  "])
def test_no_question_gives_a_general_summary(method, question):
    summary = gistree.summarize(BAKERY, question, method=method)
    assert summary.question is None
    assert 1 <= len(summary.spans) < 5


def test_lexrank_prefers_the_sentence_that_links_the_others():
    text = "Cats purr. Dogs bark. Cats and dogs and geese live here. Geese honk."
    assert gistree.summarize(text, method="lexrank", sentences=1).text.startswith("Cats and dogs")


def test_mmr_prefers_what_is_new():
    text = "Solar power is cheap in summer. In summer, solar power gets cheap here. Wind power is steady."
    assert "Wind" in gistree.summarize(text, "wind, cheap solar power in summer", method="mmr").text


def test_the_record_has_offsets_into_the_untouched_text():
    text = "  😀 Hello there.\r\n\r\nIt rained, so we left.  "
    document = Document(text, id="a", fields={"question": "Why did they leave?", "lang": "en"})
    record = gistree.summarize(document, sentences=1).to_record()
    assert 0 <= record["spans"][0].pop("score") <= 1
    assert [record.pop("answerable")] == record.pop("relevance")
    assert record == {
        "id": "a",
        "question": "Why did they leave?",
        "summary": "It rained, so we left.",
        "spans": [{"start": 20, "end": 42, "role": "answer"}],
        "lang": "en",
    }


def test_given_sentences_are_kept():
    document = Document.from_offsets("It rained. We left. All wet.", sentences=[(0, 19), (20, 28)])
    assert gistree.summarize(document, sentences=1, method="lead").text == "It rained. We left."


@pytest.mark.parametrize("text", ["", " \n", [], [""]])
def test_an_empty_text_gives_an_empty_summary(text):
    summary = gistree.summarize(text, "Why?", words=10, unit="clause")
    assert (summary.text, summary.spans, summary.note) == ("", (), "the text is empty")


def test_the_note_says_when_the_budget_got_in_the_way():
    nothing = gistree.summarize(BAKERY, "Why did it close?", words=2)
    assert nothing.text == ""
    assert "of 10 words, does not fit the budget: raise that, or try --unit clause" in nothing.note
    assert gistree.summarize(BAKERY, "When did the bakery open?", words=10).note is None


@pytest.mark.parametrize(
    "options",
    [
        {"words": -1},
        {"words": 2.5},
        {"words": True},
        {"sentences": "2"},
        {"ratio": 1.5},
        {"ratio": float("nan")},
        {"words": 5, "sentences": 1},
        {"max_length": 5},
        {"length": len},
        {"words": 5, "length": len},
        {"unit": "word"},
        {"min_score": 2},
        {"method": "magic"},
    ],
)
def test_a_bad_option_is_a_usage_error(options):
    with pytest.raises(UsageError):
        gistree.summarize("", **options)


@pytest.mark.parametrize(("text", "question"), [(None, "Why?"), (b"Hi.", None), ([1], None), ("Hi.", 3)])
def test_input_of_the_wrong_type_is_named(text, question):
    with pytest.raises(InputError, match="must be a string"):
        gistree.summarize(text, question)


def test_a_parser_is_not_a_summariser():
    with pytest.raises(ModelError, match="parser model"):
        Summarizer("fast")


def test_another_language_is_refused_unless_overridden():
    text = "Die Fähre wurde im Frühjahr ersetzt, weil der alte Rumpf die Prüfung nicht mehr bestand. " * 6
    with pytest.raises(InputError):
        gistree.summarize(text)
    assert gistree.summarize(text, language="en").text


def test_passages_share_a_budget_name_their_source_and_drop_repeats():
    passages = [
        Document("Last May the bakery closed because of the rent.", id="news"),
        "The bakery closed because of the rent last May. The bakery closed because its oven failed.",
    ]
    summary = gistree.summarize(passages, "Why did the bakery close?", words=40)
    assert summary.text.count("rent") == 1
    assert summary.spans[-1].to_record()["source"] == 1
    assert all(span.source == ["news", 1][span.passage] for span in summary.spans)
    assert all(summary.passages[span.passage][span.start : span.end] == span.text for span in summary.spans)
    assert "\n\n".join(filter(None, summary.parts)) == summary.text


@pytest.mark.parametrize(
    "pair",
    [
        ["The drug is not safe for young children.", "The drug is safe for young children."],
        ["The ticket for the night ferry costs 5.50.", "The ticket for the night ferry costs 5."],
        ["In the final Spain beat Italy.", "In the final Italy beat Spain."],
        ["Vitamin D is found in liver and eggs.", "Vitamin A is found in liver and eggs."],
        ["The vaccine is rarely effective in older adults.", "The vaccine is effective in older adults."],
        ["The tool is written in C#.", "The tool is written in C."],
        ["```\nx = y * z\n```", "```\nx = y / z\n```"],
    ],
)
def test_sentences_that_differ_in_meaning_are_not_repeats(pair):
    assert len(gistree.summarize(pair, words=99, method="lead").spans) == 2


@pytest.mark.parametrize("filler", [50, 120])  # Several windows; then enough for the first pass.
@pytest.mark.parametrize("unit", ["sentence", "clause"])
def test_an_answer_at_the_end_of_a_long_text_is_found(filler, unit):
    text = " ".join([*FILLER[:filler], LOAN])
    assert "2041" in gistree.summarize(text, "When will the loan be repaid?", words=20, unit=unit).text


def test_a_large_budget_is_filled_from_a_long_text():
    summary = gistree.summarize(" ".join(FILLER), ratio=0.9, method="bm25")
    assert 0.88 < len(summary.text.split()) / len(" ".join(FILLER).split()) <= 0.9


def test_a_sentence_and_a_question_may_outgrow_the_encoder():
    text = "word [SEP] " * 200 + "end. A short one."
    document = Document.from_offsets(text, sentences=[(0, len(text) - 13), (len(text) - 12, len(text))])
    assert gistree.summarize(document, "why so long " * 200, sentences=2, min_score=0).text == text


@pytest.mark.parametrize("words", range(3, 45, 6))
def test_code_and_table_rows_are_kept_or_dropped_whole(words):
    lines = gistree.summarize(MARKDOWN, "What is the limit?", words=words, unit="clause").text.splitlines()
    assert all(line in MARKDOWN.splitlines() for line in lines if "|" in line)
    assert len({"```python" in lines, "if limit > 2: run()" in lines, "```" in lines}) == 1


def test_typography_and_threads_do_not_change_the_scores():
    def scores(text, threads=1):
        summary = gistree.summarize(text, "Who ran the café?", sentences=4, min_score=0, threads=threads)
        return [span.score for span in summary.spans]

    assert scores(BAKERY) == scores(
        unicodedata.normalize("NFD", BAKERY).replace("'", "’").replace("e ", "e\u00a0")
    )
    assert scores(" ".join(FILLER[:45])) == scores(" ".join(FILLER[:45]), threads=2)


def test_many_questions_split_and_parse_a_text_once(monkeypatch):
    split, parsed = [], []
    real_split, real_parse = splitting.split_sentences, Parser.parse
    monkeypatch.setattr(splitting, "split_sentences", lambda *given: split.append(1) or real_split(*given))
    monkeypatch.setattr(
        Parser, "parse", lambda self, text: parsed.append(text.text) or real_parse(self, text)
    )
    summarizer = Summarizer(method="bm25")
    summarizer.summarize(BAKERY, "Why did it close?", words=15)
    assert not parsed
    for question in ("Why did it close?", "Who ran the café?", "When did it close?"):
        summarizer.summarize(BAKERY, question, words=15, unit="clause")
    assert len(split) == 1
    assert 0 < len(parsed) == len(set(parsed))


def test_pipe_keeps_the_order():
    texts = [f"Text number {number}." for number in range(9)]
    assert [summary.text for summary in Summarizer(method="lead", threads=2).pipe(texts)] == texts


PIECES = [
    *BAKERY.split(". "),
    LOAN,
    ", which was new,",
    ". ",
    "\n\n",
    "- ",
    " … ",
    "😀",
    "\ud800",
    "`x`",
    " (a gift) ",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=7).map("".join)


def lumpy(text):
    """Like a tokenizer: it adds tokens of its own, and the lengths of pieces do not add up."""
    return 2 + len(text) // 3 + text.count(". ") * 2


@settings(max_examples=120, derandomize=True, deadline=None)
@given(
    texts=st.lists(TEXTS, min_size=1, max_size=2),
    size=st.integers(0, 40),
    kind=st.sampled_from(["words", "ratio", "characters", "tokens", "sentences"]),
    unit=st.sampled_from(["sentence", "clause"]),
    method=st.sampled_from(LOCAL_METHODS),
    min_score=st.sampled_from([None, 0]),
)
def test_no_budget_is_ever_exceeded(texts, size, kind, unit, method, min_score):
    options, fits = {
        "words": ({"words": size}, lambda text: len(text.split()) <= size),
        "ratio": (
            {"ratio": size / 40},
            lambda text: 40 * len(text.split()) <= size * len(" ".join(texts).split()),
        ),
        "characters": ({"max_length": 4 * size, "length": len}, lambda text: len(text) <= 4 * size),
        "tokens": ({"max_length": size + 2, "length": lumpy}, lambda text: lumpy(text) <= size + 2),
        "sentences": (
            {"sentences": size % 3},
            lambda _: unit == "clause" or sum(span.role == "answer" for span in summary.spans) <= size % 3,
        ),
    }[kind]
    summary = gistree.summarize(
        texts, "Why did it close?", unit=unit, method=method, min_score=min_score, language="en", **options
    )
    assert fits(summary.text)
    assert summary.text or summary.note
    places = [(span.passage, *span) for span in summary.spans]
    assert places == sorted(places)
    quoted = " ".join(texts[passage][start:end] for passage, start, end in places)
    assert re.sub(r"[\s…-]", "", summary.text) == re.sub(r"[\s…-]", "", quoted)
