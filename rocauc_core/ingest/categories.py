"""A column of repeated values, such as labels or segments, with its spellings merged."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest.table import Table
from rocauc_core.ingest.words import MISSING, tidy, value_key
from rocauc_core.metrics.arrays import filled, gathered
from rocauc_core.predictions import Bools

MOST_VALUES = 200_000


@dataclass(frozen=True, eq=False)
class Categories:
    """`values[codes[row]]` is a row's value. The value "" stands for every spelling of "missing"."""

    values: list[str]
    codes: NDArray[np.unsignedinteger]

    def among(self, values: Iterable[str]) -> Bools:
        keys = set(map(value_key, values))
        codes = [code for code, value in enumerate(self.values) if value_key(value) in keys]
        found: Bools = self.codes == codes[0] if len(codes) == 1 else np.isin(self.codes, codes)
        return found


def as_categories(table: Table, column: int) -> pl.Expr:
    kind = table.kind(column)
    if kind.is_numeric() or kind == pl.Boolean:
        return pl.col(str(column))
    # A fresh set of categories: Polars' default one is global, and would keep every visitor's values.
    return table.text(column).fill_null("").cast(pl.Categorical(pl.Categories.random()))


def read_classes(table: Table, column: int) -> Categories:
    return finish_categories(table, column, table.read(as_categories(table, column)).to_series())


def read_segments(table: Table, column: int) -> Categories:
    """Only an empty cell is missing here: NA is also North America."""
    return finish_categories(table, column, table.read(as_categories(table, column)).to_series(), na_is_a_value=True)


def finish_categories(table: Table, column: int, cells: pl.Series, *, na_is_a_value: bool = False) -> Categories:
    texts, raw_codes = _coded(cells)
    if len(texts) > MOST_VALUES:
        raise InputError(
            _(
                "Column {column} has more than {most} different values, so it cannot put rows into groups.",
                column=quoted(table.columns[column]),
                most=f"{MOST_VALUES:,}",
            )
        )
    spellings = [tidy(text or "") for text in texts]
    keys = [
        "" if spelling.casefold() in MISSING and not na_is_a_value else spelling.casefold() for spelling in spellings
    ]
    # The commonest spelling is the one shown.
    uses = np.bincount(raw_codes) if len(set(keys)) < len(keys) else np.zeros(len(keys))
    shown = {key: spelling for _uses, spelling, key in sorted(zip(uses, spellings, keys, strict=True))} | {"": ""}
    order = {key: code for code, key in enumerate(sorted(shown))}
    recode = np.array([order[key] for key in keys], dtype=np.min_scalar_type(len(order)))
    return Categories([shown[key] for key in order], gathered(recode, raw_codes))


def _coded(cells: pl.Series) -> tuple[pl.Series, NDArray[np.integer]]:
    """The different values as text, and each row's place among them. Numbers are written out once, not for each row."""
    if isinstance(cells.dtype, pl.Categorical):
        codes = filled(lambda block: cells[block].to_physical().to_numpy(), len(cells), np.uint32)
        return cells.dtype.categories.to_series()[: int(codes.max()) + 1], codes
    # Two values, as labels have, are told apart without hashing.
    is_other = cells.ne_missing(cells.head(1))
    pair = cells.gather([0, is_other.arg_max() or 0])
    if cells.ne_missing(pair.tail(1)).ne(is_other).all():
        return pair.cast(pl.String), is_other.cast(pl.UInt8).to_numpy()
    distinct = cells.unique()
    return distinct.cast(pl.String), cells.replace_strict(distinct, pl.int_range(len(distinct), eager=True)).to_numpy()
