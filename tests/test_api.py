"""The function behind each command."""

import pytest
from tree_samples import rain

import gistree
from gistree.errors import UsageError


def test_every_exported_name_loads():
    assert all(getattr(gistree, name).__name__ == name for name in gistree.__all__)


def test_evaluate_takes_documents_files_a_model_or_a_baseline(tmp_path):
    gistree.write(rain(), tmp_path / "rain.rs3")
    result = gistree.evaluate(rain(), tmp_path / "rain.rs3")
    assert result["full"] == 100
    assert "Original Parseval" in str(result)
    assert "segmentation" not in gistree.evaluate([rain()], model="fast", gold_edus=True)
    assert gistree.evaluate([rain()], baseline="left")["span"] < 100
    with pytest.raises(UsageError, match="not two"):
        gistree.evaluate(rain(), rain(), model="fast")


def test_evaluate_summaries_takes_rows_and_counts_those_that_fail(capsys):
    row = {"question": "Why?", "text": "It rained. We left.", "reference": "It rained."}
    result = gistree.evaluate_summaries([row, {"text": "No gold."}], method="lead", sentences=1)
    assert (result["rouge1"], result["rows"], result.report["failed"]) == (1, 1, 1)
    assert "<input>:2" in capsys.readouterr().err


def test_files_are_parsed_converted_and_summarised_together(tmp_path):
    rows = [
        {"id": "a", "text": "It rained, so we left."},
        {"text": 5},
        {"id": "b", "text": "The bus was late."},
    ]
    counts = gistree.parse_files(rows, tmp_path / "trees.jsonl")
    assert (counts.succeeded, counts.failed) == (2, 1)
    gistree.convert_files(tmp_path / "trees.jsonl", tmp_path / "rs3", format="rs3")
    assert [document.id for document in gistree.read(tmp_path / "rs3")] == ["a", "b"]
    lead = gistree.Summarizer(method="lead")
    gistree.summarize_files(tmp_path / "rs3", tmp_path / "gist.txt", lead, together=True, words=20)
    assert (tmp_path / "gist.txt").read_text() == "It rained, so we left.\nThe bus was late.\n"


def test_a_wrong_option_is_named():
    with pytest.raises(TypeError, match="'word'"):
        gistree.summarize("It rained.", word=5)
    with pytest.raises(UsageError, match="scope must be one of document, sentence"):
        gistree.parse("It rained.", scope="page")


@pytest.mark.parametrize("function", ["parse_files", "chunk_files", "summarize_files", "convert_files"])
def test_an_option_that_a_function_lacks_is_refused(function, tmp_path):
    with pytest.raises(TypeError, match="no option 'scope'"):
        getattr(gistree, function)([{"text": "It rained."}], tmp_path / "out.jsonl", scope="sentence")
    assert not list(tmp_path.iterdir())
