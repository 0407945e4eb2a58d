"""Many rows as xlsx. XlsxWriter makes the workbook around them, but would take far longer over the cells."""

import io
import re
import zipfile
from collections.abc import Sequence

import polars as pl
from xlsxwriter.utility import xl_col_to_name, xl_rowcol_to_cell

from rocauc_core import progress
from rocauc_core.i18n import _
from rocauc_core.render.sheets import new_book, require_fit, write_text

_CELLS_AT_A_TIME = 100_000
_MOST_DECIMALS = 30  # that Excel shows
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | {
    chr(code): f"_x{code:04X}_" for code in (*range(9), *range(11, 32), 0xFFFE, 0xFFFF)
}


def as_sheets(
    headers: Sequence[str], cells: pl.DataFrame, are_numbers: Sequence[pl.Expr], rows_per_sheet: int
) -> bytes:
    """`cells` are text, and `are_numbers` says for each column which of them are written as numbers."""
    require_fit(max(column.str.len_chars().fill_null(0).to_numpy().max(initial=0) for column in cells))
    parts = list(cells.iter_slices(rows_per_sheet)) or [cells]
    empty = zipfile.ZipFile(_without_rows(headers, len(parts)))
    waiting = {f"xl/worksheets/sheet{number}.xml": part for number, part in enumerate(parts, 1)}
    target, done = io.BytesIO(), 0
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name in empty.namelist():
            if (part := waiting.get(name)) is None:
                packed.writestr(name, empty.read(name))
                continue
            top, styles, bottom = _around_rows(
                empty.read(name).decode(), xl_rowcol_to_cell(part.height, part.width - 1)
            )
            row = _row(part.columns, are_numbers, styles)
            # Excel reads either form of zip, but other programs read the larger one only where it is needed.
            may_be_huge = 7 * part.estimated_size() + 100 * part.height * part.width > 2**31
            with packed.open(name, "w", force_zip64=may_be_huge) as sheet:
                sheet.write(top.encode())
                for rows in part.with_row_index("row", 2).iter_slices(max(_CELLS_AT_A_TIME // part.width, 1)):
                    progress.report(done / cells.height)
                    sheet.write(rows.lazy().select(row.str.join().cast(pl.Binary)).collect().item())
                    done += rows.height
                sheet.write(bottom.encode())
    return target.getvalue()


def _without_rows(headers: Sequence[str], sheets: int) -> io.BytesIO:
    """Below its header, each sheet has an empty cell in the style of text, then one for each number of decimals."""
    target = io.BytesIO()
    with new_book(target) as book:
        for part in range(1, sheets + 1):
            sheet = book.add_sheet(_("List") if sheets == 1 else _("List {part} of {parts}", part=part, parts=sheets))
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(headers) - 1, 16)
            for column, header in enumerate(headers):
                write_text(sheet, 0, column, header, book.style(bold=True, num_format="@"))
            for decimals in range(_MOST_DECIMALS + 1):
                sheet.write_blank(1, decimals, None, book.style(num_format="0." + "0" * decimals if decimals else "@"))
    return target


def _around_rows(sheet: str, last_cell: str) -> tuple[str, list[str], str]:
    """The XML above the rows, the styles of `_without_rows`, and the XML below."""
    sheet = re.sub(r'(?<=<dimension ref="A1:)\w+', last_cell, sheet)
    top, samples, bottom = re.split(r'<row r="2"(.*?)</row>', sheet)
    return top, re.findall(r' s="(\d+)"', samples), bottom


def _row(columns: Sequence[str], are_numbers: Sequence[pl.Expr], styles: Sequence[str]) -> pl.Expr:
    number = pl.col("row").cast(pl.String)
    cells = (
        pl.format(
            '<c r="{}{}" s="{}</c>', pl.lit(xl_col_to_name(place)), number, _content(pl.col(name), is_number, styles)
        )
        for place, (name, is_number) in enumerate(zip(columns, are_numbers, strict=True))
    )
    return pl.concat_str(pl.lit('<row r="'), number, pl.lit('">'), *cells, pl.lit("</row>"), ignore_nulls=True)


def _content(cell: pl.Expr, is_number: pl.Expr, styles: Sequence[str]) -> pl.Expr:
    """A cell's XML from its style on, or null for an empty one. A number that ends in 0 keeps its decimals."""
    digits = pl.when(is_number).then(cell).str.replace(",", ".", literal=True)
    text = pl.when(~is_number & (cell != "")).then(cell)
    decimals = digits.str.extract(r"\.([0-9]*0)$").str.len_bytes()
    style = decimals.replace_strict(range(1, len(styles)), styles[1:], default="0", return_dtype=pl.String)
    escaped = text.str.replace_all("(_x[0-9a-fA-F]{4}_)", "_x005F${1}").str.replace_many(_ESCAPES)
    return pl.coalesce(
        pl.format('{}"><v>{}</v>', style, digits),
        pl.format(f'{styles[0]}" t="inlineStr"><is><t xml:space="preserve">{{}}</t></is>', escaped),
    )
