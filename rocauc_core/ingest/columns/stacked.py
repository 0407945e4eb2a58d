"""Several models in one score column, with another column that says which model each row is from."""

import math
from dataclasses import dataclass

import numpy as np
import polars as pl

from rocauc_core.errors import Answer, InputError, Question, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import memory, words
from rocauc_core.ingest.categories import Categories, read_segments
from rocauc_core.ingest.columns import design
from rocauc_core.ingest.columns.ids import id_hash, id_text
from rocauc_core.ingest.columns.inference import Inference
from rocauc_core.ingest.columns.profile import Profile
from rocauc_core.ingest.columns.roles import Roles
from rocauc_core.ingest.columns.scores import MOST_MODELS
from rocauc_core.predictions import Bools
from rocauc_core.settings import Columns

_MOST_TRIES = 4
_QUICK_TO_SEARCH = 500_000  # rows


@dataclass(frozen=True, eq=False)
class Stack:
    column: Profile
    id: Profile | None
    rows: dict[str, Bools]  # of each model, in order of appearance

    @property
    def inference(self) -> Inference:
        if self.id is None:
            return Inference("stacked_unpaired", (self.column.title,), tuple(self.rows))
        return Inference("stacked", (self.column.title, self.id.title), tuple(self.rows))


def find_stack(roles: Roles, labels: Categories, choice: Columns, named_id: str | None) -> Stack | None:
    if choice.model_column == "":
        return None
    table = roles.label.table
    ids = [Profile(table, table.find(named_id, "id"))] if named_id else None
    if choice.model_column:
        column = Profile(table, table.find(choice.model_column, "model_column"))
        return _stack(column, ids[0] if ids else _pairing_id(column, _possible_ids(roles), labels))

    varied = [column for column in roles.others if len(column.classes) > 1]
    if not varied:
        return None
    named = list(filter(_names_models, varied))
    possible_ids = ids or _possible_ids(roles)
    for column in named[:_MOST_TRIES]:
        if found := _pairing_id(column, possible_ids, labels):
            return _stack(column, found)
    # A patient's visits may all have the same label too, and so do the repeats of a cross-validation.
    unnamed = [
        column
        for column in varied
        if not (column in named or column.says(words.OCCASION) or design.may_be_repeat(column))
    ]
    for key in possible_ids if not roles.count else ():
        for column in _suspects(key, unnamed, roles.label)[:_MOST_TRIES]:
            if _pairing_id(column, [key], labels):
                if column.is_numeric:
                    raise _question(column)
                return _stack(column, key)
    for column in named[:_MOST_TRIES]:
        if _repeats_labels(column, labels):
            return _stack(column, None)
        if len(column.classes) <= MOST_MODELS:
            raise _question(column)
    return None


def _names_models(column: Profile) -> bool:
    if column.says(words.MODEL) and not column.says(words.PREDICTED):
        is_plain = all(part in words.MODEL.words or part in ("id", "name", "type", "version") for part in column.parts)
        return is_plain or not column.name.isascii()
    return not column.classes <= {"0", "1"} and sum(text in words.MODEL for text in column.classes) >= 2


def _possible_ids(roles: Roles) -> list[Profile]:
    def is_possible(column: Profile) -> bool:
        kinds = len(column.classes) or len(set(column.sample))
        return kinds >= max(3, len(column.sample) / MOST_MODELS / 2) and column.is_whole and not column.is_bracketed

    possible = filter(is_possible, roles.others)
    return sorted(possible, key=lambda column: (not column.says(words.ID), not column.is_id))[:_MOST_TRIES]


def _suspects(key: Profile, columns: list[Profile], label: Profile) -> list[Profile]:
    """The columns that may tell an id's rows apart, by the sample. Most files end here, with nothing more read."""

    def pairs(other: Profile) -> int:
        return len(set(zip(key.sample, other.sample, strict=True)))

    size, ids = len(key.sample), len(set(key.sample))
    if pairs(label) > 1.02 * ids:
        return []
    columns = [column for column in columns if column is not key]
    if ids > 0.9 * size:
        # The sample of a longer file misses the repeats. A very long one is read through only on a sign of them.
        columns = [column for column in columns if not column.is_numeric or _is_in_blocks(column)]
        if columns and key.table.height > _QUICK_TO_SEARCH:
            shuffled = _telling_top_rows_apart(key, columns, label)
            columns = [column for column in columns if column in shuffled or _is_in_blocks(column)]
        if not columns or not _first_ids_repeat(key):
            return []
    return [column for column in columns if pairs(column) >= 0.98 * size]


def _is_in_blocks(column: Profile) -> bool:
    return int(np.count_nonzero(column.keys[1:] != column.keys[:-1])) < len(column.classes)


