"""Rows that are not data: totals, and the header again where files were glued together."""

import math
import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from rocauc_core.ingest.numbers import looks_numeric, sampled_mark, sampled_numbers
from rocauc_core.ingest.table import UNCALCULATED, Table
from rocauc_core.ingest.words import NO_NUMBER, fold, value_key
from rocauc_core.predictions import Reason

Row = tuple[str, ...]

# Subtotals come from spreadsheets, so a longer file is searched only at its ends.
_SPREADSHEET_ROWS = 1_048_576

# These patterns serve both Python and Polars.
_PLAIN = (
    r"(?:grand |sub-? ?)?totals?(?: général)?|sum|summe|gesamt(?:summe|ergebnis)?|somme|totale|totaal"
    r"|(?:合\s*|総\s*合?|小\s*|全社)?計(?:値|額|件数)?|.{1,30}\s(?:total|集計|計|ergebnis)"
)
# Words that may also name a segment, a firm or a product. A bare ending 計 is not enough: 会計, 時計, 設計.
_DOUBTFUL = (
    r"全体|全社|overall|.{0,20}(?:合計|総計|小計|累計)(?:値|額)?"
    r"|(?:全体|全店|全国|年間?|月間?|.{0,20}(?:部門?|支店|地区))計"
)
_COUNT = r"\s*[(（][^()（）]{0,12}[0-9０-９][^()（）]{0,12}[)）]"  # 合計（300件）, Total (n = 300)
_NOTE = r"\s*[(（][^()（）]{1,30}[)）]"
_SURE_TOTAL = rf"^[【<＜\[]?(?:{_PLAIN})(?:{_COUNT})?[】>＞\]]?\s*[:：]?$"
_ANY_TOTAL = rf"^[【<＜\[]?(?:{_PLAIN}|{_DOUBTFUL})(?:{_NOTE})?[】>＞\]]?\s*[:：]?$"
_SUMMARY = r"(?:average|avg|mean|median|count|min|max|mittelwert|moyenne|平均値?|件数):?$"


def set_aside_totals(table: Table) -> Table:
    numbers, rows = table.ends
    if not rows:
        return table
    found = dict(zip(numbers.tolist(), rows, strict=True)) | _suspects(table)
    names = [fold(name) for name in table.headers]
    headers = [number for number, row in found.items() if fold(row[-1]) == names[-1] and list(map(fold, row)) == names]

    named = {number: row for number, row in found.items() if _is_named_total(row)}
    usual = _Usual([row for number, row in zip(numbers, rows, strict=True) if number not in named] or rows)
    # A word that heads several rows of ordinary data is a value like any other.
    values = Counter(
        _word(row) for row in named.values() if usual.has_classes(row) is not False and not usual.has_gap(row)
    )

    def is_value(row: Row) -> bool:
        return not re.match(_SURE_TOTAL, _word(row)) and (values[_word(row)] > 1 or bool(usual.has_classes(row)))

    # A firm called Total has a full row. A total leaves gaps, or puts its word among numbers.
    totals = {
        number
        for number, row in named.items()
        if usual.is_numeric(_first_filled(row)) or (usual.has_gap(row) and not is_value(row))
    }
    for position in range(len(rows) - 1, max(len(rows) - 8, 0), -1):
        number, row = int(numbers[position]), rows[position]
        column, word = _first_filled(row), _word(row)
        is_named = (number in named and not is_value(row)) or re.match(_SUMMARY, word)
        if (is_named and all(fold(above[column]) != word for above in rows[:position])) or (
            position == len(rows) - 1 and column and usual.is_filled(0) and _adds_up(table, row)
        ):
            totals.add(number)
        elif sum(map(bool, row)) > 1 and number not in totals:  # a footnote may follow the totals
            break

    aside = {Reason.TOTAL: sorted(totals), Reason.HEADER: sorted(headers)}
    if not any(aside.values()):
        return table
    return replace(table, set_aside={reason: np.array(rows) for reason, rows in aside.items() if rows})


