"""CSV and its relatives, as a table."""

import csv
import io
import re
from dataclasses import replace
from itertools import islice
from mmap import mmap
from pathlib import Path

import numpy as np
import polars as pl

from rocauc_core.errors import InputError
from rocauc_core.i18n import _
from rocauc_core.ingest import memory
from rocauc_core.ingest.limits import Limit
from rocauc_core.ingest.readers.header import Header, find_header, row_names_are_likely, uncommented
from rocauc_core.ingest.readers.survey import LONGEST_ROW, RowBlock, joined, row_too_long, survey
from rocauc_core.ingest.table import SAMPLE_ROWS, Table, is_filled, lines_from
from rocauc_core.settings import Layout

SEPARATORS = (",", ";", "\t", "|", " ")
_LINE = re.compile(rb"[^\r\n]*(?:\r*\n|\r|$)")
_FOOTER = re.compile(rb"\n(?:# [^\n]*+\n?)++\Z")
_TOP_LINES = 150

csv.field_size_limit(LONGEST_ROW)


def read_delimited(
    name: str, data: bytes | mmap, layout: Layout, *, path: Path | None = None, is_sheet: bool = False
) -> Table:
    """`data` is UTF-8. Where it is a file's content unchanged, `path` lets Polars map the file itself."""
    lines = _top_lines(data, layout.header_row or 0)
    declared = re.match(r'"?sep=(.)"?\W*$', lines[0], re.IGNORECASE) if lines else None
    separator = layout.separator or (declared[1] if declared and declared[1].isascii() else _detect_separator(lines))
    padded = not is_sheet and any(f'{separator} "' in line or (separator == " " and "  " in line) for line in lines)
    rows, starts = _top_rows(lines, separator, padded)
    Limit.COLUMNS.check(max(map(len, rows), default=0))
    if declared:
        rows[0] = []
    if not is_sheet and (plain := uncommented(rows, separator)):
        rows = plain
        if footer := _FOOTER.search(data, max(len(data) - 10_000, 0)):
            data, path = data[: footer.start() + 1], None
    numbers = list(range(len(starts))) if is_sheet else starts  # a line break inside a cell does not renumber a sheet

    chosen = None if layout.header_row is None else int(np.searchsorted(numbers, layout.header_row - 1, "right")) - 1
    if rows and chosen == len(rows):
        raise InputError(_("The file has no row {row} to use as its header.", row=layout.header_row), "header")
    header = find_header(rows, chosen, lambda row: row_names_are_likely(lines[starts[row]], separator))
    if header.is_misplaced:
        raise InputError(
            _(
                "Line {line} looks like data, not column names, and the rows down to it would be lost. "
                "Choose the line that holds the names, or 0 if there is none.",
                line=layout.header_row,
            ),
            "header",
        )
    first = header.first_data_row
    offset = sum(len(line.encode()) for line in lines[: starts[first]]) + 3 * (data[:3] == b"\xef\xbb\xbf")
    width = len(header.names)

    # Polars skips lines by line feeds, and takes a leading "x" and a symbol for zlib compression.
    odd_top = padded or re.search(rb"\r(?!\n)|^x[^\w,;]", data[: offset + 2])
    blocks = None if odd_top else survey(data, offset, separator, width)
    skipped = starts[first]
    if blocks is None:
        data, path, skipped = _standardised(data, offset, separator, padded, width, numbers[first]), None, 1
        blocks = survey(data, 1, separator, width)
        assert blocks is not None
    shape, whole = joined(blocks), path or bytes(data)

    def scan(columns: int, source: Path | bytes = whole, skipped: int = skipped) -> pl.LazyFrame:
        return pl.scan_csv(
            source,
            has_header=False,
            separator=separator,
            skip_lines=skipped,
            schema=dict.fromkeys(map(str, range(columns)), pl.String),
            missing_columns="insert",
            extra_columns="ignore",
            truncate_ragged_lines=True,
            glob=False,
        )

    origin = lines_from(name, numbers[first] + 1, None if is_sheet else shape.breaks)
    reading = replace(layout, separator=separator, header_row=0 if header.row is None else numbers[header.row] + 1)
    above = tuple(numbers[row] + 1 for row in header.data_above)
    table = Table(name, tuple(header.names), scan(width), shape.rows, origin, reading, lines_above_header=above)
    if end := next((each for each in (joined(blocks[-count:]) for count in (1, 2)) if each.rows >= SAMPLE_ROWS), None):
        table = replace(table, last_rows=scan(width, b"\n" + data[end.start :], 1))
    if len(shape.long_rows):
        Limit.COLUMNS.check(widest := int(shape.long_widths.max()))
        _refuse_surplus_cells(replace(table, headers=("",) * widest, cells=scan(widest), last_rows=None), shape, header)
    return table


