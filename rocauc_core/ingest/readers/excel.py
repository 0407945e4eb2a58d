"""One sheet of a workbook (xlsx, xlsb, xls or ods), as a table."""

import json
import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from rocauc_core.errors import InputError, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import memory
from rocauc_core.ingest.limits import MB, Limit
from rocauc_core.ingest.readers.delimited import read_delimited
from rocauc_core.ingest.readers.packed import open_zip
from rocauc_core.ingest.table import UNCALCULATED, Table
from rocauc_core.settings import Layout

# Generous allowances for one cell: of XML, of memory, and of time.
_XML_BYTES, _MEMORY_BYTES, _SECONDS = 100, 160, 6e-6
_LONGEST_WAIT = 3600


def read_workbook(name: str, data: bytes, layout: Layout) -> Table:
    cells = Limit.SHEET_CELLS.most
    damaged = InputError(_("The file is damaged or incomplete, or is not an Excel workbook. Save it again."))
    unpacked = sum(member.file_size for member in open_zip(data).infolist()) if data.startswith(b"PK") else len(data)
    Limit.UNPACKED_MB.check(unpacked / MB)
    Limit.SHEET_CELLS.check((unpacked - 10 * MB) / _XML_BYTES)
    memory.require(3 * unpacked)

    allowance = 200 * MB + min(cells * _MEMORY_BYTES + 2 * unpacked, memory.room())
    arguments = [str(cells), str(allowance), (layout.sheet or "").replace("\0", ""), UNCALCULATED]
    search_path = os.pathsep.join(filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")]))
    try:
        run = subprocess.run(
            [sys.executable, "-P", "-m", "sheet_to_csv", *arguments],
            input=data,
            capture_output=True,
            timeout=min(30 + cells * _SECONDS, _LONGEST_WAIT),
            env=os.environ | {"PYTHONPATH": search_path},
            check=False,
        )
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
        if not re.search(rb'[^\s,"]', text):
            raise InputError(_("The sheet {name} is empty.", name=quoted(note["sheet"])))
        table = read_delimited(
            name, text, Layout(separator=",", header_row=layout.header_row), is_sheet=True
        ).with_rows()
    except InputError as error:
        error.sheets, error.choice = tuple(note["sheets"]), error.choice or "sheet"
        raise
    reading = Layout(header_row=table.reading.header_row, sheet=note["sheet"])
    return replace(table, reading=reading, sheets=tuple(note["sheets"]))