@dataclass(frozen=True)
class _Usual:
    """What the ordinary rows are like. It is worked out only for a file that has a suspect row."""

    rows: list[Row]

    def is_filled(self, column: int) -> bool:
        return column in self._filled

    def is_numeric(self, column: int) -> bool:
        return self._numeric[column]

    def has_gap(self, row: Row) -> bool:
        return not all(row[column] for column in self._filled)

    def has_classes(self, row: Row) -> bool | None:
        """Whether the row has a known value in each column of two values, as a total would not. None if none has."""
        cells = [(row[column], keys) for column, keys in self._classes.items() if column != _first_filled(row)]
        return all(value_key(cell) in keys for cell, keys in cells) if cells else None

    @cached_property
    def _columns(self) -> list[Row]:
        return list(zip(*self.rows, strict=True))

    @cached_property
    def _filled(self) -> set[int]:
        return {column for column, cells in enumerate(self._columns) if cells.count("") < len(cells) / 4}

    @cached_property
    def _numeric(self) -> list[bool]:
        return [sum(map(looks_numeric, cells[:20])) > len(cells[:20]) / 2 for cells in self._columns]

    @cached_property
    def _classes(self) -> dict[int, set[str]]:
        spellings = {column: set(self._columns[column]) for column in self._filled}
        keys = {
            column: set(map(value_key, cells)) - NO_NUMBER for column, cells in spellings.items() if len(cells) < 10
        }
        return {column: found for column, found in keys.items() if len(found) == 2}


def _suspects(table: Table) -> dict[int, Row]:
    """Rows between the table's ends that begin like a total or like the header."""
    if not len(table.ends[0]) < table.height <= _SPREADSHEET_ROWS:
        return {}
    worded = [column for column, kind in enumerate(map(table.kind, range(len(table.headers))[:3])) if kind == pl.String]
    if not worded:
        return {}
    # Cheap tests first blank out most cells.
    leading = list(map(table.text, worded))
    words = (pl.when(~cell.str.tail(1).is_between(pl.lit("0"), pl.lit("9"))).then(cell) for cell in leading)
    name = table.headers[worded[-1]].strip()
    is_header = pl.when(leading[-1].str.contains(name, literal=True)).then(leading[-1]).str.strip_chars() == name
    odd = pl.any_horizontal(*(word.str.strip_chars().str.contains(f"(?i){_ANY_TOTAL}") for word in words), is_header)
    numbers = (
        table.read(odd).to_series().arg_true().to_numpy().astype(np.intp)[: 2_000_000 // max(len(table.headers), 20)]
    )
    if not len(numbers):
        return {}
    cells = table.read_rows(numbers, *(cell.str.strip_chars().fill_null("") for cell in table.all_text))
    return {number: row for number, row in zip(numbers.tolist(), cells.rows(), strict=True) if any(row)}


def _first_filled(row: Row) -> int:
    return next(column for column, cell in enumerate(row) if cell)


def _word(row: Row) -> str:
    return fold(row[_first_filled(row)])


def _is_named_total(row: Row) -> bool:
    ends_in_digit = row[_first_filled(row)][-1].isdecimal()  # as most cells do, and is quickly seen
    return not ends_in_digit and bool(re.match(_ANY_TOTAL, _word(row)))


def _adds_up(table: Table, last_row: Row) -> bool:
    """Whether a last row without a name holds the sum of the rows above it, as AutoSum leaves it."""
    if set(last_row) == {"", UNCALCULATED}:
        return True
    if table.height < 4 or not all(looks_numeric(cell) for cell in last_row if cell):
        return False
    for column in (column for column, cell in enumerate(last_row) if cell):
        text = table.text(column).str.strip_chars()
        text = text.str.replace(",", ".", literal=True) if sampled_mark(table, column) == "," else text
        everything = table.read(text.cast(pl.Float64, strict=False).sum()).item()
        if (last := sampled_numbers(table, column)[-1]) > 1 and math.isclose(everything, 2 * last, rel_tol=1e-3):
            return True
    return False
