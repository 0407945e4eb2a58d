"""Numbers as people write them. The decimal mark is decided for each column."""

import re

import numpy as np
import polars as pl

from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest.table import Table
from rocauc_core.ingest.words import NO_NUMBER, WRAPPED_NUMBER, fold, unwrapped
from rocauc_core.metrics.arrays import extremes, filled
from rocauc_core.predictions import Bools, Floats, Indices
from rocauc_core.settings import DecimalMark

_UNITS = r"^[$€£¥\\]\s*|\s*[€円]$"
_EITHER = r"^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}$"  # 1.250


def _pattern(mark: DecimalMark) -> str:
    group = "[, '’]" if mark == "." else "[. '’]"
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+"
    return rf"^[+-]?(?:(?:{whole})(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:e[+-]?[0-9]+| ?%)?$"


_ANY_NUMBER = re.compile(f"{_pattern('.')}|{_pattern(',')}")


def looks_numeric(text: str) -> bool:
    return bool(_ANY_NUMBER.match(re.sub(_UNITS, "", unwrapped(fold(text)).replace("−", "-"))))


def _folded(cells: pl.Series) -> pl.Series:
    text = cells.fill_null("").str.normalize("NFKC").str.strip_chars().str.to_lowercase()
    text = text.str.replace(WRAPPED_NUMBER, "${1}${2}${3}")
    return text.str.replace("−", "-", literal=True).str.replace(_UNITS, "")


def _parse(text: pl.Series, mark: DecimalMark) -> pl.Series:
    digits = text.str.replace_all("[, '’]" if mark == "." else "[. '’]", "").str.replace(",", ".", literal=True)
    # Moving the exponent is exact; dividing by 100 is not.
    numbers = digits.str.replace("%", "e-2", literal=True).cast(pl.Float64, strict=False)
    return numbers.set(~text.str.contains(_pattern(mark)), None)


def _evident_mark(text: pl.Series) -> DecimalMark | None:
    """The mark under which more cells are numbers, if they differ."""
    points, commas = (int(text.str.contains(_pattern(mark)).sum()) for mark in (".", ","))
    return None if points == commas else "." if points > commas else ","


def sampled_mark(table: Table, column: int) -> DecimalMark | None:
    if column not in table.marks:
        table.marks[column] = _evident_mark(_folded(pl.Series(table.sample[column], dtype=pl.String)))
    return table.decimal or table.marks[column]


def sampled_numbers(table: Table, column: int) -> Floats:
    """The sample's numbers, for suggestions; NaN where a cell holds none."""
    text = _folded(pl.Series(table.sample[column], dtype=pl.String))
    return _parse(text, _evident_mark(text) or ".").to_numpy()


def plain_numbers(table: Table, column: int) -> pl.Expr:
    """The quick reading, which leaves null whatever needs a closer look by `finish_numbers`."""
    kind = table.kind(column)
    if kind.is_integer() or kind in (pl.Float64, pl.Boolean):
        return pl.col(str(column)).cast(pl.Float64)
    text = table.text(column)  # also for float32, which then reads as the value that people see
    if sampled_mark(table, column) == ",":
        text = text.str.replace(".", "?", literal=True).str.replace(",", ".", literal=True)
    return text.cast(pl.Float64, strict=False)


def read_numbers(table: Table, column: int, wanted: Bools) -> Floats:
    return finish_numbers(table, column, table.read(plain_numbers(table, column)).to_series(), wanted)


def finish_numbers(table: Table, column: int, plain: pl.Series, wanted: Bools) -> Floats:
    """Every row's number, or NaN where it is missing or not `wanted`. Anything else is refused with its line."""
    values: Floats = filled(lambda block: plain[block].to_numpy(), len(plain))
    is_text = table.kind(column) == pl.String
    mark = sampled_mark(table, column) if is_text else "."
    if mark is None:
        mark = _whole_column_mark(table, column, wanted)
        if mark == ",":
            values[:] = np.nan
    if not wanted.all():
        values[~wanted] = np.nan
    if not (is_unread := wanted > np.isfinite(values)).any():
        return values
    rows = np.flatnonzero(is_unread)
    cells = table.read_rows(rows, table.text(column)).to_series()
    text = _folded(cells)
    values[rows] = _parse(text, mark).to_numpy()
    unread = ~np.isfinite(values[rows]) & ~text.is_in(NO_NUMBER).to_numpy()
    if unread.any():
        first = int(unread.argmax())
        raise _not_a_number(table, column, rows[first], cells[first], text[first], int(unread.sum()))
    _refuse_mixed_percents(table, column, values, rows[text.str.ends_with("%").to_numpy()])
    return values


