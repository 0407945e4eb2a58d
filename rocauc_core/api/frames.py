"""Data in memory as a table. Its columns keep their types."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest.readers.typed_cells import printable
from rocauc_core.ingest.table import Table, lines_from
from rocauc_core.metrics.arguments import shown

Column = tuple[str, pl.Series]


def columns_of(data: Any, arrays: Mapping[str, Any]) -> list[Column]:
    """Those of a data frame or a dict, then the arrays."""
    if isinstance(data, pl.LazyFrame):
        data = data.collect()
    if isinstance(data, pl.DataFrame):
        data = data.to_dict()
    if not (data is None or isinstance(data, Mapping) or _is_pandas(data, "DataFrame")):
        raise InputError(
            _(
                "The data must be a pandas or Polars data frame, or a path, but is {value}. Give arrays by name: "
                "evaluate(label=…, score=…).",
                value=shown(data),
            )
        )
    given = [*(() if data is None else data.items()), *arrays.items()]
    _require_same_order([values for _name, values in given])
    if _is_pandas(data, "DataFrame"):
        named = [name for name in data.index.names if name is not None and name not in data.columns]
        given[:0] = [(name, data.index.get_level_values(name).to_series()) for name in named]
    columns = [(str(name), _series(str(name), values)) for name, values in given]
    if len({len(values) for _name, values in columns}) != 1:
        sizes = ", ".join(f"{quoted(name)} {len(values):,}" for name, values in columns[-8:]) or "0"
        raise InputError(_("The labels and scores must be columns of one length. Lengths: {sizes}.", sizes=sizes))
    return columns


def as_table(name: str, columns: list[Column]) -> Table:
    frame = pl.LazyFrame({str(number): values for number, (_name, values) in enumerate(columns)})
    cells = (
        # Widening is exact. The reader would go through text, to get the digits that people see.
        pl.nth(number).cast(pl.Float64) if kind.is_float() else printable(pl.nth(number), kind).alias(str(number))
        for number, kind in enumerate(values.dtype for _name, values in columns)
    )
    headers = tuple(header for header, _values in columns)
    return Table(name, headers, frame.select(cells), len(columns[0][1]), lines_from(name, 1))


def _is_pandas(value: object, kind: str) -> bool:
    """Without importing pandas, which takes longer than most reviews."""
    return any(each.__name__ == kind and each.__module__.startswith("pandas") for each in type(value).__mro__)


def _require_same_order(arrays: list[Any]) -> None:
    """pandas would pair such rows by their index, and NumPy by their position."""
    first, *others = [each.index for each in arrays if _is_pandas(each, "NDFrame")] or [None]
    for index in (each for each in others if not (each is first or each.equals(first)) and len(each) == len(first)):
        # A fresh index, as that of pd.Series(predictions), says nothing unless the other has just the same numbers.
        fresh = [np.array_equal(each, np.arange(len(each))) for each in (first, index)]
        is_shifted = all(_is_pandas(each, "RangeIndex") for each in (first, index))
        if index.isin(first).all() if any(fresh) and not is_shifted else index.isin(first).any():
            raise InputError(
                _(
                    "These pandas columns have the same index in different orders. Put them in one data frame, or "
                    "pass .to_numpy() to pair them by position."
                )
            )


def _series(name: str, values: Any) -> pl.Series:
    if isinstance(values, pl.Series) and values.dtype != pl.Object:
        return values
    if _is_pandas(values, "Series"):
        if _is_pandas(getattr(values.dtype, "categories", None), "IntervalIndex"):  # from pd.cut
            values = values.cat.rename_categories(str)
        try:
            return pl.Series(values)
        except (TypeError, ValueError, NotImplementedError, OverflowError, pl.exceptions.PolarsError):
            return _as_text(values.astype(object).where(values.notna(), None))
    if np.ma.is_masked(values):
        return pl.Series(values.ravel().tolist())
    array = np.asarray(values)
    if array.shape[1:] == (1,):
        array = array[:, 0]
    if array.ndim != 1:
        raise InputError(
            _(
                "{name} must have one value for each row, but has the shape {shape}. From predict_proba, take the "
                "positive class's column, such as [:, 1]. Give several models as a dict.",
                name=quoted(name),
                shape=array.shape,
            )
        )
    return _as_text(array) if array.dtype.kind in "Oc" else pl.Series(array)


def _as_text(values: Any) -> pl.Series:
    """Values of mixed kinds are read like the cells of a file."""
    return pl.Series([None if value is None else str(value) for value in values], dtype=pl.String)
