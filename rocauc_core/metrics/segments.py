"""One model within each group of rows."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rocauc_core.metrics.confusion import Confusion, confusion_within
from rocauc_core.metrics.delong import AucEstimate, auc_estimate
from rocauc_core.metrics.ranking import ClassScores, Ranking, merge, sort_class
from rocauc_core.predictions import Floats, Indices, Predictions

MOST_SEGMENTS = 200


@dataclass(frozen=True, eq=False)
class Segment:
    """`value` is None for the pool of all values beyond the largest `MOST_SEGMENTS`."""

    value: str | None
    pooled: int
    rows: int
    estimate: AucEstimate
    classes: tuple[ClassScores, ClassScores]

    def at(self, whole: Ranking, threshold: float) -> Confusion:
        return confusion_within(whole, *self.classes, threshold)


def segments(
    predictions: Predictions, scores: Floats, whole: Ranking, values: list[str], codes: NDArray[np.integer]
) -> list[Segment]:
    """`values[codes[row]]` is a row's group. The result is sorted by value."""
    rows = np.flatnonzero(~np.isnan(scores))
    sizes = np.bincount(codes[rows], minlength=len(values))
    present = int(np.count_nonzero(sizes))
    largest = np.argsort(-sizes, kind="stable")[: min(present, MOST_SEGMENTS)]
    named = sorted(largest.tolist(), key=lambda code: _sort_key(values[code]))
    places = np.full(len(values), len(named), dtype=np.uint8)
    places[named] = np.arange(len(named))
    place = places[codes[rows]]
    groups = np.split(rows[np.argsort(place, kind="stable")], np.cumsum(sizes[named]))

    def segment(value: str | None, pooled: int, members: Indices) -> Segment:
        labels, counts, weights = predictions.take(members)
        positive, negative = (
            sort_class(side, scores[members], whole.sign, counts, weights) for side in (labels, ~labels)
        )
        effective = positive.effective_size, negative.effective_size
        estimate = AucEstimate(math.nan, math.nan, positive.size + negative.size, positive.size, effective)
        if positive.size and negative.size:
            estimate = auc_estimate(merge(positive, negative, whole.sign))
        return Segment(value, pooled, len(members), estimate, (positive, negative))

    result = [segment(values[code], 1, members) for code, members in zip(named, groups, strict=False)]
    return [*result, segment(None, present - len(named), groups[-1])] if len(groups[-1]) else result


def _sort_key(value: str) -> tuple[bool, float, str]:
    is_number = value.removeprefix("-").replace(".", "", 1).isdecimal()
    return not is_number, float(value) if is_number else 0, value.casefold()
