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
    # A fresh set of categories: Polars' default one is global, and would keep every visitor's values.
    return table.text(column).fill_null("").cast(pl.Categorical(pl.Categories.random()))


def read_classes(table: Table, column: int) -> Categories:
    return finish_categories(table, column, table.read(as_categories(table, column)).to_series())


def read_segments(table: Table, column: int) -> Categories:
    """Only an empty cell is missing here: NA is also North America."""
    return finish_categories(table, column, table.read(as_categories(table, column)).to_series(), na_is_a_value=True)


def finish_categories(table: Table, column: int, cells: pl.Series, *, na_is_a_value: bool = False) -> Categories:
    raw_codes = cells.to_physical().to_numpy()
    if int(raw_codes.max()) >= MOST_VALUES:
        raise InputError(
            _(
                "Column {column} has more than {most} different values, so it cannot put rows into groups.",
                column=quoted(table.columns[column]),
                most=f"{MOST_VALUES:,}",
            )
        )
    assert isinstance(cells.dtype, pl.Categorical)
    spellings = [tidy(text or "") for text in cells.dtype.categories.to_series()[: int(raw_codes.max()) + 1]]
    keys = [
        "" if spelling.casefold() in MISSING and not na_is_a_value else spelling.casefold() for spelling in spellings
    ]
    # The commonest spelling is the one shown.
    uses = np.bincount(raw_codes) if len(set(keys)) < len(keys) else np.zeros(len(keys))
    shown = {key: spelling for _uses, spelling, key in sorted(zip(uses, spellings, keys, strict=True))} | {"": ""}
    order = {key: code for code, key in enumerate(sorted(shown))}
    recode = np.array([order[key] for key in keys], dtype=np.min_scalar_type(len(order)))
    return Categories([shown[key] for key in order], recode[raw_codes])
