"""Merged cells. A value covers all the rows of its cell, but not its other columns: a title is no header."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

Merge = tuple[int, int, int]  # first row, last row and column, counted from 0


def filled_down(rows: Iterable[list[Any]], merges: Iterable[Merge], first_column: int) -> Iterator[list[Any]]:
    """`rows` begin at the sheet's first row, and at `first_column`."""
    starting = defaultdict(list)
    for first, last, column in merges:
        if last > first and column >= first_column:
            starting[first].append((column - first_column, last))
    covering: dict[int, tuple[int, Any]] = {}
    for number, row in enumerate(rows):
        for column, (last, value) in list(covering.items()):
            row[column] = value
            if number == last:
                del covering[column]
        covering |= {column: (last, row[column]) for column, last in starting.get(number, ()) if column < len(row)}
        yield row
