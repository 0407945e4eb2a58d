"""One model within each group of rows: segments, parts, folds and periods."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocauc_core.metrics.arrays import map_in_parallel
from rocauc_core.metrics.confusion import Confusion, confusion_within
from rocauc_core.metrics.delong import AucEstimate, auc_estimate
from rocauc_core.metrics.ranking import ClassScores, Ranking, Sign, merge, sort_class
from rocauc_core.predictions import Bools, Floats, Indices, Predictions


@dataclass(frozen=True, eq=False)
class Group:
    """Without both classes it has no ranking, and its AUC is undefined."""

    classes: tuple[ClassScores, ClassScores]
    ranking: Ranking | None
    estimate: AucEstimate
    rows: int
    subjects: Indices | None  # what its classes' codes stand for in the whole data

    def at(self, whole: Ranking, threshold: float) -> Confusion:
        return confusion_within(whole, *self.classes, threshold)


def group(predictions: Predictions, scores: Floats, sign: Sign, rows: Indices) -> Group:
    (labels, counts, weights), own = predictions.take(rows), scores.take(rows)
    subjects = codes = None
    if predictions.subjects is not None:
        subjects, codes = np.unique(predictions.subjects[rows], return_inverse=True)
    positive, negative = (sort_class(side, own, sign, counts, weights, codes) for side in (labels, ~labels))
    if positive.size and negative.size:
        ranking = merge(positive, negative, sign)
        return Group((positive, negative), ranking, auc_estimate(ranking), len(rows), subjects)
    effective = positive.effective_size, negative.effective_size
    estimate = AucEstimate(math.nan, math.nan, positive.size + negative.size, positive.size, effective)
    return Group((positive, negative), None, estimate, len(rows), subjects)


def groups(predictions: Predictions, scores: Floats, sign: Sign, members: Sequence[Indices]) -> list[Group]:
    measure = partial(group, predictions, scores, sign)
    return map_in_parallel(measure, members, size=sum(map(len, members)))


def rows_by_code(codes: NDArray[np.signedinteger], count: int, wanted: Bools) -> list[Indices]:
    """The `wanted` rows of each code below `count`. A code of -1 is none."""

    def within(part: slice) -> list[NDArray[np.unsignedinteger]]:
        # With its code above its own number, a row is placed by NumPy's fastest sort.
        packed = ((codes[part] + 1) * wanted[part]).astype(kind)
        packed <<= shift
        packed |= np.arange(part.start, part.stop, dtype=kind)
        packed.sort()
        starts = np.searchsorted(packed, np.arange(1, count + 1, dtype=kind) << shift)
        packed &= (1 << shift) - 1
        return np.split(packed, starts)[1:]

    size, shift = len(codes), len(codes).bit_length()
    kind: Any = np.uint32 if shift + count.bit_length() <= 32 else np.uint64
    halves = map_in_parallel(within, [slice(0, size // 2), slice(size // 2, size)], size=size)
    return [np.concatenate(pair, dtype=np.intp, casting="same_kind") for pair in zip(*halves, strict=True)]
