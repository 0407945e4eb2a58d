"""One sheet of an Excel workbook, as a table."""

import io
import json
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

from rocauc_core.errors import InputError, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import memory
from rocauc_core.ingest.limits import MB, Limit
from rocauc_core.ingest.readers.delimited import read_delimited
from rocauc_core.ingest.table import Table
from rocauc_core.settings import Layout

# Generous allowances for one cell: of XML, of memory, and of time.
_XML_BYTES, _MEMORY_BYTES, _SECONDS = 100, 160, 6e-6


def read_workbook(name: str, data: bytes, layout: Layout) -> Table:
    cells = Limit.SHEET_CELLS.most
    damaged = InputError(_("The file is damaged or incomplete, or is not an Excel workbook. Save it again."))
    if data.startswith(b"PK"):
        try:
            unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise damaged from error
        Limit.UNPACKED_MB.check(unpacked / MB)
        Limit.SHEET_CELLS.check((unpacked - 10 * MB) / _XML_BYTES)
        memory.require(3 * unpacked)

    allowance = 200 * MB + min(cells * _MEMORY_BYTES, memory.room())
    program = Path(__file__).with_name("sheet_to_csv.py")
    command = [sys.executable, "-P", str(program), str(cells), str(allowance), (layout.sheet or "").replace("\0", "")]
    try:
        run = subprocess.run(command, input=data, capture_output=True, timeout=30 + cells * _SECONDS, check=False)
    except subprocess.TimeoutExpired as error:
        raise Limit.SHEET_CELLS.refusal() from error
    if run.returncode:
        raise Limit.SHEET_CELLS.refusal() if b"memory" in run.stderr.lower() or run.returncode < 0 else damaged

    first_line, _newline, text = run.stdout.partition(b"\n")
    note = json.loads(first_line)
    match note.get("fault"):
        case "size":
            raise Limit.SHEET_CELLS.refusal()
        case "password":
            raise InputError(_("The workbook is protected by a password. Save a copy without it."))
        case "damaged":
            raise damaged
    try:
        if "sheet" not in note:
            sheets = listed(map(quoted, note["sheets"]))
            raise InputError(
                _("There is no sheet {name}. The sheets are {sheets}.", name=quoted(layout.sheet or ""), sheets=sheets)
            )
        table = read_delimited(
            name, text, Layout(separator=",", header_row=layout.header_row), is_sheet=True
        ).with_rows()
    except InputError as error:
        error.sheets, error.choice = tuple(note["sheets"]), error.choice or "sheet"
        raise
    reading = Layout(header_row=table.reading.header_row, sheet=note["sheet"])
    return replace(table, reading=reading, sheets=tuple(note["sheets"]))
