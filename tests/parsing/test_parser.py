import multiprocessing
import subprocess
import sys
from pathlib import Path

import pytest

import gistree
from gistree import Document, GistreeError, Parser

ARTICLE = (Path(__file__).parents[2] / "examples" / "harbour.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("first", "second", "nuclearity", "relation"),
    [
        ("If it rains tomorrow,", "we will stay at home.", "SN", "contingency-condition"),
        ("The mayor said", "that the bridge would reopen in May.", "SN", "attribution-positive"),
        ("She saved for a year", "in order to buy a piano.", "NS", "purpose-goal"),
        ("Although the room was small,", "we slept well.", "SN", "adversative-concession"),
    ],
)
def test_plain_cases(first, second, nuclearity, relation):
    document = gistree.parse(f"{first} {second}")
    assert [edu.text for edu in document.edus] == [first, second]
    [node] = document.tree
    assert (node.nuclearity, node.relation) == (nuclearity, relation)
    assert 0.5 < node.confidence <= 1


def test_empty_and_one_word_texts(parser):
    assert parser.parse("") == Document("")
    document = parser.parse(" hello\n")
    assert [tuple(edu) for edu in document.edus] == [(1, 6)]
    assert document.tree.roots == [(0, 1)]


def test_results_depend_on_neither_neighbours_nor_threads(parser):
    texts = [ARTICLE * 3, "We left, because it rained.", "", ARTICLE]
    assert list(Parser(threads=3).pipe(iter(texts))) == [parser.parse(text) for text in texts]


def count_edus(text):
    return len(gistree.parse(text, threads=2).edus)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_used_parser_still_works_after_a_fork():
    expected = count_edus(ARTICLE * 2)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(count_edus(ARTICLE * 2) != expected)
    )
    child.start()
    child.join(60)
    child.kill()
    assert child.exitcode == 0


def test_given_edus_id_and_fields_are_kept(parser):
    given = Document.from_offsets(
        "It rained, so we left. Fine.", [(0, 2), (3, 16), (17, 28)], id=7, fields={"a": 1}
    )
    document = parser.parse(given)
    assert (document.edus, document.id, document.fields) == (given.edus, 7, {"a": 1})
    assert document.tree.roots == [(0, 3)]


def test_given_sentences_are_kept_and_hold_the_edus(parser):
    given = Document.from_offsets(
        "Skip. If it rains, we stay. It may. Who knows", sentences=[(6, 27), (28, 45)]
    )
    document = parser.parse(given)
    assert document.sentences == given.sentences
    assert [edu.text for edu in document.edus[:2]] == ["If it rains,", "we stay."]
    assert (document.edus[2].start, document.edus[-1].end) == (28, 45)


def test_sentence_scope_gives_the_documents_own_subtrees(parser):
    forest = gistree.parse(ARTICLE, scope="sentence")
    spans = [(forest.edus[start].start, forest.edus[end - 1].end) for start, end in forest.tree.roots]
    assert spans == [tuple(sentence) for sentence in forest.sentences]
    assert set(forest.tree) < set(parser.parse(ARTICLE).tree)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Parser(scope="paragraph"), "scope must be"),
        (lambda: Parser(threads=0), "threads must be"),
        (lambda: Parser("quick"), "no model at 'quick'"),
        (lambda: gistree.parse(b"bytes"), "not bytes"),
        (lambda: gistree.parse(Document.from_offsets("It rained.", [(0, 5), (3, 10)])), "overlaps"),
        (lambda: gistree.parse(Document.from_offsets("It rained.", sentences=[(0, 99)])), "no range within"),
        (lambda: gistree.parse(Document.from_edus(["It rained.", ""])), r"edus\[1\].*holds no text"),
        (lambda: Parser().pipe("one text"), "use parse"),
    ],
)
def test_misuse_is_named(call, message):
    with pytest.raises(GistreeError, match=message):
        call()


def test_parsing_and_summarising_need_no_torch():
    code = "import sys; sys.modules['torch'] = None; import gistree; text = 'If it rains, we stay.'; "
    code += "print(len(gistree.parse(text).edus), gistree.summarize(text, words=9).text)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout == "2 If it rains, we stay.\n"
