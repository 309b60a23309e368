"""Summarise the rows of files."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Unpack, cast

from gistree.document import Document
from gistree.errors import InputError
from gistree.gist import Summary
from gistree.io.formats.record import from_record
from gistree.io.inputs.row import Row
from gistree.io.inputs.sources import Inputs, PathLike
from gistree.io.outputs.formats import SUMMARY_FORMATS
from gistree.options import SummaryOptions
from gistree.runtime.jobs import FileOptions, Job, RowCounts, run_files
from gistree.runtime.model_folder import ModelFolder
from gistree.summary.budget import Budget
from gistree.summary.summarizer import Summarizer


class SummaryFileOptions(FileOptions, SummaryOptions, total=False):
    pass


def summarize_files(
    inputs: Inputs,
    output: PathLike | None = None,
    summarizer: Summarizer | None = None,
    *,
    question: str | None = None,
    together: bool = False,
    **options: Unpack[SummaryFileOptions],
) -> RowCounts:
    """Summarise each row of the inputs or, `together`, all the rows that share a question.

    A row's own question comes first. A row that fails is named on standard error; the others are written.
    """
    summarizer = summarizer or Summarizer()
    of_files = {name: value for name, value in options.items() if name in FileOptions.__annotations__}
    wanted = Budget({name: value for name, value in options.items() if name not in of_files}).options
    parser = ModelFolder.open(summarizer.options["parser"], "parser")
    models = {"model": summarizer.folder.digest, "parser": parser.digest, "threads": None}
    settings = {"summarize": [question, together, wanted], **summarizer.options, **models}
    stage = partial(_summarize_group if together else summarize_row, summarizer, question, wanted)
    regroup = partial(_by_question, summarizer, question) if together else iter
    job = Job([stage], settings, summarizer.threads, SUMMARY_FORMATS, regroup)
    return run_files(inputs, output, job, cast(FileOptions, of_files))


def summarize_row(summarizer: Summarizer, question: str | None, options: SummaryOptions, row: Row) -> Summary:
    """Summarise a row's `text` or its list of `passages`."""
    question = row.question() or question
    if (passages := passages_of(row)) is None:
        return summarizer.summarize(row.document(), question, **options)
    fields = {name: value for name, value in row.record.items() if name not in ("passages", "text")}
    summary = summarizer.summarize(passages, question, **options)
    return replace(summary, id=fields.pop("id", None), fields=fields)


def _summarize_group(
    summarizer: Summarizer, question: str | None, options: SummaryOptions, row: Row
) -> Summary:
    question = row.question() or question
    return summarizer.summarize(row.record["passages"], question, **options)


def _by_question(summarizer: Summarizer, question: str | None, rows: Iterable[Row]) -> Iterator[Row]:
    """A row for each question, with its passages. One without an id is named by its file and line."""
    groups: dict[str | None, Row] = {}
    for row in rows:
        try:
            passages = passages_of(row)
            documents = [row.document()] if passages is None else passages
            for document in documents:
                summarizer.check(document.text)
            asked = row.question() or question
        except InputError as error:
            yield Row(row.source, row.line, error=str(error))
            continue
        group = groups.setdefault(asked, Row(row.source, row.line, {"question": asked, "passages": []}))
        for number, document in enumerate(documents):
            name = row.where if passages is None else f"{row.where}[{number}]"
            group.record["passages"].append(replace(document, id=name) if document.id is None else document)
    yield from groups.values()


def passages_of(row: Row) -> list[Document] | None:
    """The row's `passages`, each a string or a record with a `text` and an `id`.

    None if it has no such list, or has a `text` of its own, beside which they are a field like any other.
    """
    passages = None if row.error else row.record.get("passages")
    if not isinstance(passages, list) or row.record.get("text"):
        return None
    documents = []
    for number, passage in enumerate(passages):
        try:
            documents.append(from_record({"text": passage} if isinstance(passage, str) else passage))
        except InputError as error:
            raise InputError(f"passages[{number}]: {error}") from None
    return documents
