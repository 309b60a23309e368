"""What a quoted sentence comes with. A scripted method picks the answers, so no model's taste matters."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gistree
from gistree import Document
from gistree.summary.model import with_whole_lists
from gistree.summary.scores import Scores


def picking(*phrases):
    """Scores the sentences that hold the phrases, in that order, and finds the rest beside the point."""

    def method(source, question, wanted):
        values = [
            max((1 - rank / 100 for rank, phrase in enumerate(phrases) if phrase in found.text), default=0.0)
            for found in source.sentences
        ]
        return Scores(np.arange(len(values)), np.array(values), len(phrases), floor=0.5)

    return method


def quote(text, *phrases, **options):
    return gistree.summarize(text, "Well?", method=picking(*phrases), **options)


POLICY = """# Bicycle cover

## We pay for

- Theft from a locked shed.
- Crash damage. This includes the helmet.

## We do not pay for

These are never insured:

- Punctures.
- Racing, of these kinds:
  - Track racing.
  - Downhill racing.

Claims take a week.
"""
MEETING = """Host: Welcome. Shall we move the fair?
Treasurer: Thanks. The hall costs less in April. We could book today.
Caretaker: I disagree. The roof will not be ready.

May would be safer.
Host: Noted."""
TABLE = """Fares are as follows:

| Zone | Day | Night |
|---|---|---|
| A | 2 | 3 |
| B | 4 | 6 |