def _telling_top_rows_apart(key: Profile, columns: list[Profile], label: Profile) -> list[Profile]:
    """Those that differ, unlike the label, where an id repeats. Shuffled models have about 50 repeats in these rows."""
    table = key.table
    top = table.cells.head(math.isqrt(100 * table.height)).filter(table.text(key.index).is_duplicated())
    differs = (table.text(each.index).n_unique().over(str(key.index)).gt(1).mean() for each in {label, *columns})
    shares = top.select(differs).collect().fill_null(0).row(0, named=True)
    return [column for column in columns if shares[str(column.index)] > 0.9 and shares[str(label.index)] < 0.1]


def _first_ids_repeat(key: Profile) -> bool:
    first = list(dict.fromkeys(key.cells[:20]))
    return bool(key.table.read(id_text(key.table, key.index).is_in(first).sum()).item() > 1.4 * len(first))


def _pairing_id(column: Profile, ids: list[Profile], labels: Categories) -> Profile | None:
    """The id that comes once for each model, always with the same label, in the whole file."""
    table = column.table
    for key in (key for key in ids if key.index != column.index):
        memory.require(table.height * 100)
        cells = table.read(id_hash(key), table.text(column.index).hash())
        rows = cells.with_columns(label=pl.Series(labels.codes)).filter(table.usable & (labels.codes > 0)).drop_nulls()
        each = rows.group_by("0").agg(rows=pl.len(), models=pl.col("1").n_unique(), labels=pl.col("label").n_unique())
        # A few repeated rows are a slip, and are left out when the models are paired.
        is_grid = (each["labels"] == 1).all() and (each["rows"] == each["models"]).sum() >= 0.95 * each.height
        is_shared = (each["models"] > 1).sum() >= each.height * (0.5 if key.says(words.ID) else 0.9)
        if each.height >= 3 and is_grid and is_shared:
            return key
    return None


def _repeats_labels(column: Profile, labels: Categories) -> bool:
    """Whether every value has the same labels in the same order, as models of one test set do."""
    found = read_segments(column.table, column.index)
    is_labelled = column.table.usable & (labels.codes > 0)
    runs = (labels.codes[(found.codes == code) & is_labelled] for code in range(1, len(found.values)))
    first = next((run for run in runs if len(run)), labels.codes[:0])
    return all(np.array_equal(first, other) for other in runs if len(other))


def _stack(column: Profile, key: Profile | None) -> Stack:
    table = column.table
    found = read_segments(table, column.index)
    usable = np.flatnonzero(table.usable)
    if len(nameless := table.not_blank(usable[found.codes[usable] == 0])):
        raise InputError(
            _(
                "Column {column} names no model ({place}).",
                column=quoted(column.title),
                place=table.place(nameless[0], column.index),
            ),
            "model_column",
        )
    codes, firsts = np.unique(found.codes[usable], return_index=True)
    order = [code for code in codes[np.argsort(firsts)].tolist() if code]
    if len(order) > MOST_MODELS:
        raise InputError(
            _(
                "Column {column} names {count} models. At most {most} can be compared.",
                column=quoted(column.title),
                count=f"{len(order):,}",
                most=MOST_MODELS,
            ),
            "model_column",
        )
    return Stack(column, key, {found.values[code]: (found.codes == code) & table.usable for code in order})


def _question(column: Profile) -> Question:
    return Question(
        _(
            "Does {column} say which model made each row's score? It holds {values}.",
            column=quoted(column.title),
            values=listed(map(quoted, column.examples)),
        ),
        "model_column",
        [
            Answer(_("Yes, each value is a model"), column.examples, {"model_column": column.title}),
            Answer(_("No, all rows are from one model"), (), {"model_column": ""}),
        ],
    )


def refuse_stacked_list(columns: list[Profile], choice: Columns) -> None:
    """A list from stacked models would hold each customer several times, ranked by a mixture of scores."""
    if choice.model_column == "":
        return
    for column in columns:
        if len(column.classes) > 1 and (column.title == choice.model_column or _names_models(column)):
            keys = [key for key in columns if key.is_id and key is not column][:_MOST_TRIES]
            hashes = column.table.read(*map(id_hash, keys))
            if column.title == choice.model_column or any(ids.n_unique() <= 0.6 * len(ids) for ids in hashes):
                raise Question(
                    _(
                        "{column} seems to name several models: {values}. A list needs a file with one model's rows.",
                        column=quoted(column.title),
                        values=listed(map(quoted, column.examples)),
                    ),
                    "model_column",
                    [Answer(_("No, all rows are from one model"), (), {"model_column": ""})],
                )
