"""Work through the rows of files. A row that fails is named, and a run that is stopped can go on."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from gistree.errors import OUT_OF_MEMORY, InputError
from gistree.io.inputs.options import ReadOptions
from gistree.io.inputs.reader import read_rows
from gistree.io.inputs.row import Row
from gistree.io.inputs.sources import Inputs, PathLike, find_sources, listed_inputs
from gistree.io.outputs.atomic import named_in_errors
from gistree.io.outputs.formats import DOCUMENT_FORMATS, Result
from gistree.io.outputs.journal import Work
from gistree.io.outputs.unfinished import unfinished_run
from gistree.io.outputs.view import ViewOptions
from gistree.io.outputs.writers import Output, open_output, output_format, unfinished_path
from gistree.options import check_names
from gistree.runtime.progress import Progress, bars_aside
from gistree.runtime.workers import Stage, Workers

type Outcomes = Iterable[tuple[Row, Any]]
"""Each row with its result, or with the `InputError` that stopped it."""


class FileOptions(ViewOptions, total=False):
    format: str | None
    """Of the output. By default, its suffix tells."""
    reading: ReadOptions
    scheduler: str | None
    """The address of a Dask cluster to run on."""
    quiet: bool
    """Show no progress."""


@dataclass(frozen=True)
class Job:
    """What a command does with its rows."""

    stages: Sequence[Stage]
    """From a row to its result. They must pickle, for a cluster."""
    settings: Mapping[str, Any] | None
    """All that a result depends on besides its row, as JSON data. None if redoing is as quick as resuming."""
    threads: int = 1
    formats: Sequence[str] = DOCUMENT_FORMATS
    regroup: Callable[[Iterable[Row]], Iterable[Row]] = iter
    """Makes the rows for the stages from those that are read."""
    tally: Callable[[Iterable[Any]], Result] | None = None
    """Makes one result to write in place of all the others."""
    notes_routine_losses: bool = False


@dataclass
class RowCounts:
    succeeded: int = 0
    failed: int = 0
    failed_files: int = 0
    """Of the failures, those that were whole files."""

    def fail(self, row: Row, error: InputError, progress: Progress) -> None:
        self.failed += 1
        self.failed_files += row.line is None
        progress.warn(row.explain(error))

    def successes(self, outcomes: Outcomes, progress: Progress) -> Iterator[tuple[Row, Any]]:
        for row, result in progress.track(outcomes):
            if isinstance(result, InputError):
                self.fail(row, result, progress)
            else:
                self.succeeded += 1
                yield row, result


class _NothingToWriteError(Exception):
    """Every row failed, so an earlier output file is left as it is."""


def run_files(inputs: Inputs, target: PathLike | None, job: Job, options: FileOptions) -> RowCounts:
    """Read the inputs, and write in order what the job makes of their rows."""
    check_names(options, FileOptions.__annotations__)
    inputs, counts = listed_inputs(inputs), RowCounts()
    progress = Progress(options.get("quiet", False))
    sources = find_sources(inputs, warn=progress.warn)
    format = output_format(target, options.get("format"), job.formats)
    with ExitStack() as stack:
        workers = stack.enter_context(Workers(job.threads, options.get("scheduler")))
        work: Work[Row] = partial(workers.map, job.stages)
        drafts = None
        if path := unfinished_path(target, (each for each in inputs if isinstance(each, str | os.PathLike))):
            stack.enter_context(named_in_errors(Path(target or path)))
            drafts, journal = stack.enter_context(unfinished_run(path, progress.stage))
            if job.settings is not None:
                work = partial(journal.resume, work, identity=partial(_identity, job.settings))
        stack.enter_context(suppress(_NothingToWriteError))
        paths = [source.path for source in sources]
        output = stack.enter_context(open_output(target, format, job.formats, paths, options, drafts))
        output.notes_routine_losses = job.notes_routine_losses
        stack.enter_context(progress.inside_long_texts())
        rows = job.regroup(read_rows(sources, options.get("reading"), progress.warn))
        counter = Progress(quiet=True) if output.is_terminal else progress  # There, results show progress.
        results = counts.successes(stack.enter_context(closing(work(rows))), counter)
        if job.tally:
            output.write(job.tally(result for _, result in results), "counts")
        else:
            _write_each(results, output, counts, progress)
    for loss in output.losses():
        progress.warn(loss)
    if counts.failed and counts.failed + counts.succeeded > 1:
        progress.warn(f"{counts.failed:,} failed, {counts.succeeded:,} written")
    elif not counts.failed + counts.succeeded:
        progress.warn("the input has no rows")
    return counts


def _identity(settings: Mapping[str, Any], row: Row) -> object:
    return settings, row.where, row.record, dict(row.roles), row.error, row.loaded


def _write_each(results: Outcomes, output: Output, counts: RowCounts, progress: Progress) -> None:
    for row, result in results:
        try:
            with bars_aside() if output.is_terminal else nullcontext():
                output.write(result, f"{row.source.name}-{row.line}" if row.line else row.source.name)
        except (InputError, MemoryError) as error:
            counts.succeeded -= 1
            counts.fail(row, error if isinstance(error, InputError) else InputError(OUT_OF_MEMORY), progress)
    if counts.failed and not counts.succeeded:
        raise _NothingToWriteError


def convert_files(
    inputs: Inputs, output: PathLike | None = None, **options: Unpack[FileOptions]
) -> RowCounts:
    """Rewrite tree files, records or a treebank in another format, or draw them."""
    return run_files(inputs, output, Job([Row.analysed_document], None, notes_routine_losses=True), options)
