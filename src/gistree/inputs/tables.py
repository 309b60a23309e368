"""CSV, TSV and xlsx, as people and spreadsheets save them."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import chain, islice, zip_longest
from typing import Any, TextIO

from gistree.errors import InputError
from gistree.inputs.columns import USUAL_NAMES, assign_roles, candidates
from gistree.inputs.options import ReadOptions
from gistree.inputs.ratings import parse_rating
from gistree.inputs.row import Row
from gistree.inputs.sources import Source, open_bytes, read_lines
from gistree.limits import MAX_ROW_CHARACTERS, MAX_WHOLE_FILE_SIZE

_HEADER_WITHIN = 30  # Lines; what stands above the header is a title.

# A row's first line, and its cells or why they cannot be read.
Cells = tuple[int, list[str] | InputError]


def delimited_rows(source: Source, text: TextIO, usual_delimiter: str, options: ReadOptions) -> Iterator[Row]:
    """Stream a CSV or TSV file. Its delimiter is the one under which the header names most roles."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    lines = read_lines(text, MAX_ROW_CHARACTERS)
    top = list(islice(lines, _HEADER_WITHIN))
    delimiter = max([usual_delimiter, *",;\t|"], key=lambda each: _find_header(_split(top, each), options)[0])
    return _rows_under_header(source, _split(chain(top, lines), delimiter), delimiter, options)


def _split(lines: Iterable[str], delimiter: str) -> Iterator[Cells]:
    """Split lines into cells. A stray quote costs its own row, and never swallows the rows below."""
    source = iter(lines)
    again: list[str] = []  # Lines to read once more, last first.
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.pop() if again else next(source, ""):
            taken.append(line)
            yield line

    number = 1
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True):
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            yield number, _split_loosely(taken[0], delimiter)
            number += 1
            again += reversed(taken[1:])
            taken.clear()


def _split_loosely(line: str, delimiter: str) -> list[str] | InputError:
    """Read a line whose quotes break the rules of CSV."""
    if delimiter == "\t":  # Plain TSV has no quoting: a quote is part of the text.
        return line.rstrip("\r\n").split("\t")
    with suppress(csv.Error):  # Padding after a closing quote.
        tight = re.sub(rf'" +(?=[{delimiter}\r\n]|$)', '"', line)
        return next(csv.reader([tight], delimiter=delimiter, skipinitialspace=True, strict=True))
    return InputError('a quoted cell is not closed, or has a quote inside that is not doubled ("")')


def workbook_rows(source: Source, options: ReadOptions) -> Iterator[Row]:
    """Stream each visible sheet that has a text column."""
    import openpyxl

    with open_bytes(source) as stream:
        data = io.BytesIO(stream.read(MAX_WHOLE_FILE_SIZE))
    try:
        if sum(part.file_size for part in zipfile.ZipFile(data).infolist()) > MAX_WHOLE_FILE_SIZE:
            raise InputError(
                f"unpacked, it is over the limit of {MAX_WHOLE_FILE_SIZE:,} bytes: save it as CSV"
            )
        with closing(openpyxl.load_workbook(data, read_only=True, data_only=True)) as workbook:
            sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
            tables = [sheet for sheet in sheets if _find_header(_sheet_cells(sheet), options)[0][0]]
            for sheet in tables or sheets[:1]:
                yield from _rows_under_header(source, _sheet_cells(sheet), None, options)
    except (InputError, OSError):
        raise
    except Exception as error:  # A damaged workbook surfaces as almost any type of error.
        raise InputError(f"it is not a readable xlsx workbook ({error})") from None


def _sheet_cells(sheet: Any) -> Iterator[Cells]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some programs store a wrong size, which would cut rows off.
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        yield number, ["" if value is None else unescape(str(value)) for value in values]


def _find_header(table: Iterable[Cells], options: ReadOptions) -> tuple[tuple[int, int, int], int]:
    """The header's rank, which starts with how many roles it names, and its line."""
    best, best_line = (0, 0, 0), 0
    for line, cells in islice(table, _HEADER_WITHIN):
        if isinstance(cells, InputError):
            continue
        names = tuple(cell.strip()[:200] for cell in cells if cell.strip())
        found = [role for role in USUAL_NAMES if candidates(names, role, options.columns.get(role))]
        if best[0] and len(names) <= best[1]:
            if best[1] > 1:  # Only a one-cell title, such as "Reviews", gives way to a wider row.
                break
        elif (rank := (len(found) * ("text" in found), len(names), -line))[0] or (
            not best[0] and best[1] < min(len(names), 2)
        ):
            best, best_line = rank, line
    return best, best_line


def _rows_under_header(
    source: Source, table: Iterator[Cells], delimiter: str | None, options: ReadOptions
) -> Iterator[Row]:
    top = list(islice(table, _HEADER_WITHIN))
    header_line = _find_header(top, options)[1]
    written = dict(top).get(header_line)
    if not isinstance(written, list):
        return  # An empty table.
    header = tuple(cell.strip() for cell in written)
    roles = assign_roles(tuple(filter(None, header)), options.columns, {*options.required, *options.columns})
    known = {name for found in roles.values() if len(found) == 1 for name in found}
    names = _field_names(header, known)
    roles = {role: tuple(names[header.index(name)] for name in found) for role, found in roles.items()}
    for line, cells in chain(top, table):
        if line <= header_line or cells == written:  # Files joined by `cat` repeat their header.
            continue
        if isinstance(cells, InputError):
            yield Row(source, line, error=str(cells))
        elif not any(cell.strip() for cell in cells):
            continue
        elif delimiter and any(cell.strip() for cell in cells[len(header) :]):
            cause = f"put a cell in quotes if it holds {delimiter!r}"
            yield Row(
                source, line, error=f"the row has {len(cells)} cells and the header {len(header)}: {cause}"
            )
        else:
            yield Row.from_fields(source, line, _fields(names, cells, roles), roles)


def _field_names(header: tuple[str, ...], known: set[str]) -> list[str]:
    """Lower-case the columns that have a role, and number those that repeat a name."""
    names: dict[int, str] = {}
    seen = set()
    for index, cell in enumerate(header):
        name = cell.lower() if cell in known and cell.lower() not in header else cell
        names[index] = f"{name}_{index + 1}" if name and name in seen else name
        seen.add(name)
    return list(names.values())


def _fields(names: list[str], cells: list[str], roles: dict[str, tuple[str, ...]]) -> dict[str, Any]:
    fields: dict[str, Any] = {
        name or f"column_{index}": cell
        for index, (name, cell) in enumerate(zip_longest(names, cells), 1)
        if name or (cell and cell.strip())
    }
    for name in roles["text"]:
        fields[name] = fields[name] or ""
    for name in roles["id"]:
        fields[name] = (fields[name] or "").strip() or None
    for name in roles["rating"]:
        if re.fullmatch(r"\s*[-+]?\d+([.,]\d{1,2})?\s*", fields[name] or ""):
            rating = parse_rating(fields[name])
            fields[name] = int(rating) if rating.is_integer() else rating
    return {name: "" if cell is None and name not in roles["id"] else cell for name, cell in fields.items()}
