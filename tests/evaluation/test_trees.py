from dataclasses import replace

import pytest
from hypothesis import given, settings
from tree_samples import nodes_over, rain

from gistree.document import Document
from gistree.errors import InputError
from gistree.evaluation.baselines import branching, majority_label
from gistree.evaluation.pairing import pair_up
from gistree.evaluation.parseval import tally
from gistree.evaluation.trees import report, score
from gistree.tree import Node

TOKENISED = ["It rained ,", "so we left .", "We ate", "and we slept ."]


def test_each_column_counts_what_it_should():
    nodes = [
        Node((0, 2, 4), "NS", "elaboration-attribute"),  # The right class only.
        Node((0, 1, 2), "NS", "Causal-Cause"),  # The wrong nuclearity.
        Node((2, 3, 4), "NN", "same-unit"),  # The wrong class.
    ]
    counts = tally(rain(), Document.from_edus(TOKENISED, nodes)).counts
    assert {metric: count[0] for metric, count in counts.items()} == {
        "segmentation": 4,
        "segmentation_inside": 2,
        **{"span": 3, "nuclearity": 2, "relation": 2, "full": 1, "relation_fine": 1, "full_fine": 0},
        **{"rst_span": 6, "rst_nuclearity": 4, "rst_relation": 2, "rst_full": 2},
        **{"rst_relation_fine": 1, "rst_full_fine": 1},
    }


def test_other_edus_are_matched_by_position_in_the_text():
    predicted = branching(Document.from_edus(["It rained , so we left .", *TOKENISED[2:]]), "right")
    counts = tally(rain(), predicted).counts
    assert counts["segmentation"] == (3, 4, 3)
    assert counts["segmentation_inside"] == (1, 2, 1)
    assert counts["span"] == (2, 3, 2)
    assert counts["rst_span"] == (4, 6, 4)
    assert score([(rain(), predicted), (rain(), rain())])["span"] == pytest.approx(200 * 5 / 11)


def test_different_texts_are_refused():
    with pytest.raises(InputError, match=r"'rain' differ in more than spacing: .*left.* against .*ran"):
        score([(rain(), Document.from_edus(["It rained, so we ran."]))])


def test_sentence_level_skips_sentences_that_form_no_subtree():
    gold = branching(rain(), "right")  # Only the second sentence is a subtree.
    counts = tally(gold, rain(), sentence_level=True).counts
    assert (counts["segmentation"], counts["span"], counts["rst_span"]) == ((2, 2, 2), (1, 1, 1), (2, 2, 2))
    with pytest.raises(InputError, match="need gold sentences"):
        tally(replace(gold, sentences=()), gold, sentence_level=True)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(nodes_over(8, forest=False, mixed=True), nodes_over(8, forest=False))
def test_with_gold_edus_rst_parseval_span_is_halfway_to_100(gold, predicted):
    scores = score([(Document.from_edus("abcdefgh", gold), Document.from_edus("abcdefgh", predicted))])
    assert scores["rst_span"] == pytest.approx((100 + scores["span"]) / 2)


@pytest.mark.parametrize(
    ("kind", "bounds"),
    [
        ("right", [(0, 1, 5), (1, 2, 5), (2, 3, 5), (3, 4, 5)]),
        ("left", [(0, 4, 5), (0, 3, 4), (0, 2, 3), (0, 1, 2)]),
        ("hierarchical-right", [(0, 3, 5), (0, 1, 3), (1, 2, 3), (3, 4, 5)]),
        ("hierarchical-left", [(0, 4, 5), (0, 3, 4), (0, 2, 3), (0, 1, 2)]),
    ],
)
def test_branching_baselines(kind, bounds):
    edus = [(at, at + 1) for at in range(0, 10, 2)]
    document = Document.from_offsets("a b c d e", edus, [(0, 5), (6, 7), (8, 9)])
    assert [node.bounds for node in branching(document, kind).tree] == bounds


def test_majority_label():
    assert majority_label([rain(), branching(rain(), "left", "SN", "x")]) == ("SN", "x")


def test_report_has_intervals_groups_and_confusions():
    wrong = branching(rain(), "hierarchical-right", "NS", "causal-result")
    news, bio = replace(rain(), id="GUM_news_rain"), replace(rain(), fields={"genre": "bio"})
    result = report([(news, rain()), (bio, wrong)] * 20, by="genre")
    low, high = result["scores"]["full"]["interval"]
    assert result["scores"]["full"]["f1"] == 50
    assert (low, high) == pytest.approx((34.5, 65.5), abs=2.5)  # The binomial interval of 20 in 40.
    assert {name: group["full"] for name, group in result["groups"].items()} == {"bio": 0, "news": 100}
    assert result["confusion"]["nuclearity"]["SN"] == {"NS": 20, "SN": 20}
    assert result["confusion"]["relation"]["causal"] == {"causal": 40}


def test_report_leaves_out_relations_when_one_side_has_none():
    scores = report([(rain(), branching(rain(), "right"))])["scores"]
    assert "nuclearity" in scores
    assert not {"relation", "rst_relation", "full"} & scores.keys()


def test_pairing_goes_by_text_then_by_id():
    one, twin, other = rain(), replace(rain(), id="twin"), replace(Document.from_edus(["Hi."]), id=1)
    renamed = replace(other, id="greeting")
    assert pair_up([one, twin, other], [renamed, twin, one]) == [(one, one), (twin, twin), (other, renamed)]
    with pytest.raises(InputError, match="no prediction for gold document 1"):
        pair_up([one, other], [one])
