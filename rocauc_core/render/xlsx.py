"""Sentences and tables as a workbook, with real numbers. Sections of one title share a sheet."""

import io
from collections.abc import Sequence
from typing import Any

from rocauc_core.blocks import Cell, Section, Table
from rocauc_core.formatting import Number, Range, printable
from rocauc_core.i18n import _
from rocauc_core.render.sheets import Book, new_book, write_text
from rocauc_core.render.text import sentences


def as_workbook(title: str, sections: Sequence[Section]) -> bytes:
    target, has_several = io.BytesIO(), len({section.model for section in sections} - {None}) > 1
    with new_book(target) as book:
        for number, name in enumerate(dict.fromkeys(section.title for section in sections)):
            sheet, row = book.add_sheet(name if number else _("Summary")), 0
            sheet.set_column(0, 0, 34)
            sheet.set_column(1, 14, 15)
            for section in (each for each in sections if each.title == name):
                for heading in filter(None, (not (number or row) and title, has_several and section.model)):
                    row += bool(row)
                    write_text(sheet, row, 0, printable(str(heading)), book.style(bold=True, font_size=14))
                    row += 1
                row = _write_section(book, sheet, row, section)
    return target.getvalue()


def _write_section(book: Book, sheet: Any, row: int, section: Section) -> int:
    """Returns the next free row."""
    for block in section.blocks:
        if isinstance(block, Table):
            row = _write_table(book, sheet, row + bool(row), block) + 1
        for text in sentences(block):
            sheet.set_row(row, 15 * (len(text.encode()) // 120 + 1))
            sheet.merge_range(row, 0, row, 6, "")
            write_text(sheet, row, 0, text, book.style(text_wrap=True, valign="top"))
            row += 1
    return row


def _number_format(number: Number) -> str:
    """Shows the digits that the app shows, while the cell keeps them all."""
    if number.kind == "p":
        return '[<0.001]"< 0.001";0.000'
    text = str(number)
    digits, exponent, _power = text.removesuffix("%").partition("e")
    decimals = "0" * len(digits.partition(".")[2])
    ending = "E+00" if exponent else "%" if text.endswith("%") else ""
    return f"{'#,##0' if ',' in text else '0'}.{decimals}".removesuffix(".") + ending


def _write_table(book: Book, sheet: Any, row: int, table: Table) -> int:
    """An interval takes two columns."""
    write_text(sheet, row, 0, table.title, book.style(bold=True, font_size=12))
    headers = [
        (name, "right" if numeric else "left")
        for header, numeric in zip(table.headers, table.numeric, strict=True)
        for name in (
            [f"{header}: {_('Lower end')}", f"{header}: {_('Upper end')}"] if header.is_interval else [header.name]
        )
    ]
    for column, (name, align) in enumerate(headers):
        write_text(
            sheet, row + 1, column, printable(name), book.style(bold=True, bottom=1, text_wrap=True, align=align)
        )
    row, is_interval = row + 2, [header.is_interval for header in table.headers]
    for cells in table.rows:
        flat: list[Cell] = []
        for cell, is_split in zip(cells, is_interval, strict=True):
            flat += cell.numbers if isinstance(cell, Range) else [cell] * (1 + is_split)
        for column, cell in enumerate(flat):
            if isinstance(cell, Number) and abs(cell.value) < 1e308:  # neither undefined nor beyond Excel
                sheet.write_number(row, column, cell.value, book.style(num_format=_number_format(cell)))
            elif text := printable(str(cell)):
                write_text(sheet, row, column, text, book.style(align="right") if isinstance(cell, Number) else None)
        row += 1
    for note in table.notes:
        write_text(sheet, row, 0, printable(note), book.style(italic=True))
        row += 1
    return row
