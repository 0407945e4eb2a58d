"""Rows that are not data: totals, and the header again where files were glued together."""

import math
import re
from dataclasses import replace

import numpy as np
import polars as pl

from rocauc_core.ingest.numbers import looks_numeric, sampled_mark, sampled_numbers
from rocauc_core.ingest.table import Table
from rocauc_core.ingest.words import SUMMARY, TOTAL, fold
from rocauc_core.predictions import Reason

# Subtotals come from spreadsheets, so a longer file is searched only at its ends.
_SPREADSHEET_ROWS = 1_048_576


def set_aside_totals(table: Table) -> Table:
    numbers, rows = table.ends
    found = dict(zip(numbers.tolist(), rows, strict=True))
    if len(numbers) < table.height <= _SPREADSHEET_ROWS:
        leading = [cell.str.strip_chars() for cell in table.all_text[:3]]
        odd = pl.any_horizontal(
            *(cell.str.contains(f"(?i){TOTAL}") for cell in leading),
            leading[-1] == table.headers[len(leading) - 1].strip(),
        )
        suspects = table.read(odd).to_series().arg_true().to_numpy().astype(np.intp)[:100_000]
        if len(suspects):
            cells = table.read_rows(suspects, *(cell.str.strip_chars().fill_null("") for cell in table.all_text))
            found |= dict(zip(suspects.tolist(), cells.rows(), strict=True))

    names = [fold(name) for name in table.headers]
    headers = [number for number, row in found.items() if fold(row[-1]) == names[-1] and list(map(fold, row)) == names]
    ordinary = [row for row in rows if not re.match(TOTAL, fold(row[_first_filled(row)]))] or rows
    usually_filled = [sum(map(bool, cells)) > 0.75 * len(cells) for cells in zip(*ordinary, strict=True)]
    numeric = [sum(map(looks_numeric, cells[:20])) > len(cells[:20]) / 2 for cells in zip(*rows, strict=True)]

    def is_subtotal(row: tuple[str, ...]) -> bool:
        """A firm called Total has a full row. A total leaves gaps, or puts its word among numbers."""
        column = _first_filled(row)
        has_gap = any(filled and not cell for filled, cell in zip(usually_filled, row, strict=True))
        return bool(re.match(TOTAL, fold(row[column]))) and (has_gap or numeric[column])

    totals = {number for number, row in found.items() if is_subtotal(row)}
    for position in range(len(rows) - 1, max(len(rows) - 8, 0), -1):
        row, column = rows[position], _first_filled(rows[position])
        word = fold(row[column])
        is_new = all(fold(above[column]) != word for above in rows[:position])
        if (is_new and (re.match(TOTAL, word) or word.rstrip(":") in SUMMARY)) or (
            position == len(rows) - 1 and column and usually_filled[0] and _adds_up(table, row)
        ):
            totals.add(int(numbers[position]))
        elif sum(map(bool, row)) > 1 and numbers[position] not in totals:  # a footnote may follow the totals
            break

    aside = {Reason.TOTAL: sorted(totals), Reason.HEADER: sorted(headers)}
    if not any(aside.values()):
        return table
    return replace(table, set_aside={reason: np.array(rows) for reason, rows in aside.items() if rows})


def _first_filled(row: tuple[str, ...]) -> int:
    return next(column for column, cell in enumerate(row) if cell)


def _adds_up(table: Table, last_row: tuple[str, ...]) -> bool:
    """Whether a last row without a name holds the sum of the rows above it, as AutoSum leaves it."""
    if table.height < 4 or not all(looks_numeric(cell) for cell in last_row if cell):
        return False
    for column in (column for column, cell in enumerate(last_row) if cell):
        text = table.text(column).str.strip_chars()
        text = text.str.replace(",", ".", literal=True) if sampled_mark(table, column) == "," else text
        everything = table.read(text.cast(pl.Float64, strict=False).sum()).item()
        if (last := sampled_numbers(table, column)[-1]) > 1 and math.isclose(everything, 2 * last, rel_tol=1e-3):
            return True
    return False
