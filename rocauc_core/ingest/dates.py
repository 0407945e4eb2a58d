"""A column of dates as people save them. One reading must fit the whole column."""

import datetime
import re

import numpy as np
import polars as pl

from rocauc_core.errors import Answer, InputError, Question, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest.table import Table
from rocauc_core.ingest.words import NO_NUMBER
from rocauc_core.predictions import Dates
from rocauc_core.settings import DateOrder

_TIME = r"(?i)(?:T|,?\s+)\d{1,2}(?::\d\d|時).*$"
_EXCEL_ZERO = 25_569  # its number for 1970-01-01

# Formats for Polars, once the parts are joined by hyphens. Those with "|%d" are given a first day.
_UNMISTAKABLE = (
    "%Y-%m-%d %Y-%m|%d %m-%Y|%d %d%b%Y %d-%b-%y %b-%y|%d %Y-%b-%d %Y-%b|%d "
    "%d-%b-%Y %d-%B-%Y %b-%d-%Y %B-%d-%Y %b-%Y|%d %B-%Y|%d"
)
_IN_ORDER: dict[DateOrder, str] = {"dmy": "%d-%m-%Y %d-%m-%y", "mdy": "%m-%d-%Y %m-%d-%y", "ymd": "%y-%m-%d"}
# Without separators, only the length tells 2013-11 from 2013-1-1.
_DIGITS = {8: "%Y%m%d", 6: "%Y%m|%d", 4: "%Y|%m|%d"}


def is_typed_as_dates(table: Table, column: int) -> bool:
    return table.kind(column) in (pl.Date, pl.Datetime)


def looks_like_dates(cells: list[str], *, may_be_numbers: bool) -> bool:
    """For a sample. Bare numbers such as 201304 count only where the column's name says so."""
    has_form = r"\d{1,4}\W{1,2}\w{1,9}\W{1,2}\d{1,4}|\d{4}\s*[年/-]|[A-Za-z]{3}|\d\d[A-Za-z]{3}\d{4}"
    if not (cells and (may_be_numbers or re.match(has_form, cells[0])) and re.search(r"\d", cells[0])):
        return False
    texts = _tidy((first := pl.Series(cells[:40])).filter(~_is_empty(first)))
    return any(
        len(found) and found.null_count() <= len(found) // 20 for found, _kind in _readings(texts, may_be_numbers)
    )


def read_dates(table: Table, column: int, order: DateOrder | None) -> Dates:
    """NaT where a cell is empty. A time of day is ignored, and so is its zone: the date is the one that is written."""
    if is_typed_as_dates(table, column):
        days = table.read(pl.col(str(column)).dt.date()).to_series()
        is_real = days.is_between(datetime.date(2, 1, 1), datetime.date(9998, 1, 1))
        return (days if is_real.all() else days.set(~is_real, None)).to_numpy()
    cell = pl.col(str(column)) if table.kind(column).is_numeric() else table.text(column)
    if any(re.search(_TIME, text) for text in table.sample[column]):
        cell = cell.str.replace(_TIME, "")  # which leaves far fewer different cells
    cells = table.read(cell).to_series().set(pl.Series(~table.usable), None)
    distinct = cells.drop_nulls().unique(maintain_order=True)
    texts = _tidy(distinct.cast(pl.String))
    is_empty = _is_empty(distinct.cast(pl.String))
    distinct, texts = distinct.filter(~is_empty), texts.filter(~is_empty)
    readings = [(found, its) for found, its in _readings(texts, True) if its in (None, order or its)]
    best = min((found for found, _kind in readings), key=lambda found: found.null_count())
    name = quoted(table.columns[column])
    if not len(best):
        raise InputError(_("Column {column} holds no dates.", column=name), "date")
    if best.null_count():
        odd = distinct[int(best.is_null().arg_true()[0])]
        place = table.place(int(cells.index_of(odd) or 0), column)
        raise InputError(
            _(
                "Column {column} holds {value} ({place}), which is not a date like the others.",
                column=name,
                value=quoted(str(odd)),
                place=place,
            ),
            "date",
        )
    rivals = {its: found for found, its in reversed(readings) if not found.null_count()}
    if None not in rivals and not all(found.equals(best) for found in rivals.values()):
        raise _which_order(name, distinct, rivals)
    return cells.replace_strict(distinct, best, default=None).to_numpy()


def _is_empty(cells: pl.Series) -> pl.Series:
    """Databases write a date in the year 0, 1 or 9999 where there is none."""
    text = cells.str.strip_chars().str.to_lowercase()
    return text.is_in([*NO_NUMBER, "unknown"]) | text.str.contains(
        r"^(000[01]|9999)\D|\D(000[01]|9999)$|^(0+|99991231)$"
    )


def _tidy(cells: pl.Series) -> pl.Series:
    text = cells.str.normalize("NFKC").str.strip_chars().str.replace(_TIME, "").str.replace(r"^(\d+)\.0$", "${1}")
    text = text.str.replace(r"\(.\)$", "").str.replace_all(r"[\s./,年月日-]+", "-").str.strip_chars("-")
    quarters = {f"Q{number}": f"-{3 * number - 2}" for number in range(1, 5)}
    return text.str.replace(r"^(\d{4})-?[Qq]", "${1}Q").str.replace_many(quarters)


def _readings(texts: pl.Series, may_be_numbers: bool) -> list[tuple[pl.Series, DateOrder | None]]:
    """Each is null where it does not fit, and comes with the order that it assumes."""
    cell = pl.first()

    def parsed(form: str) -> pl.Expr:
        return (cell + "|1" * form.count("|")).str.to_date(form, strict=False)

    plain = list(map(parsed, _UNMISTAKABLE.split()))
    if may_be_numbers:
        plain += [pl.when(cell.str.len_chars() == length).then(parsed(form)) for length, form in _DIGITS.items()]
        number = cell.str.extract(r"^(\d+)(?:-\d+)?$").cast(pl.Int64, strict=False)
        plain.append(pl.when(number.is_between(20_000, 80_000)).then(number - _EXCEL_ZERO).cast(pl.Date))
        for per_second in (1, 1000):  # Unix time
            is_recent = number.is_between(per_second * 10**9, per_second * 4 * 10**9)
            plain.append(pl.when(is_recent).then(number // (per_second * 86_400)).cast(pl.Date))
    options: list[tuple[pl.Expr, DateOrder | None]] = [(date, None) for date in plain]
    options += [(parsed(form), order) for order, forms in _IN_ORDER.items() for form in forms.split()]
    dates = (pl.when(date.dt.year().is_between(1900, 2199)).then(date) for date, _order in options)
    found = texts.to_frame().select(date.alias(str(at)) for at, date in enumerate(dates))
    return list(zip(found, (order for _date, order in options), strict=True))


def order_names() -> dict[DateOrder, str]:
    return {"dmy": _("Day, month, year"), "mdy": _("Month, day, year"), "ymd": _("Year, month, day")}


def _which_order(name: str, cells: pl.Series, rivals: dict[DateOrder | None, pl.Series]) -> Question:
    first, *others = rivals.values()
    at = int(np.logical_or.reduce([(first != other).to_numpy() for other in others]).argmax())
    words = order_names()
    answers = [
        Answer(words[kind], (f"{cells[at]} → {rivals[kind][at]}",), {"date_order": kind})
        for kind in words
        if kind in rivals
    ]
    message = _(
        "In {column}, the day and the month cannot be told apart. How is {value} written?",
        column=name,
        value=quoted(cells[at]),
    )
    return Question(message, "date_order", answers)
