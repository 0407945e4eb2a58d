"""Labels and scores as arrays, with an account of the rows that were left out."""

from dataclasses import dataclass, field, replace
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocauc_core.errors import listed

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Indices = NDArray[np.intp]
Dates = NDArray[np.datetime64]  # days

# The column that marks a counts table as binned: the highest score in each bin.
BIN_TOP = "score_bin_top"


class Reason(StrEnum):
    TOTAL = "totals_row"
    HEADER = "repeated_header"
    DUPLICATE_ID = "duplicate_id"
    MISSING_ID = "missing_id"
    UNMATCHED_ID = "unmatched_id"
    MISSING_LABEL = "missing_label"
    LEFT_OUT = "label_left_out"
    MISSING_SCORE = "missing_score"
    MISSING_WEIGHT = "missing_weight"
    ZERO_WEIGHT = "zero_weight"


class Stage(IntEnum):
    TRAINING = 0
    VALIDATION = 1
    TEST = 2
    LATER = 3  # also a part whose name says nothing


@dataclass(frozen=True, eq=False)
class Groups:
    """`values[codes[row]]` is a row's group, and -1 is none."""

    column: str
    values: tuple[str, ...]
    codes: NDArray[np.signedinteger]


@dataclass(frozen=True, eq=False)
class Parts(Groups):
    """In the order of their stages."""

    stages: tuple[Stage, ...]
    evaluated: int  # what the review is about
    chosen: int  # where rules choose their cut-offs

    @property
    def in_time(self) -> list[int]:
        """The parts to follow over time: the evaluated one, and all that no step of building the model has seen."""
        return [at for at, stage in enumerate(self.stages) if at == self.evaluated or stage >= Stage.TEST]


@dataclass(frozen=True, eq=False)
class Model:
    """One model. `scores` has an entry for every row of the table: NaN where the row is not used."""

    name: str
    scores: Floats
    excluded: dict[Reason, Indices] = field(default_factory=dict)
    in_all_parts: Floats | None = None  # where `scores` has only the evaluated part
    of_controls: Floats | None = None  # the evaluated rows that were not mailed, which the others lack
    controls: int = 0  # such rows in all parts

    def with_scores(self, name: str, scores: Floats) -> "Model":
        """Another model of just the same rows."""
        if self.in_all_parts is None and self.of_controls is None:
            return replace(self, name=name, scores=scores)
        names = [key for key in ("scores", "in_all_parts", "of_controls") if getattr(self, key) is not None]
        masked: dict[str, Any] = {key: np.where(np.isnan(getattr(self, key)), np.nan, scores) for key in names}
        return replace(self, name=name, **masked)

    @cached_property
    def used(self) -> Bools:
        used: Bools = self.scores == self.scores
        used.flags.writeable = False
        return used

    @property
    def all_scores(self) -> Floats:
        return self.scores if self.in_all_parts is None else self.in_all_parts

    @property
    def excluded_count(self) -> int:
        return sum(len(rows) for rows in self.excluded.values())


@dataclass(frozen=True, eq=False)
class SeveralClasses:
    """`scores` has one for each class with a probability. Those come first in `truth`."""

    truth: Groups
    scores: tuple[Floats, ...]


@dataclass(frozen=True, eq=False)
class Predictions:
    label: str
    positive: str
    negative: str
    labels: Bools
    models: tuple[Model, ...]
    counts: Floats | None = None
    weights: Floats | None = None
    bin_tops: Floats | None = None
    parts: Parts | None = None
    folds: Groups | None = None
    dates: Dates | None = None
    subjects: Indices | None = None  # each row's, numbered from 0
    classes: SeveralClasses | None = None  # each model is then one class, and has its labels from `of_class`

    @property
    def used(self) -> Bools:
        """The rows that any model uses."""
        return np.asarray(np.logical_or.reduce([model.used for model in self.models]))

    def of_class(self, name: str) -> "Predictions":
        assert self.classes is not None
        truth = self.classes.truth
        rest = listed((value for value in truth.values if value != name), 3)
        return replace(self, positive=name, negative=rest, labels=truth.codes == truth.values.index(name))

    def take(self, rows: Bools | Indices) -> tuple[Bools, Floats | None, Floats | None]:
        """The labels, counts and weights of some rows."""
        if rows.dtype == np.bool_ and rows.all():
            return self.labels, self.counts, self.weights
        counts, weights = (None if column is None else column[rows] for column in (self.counts, self.weights))
        return self.labels[rows], counts, weights

    def mass(self, rows: Bools | Indices) -> Floats:
        """What each of some rows stands for: its count times its weight."""
        labels, counts, weights = self.take(rows)
        return np.ones(len(labels)) * (1 if counts is None else counts) * (1 if weights is None else weights)
