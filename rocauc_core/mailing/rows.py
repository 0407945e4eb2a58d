"""Rows of the user's file, given back with their cells as they came: the list, a matrix cell, the excluded."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from rocauc_core.analyses.account import reason_text
from rocauc_core.i18n import _
from rocauc_core.ingest import memory
from rocauc_core.ingest.columns.profile import Profile
from rocauc_core.ingest.numbers import sampled_mark
from rocauc_core.ingest.table import Table
from rocauc_core.mailing.long_sheets import as_sheets
from rocauc_core.predictions import Indices, Model
from rocauc_core.render.sheets import SHEET_ROWS

_FORMULA = r"^(?:\s*[=+\-@＝＋－＠].|[\t\r])"
_SIGNED_NUMBER = r"^\s*[+\-][0-9]*(?:[.,' ]?[0-9]+)+\.?(?:[eE][+\-]?[0-9]+)?\s*%?\s*$"


@dataclass(frozen=True, eq=False)
class Rows:
    table: Table
    numbers: Indices
    added: dict[str, Sequence[str] | Indices]  # columns that go in front

    @property
    def headers(self) -> list[str]:
        """A column of ours gives way to one of the same name in the file."""
        taken = {header.strip().casefold() for header in self.table.headers}
        return [f"{name} (rocauc)" if name.casefold() in taken else name for name in self.added] + list(
            self.table.headers
        )

    def cells(self, most: int | None = None) -> pl.DataFrame:
        numbers = self.numbers[:most]
        memory.require(len(numbers) * len(self.headers) * 80)
        added = [pl.Series(f"added {name}", values[:most]).cast(pl.String) for name, values in self.added.items()]
        return pl.DataFrame([*added, *self.table.read_rows(numbers, *self.table.all_text)])

    def preview(self, most: int = 100) -> pl.DataFrame:
        cells = self.cells(most).fill_null("")
        cells.columns = [*self.headers[: len(self.added)], *self.table.columns]
        return cells


def ranked_rows(table: Table, numbers: Indices) -> Rows:
    return Rows(table, numbers, {"rank": np.arange(1, len(numbers) + 1)})


def rows_with_lines(table: Table, numbers: Indices, **added: Sequence[str]) -> Rows:
    files, lines = table.origin(numbers)
    from_several = {_("File"): files} if len(files) and files[0] != table.name else {}
    return Rows(table, numbers, {**added, **from_several, _("Line"): lines})


def excluded_rows(table: Table, model: Model, most: int | None = None) -> Rows:
    """`most` limits the rows for each reason."""
    groups = {reason_text(reason): numbers[:most] for reason, numbers in model.excluded.items()}
    reasons = [reason for reason, numbers in groups.items() for _number in range(len(numbers))]
    return rows_with_lines(table, np.concatenate([np.empty(0, np.intp), *groups.values()]), **{_("Reason"): reasons})


def _is_formula(text: pl.Expr) -> pl.Expr:
    return text.str.contains(_FORMULA) & ~text.str.contains(_SIGNED_NUMBER)


def formula_note(rows: Rows) -> str | None:
    """Says how many cells `as_csv` changes, since they will no longer match their source."""
    in_each_row = rows.table.read_rows(rows.numbers, pl.sum_horizontal(map(_is_formula, rows.table.all_text)))
    if not (changed := in_each_row.to_series().sum()):
        return None
    return _(
        "Cells that get an apostrophe in front in the CSV, so that a spreadsheet cannot run them as formulas: {count}. "
        "They start with =, +, - or @. A list saved as xlsx changes none.",
        count=f"{changed:,}",
    )


def as_csv(rows: Rows) -> bytes:
    """UTF-8 with a byte-order mark, which Excel needs to read Japanese. An apostrophe disarms formulas."""
    cells, text = rows.cells(), pl.all()
    header = pl.DataFrame([rows.headers], schema=cells.schema, orient="row")
    safe = pl.concat([header, cells]).select(pl.when(_is_formula(text)).then("'" + text).otherwise(text).name.keep())
    target = io.BytesIO()
    safe.write_csv(target, include_bom=True, include_header=False, line_terminator="\r\n")
    return target.getvalue()


def as_xlsx(rows: Rows, rows_per_sheet: int = SHEET_ROWS - 1) -> bytes:
    """A list too long for one sheet continues on the next."""
    cells, added = rows.cells(), len(rows.added)
    marks = ["."] * added + [_mark(rows.table, column) for column in range(cells.width - added)]
    return as_sheets(rows.headers, cells, list(map(_is_number, cells, marks)), rows_per_sheet)


def _mark(table: Table, column: int) -> str | None:
    """The column's decimal mark, or None for ids, which stay text."""
    return None if Profile(table, column).is_id else sampled_mark(table, column) or "."


def _is_number(cells: pl.Series, mark: str | None) -> pl.Expr:
    """Whether a spreadsheet can hold a cell of this column as a number without changing it."""
    if mark is None:
        return pl.lit(False)
    cell = pl.col(cells.name)
    is_number = cell.str.contains(rf"^-?(?:0|[1-9][0-9]{{0,14}})(?:[{mark}][0-9]+)?(?:[eE][+-]?[0-9]{{1,2}})?$")
    # One postcode with a leading zero, or one overlong number, shows that the column holds codes.
    holds_codes = cells.str.contains(r"^(?:0[0-9]+|[0-9]{16,}|[0-9]+[eE][0-9]+)$").any()
    return is_number & cell.str.starts_with("-") if holds_codes else is_number
