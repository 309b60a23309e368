"""JSON Lines, a JSON array, or objects one after another."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, TextIO

from gistree.errors import InputError
from gistree.inputs.columns import assign_roles
from gistree.inputs.options import ReadOptions
from gistree.inputs.row import Row
from gistree.inputs.sources import Source, read_lines, read_whole
from gistree.limits import MAX_FIELD_NESTING, MAX_ROW_CHARACTERS, MAX_WHOLE_FILE_SIZE

# Python and pandas write a missing value as NaN, which no other reader of JSON would take back.
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_BETWEEN_ROWS = re.compile(r"[\s,\[\]]*")
_TOO_DEEP = f"the row is nested more than {MAX_FIELD_NESTING} deep"


def looks_like_json(start: str) -> bool:
    """Whether a file that begins so holds JSON rows rather than prose."""
    return re.match(r'\s*(?:\[\s*)?\{\s*"(?:[^"\\\n]|\\.)*"\s*:', start) is not None


def json_rows(source: Source, text: TextIO, start: str, options: ReadOptions) -> Iterator[Row]:
    """Stream the rows. A bad line of JSON Lines costs only that row."""
    spans_lines = re.match(r"\s*(?:\[|\{[ \t]*[\r\n])", start) or (
        source.path.suffix.lower() == ".json" and re.match(r'\s*\{.*,[ \t]*\r?\n\s*"', start)
    )
    values = _whole_file(text) if spans_lines else _line_by_line(text)
    rows = (_row(source, line, value, options) for line, value in values)
    # If the first rows all lack a column, the file does: say that once.
    lacking = []
    for row in rows:
        lacking.append(row)
        if "-column" not in (row.error or ""):
            break
        if len(lacking) == 100:
            raise InputError(lacking[0].error)
    else:
        if lacking:
            raise InputError(lacking[0].error)
    yield from chain(lacking, rows)


def _line_by_line(text: TextIO) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(read_lines(text, MAX_ROW_CHARACTERS), 1):
        if line := line.strip().lstrip("\ufeff"):  # Files joined by `cat` keep their BOMs.
            try:
                yield number, _DECODER.decode(line.removesuffix(","))
            except (ValueError, RecursionError) as error:
                yield number, error


def _whole_file(text: TextIO) -> Iterator[tuple[int, Any]]:
    content = read_whole(text, MAX_WHOLE_FILE_SIZE)
    line, counted, position = 1, 0, 0
    while (gap := _BETWEEN_ROWS.match(content, position)) and gap.end() < len(content):
        line += content.count("\n", counted, gap.end())
        counted = gap.end()
        try:
            value, position = _DECODER.raw_decode(content, counted)
        except (ValueError, RecursionError) as error:
            raise InputError(f"line {getattr(error, 'lineno', line)}: {_cause(error)}") from None
        yield line, value
    if re.match(r"\s*\[", content) and not content[position:].rstrip().endswith("]"):
        raise InputError("the JSON array is never closed: the file may be cut short")


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"invalid JSON at column {error.colno}: {error.msg.removesuffix(' at').lower()}"
    return _TOO_DEEP if isinstance(error, RecursionError) else "a number has too many digits"


def _row(source: Source, line: int, value: Any, options: ReadOptions) -> Row:
    try:
        if isinstance(value, Exception):
            raise InputError(_cause(value))
        if isinstance(value, str):
            value = {options.columns.get("text", "text"): value}
        if not isinstance(value, dict):
            raise InputError('a row must be a JSON object, such as {"text": "..."}')
        _check_nesting(value)
        required = {*options.required, *({"text"} & set(options.columns))}
        if value.get("edus") or value.get("sentences"):  # Given as strings, they make up the text.
            required.discard("text")
        return Row.from_fields(source, line, value, assign_roles(tuple(value), options.columns, required))
    except InputError as error:
        return Row(source, line, error=str(error))


def _check_nesting(row: dict[str, Any]) -> None:
    level = [value for name, value in row.items() if name not in ("edus", "sentences", "nodes")]
    for _ in range(MAX_FIELD_NESTING):
        containers = [value for value in level if isinstance(value, list | dict)]
        if not containers:
            return
        level = [item for each in containers for item in (each.values() if isinstance(each, dict) else each)]
    raise InputError(_TOO_DEEP)
