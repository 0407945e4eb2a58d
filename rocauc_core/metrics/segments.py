"""The groups that a column's values make."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rocauc_core.metrics.groups import Group, groups, rows_by_code
from rocauc_core.metrics.ranking import Ranking
from rocauc_core.predictions import Floats, Predictions

MOST_SEGMENTS = 200


@dataclass(frozen=True, eq=False)
class Segment(Group):
    """`value` is None for the pool of all values beyond the largest `MOST_SEGMENTS`."""

    value: str | None
    pooled: int


def segments(
    predictions: Predictions,
    scores: Floats,
    whole: Ranking,
    values: list[str],
    codes: NDArray[np.integer],
    are_ordered: bool,
) -> list[Segment]:
    """`values[codes[row]]` is a row's group. The result is sorted by value, unless those `are_ordered`."""
    rows = ~np.isnan(scores)
    sizes = np.bincount(codes[rows], minlength=len(values))
    present = int(np.count_nonzero(sizes))
    largest = np.argsort(-sizes, kind="stable")[: min(present, MOST_SEGMENTS)]
    named = sorted(largest.tolist(), key=lambda code: code if are_ordered else _sort_key(values[code]))
    places = np.full(len(values), len(named), dtype=np.int16)
    places[named] = np.arange(len(named))
    names: list[tuple[str | None, int]] = [*((values[code], 1) for code in named), (None, present - len(named))]
    every = groups(predictions, scores, whole.sign, rows_by_code(places.take(codes), len(names), rows))
    named_groups = zip(names, every, strict=True)
    return [Segment(**vars(each), value=value, pooled=pooled) for (value, pooled), each in named_groups if each.rows]


def _sort_key(value: str) -> tuple[bool, float, str]:
    is_number = value.removeprefix("-").replace(".", "", 1).isdecimal()
    return not is_number, float(value) if is_number else 0, value.casefold()
