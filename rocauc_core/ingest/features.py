"""The columns without a role, as levels to search or to group by."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

import numpy as np
import polars as pl

from rocauc_core.errors import InputError
from rocauc_core.formatting import exact
from rocauc_core.ingest import memory, words
from rocauc_core.ingest.categories import Categories, as_categories, finish_categories, read_segments
from rocauc_core.ingest.columns.design import SUBJECT, possible_subjects
from rocauc_core.ingest.columns.profile import Profile, profiles
from rocauc_core.ingest.dataset import Dataset
from rocauc_core.ingest.dates import looks_like_dates
from rocauc_core.ingest.numbers import finish_numbers, plain_numbers, read_numbers, sampled_mark
from rocauc_core.metrics import features
from rocauc_core.metrics.features import MOST_LEVELS, Feature
from rocauc_core.metrics.ranking import ClassScores, sort_class
from rocauc_core.metrics.weak_spots import LEAST_CASES
from rocauc_core.predictions import BIN_TOP, Bools, Floats
from rocauc_core.settings import DESIGN_ROLES

MOST_COLUMNS, MOST_CELLS, _CELLS_AT_ONCE = 300, 200_000_000, 25_000_000
_ABOUT_THE_RESULT = words.Vocabulary("residual residuals correct misclassified logloss 残差 正誤", words.PREDICTED)

_NAME = words.Vocabulary("name names surname firstname lastname first last full email 氏名 名前")

Omission = Literal["ids", "telling", "unreadable", "beyond_limit"]


@dataclass(frozen=True, eq=False)
class Features:
    usable: list[Feature] = field(default_factory=list)
    left_out: dict[str, Omission] = field(default_factory=dict)


def other_columns(dataset: Dataset) -> list[Profile]:
    columns, roles = dataset.columns, ("label", "count", "weight", "confidence_in", "model_column", *DESIGN_ROLES)
    taken = {BIN_TOP, *columns.scores, *columns.ids, *dataset.sources, *(getattr(columns, role) for role in roles)}
    return [column for column in profiles(dataset.table) if column.title not in taken]


def names_people(column: Profile) -> bool:
    """Such a value points at a person, however many rows it has."""
    is_name = (
        column.says(_NAME)
        and words.Vocabulary("", _NAME, SUBJECT).has_all(column.parts)
        and len(set(column.cells)) > 12
    )
    return (
        is_name
        or bool(possible_subjects([column]))
        or (column.is_id and len(set(column.cells)) > 0.9 * len(column.cells))
    )


def read_features(dataset: Dataset, rows: Bools) -> Features:
    table, found, wanted = dataset.table, Features(), list[Profile]()
    for column in other_columns(dataset):
        if len(wanted) >= min(MOST_COLUMNS, MOST_CELLS // table.height):
            found.left_out[column.title] = "beyond_limit"
        elif column.says(_ABOUT_THE_RESULT) or (column.is_named_score and column.is_probability):
            found.left_out[column.title] = "telling"
        elif names_people(column) or _is_free_text(column):
            found.left_out[column.title] = "ids"
        else:
            wanted.append(column)
    step = max(_CELLS_AT_ONCE // table.height, 1)
    memory.require(table.height * (24 * min(step, len(wanted)) + 3 * len(wanted) + 60))
    for batch in (wanted[start : start + step] for start in range(0, len(wanted), step)):
        values = ((plain_numbers if _is_amount(each) else as_categories)(table, each.index) for each in batch)
        cells = table.read(*values, *(pl.col(str(each.index)).is_null() for each in batch)).get_columns()
        for column, own, is_empty in zip(batch, cells, cells[len(batch) :], strict=False):
            try:
                feature = _feature(dataset, column, own, rows, is_plain=own.null_count() == is_empty.sum())
            except InputError:
                found.left_out[column.title] = "unreadable" if _is_amount(column) else "ids"
                continue
            if feature is None:
                found.left_out[column.title] = "ids"
            else:
                found.usable.append(feature)
    return found


def _is_free_text(column: Profile) -> bool:
    distinct = len(set(column.cells))
    is_varied = distinct > 50 and distinct > 0.9 * len(column.cells)
    return not column.is_numeric and (is_varied or looks_like_dates(column.cells, may_be_numbers=False))


def _is_amount(column: Profile) -> bool:
    is_code = column.says(words.ID) or any(re.match(r"0\d", cell) for cell in column.examples)
    return column.is_numeric and not (is_code and column.is_whole)


def _feature(dataset: Dataset, column: Profile, cells: pl.Series, rows: Bools, *, is_plain: bool) -> Feature | None:
    table, counts = column.table, dataset.predictions.counts
    if _is_amount(column):
        numbers: Floats = cells.to_numpy()
        # A closer look reads the column again, which is too dear where nothing calls for it.
        if not (is_plain and not np.isinf(numbers).any() and (column.is_whole or sampled_mark(table, column.index))):
            numbers = finish_numbers(table, column.index, cells, rows)
        ordered = _ordered(numbers, rows, counts)
        return features.of_numbers(column.title, numbers, ordered) if ordered.size else None
    found = finish_categories(table, column.index, cells, na_is_a_value=True)
    # A count makes a row many cases, but does not make an id any less of one.
    cases = None if counts is None or column.is_id else counts[rows]
    sizes = np.bincount(found.codes[rows], cases, len(found.values))
    common = np.sort(
        [code for code in np.argsort(-sizes, kind="stable")[:MOST_LEVELS] if sizes[code] >= 2 * LEAST_CASES]
    )
    if not len(common) or sizes[common].sum() < sizes.sum() / 4:  # mostly rare values, as people's names are
        return None
    places = np.full(len(found.values), len(common), np.uint8)
    places[common] = np.arange(len(common))
    return features.of_categories(column.title, [found.values[code] for code in common], places.take(found.codes))


def _ordered(numbers: Floats, rows: Bools, counts: Floats | None) -> ClassScores:
    return sort_class(rows & ~np.isnan(numbers), numbers, 1, counts, None)


def read_groups(dataset: Dataset, name: str, rows: Bools) -> tuple[Categories, bool]:
    """A column's values or, where it holds many amounts, five ranges of them in order. The flag says which."""
    column = Profile(dataset.table, dataset.table.find(name))
    if _is_amount(column) and not column.is_id:
        with suppress(InputError):
            numbers = read_numbers(column.table, column.index, rows)
            ordered = _ordered(numbers, rows, dataset.predictions.counts)
            if len(ordered.keys) > 12 and not _may_be_codes(column, ordered.keys):
                cuts = features.round_cuts(ordered, (0.2, 0.4, 0.6, 0.8))
                names = _range_names(cuts.tolist(), is_whole=not (ordered.keys % 1).any())
                return Categories([*names, ""], features.levels_of(numbers, cuts)), True
    return read_segments(column.table, column.index), False


def _may_be_codes(column: Profile, distinct: Floats) -> bool:
    """As the numbers of stores are: whole, and few or in a run."""
    is_in_a_run = len(distinct) <= features.MOST_CODES and distinct[-1] - distinct[0] < 2 * len(distinct)
    return column.is_whole and not column.says(words.AMOUNT) and bool(len(distinct) <= 30 or is_in_a_run)


def _range_names(cuts: list[float], *, is_whole: bool) -> list[str]:
    """In signs, which need no translation."""
    inner = [
        f"{exact(low + 1)}–{exact(high)}" if is_whole and low >= 0 else f"> {exact(low)}, ≤ {exact(high)}"
        for low, high in pairwise(cuts)
    ]
    return [f"≤ {exact(cuts[0])}", *inner, f"> {exact(cuts[-1])}"]
