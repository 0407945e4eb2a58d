"""Stacked models put side by side, so that the rows of one id are one row."""

from dataclasses import replace

import numpy as np
import polars as pl

from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import memory
from rocauc_core.ingest.account import Account
from rocauc_core.ingest.columns.ids import id_text
from rocauc_core.ingest.columns.stacked import Stack
from rocauc_core.ingest.combine import bytes_to_rearrange
from rocauc_core.ingest.table import Table
from rocauc_core.predictions import Bools, Floats, Indices, Model, Predictions, Reason


def drop_unpairable(account: Account, stack: Stack) -> None:
    if stack.id is None:
        return
    memory.require(bytes_to_rearrange(account.table))
    ids = account.table.read(id_text(account.table, stack.id.index)).to_series()
    account.drop(ids.is_null().to_numpy(), Reason.MISSING_ID)
    repeated = np.zeros(account.table.height, np.bool_)
    for rows in stack.rows.values():
        repeated[rows] = ids.filter(rows).is_duplicated().to_numpy()
    account.drop(repeated, Reason.DUPLICATE_ID)


def unstack(table: Table, predictions: Predictions, stack: Stack) -> tuple[Table, Predictions, Bools, Indices]:
    """Also gives the old rows that stand for the new: those in use, and all. One that is left out stays on its own."""
    assert stack.id is not None
    used = predictions.used
    ids = table.read(id_text(table, stack.id.index)).with_columns(used=pl.Series(used)).with_row_index("row")
    first = ids.select(pl.when("used").then(pl.col("row").min().over("0", "used")).otherwise("row")).to_series()
    leading, new_row = np.unique(first.to_numpy().astype(np.intp), return_inverse=True)

    def shared(values: Floats | None) -> Floats | None:
        if values is not None:
            _require_agreement(table, stack, used & (values != values[leading][new_row]))
        return None if values is None else values[leading]

    def moved(model: Model) -> Model:
        scores, rows = np.full(len(leading), np.nan), model.used
        scores[new_row[rows]] = model.scores[rows]
        return Model(model.name, scores, {reason: new_row[rows] for reason, rows in model.excluded.items()})

    _require_agreement(table, stack, used & (predictions.labels != predictions.labels[leading][new_row]))
    side_by_side = replace(
        predictions,
        labels=predictions.labels[leading],
        models=tuple(map(moved, predictions.models)),
        counts=shared(predictions.counts),
        weights=shared(predictions.weights),
        bin_tops=shared(predictions.bin_tops),
    )
    return (
        _wide_table(table, stack, leading, new_row),
        side_by_side,
        used & (first.to_numpy() == np.arange(len(used))),
        leading,
    )


def _require_agreement(table: Table, stack: Stack, differs: Bools) -> None:
    if differs.any() and stack.id:
        raise InputError(
            _(
                "Rows with the same {column} differ in their label or weight ({place}), so they cannot be paired.",
                column=quoted(stack.id.title),
                place=table.place(differs.argmax(), stack.id.index),
            ),
            "id",
        )


def _wide_table(table: Table, stack: Stack, leading: Indices, new_row: Indices) -> Table:
    """A column on which the models agree stays one; any other gets a column for each model."""
    old_rows = {}
    for model, rows in stack.rows.items():
        old = np.full(len(leading), -1)
        old[new_row[rows]] = np.flatnonzero(rows)
        old_rows[model] = pl.Series(old).replace(-1, None)
    columns: list[tuple[str, pl.Series]] = []
    for index, cells in enumerate(table.read(*table.all_text)):
        merged = cells.gather(leading)
        if cells.eq_missing(merged.gather(new_row)).all() or (stack.id and index == stack.id.index):
            columns.append((table.headers[index], merged))
        elif index != stack.column.index:
            columns += [(f"{table.columns[index]} ({model})", cells.gather(rows)) for model, rows in old_rows.items()]
    return Table(
        table.name,
        tuple(header for header, _cells in columns),
        pl.DataFrame({str(index): cells for index, (_header, cells) in enumerate(columns)}).lazy(),
        len(leading),
        lambda rows: table.origin(leading[rows]),
        table.reading,
        sheets=table.sheets,
        decimal=table.decimal,
        set_aside={reason: new_row[rows] for reason, rows in table.set_aside.items()},
    )
