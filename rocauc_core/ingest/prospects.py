"""A file to choose a list from: it has scores and needs no label."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rocauc_core.errors import InputError, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import memory, suggest
from rocauc_core.ingest.numbers import read_numbers
from rocauc_core.ingest.table import Table
from rocauc_core.predictions import Floats, Indices


@dataclass(frozen=True, eq=False)
class Prospects:
    table: Table
    score_column: int
    scores: Floats  # NaN where a row cannot be listed
    unscored: int
    id_column: int | None
    repeated_ids: int  # rows whose id an earlier row has

    @cached_property
    def size(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.scores)))

    def lots(self, rows: Indices) -> list[str]:
        """What stands for each row in a draw: its id or, where there are no ids, its row number."""
        if self.id_column is None:
            return list(map(str, rows.tolist()))
        return (
            self.table.read_rows(rows, suggest.id_text(self.table, self.id_column).fill_null("")).to_series().to_list()
        )


def read_prospects(table: Table, score: str | None) -> Prospects:
    memory.require(table.height * 100)
    column = table.find(score, "score") if score else _only_score(table)
    scores = read_numbers(table, column, table.usable)
    if np.isnan(scores).all():
        raise InputError(_("Column {column} holds no scores.", column=quoted(table.columns[column])), "score")
    unscored = len(table.not_blank(np.flatnonzero(np.isnan(scores) & table.usable)))
    id_column, repeated = suggest.suggest_id(table), 0
    if id_column == column:
        id_column = None
    if id_column is not None:
        ids = table.read(suggest.id_text(table, id_column)).to_series().filter(~np.isnan(scores)).drop_nulls()
        repeated = len(ids) - ids.n_unique()
    return Prospects(table, column, scores, unscored, id_column, repeated)


def _only_score(table: Table) -> int:
    found, _is_evident = suggest.suggest_scores(suggest.profiles(table))
    if len(found) > 1:
        names = listed(quoted(table.columns[column]) for column in found)
        raise InputError(_("More than one column could be the score: {names}. Choose the score.", names=names), "score")
    return found[0]
