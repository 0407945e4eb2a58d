"""Arguments: the most cells to accept, the most bytes of memory, a sheet name or "", and the text for a formula
without a stored value. The first line of output is JSON: the sheets, the one chosen, and a fault if there is one.
"""

import csv
import datetime
import io
import json
import sys
import zipfile
from collections.abc import Iterable
from itertools import islice
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from . import ods
from .merged import filled_down
from .repack import repacked


def as_text(cell: object) -> object:
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) < 1e16 else cell
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(sep=" ")
    return cell.value if isinstance(cell, CellError) else cell


def holds_a_table(sheet: CalamineSheet) -> bool:
    """Tells data from a cover sheet: several rows that hold a number and something beside it."""
    rows = islice(sheet.iter_rows(), 100) if sheet.end else []
    filled = ([str(cell) for cell in row if cell != ""] for row in rows)
    return sum(len(row) > 1 and any(cell[:1].isdigit() for cell in row) for row in filled) >= 4


def convert(most_cells: int, wanted: str, uncalculated: str) -> tuple[dict[str, object], Iterable[list[Any]]]:
    data = sys.stdin.buffer.read()
    archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    is_ods = archive is not None and "content.xml" in archive.namelist()
    ods_merges, ods_cells = ods.survey(archive) if archive and is_ods else ({}, 0)
    if ods_cells > most_cells:  # calamine loads all of an ods at once
        return {"fault": "size"}, []
    source, may_have_merges = repacked(archive, uncalculated) if archive else (io.BytesIO(data), True)
    with source:
        book = CalamineWorkbook.from_filelike(source)
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sorted(sheets, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)]
    candidates = [name for name in names if not wanted or name.strip().casefold() == wanted.strip().casefold()]
    if not candidates:
        return {"sheets": names}, []
    reads_merges = may_have_merges and not is_ods  # which takes calamine a second pass
    loaded = (book.get_sheet_by_name(name, load_merged_cells=reads_merges) for name in candidates)
    first = next(loaded)
    sheet = first if holds_a_table(first) else next(filter(holds_a_table, loaded), first)
    last_row, last_column = sheet.end or (0, 0)
    if (last_row + 1) * (last_column + 1) > most_cells:
        return {"fault": "size"}, []
    note: dict[str, object] = {"sheets": names, "sheet": sheet.name}
    if not sheet.start:
        return note, []
    merges = ods_merges.get(sheet.name, [])
    if reads_merges:
        merges = [(top, bottom, left) for (top, left), (bottom, _right) in sheet.merged_cell_ranges]
    # Rows come from the sheet's first row on, so a line of the CSV has its row's number.
    rows = sheet.iter_rows(preserve_errors=True)
    return note, filled_down(rows, merges, sheet.start[1]) if merges else rows


def main(most_cells: str, most_bytes: str, wanted: str, uncalculated: str) -> None:
    if sys.platform == "linux":
        import resource

        allowed = resource.getrlimit(resource.RLIMIT_AS)[0]
        cap = int(most_bytes) if allowed == resource.RLIM_INFINITY else min(int(most_bytes), allowed)
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        note, rows = convert(int(most_cells), wanted, uncalculated)
    except CalamineError as error:
        fault = "password" if isinstance(error, PasswordError) else "size" if "limit" in str(error) else "damaged"
        note, rows = {"fault": fault}, []
    with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=False) as output:
        output.write(json.dumps(note) + "\n")
        csv.writer(output).writerows(map(as_text, row) for row in rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