def _whole_column_mark(table: Table, column: int, wanted: Bools) -> DecimalMark:
    cells = table.read(table.text(column)).to_series().filter(wanted)
    text = _folded(cells.unique(maintain_order=True))
    if mark := _evident_mark(text):
        return mark
    unclear = text.filter(text.str.contains(_EITHER))
    if unclear.is_empty():
        return "."
    if cells.str.normalize("NFKC").str.strip_chars().str.contains(_UNITS).any():  # money has no three decimals
        return "," if "." in unclear[0] else "."
    # Where commas separate cells, a point is a decimal point, unless 1.250 stands beside a bare 980.
    if table.reading.separator == "," and "." in unclear[0] and not text.str.contains(r"^[+-]?[0-9]{3}$").any():
        return "."
    row = np.flatnonzero(wanted)[int(_folded(cells).index_of(unclear[0]) or 0)]
    raise InputError(
        _(
            "Column {column} is ambiguous: the mark in {value} ({place}) could be a decimal mark or a thousands mark. "
            "Choose the decimal mark.",
            column=quoted(table.columns[column]),
            value=quoted(unclear[0]),
            place=table.place(row, column),
        ),
        "decimal",
    )


def _not_a_number(table: Table, column: int, row: int, cell: str, text: str, total: int) -> InputError:
    where = {"column": quoted(table.columns[column]), "value": quoted(cell.strip()), "place": table.place(row, column)}
    if re.fullmatch(r"[+-]?(inf(inity)?|∞|[0-9.]+e\+?[0-9]{3,})", text):
        return InputError(_("Column {column} holds the infinite value {value} ({place}). Use finite numbers.", **where))
    if looks_numeric(text):
        message = _("Column {column} holds {value} ({place}), which does not fit its decimal mark.", **where)
        return InputError(message, "decimal")
    return InputError(
        _(
            "Column {column} holds {value} ({place}), which is not a number. Such cells in all: {count}. "
            "Replace them with numbers, or empty them to leave their rows out.",
            count=f"{total:,}",
            **where,
        )
    )


def _refuse_mixed_percents(table: Table, column: int, values: Floats, percents: Indices) -> None:
    """Beside 70%, a bare 0.65 is clear enough. A bare 65 has probably lost its sign."""
    if not len(percents):
        return
    bare = np.abs(values) > 1
    bare[percents] = False
    if bare.any():
        raise InputError(
            _(
                "Column {column} mixes percents ({first}) with plain numbers above 1 ({second}). Write all alike.",
                column=quoted(table.columns[column]),
                first=table.place(percents[0], column),
                second=table.place(bare.argmax(), column),
            )
        )


def refuse_merged_numbers(table: Table, column: int, values: Floats) -> None:
    """Beyond 2^53, neighbouring whole numbers become the same float, and would count as ties."""
    if not max(map(abs, extremes(values))) >= 2**53:
        return
    rows = np.flatnonzero(np.abs(values) >= 2**53)
    digits = _folded(table.read_rows(rows, table.text(column)).to_series()).str.replace_all(r"[.,]0{1,2}$|[,. '’]", "")
    cells = pl.DataFrame({"row": rows, "value": values[rows], "digits": digits.str.strip_chars_start("+0")})
    whole = cells.filter(pl.col("digits").str.contains(r"^-?[0-9]+$"))
    if (merged := whole.filter(pl.col("digits").n_unique().over("value") > 1)).height:
        raise InputError(
            _(
                "Column {column} holds numbers with too many digits to tell apart, such as {value} ({place}). "
                "Subtract the same amount from all of them, or use their ranks.",
                column=quoted(table.columns[column]),
                value=quoted(merged["digits"][0]),
                place=table.place(merged["row"][0], column),
            )
        )
