"""Cells that hold a number for each class: `[0.85, 0.15]`, or `[{"label": "yes", "prob": 0.15}, ...]`."""

import ast
import json
import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import memory, words
from rocauc_core.ingest.table import Table
from rocauc_core.predictions import Bools, Floats

MOST_NUMBERS = 200  # and so the most classes
_TYPE_AROUND_VALUE = r"np\.\w+\(([^()]*)\)"
_NUMBER = r"[+-]?[0-9]*\.?[0-9]+\.?(?:[eE][+-]?[0-9]+)?"
# A list may stand alone, inside a call such as tensor(...), or as the values of a dense vector's struct.
_BEFORE = r"""(?:[A-Za-z_.]*[\[({]+|\{["']type["']: ?1,[^\[]*\[)"""
_LIST = rf"^{_BEFORE}\s*({_NUMBER}(?:[,;\s]+{_NUMBER})+)\s*(?:[\])}}]+(?:,\s*[a-z_]+=.*)?)$"


@dataclass(frozen=True, eq=False)
class Vectors:
    numbers: Floats  # a row for each cell, NaN for an empty one
    names: tuple[str, ...]  # the class of each position, where the cells say
    are_predictions: bool = False  # 1 for the predicted class and 0 for the others


def is_bracketed(cell: str) -> bool:
    return bool(re.match(r"[A-Za-z_.]*[\[({].*\d", cell, re.DOTALL))


def sampled_vectors(table: Table, column: int) -> Vectors | None:
    cells = pl.Series(table.sample[column], dtype=pl.String)
    if (cells.str.len_chars() >= 200).any():  # the sample cuts long cells short
        rows = table.ends[0]
        cells = table.read_rows(rows[table.usable[rows]], table.text(column)).to_series()
    found = _parse(cells)
    filled = np.count_nonzero(_is_filled(cells))
    return found if np.count_nonzero(~np.isnan(found.numbers).all(axis=1)) > filled / 2 else None


def read_vectors(table: Table, column: int, wanted: Bools) -> Vectors:
    """Every wanted row's numbers. A cell of another shape than the rest is refused with its line."""
    longest = max(map(len, table.sample[column]))
    memory.require(table.height * (3 * longest + 100))
    cells = table.read(table.text(column)).to_series().set(pl.Series(~wanted), None)
    found = _parse(cells)
    if (unread := _is_filled(cells) & np.isnan(found.numbers).all(axis=1)).any():
        row = int(unread.argmax())
        raise InputError(
            _(
                "Column {column} holds {value} ({place}), which does not have the shape of its other cells.",
                column=quoted(table.columns[column]),
                value=quoted(cells[row]),
                place=table.place(row, column),
            ),
            "score",
        )
    return found


def _is_filled(cells: pl.Series) -> Bools:
    return ~cells.fill_null("").str.strip_chars().str.to_lowercase().is_in(words.NO_NUMBER).to_numpy()


def _parse(cells: pl.Series) -> Vectors:
    text = cells.fill_null("").str.strip_chars().str.replace_all(_TYPE_AROUND_VALUE, "${1}")
    lists = text.str.extract(_LIST).str.replace_all(r"[,;\s]+", " ").str.split(" ")
    if lists.null_count() == len(lists):
        return _named(text)
    lengths = lists.list.len()
    width = int(lengths.drop_nulls().mode().sort()[-1])
    if width > MOST_NUMBERS:
        return Vectors(np.full((len(cells), 1), np.nan), ())
    numbers = np.column_stack(
        [lists.list.get(index, null_on_oob=True).cast(pl.Float64, strict=False).to_numpy() for index in range(width)]
    )
    numbers[lengths.ne_missing(width).to_numpy() | ~np.isfinite(numbers).all(axis=1)] = np.nan
    return Vectors(numbers, ())


def _named(cells: pl.Series) -> Vectors:
    by_class: dict[str, Floats] = {}
    for row, cell in enumerate(cells):
        for name, number in _by_class(_decoded(cell)).items():
            if name not in by_class:
                if len(by_class) == MOST_NUMBERS:
                    return Vectors(np.full((len(cells), 1), np.nan), ())
                memory.require(16 * len(cells))
                by_class[name] = np.full(len(cells), np.nan)
            by_class[name][row] = number
    numbers = np.column_stack(list(by_class.values()) or [np.full(len(cells), np.nan)])
    if len(by_class) == 2:  # a cell may name only the likelier class
        numbers = np.where(np.isnan(numbers), 1 - numbers[:, ::-1], numbers)
    return Vectors(numbers, tuple(by_class))


def _decoded(cell: str) -> object:
    if not cell.startswith(("[", "{")) or len(cell) > 20_000:
        return None
    try:
        return json.loads(cell if '"' in cell else cell.replace("'", '"'))
    except (ValueError, RecursionError):
        try:
            return ast.literal_eval(cell)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return None


def _by_class(value: object, depth: int = 0) -> dict[str, float]:
    """From {class: number}, {"label": class, "prob": number}, {"classes": [...], "scores": [...]} or lists of them."""
    if depth > 4:
        return {}
    if isinstance(value, list):
        return {name: number for item in value for name, number in _by_class(item, depth + 1).items()}
    if not isinstance(value, dict):
        return {}
    if len(value) == 1 and isinstance(inner := next(iter(value.values())), list | dict):
        return _by_class(inner, depth + 1)
    names = next((value[key] for key in _CLASS_KEYS if key in value), None)
    numbers = next((value[key] for key in _NUMBER_KEYS if key in value), None)
    if names is None or numbers is None:
        names, numbers = list(value), list(value.values())
    elif not isinstance(names, list):
        names, numbers = [names], [numbers]
    try:
        found = {str(name): float(number) for name, number in zip(names, numbers, strict=True)}
    except (ValueError, TypeError, OverflowError):
        return {}
    return found if all(0 <= number <= 1 for number in found.values()) else {}


_CLASS_KEYS = ("label", "labels", "class", "classes", "displayNames", "Name", "name", "key")
_NUMBER_KEYS = ("prob", "probs", "probability", "probabilities", "score", "scores", "Score", "confidences", "value")
