"""JSON Lines and JSON documents, as a table.

Python's own parser reads them. Polars' rewrites numbers (1.10 as 1.1), and refuses the NaN that Python programs write.
"""

import codecs
import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from mmap import mmap
from typing import Any

import numpy as np
import polars as pl

from rocauc_core.errors import InputError
from rocauc_core.i18n import _
from rocauc_core.ingest import memory
from rocauc_core.ingest.limits import Limit
from rocauc_core.ingest.readers.survey import LONGEST_ROW, row_too_long
from rocauc_core.ingest.table import Table
from rocauc_core.predictions import Indices

Record = dict[str, Any]

_NOTE = rb"(?:```|//|#)[^\r\n]*+"  # a comment, or the fence around pasted code
# An object, a list of objects or lists, or one plain list. A CSV may begin with `[id]` or `[0.8 0.2]`.
_START = rb'\{\s*+["}]|\[\s*+(?:\{|\[[\s\d"\[\]-]|[^\]]*+\]\s*+\Z)'
_JSON = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:%b\s*+){0,100}+(?:%b)" % (_NOTE, _START))
_LINES = re.compile(rb"\s*+\{[^\n]*\}[ \t\r]*+\n\s*+\S")
_BATCH = 5000  # records that are held as Python objects at a time
_VALUE_BYTES = 120  # of one such value

# Numbers stay as they were written. As bytes, they can be told from strings inside a nested value.
_decode = json.JSONDecoder(parse_float=str.encode, parse_int=str.encode, parse_constant=str.encode, strict=False).decode


def is_json(data: bytes | mmap) -> bool:
    return bool(_JSON.match(data))


def read_json(name: str, data: bytes) -> Table:
    """Columns come in the order in which their keys first appear. A document's "lines" are its records."""
    memory.require(4 * len(data))
    data = data.removeprefix(codecs.BOM_UTF8)
    data = re.sub(rb"\n" + _NOTE, b"\n", b"\n" + (data if b"\n" in data else data.replace(b"\r", b"\n")))[1:]
    try:
        keys, cells, lines = _tabulate(_lines(data) if _LINES.match(data) else enumerate(_document(data), 1))
    except RecursionError as error:
        raise _no_table() from error
    return Table(name, keys, cells.lazy(), len(lines), lambda rows: ([name] * len(rows), lines[rows]), decimal=".")


def _no_table() -> InputError:
    return InputError(
        _(
            "This JSON is not a table. Use a list of records such as {example}, or one such record on each line.",
            example='{"label": 1, "score": 0.9}',
        )
    )


def _parse(text: bytes, first_line: int) -> Any:
    try:
        return _decode(text.decode())
    except json.JSONDecodeError as error:
        raise InputError(
            _(
                "The JSON is not valid at line {line}, character {character}.",
                line=first_line + error.lineno - 1,
                character=error.colno,
            )
        ) from error


def _lines(data: bytes) -> Iterator[tuple[int, Record]]:
    Limit.ROWS.check(data.count(b"\n") - 1)
    for number, line in enumerate(io.BytesIO(data), 1):
        if len(line) > LONGEST_ROW:
            raise row_too_long()
        if line := line.rstrip():
            if not isinstance(record := _parse(line, number), dict):
                raise InputError(_("Line {line} is not a JSON record like those above it.", line=number))
            yield number, record


def _document(data: bytes) -> list[Record]:
    # Where nothing is nested, the records can be counted before any is parsed.
    if data.count(b"[") == 1 and not re.search(rb":\s*+\{", data):
        Limit.ROWS.check(max(map(data.count, (b"},{", b"}, {", b"},\n"))))
    memory.require(3 * len(data) + _VALUE_BYTES * sum(map(data.count, b",{[")))
    document = _parse(data, 1)
    records: list[Any] = _records_in(document) if isinstance(document, dict) else document
    Limit.ROWS.check(len(records))
    if not all(isinstance(record, dict) for record in records):
        raise _no_table()
    return records


def _records_in(document: Record) -> list[Any]:
    """An object may wrap one list of records, or hold a list for each column. Beside those it has only notes."""
    nested: Record = {key: value for key, value in document.items() if isinstance(value, list | dict)}
    nested.pop("schema", None)
    first, *others = nested.values() or [[]]
    if isinstance(first, list) and not others:
        return first
    if all(isinstance(column, list) and len(column) == len(first) for column in nested.values()):
        return [dict(zip(nested, row, strict=True)) for row in zip(*nested.values(), strict=True)]
    # By default pandas writes each column as an object whose keys are the row numbers.
    if all(isinstance(column, dict) and list(column) == list(first) for column in nested.values()) and all(
        map(str.isdigit, first)
    ):
        return [{"": row} | {key: column[row] for key, column in nested.items()} for row in first]
    raise _no_table()


def _tabulate(records: Iterable[tuple[int, Record]]) -> tuple[tuple[str, ...], pl.DataFrame, Indices]:
    keys: dict[str, None] = {}
    frames, lines, height = [], [], 0
    remaining = iter(records)
    while batch := list(islice(remaining, _BATCH)):
        numbers, rows = zip(*batch, strict=True)
        keys |= dict.fromkeys(chain.from_iterable(rows))
        height += len(rows)
        Limit.ROWS.check(height)
        Limit.COLUMNS.check(len(keys))
        # A key that a record lacks still takes a cell.
        memory.require(16 * height * len(keys))
        columns = {str(index): [_text(row.get(key)) for row in rows] for index, key in enumerate(keys)}
        frames.append(pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String)))
        lines.append(np.array(numbers))
    if not keys:
        raise _no_table()
    return tuple(_text(key) or "" for key in keys), pl.concat(frames, how="diagonal"), np.concatenate(lines)


def _text(value: Any) -> str | None:
    if type(value) is bytes:
        return value.decode()
    if value is None:
        return None
    text = value if type(value) is str else _json(value)
    # Text that was cut short can end in half of an emoji, which UTF-8 cannot hold.
    return text if text.isascii() else text.encode(errors="replace").decode()


def _json(value: Any) -> str:
    if isinstance(value, list):
        return f"[{','.join(map(_json, value))}]"
    if isinstance(value, dict):
        return "{" + ",".join(f"{_json(key)}:{_json(item)}" for key, item in value.items()) + "}"
    return value.decode() if isinstance(value, bytes) else json.dumps(value, ensure_ascii=False)