def glued(parts: list[bytes]) -> bytes:
    """The parts of one text table as one file. A header that every part repeats is kept once."""
    parts = [part if part.endswith(b"\n") else part + b"\n" for part in parts if part]
    tops = {part[: part.index(b"\n") + 1] for part in parts}
    top = tops.pop() if len(tops) == 1 else b""
    if re.search(rb'^\{|(^|[,;\t| ])"?-?[\d.]+\W', top):  # a record or a number: these are equal rows of data
        top = b""
    return b"".join([top, *(memoryview(part)[len(top) :] for part in parts)])


def _top_lines(data: bytes | mmap, header_row: int) -> list[str]:
    """The first lines that hold something, with the blank ones among them."""
    lines: list[str] = []
    wanted = _TOP_LINES + header_row
    for match in islice(_LINE.finditer(data[: 4 * LONGEST_ROW]), 100_000):
        if len(match[0]) > LONGEST_ROW:
            raise row_too_long()
        if not match[0] or not wanted or match.end() == 4 * LONGEST_ROW:
            break
        lines.append(match[0].decode("utf-8" if lines else "utf-8-sig"))
        wanted -= bool(lines[-1].strip(",;\t \r\n"))
    return lines


def _detect_separator(lines: list[str]) -> str:
    # NumPy prints a long vector over several lines, with spaces between its numbers.
    top = re.sub(r'"\[[^"]*("|\Z)', '"[]"', "".join(lines))
    filled = [line for line in re.split(r"[\r\n]+", top) if line.strip()][:100]
    # A mark that only titles hold separates nothing. Most files then leave no choice, and spare a slow import.
    marks = [mark for mark in SEPARATORS if any(mark in line for line in filled[len(filled) // 2 :])] or [","]
    if len(marks) == 1:
        return marks[0]
    import clevercsv

    dialect = clevercsv.Detector().detect("\n".join(filled)[:64_000].replace("\0", ""), delimiters=marks)
    return dialect.delimiter if dialect and dialect.delimiter else marks[0]


def _top_rows(lines: list[str], separator: str, padded: bool) -> tuple[list[list[str]], list[int]]:
    """The rows in some lines, and the line at which each starts, then the line after the last."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=padded)
    rows, starts = [], [0]
    try:
        for row in reader:
            rows.append(row)
            starts.append(reader.line_num)
    except csv.Error as error:
        raise row_too_long() from error
    return rows, starts


def _standardised(data: bytes | mmap, offset: int, separator: str, padded: bool, width: int, lines_above: int) -> bytes:
    """Rewrite hand-made CSV (`24" tv`, mixed line ends) as standard CSV, row for row, below one empty line."""
    memory.require(8 * len(data))
    body = re.sub(r"\r+\n", "\n", data[offset:].decode()).replace("\r", "\n")
    Limit.ROWS.check(body.count("\n"))
    source = (line[0] for line in re.finditer(r".*\n|.+", body))
    target = io.StringIO()
    reader = csv.reader(source, delimiter=separator, skipinitialspace=padded, strict=False)
    writer = csv.writer(target, delimiter=separator, lineterminator="\n")
    writer.writerow([])
    line = 0
    try:
        for row in reader:
            # Read leniently, a quote that is never closed swallows the rows below it.
            if reader.line_num > line + 1 and any(_holds_rows(cell, separator, width) for cell in row):
                raise csv.Error
            writer.writerow(row)
            line = reader.line_num
    except csv.Error as error:
        raise InputError(_("A quote that opens on line {line} is not closed.", line=lines_above + line + 1)) from error
    return target.getvalue().encode()


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    later = cell.split("\n")[1:]
    lines = [line for line in later[:-1] or later if line]
    return bool(lines) and sum(line.count(separator) >= max(width - 1, 1) for line in lines) > len(lines) / 2


def _refuse_surplus_cells(wide: Table, shape: RowBlock, header: Header) -> None:
    """A surplus cell means that the row's cells have shifted. Only bare separators at the end are harmless."""
    width = len(header.names)
    filled = list(map(is_filled, wide.all_text))
    # Where the last column is often empty, an empty surplus cell can be that column, shifted.
    last_is_optional = not all(wide.sample[width - 1])
    suspect = pl.any_horizontal(filled[width - 1 if last_is_optional else width :])
    shifted = wide.read_rows(shape.long_rows, suspect).to_series().to_numpy()
    if shifted.any():
        first = int(shifted.argmax())
        raise InputError(
            _(
                "There are {found} cells on {place}, but the table has {expected} columns. "
                "A cell that contains the separator needs quotes around it.",
                found=shape.long_widths[first],
                place=wide.place(shape.long_rows[first], 0),
                expected=width,
            ),
            "header",
        )
