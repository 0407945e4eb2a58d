"""Writing xlsx so that text stays text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from tempfile import TemporaryDirectory
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from rocauc_core.errors import InputError
from rocauc_core.i18n import _

SHEET_ROWS, CELL_CHARACTERS = 1_048_576, 32_767


class Book:
    def __init__(self, workbook: Any) -> None:
        self.add_sheet = workbook.add_worksheet
        self.style = cache(lambda **properties: workbook.add_format(properties))


@contextmanager
def new_book(target: io.BytesIO) -> Iterator[Book]:
    """Rows must be written in order: each goes to a temporary file when the next begins. None is left behind."""
    with TemporaryDirectory(prefix="rocauc-", ignore_cleanup_errors=True) as folder:
        workbook = xlsxwriter.Workbook(target, {"constant_memory": True, "use_zip64": True, "tmpdir": folder})
        try:
            yield Book(workbook)
            workbook.close()
        except (OSError, FileCreateError) as error:
            raise InputError(_("The workbook's temporary files could not be written: {cause}", cause=error)) from error


def write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
    if len(text) > CELL_CHARACTERS:
        raise InputError(
            _("A cell is longer than the {most} characters that Excel allows. Use CSV.", most=f"{CELL_CHARACTERS:,}")
        )
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would copy such text into the sheet as XML.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], *([style] if style else []))
    else:
        sheet.write_string(row, column, text, style)
