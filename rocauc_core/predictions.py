"""Labels and scores as arrays, with an account of the rows that were left out."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Indices = NDArray[np.intp]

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


@dataclass(frozen=True, eq=False)
class Model:
    """One model. `scores` has an entry for every row of the table: NaN where the row is not used."""

    name: str
    scores: Floats
    excluded: dict[Reason, Indices] = field(default_factory=dict)

    @property
    def excluded_count(self) -> int:
        return sum(len(rows) for rows in self.excluded.values())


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
