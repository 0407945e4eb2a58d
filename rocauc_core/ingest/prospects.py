"""A file to choose a list from: it has scores and needs no label."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import memory
from rocauc_core.ingest.columns.converting import Score
from rocauc_core.ingest.columns.ids import count_repeats, id_hash, id_text, own_ids
from rocauc_core.ingest.columns.inference import Inference
from rocauc_core.ingest.columns.profile import profiles
from rocauc_core.ingest.columns.unlabelled import score_for_list
from rocauc_core.ingest.dataset import Dataset
from rocauc_core.ingest.table import Table
from rocauc_core.predictions import Bools, Floats, Indices
from rocauc_core.settings import Columns

_BYTES_PER_ROW = 100


@dataclass(frozen=True, eq=False)
class Prospects:
    table: Table
    score_column: int
    scores: Floats  # NaN where a row cannot be listed
    unscored: int
    id_column: int | None
    repeated_ids: int  # rows whose id an earlier row has
    inferences: tuple[Inference, ...] = ()

    @cached_property
    def size(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.scores)))

    def lots(self, rows: Indices) -> list[str]:
        """What stands for each row in a draw: its id or, where there are no ids, its row number."""
        if self.id_column is None:
            return list(map(str, rows.tolist()))
        return self.table.read_rows(rows, id_text(self.table, self.id_column).fill_null("")).to_series().to_list()


def read_prospects(table: Table, choice: Columns) -> Prospects:
    """`choice.scores` has one name or none. Its other fields say what the review or the command knows of the model."""
    memory.require(table.height * _BYTES_PER_ROW)
    if choice.decimal:
        table = replace(table, decimal=choice.decimal)
    return _prospects(score_for_list(table, choice), table.usable)


def prospects_of(dataset: Dataset, model_name: str) -> Prospects:
    """The rows of the data in use, with or without a label, under a model's scores as converted."""
    source = dataset.sources[model_name]
    table = source.column.table
    memory.require(table.height * _BYTES_PER_ROW)
    rows = table.usable if source.rows is None else table.usable & source.rows
    return _prospects(source.read(rows), rows)


def _prospects(score: Score, rows: Bools) -> Prospects:
    table, column, scores = score.column.table, score.column.index, score.values
    if np.isnan(scores).all():
        raise InputError(_("Column {column} holds no scores.", column=quoted(score.column.title)), "score")
    unscored = len(table.not_blank(np.flatnonzero(np.isnan(scores) & rows)))
    key = next((found for found in own_ids(profiles(table)) if found.index != column), None)
    repeated = count_repeats(table.read(id_hash(key)).to_series().filter(~np.isnan(scores))) if key else 0
    return Prospects(table, column, scores, unscored, key.index if key else None, repeated, score.inferences)
