"""The scores of rows that have no label yet. They still show whether the scores have moved."""

from dataclasses import dataclass

import numpy as np

from rocauc_core.errors import InputError
from rocauc_core.ingest.dataset import Dataset, Source
from rocauc_core.ingest.numbers import read_numbers
from rocauc_core.predictions import Floats, Indices, Model, Reason


@dataclass(frozen=True, eq=False)
class Unlabelled:
    rows: Indices
    scores: Floats
    counts: Floats | None = None
    weights: Floats | None = None
    fault: str | None = None  # why they could not be read, which must not stop the review of the others


def read_unlabelled(dataset: Dataset, model: Model) -> Unlabelled:
    """Only those with a date or a part, which leaves out footnotes."""
    predictions = dataset.predictions
    rows = model.excluded.get(Reason.MISSING_LABEL, np.empty(0, np.intp))
    is_placed = np.zeros(len(rows), np.bool_) if predictions.dates is None else ~np.isnat(predictions.dates[rows])
    rows = rows[is_placed | (predictions.parts.codes[rows] >= 0) if predictions.parts else is_placed]
    if not len(rows):
        return Unlabelled(rows, np.empty(0))
    try:
        return _read(dataset, dataset.sources[model.name], rows)
    except InputError as error:
        return Unlabelled(rows[:0], np.empty(0), fault=str(error))


def _read(dataset: Dataset, source: Source, rows: Indices) -> Unlabelled:
    table, in_source = source.column.table, rows if dataset.source_rows is None else dataset.source_rows[rows]
    wanted = np.zeros(table.height, np.bool_)
    wanted[in_source] = True
    scores = source.read(wanted).values[in_source]
    counts, weights = (
        read_numbers(table, table.find(name), wanted)[in_source] if name else None
        for name in (dataset.columns.count, dataset.columns.weight)
    )
    is_kept = np.logical_and.reduce([~np.isnan(scores), *(each > 0 for each in (counts, weights) if each is not None)])
    counts, weights = (None if each is None else each[is_kept] for each in (counts, weights))
    return Unlabelled(rows[is_kept], scores[is_kept], counts, weights)
