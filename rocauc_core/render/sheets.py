"""Writing xlsx so that text stays text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import xlsxwriter

from rocauc_core.errors import InputError
from rocauc_core.i18n import _

SHEET_ROWS, CELL_CHARACTERS = 1_048_576, 32_767


class Book:
    def __init__(self, workbook: Any) -> None:
        self.add_sheet = workbook.add_worksheet
        self.style = cache(lambda **properties: workbook.add_format(properties))


@contextmanager
def new_book(target: io.BytesIO) -> Iterator[Book]:
    """It is built in memory, so that no user's rows reach the disk."""
    workbook = xlsxwriter.Workbook(target, {"in_memory": True})
    yield Book(workbook)
    workbook.close()


def require_fit(characters: int) -> None:
    if characters > CELL_CHARACTERS:
        raise InputError(
            _("A cell is longer than the {most} characters that Excel allows. Use CSV.", most=f"{CELL_CHARACTERS:,}")
        )


def write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
    require_fit(len(text))
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would copy such text into the sheet as XML.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], *([style] if style else []))
    else:
        sheet.write_string(row, column, text, style)
