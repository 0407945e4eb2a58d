"""The summary and every table as a workbook, with real numbers."""

import io
from typing import Any

from rocauc_core.charts.roc import points
from rocauc_core.exports.outline import outline, title
from rocauc_core.exports.sheets import Book, new_book, write_text
from rocauc_core.i18n import _
from rocauc_core.metrics.bootstrap import Bands
from rocauc_core.present import grids
from rocauc_core.present.figures import Cell, Figure, Grid, Range, printable
from rocauc_core.review import Review


def workbook(review: Review, bands: Bands | None = None) -> bytes:
    target = io.BytesIO()
    sections = outline(review, bands)
    with new_book(target) as book:
        _write_sheet(book, _("Summary"), [title(review), *sections[0].parts, grids.models(review)])
        for section in sections[1:]:
            _write_sheet(book, section.title, section.parts)
        _write_sheet(book, _("ROC curve"), [grids.curve_points(points(review.active))])
    return target.getvalue()


def _write_sheet(book: Book, name: str, parts: list[Any]) -> None:
    sheet, row = book.add_sheet(name), 0
    sheet.set_column(0, 0, 34)
    sheet.set_column(1, 14, 15)
    for part in parts:
        if isinstance(part, Grid):
            row = _write_grid(book, sheet, row + bool(row), part) + 1
        elif isinstance(part, str):
            sheet.set_row(row, 15 * (len(part.encode()) // 120 + 1))
            sheet.merge_range(row, 0, row, 6, "")
            write_text(sheet, row, 0, printable(part), book.style(text_wrap=True, valign="top"))
            row += 1


def _number_format(figure: Figure) -> str:
    """Shows the digits that the app shows, while the cell keeps them all."""
    if figure.kind == "p":
        return '[<0.001]"< 0.001";0.000'
    text = str(figure)
    digits, exponent, _power = text.removesuffix("%").partition("e")
    decimals = "0" * len(digits.partition(".")[2])
    ending = "E+00" if exponent else "%" if text.endswith("%") else ""
    return f"{'#,##0' if ',' in text else '0'}.{decimals}".removesuffix(".") + ending


def _write_grid(book: Book, sheet: Any, row: int, grid: Grid) -> int:
    """Returns the next free row. An interval takes two columns."""
    is_range = [any(isinstance(cells[column], Range) for cells in grid.rows) for column in range(len(grid.headers))]
    write_text(sheet, row, 0, grid.title, book.style(bold=True, font_size=12))
    headers = [
        (name, numeric)
        for header, split, numeric in zip(grid.headers, is_range, grid.numeric, strict=True)
        for name in ([f"{header}: {_('Lower end')}", f"{header}: {_('Upper end')}"] if split else [str(header)])
    ]
    for column, (name, numeric) in enumerate(headers):
        write_text(
            sheet,
            row + 1,
            column,
            printable(name),
            book.style(bold=True, bottom=1, text_wrap=True, align="right" if numeric else "left"),
        )
    row += 2
    for cells in grid.rows:
        flat: list[Cell] = []
        for cell, split in zip(cells, is_range, strict=True):
            flat += cell.figures if isinstance(cell, Range) else [cell] * (1 + split)
        for column, cell in enumerate(flat):
            if isinstance(cell, Figure) and abs(cell.value) < 1e308:  # neither undefined nor beyond Excel
                sheet.write_number(row, column, cell.value, book.style(num_format=_number_format(cell)))
            elif str(cell):
                write_text(
                    sheet,
                    row,
                    column,
                    printable(str(cell)),
                    book.style(align="right") if isinstance(cell, Figure) else None,
                )
        row += 1
    for note in grid.notes:
        write_text(sheet, row, 0, note, book.style(italic=True))
        row += 1
    return row