Pay on board."""


@pytest.mark.parametrize(
    ("text", "phrases", "expected"),
    [
        (
            POLICY,
            ["Punctures"],
            "# Bicycle cover\n## We do not pay for\nThese are never insured:\n- Punctures.",
        ),
        (
            POLICY,
            ["Downhill"],
            "# Bicycle cover\n## We do not pay for\nThese are never insured: …\n- Racing, of these kinds: …\n"
            "  - Downhill racing.",
        ),
        (POLICY, ["helmet"], "# Bicycle cover\n## We pay for\n…\n- Crash damage. This includes the helmet."),
        (POLICY, ["Claims"], "# Bicycle cover\n## We do not pay for\n…\nClaims take a week."),
        (TABLE, ["| B"], "Fares are as follows:\n| Zone | Day | Night |\n|---|---|---|\n…\n| B | 4 | 6 |"),
        (TABLE, ["Pay on"], "Pay on board."),
        (MEETING, ["roof"], "Caretaker: … The roof will not be ready."),
        (MEETING, ["safer"], "Caretaker: …\nMay would be safer."),
        (MEETING, ["April"], "Host: … Shall we move the fair?\nTreasurer: … The hall costs less in April."),
        (
            "Are dogs allowed?\n\nNo. The farmer has lambs.",
            ["lambs"],
            "Are dogs allowed?\nNo. The farmer has lambs.",
        ),
        (
            "It is small. Start it with:\n\n```\nrun now\n```\n\nBye.",
            ["Start"],
            "Start it with:\n```\nrun now\n```",
        ),
        (
            "Pack these:\n\n1. A map. Ours is old.\n2. Boots.\n\nGo.",
            ["Pack"],
            "Pack these:\n1. A map. …\n2. Boots.",
        ),
        (
            "Use bleach. Rinse well. Edit: bleach ruins wool.",
            ["Use"],
            "Use bleach. … Edit: bleach ruins wool.",
        ),
        (
            "Entry is free. However, tours cost money. Enjoy.",
            ["free"],
            "Entry is free. However, tours cost money.",
        ),
        (
            "The keeper was Hal. He was tall. The lamp was brass. He left in 1901.",
            ["1901"],
            "The keeper was Hal. … He left in 1901.",
        ),
        ("We met the mayor. It is important to book early.", ["book"], "It is important to book early."),
        ("One. Two. Three.\n\nFour.", ["One", "Three", "Four"], "One. … Three.\nFour."),
        ("The limit <!-- was 5 --> is ten.", ["limit"], "The limit is ten."),
    ],
)
def test_a_sentence_comes_with_what_it_needs(text, phrases, expected):
    assert quote(text, *phrases).text == expected


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "style",
    [
        "[09:15] {}: ",
        "{}  0:15\n",
        "<{}> ",
        "[{}] ",
        "{} - ",
        "{}, head of sales: ",
        "{} commented on May 3\n\n",
        "{} van der Berg: ",
        "From: {}\nSubject: Fair\n\n",
    ],
)
def test_each_style_of_transcript_names_its_speakers(style, gap):
    turns = ["Hello all. The fair is in April.", "Thanks. It is too cold then.", "Fine. Next.", "Good."]
    text = gap.join(style.format(name) + turn for name, turn in zip(["Ida", "Jo"] * 2, turns, strict=True))
    first, second = quote(text, "April", "Thanks").text.split("April")
    assert ("Ida" in first, "Jo" in first, "Jo" in second, "Subject" in second) == (True, False, True, False)


MAIL = "From: Jo\nTo: Ida\n\nHi.\n\nOn Monday, Ida wrote:\n"
MAIL += "> Hello. The fair is in April.\n\nI doubt it. May is safer."
LONG_TURN = "Ida: We open in April.\n\nJo: Thanks.\n\n" + "More words.\n\n" * 6 + "May is safer."


@pytest.mark.parametrize(
    ("text", "phrases", "expected"),
    [
        (MAIL, ["April"], "On Monday, Ida wrote:\n> … The fair is in April."),
        (
            MAIL,
            ["April", "safer"],
            "From: Jo …\nOn Monday, Ida wrote:\n> … The fair is in April. …\n\n---\n\nMay is safer.",
        ),
        (LONG_TURN, ["April", "safer"], "Ida: We open in April. …\n\n---\n\nMay is safer."),
        (LONG_TURN + "\n\nIda: Fine.\n\nJo: Good.", ["safer"], "Jo: …\nMay is safer."),
        ("Note: Bring a pen.\n\nWarning: Wet floor.\n\nWe end at four.", ["four"], "We end at four."),
        (
            "Q: Dogs?\nA: No. Sorry.\nQ: Cats?\nA: Yes.\n\nBring a box.",
            ["box"],
            "Q: Cats?\nA: Yes.\nBring a box.",
        ),
        ("Dogs? No. We have lambs. Cats? Yes, in a box.", ["Dogs"], "Dogs? No. We have lambs."),
        ("Dogs? No. We have lambs. Cats? Yes, in a box.", ["box"], "Cats? Yes, in a box."),
        ("## Dogs?\n\nNo.\n\nWe had them once.", ["once"], "## Dogs?\nNo.\nWe had them once."),
        ("Insured:\n\nFire.\n\nNot insured:\n\nFlood.\n\nRust.", ["Rust"], "Not insured: …\nRust."),
        ("**Staff.** Welcome.\n\n**Guests.** Hello. Pay first.", ["Pay"], "**Guests.** … Pay first."),
        ("--tries N\n    How often to ask. Zero means never.", ["Zero"], "--tries N …\nZero means never."),
        (
            "The following are banned. Take care.\n\n- Kites.\n- Drums.",
            ["Drums"],
            "The following are banned. …\n- Drums.",
        ),
        ("Banned:\n• Kites.\n• Drums.\nAllowed:\n• Hats.\n• Flags.", ["Flags"], "Allowed: …\n• Flags."),
        (
            "Leave out:\n(a) kites;\n(b) drums, unless:\n(1) small; or\n(2) sold as toys.",
            ["toys"],
            "Leave out: …\n(b) drums, unless: …\n(2) sold as toys.",
        ),
        (
            "Allowed:\n\n- Hats.\n\nThe guard takes away some things.\n\n- Kites.\n- Drums.",
            ["Hats", "Drums"],
            "Allowed:\n- Hats. …\n\n---\n\n- Drums.",
        ),
        (
            "Do so:\n\n1. Stop it.\n\n```\nstop\n```\n\n2. Wait.",
            ["Do so"],
            "Do so:\n1. Stop it.\n```\nstop\n```\n2. Wait.",
        ),
        ("Run this line.\n\n```\na\n```\n\n```\nb\n```", ["Run"], "Run this line.\n```\na\n```\n```\nb\n```"),
        ("Zone\tDay\nA\t2\nB\t4\n\nBus\tSeats\nC\t6\nE\t8", ["E\t"], "Bus\tSeats …\nE\t8"),
        (
            "== Cats ==\nHello. Feed twice.\n\nOnce more.\n== Dogs ==\nHello. Walk.\n\nBrush.",
            ["Brush"],
            "== Dogs == …\nBrush.",
        ),
        ("We insure\n\nFire.\n\nNot insured\n\nFlood.\n\nRust.", ["Rust"], "Not insured …\nRust."),
        ("We insure\n- Fire\n- Theft\nNot insured\n- Flood\n- Rust", ["Rust"], "Not insured …\n- Rust"),
        ("Pack these:\nA map\nBoots\nSocks", ["Pack"], "Pack these:\nA map\nBoots\nSocks"),
        ("The following are banned:\n\nKites.\n\nDrums.", ["Drums"], "The following are banned: …\nDrums."),
        ("Ida: Hi.\nJo: Hello. Problem: the roof. We wait.", ["wait"], "Jo: … Problem: … We wait."),
        ("Zone,Day\nA,2\nB,4", ["B,"], "Zone,Day …\nB,4"),
        (
            "- `tries` How often. Be kind. Default: 3.\n- `wait` Default: 1.",
            ["often"],
            "- `tries` How often. … Default: 3.",
        ),
        ("Use bleach.\n\n**Edit:**\n\nIt ruins wool.", ["Use"], "Use bleach.\n**Edit:**\nIt ruins wool."),
        (
            "Use bleach. Update (May 2020): it ruins wool.",
            ["Use"],
            "Use bleach. Update (May 2020): it ruins wool.",
        ),
        (
            "## `stop()`\n\nSee the guide. This function returns nothing.",
            ["returns"],
            "## `stop()`\n…\nThis function returns nothing.",
        ),
        (
            "Solo is new. It costs 5.\n\nDuo is old. It costs 5.",
            ["costs"],
            "Solo is new. It costs 5.\nDuo is old. It costs 5.",
        ),
        (
            ["Ida is a cook.", "She lives in York."],
            ["cook", "York"],
            "Ida is a cook.\n\n---\n\nShe lives in York.",
        ),
        (
            ["# Cats\n\nFeed twice.", "## Old\n\nFeed once."],
            ["Feed"],
            "# Cats\nFeed twice.\n\n---\n\n## Old\nFeed once.",
        ),
        (
            "Theft is insured. The following are not: Punctures. Rust. Lost keys. Claims: call us. Be quick.",
            ["keys"],
            "The following are not: … Lost keys.",
        ),
        ("We do not insure: Punctures. Rust. To claim: call us. Be quick.", ["quick"], "Be quick."),
        (
            "We do not insure: Losses after 17:00. Punctures.",
            ["Punct"],
            "We do not insure: … Punctures.",
        ),
        ("We do not insure: Rust. All else is covered. Punctures.", ["Punct"], "Punctures."),
        ("The trip was not fun: it rained. We ate at eight.", ["eight"], "We ate at eight."),
        (
            "Pack these:\n\n1. Boots.\n\nThe following are banned.\n\n2. Fuel.\n\nAsk us why.\n\n3. Paint.",
            ["Paint"],
            "The following are banned. …\n3. Paint.",
        ),
        (
            "Never pack:\n\n1. Knives.\n2. Fuel.\n\nA lighter is fuel too.\n\n3. Batteries.\n4. Paint.",
            ["Paint"],
            "Never pack: …\n4. Paint.",
        ),
        (
            "Never pack:\n\n1. Knives.\n2. Fuel.\n\nAlways pack:\n\n3. Boots.\n4. Socks.",
            ["Socks"],
            "Always pack: …\n4. Socks.",
        ),
    ],
)
def test_no_sentence_stands_under_the_wrong_label_in_plain_text(text, phrases, expected):
    assert quote(text, *phrases, words=60).text == expected


def test_a_title_that_denies_is_never_dropped():
    assert quote("# Not insured\n\n## Water\n\nFloods of any kind.", "Floods", words=7).text == ""


def test_a_header_or_an_unlinked_contents_entry_is_no_answer():
    text = "1. Fares\n2. Other\n\n## Fares\n\n| Zone | Fares |\n|---|---|\n| A | 2 |\n\n## Other\n\nNone."
    spans = gistree.summarize(text, "Fares?", method="bm25", sentences=1).spans
    assert [span.text for span in spans if span.role == "answer"] == ["| A | 2 |"]


def test_a_heading_that_runs_into_its_body_is_not_all_context():
    text = "# Fares. " + "Pay on board. " * 50 + "\n\nDogs go free."
    assert quote(text, "Dogs").text.count("Pay") == 2


def test_a_list_that_is_cut_short_is_marked_within_the_budget():
    text = "Pack these:\n\n- Maps.\n- Boots.\n- Warm dry socks."
    found = [quote(text, "Pack", words=words).text for words in (6, 7, 10)]
    assert found == ["Pack these:\n- Maps. …", "Pack these:\n- Maps.\n- Boots. …", text.replace("\n\n", "\n")]


def test_context_has_its_role_and_its_answers_score():
    spans = quote(MEETING, "none", "roof").spans
    assert [(span.text, span.role, span.score) for span in spans] == [
        ("Caretaker:", "context", 0.99),
        ("The roof will not be ready.", "answer", 0.99),
    ]


def test_a_title_is_quoted_and_paid_for_but_is_no_span():
    passages = [{"title": "Night bus", "text": "It costs two pounds."}, "Taxis cost more."]
    summary = quote(passages, "two pounds", "Taxis")
    assert summary.text == "Night bus\nIt costs two pounds.\n\n---\n\nTaxis cost more."
    assert summary.parts == ("Night bus\nIt costs two pounds.", "Taxis cost more.")
    assert [span.text for span in summary.spans] == ["It costs two pounds.", "Taxis cost more."]
    assert "with its context" in quote(passages, "two pounds", words=5).note


def test_among_untitled_passages_the_opening_names_the_subject():
    passages = ["Eastdale has a library. Ducks live here. The library has six rooms.", "Hello."]
    assert quote(passages, "six").text == "Eastdale has a library. … The library has six rooms."


def test_the_same_words_under_two_headings_are_no_repeat():
    text = "## Cats\n\nFeed twice a day.\n\n## Dogs\n\nFeed twice a day."
    assert quote(text, "Feed", words=50).text == text.replace("\n\n", "\n")


def test_contents_and_headings_are_never_answers():
    text = "- [Setting up](#setting-up)\n\n## Setting up\n\nPlug it in."
    assert gistree.summarize(text, "Setting up", method="bm25", words=50).text == "## Setting up\nPlug it in."
    assert gistree.summarize("# Only a title", method="lead").text == "# Only a title"


def test_a_tight_budget_drops_the_documents_title_first_and_never_a_heading():
    assert quote(POLICY, "Claims", words=11).text == "## We do not pay for\n…\nClaims take a week."
    assert quote(POLICY, "Claims", words=10).text == ""


def test_a_pronoun_without_its_antecedent_stands_alone_and_is_noted():
    text = "The mill opened. Its last owner was a man from Leeds called Hal. He left."
    alone = quote(text, "He left", "opened", words=8)
    assert (alone.text, "left out" in alone.note) == ("He left.", True)
    assert quote(text, "opened", "He left", words=8).text == "The mill opened."


def test_a_budget_in_sentences_counts_no_label():
    assert quote(POLICY, "Punctures", "Claims", sentences=1).text == quote(POLICY, "Punctures").text
    assert quote("Pack these:\n\n- A map.\n- Boots.", "Pack", sentences=1).text == "Pack these:\n- A map. …"


def test_nothing_stands_in_for_an_answer_that_does_not_fit():
    text = "Rain fell. The long and winding answer is this one."
    assert quote(text, "winding", "Rain", words=4).text == ""
    assert quote(text, "winding", "Rain", words=4, min_score=0).text == "Rain fell."


def test_spans_carry_their_page():
    document = Document("First page. Second page.", pages=(0, 12))
    assert [span.to_record()["page"] for span in quote(document, "First", "Second").spans] == [1, 2]


def test_a_passage_in_another_language_is_skipped_with_a_note():
    german = "Die Fähre wurde im Frühjahr ersetzt, weil der alte Rumpf die Prüfung nicht mehr bestand. " * 4
    summary = gistree.summarize(["The ferry leaves at nine.", german], "When does the ferry leave?")
    assert (summary.text, summary.passages[1]) == ("The ferry leaves at nine.", german)
    assert "passage 1 was skipped" in summary.note


TEXTS = [POLICY, MEETING, TABLE, MAIL, LONG_TURN, "Hal kept the lamp. He left in 1901. It went dark."]
PHRASES = [
    "Theft",
    "helmet",
    "Racing",
    "Track",
    "Claims",
    "April",
    "book",
    "safer",
    "| A",
    "Fares",
    "1901",
    "dark",
]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(TEXTS), min_size=1, max_size=3),
    st.lists(st.sampled_from(PHRASES), min_size=1, max_size=5, unique=True),
)
def test_a_larger_budget_keeps_all_that_a_smaller_one_kept(texts, phrases):
    summarizer, kept = gistree.Summarizer(method=picking(*phrases)), set()
    for words in range(0, 90, 3):
        summary = summarizer.summarize(texts, "Well?", words=words)
        quoted = {(span.passage, offset) for span in summary.spans for offset in range(*span)}
        assert kept <= quoted
        assert len(summary.text.split()) <= words
        kept = quoted


def test_an_answer_that_is_taken_back_leaves_room_for_another():
    scores = Scores(np.arange(3), np.array([0.9, 0.1, 0.4]), count=1, floor=0.2)
    thread = ["Soak it in bleach. Edit: bleach ruins wool.", "Dab it with cold water."]
    summary = gistree.summarize(thread, "Well?", method=lambda *_: scores)
    assert summary.parts == tuple(thread)


@pytest.mark.parametrize(("question", "kept"), [("What should I pack?", 3), ("Should I pack a map?", 1)])
def test_a_question_about_a_list_gets_all_of_it(question, kept):
    def method(source, question, wanted):
        values = with_whole_lists(source, np.arange(4), np.array([0.01, 0.9, 0.01, 0.01]), question)
        return Scores(np.arange(4), values, count=4, floor=0.5)

    summary = gistree.summarize("Pack these:\n\n- A map.\n- Boots.\n- A whistle.", question, method=method)
    assert summary.text.count("\n- ") == kept


@pytest.mark.parametrize("line", ["|---|---|", "|-|-|", "|:-:|-:|"])
def test_a_row_comes_with_its_header_however_few_dashes_mark_it(line):
    header = f"| Boat | Fare |\n{line}"
    text = quote(f"{header}\n| Kayak | 9 |\n| Canoe | 12 |", "Canoe").text
    assert text.startswith(header)
    assert "Kayak" not in text


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_line_ends_do_not_change_what_is_quoted(line_end):
    text = "| A | B |\n|-|-|\n| Kayak | 9 |\n\nBoat\tFare\nPunt\t7\nCanoe\t12\n"
    expected = quote(text, "Kayak", "Canoe").text
    assert "Fare" in expected
    assert quote(text.replace("\n", line_end), "Kayak", "Canoe").text.splitlines() == expected.splitlines()
