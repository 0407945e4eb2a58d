"""Whether scores or their ranking move from one group of rows to the next."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from rocauc_core.metrics.arrays import dot
from rocauc_core.metrics.delong import SMALL_CLASS, AucEstimate
from rocauc_core.metrics.ranking import ClassScores
from rocauc_core.predictions import Floats

# The two tests share less than one false alarm in twenty, since neither is exact in small samples.
ALPHA = 0.02
# A smaller change is not announced, however sure it is.
LEAST_CHANGE_IN_AUC, LEAST_PSI = 0.01, 0.1
LEAST_SCORED = 50
# How much better, in z², a passing change must fit than a lasting one.
_PASSING_MARGIN = 9


@dataclass(frozen=True, eq=False)
class Scored:
    """Some rows' scores, whatever their labels: those of positives, negatives and rows without a label."""

    sides: Sequence[ClassScores]

    @property
    def total(self) -> float:
        return sum(side.total for side in self.sides)

    @property
    def effective_size(self) -> float:
        squares = sum(float(side.squares[-1]) for side in self.sides)
        return self.total**2 / squares if squares else 0.0

    @property
    def mean_key(self) -> float:
        return sum(dot(side.keys, np.diff(side.mass) / self.total) for side in self.sides if side.size)

    def flagged(self, keys: Floats | float) -> Floats:
        return np.asarray(sum(side.mass[side.reached(keys)] for side in self.sides), np.float64)

    @cached_property
    def decile_cuts(self) -> Floats:
        """The best scores that flag at least 10%, 20% … 90% of these rows, as keys."""
        wanted, cuts = self.total * (np.arange(1, 10) / 10 - 1e-12), np.full(9, np.inf)
        for keys in (side.keys for side in self.sides if side.size):
            low, high = np.zeros(9, np.intp), np.full(9, len(keys))
            while (is_open := low < high).any():
                middle = (low + high) // 2
                is_enough = self.flagged(keys.take(middle, mode="clip")) >= wanted
                low, high = np.where(is_open & ~is_enough, middle + 1, low), np.where(is_enough, middle, high)
            cuts = np.minimum(cuts, np.where(low < len(keys), keys.take(low, mode="clip"), np.inf))
        return np.unique(cuts)

    def binned(self, cuts: Floats) -> Floats:
        ends = self.flagged(np.concatenate([[-np.inf], cuts, [np.inf]]))
        return ends[1:] - ends[:-1]


def psi(reference: Scored, others: Sequence[Scored]) -> list[float]:
    """The population stability index of each against the reference's deciles."""
    cuts = reference.decile_cuts
    first, *rest = ((bins := each.binned(cuts) + 0.5) / bins.sum() for each in (reference, *others))
    return [float(np.sum((each - first) * np.log(each / first))) for each in rest]


@dataclass(frozen=True)
class ScoreShift:
    reference: int
    moved: dict[int, float]  # positions, with their PSI against the reference
    is_lasting: bool  # from the first of them on, every group that can be judged has moved


def score_shift(groups: Sequence[Scored]) -> ScoreShift | None:
    """Against the first group that is large enough. None where fewer than two are."""
    judged = [position for position, each in enumerate(groups) if each.effective_size >= LEAST_SCORED]
    if len(judged) < 2:
        return None
    reference, *later = judged
    cuts, indices = groups[reference].decile_cuts, psi(groups[reference], [groups[each] for each in later])
    moved = {
        position: index
        for position, index in zip(later, indices, strict=True)
        if index >= LEAST_PSI and _p_of_shift(groups[reference], groups[position], cuts) < ALPHA / len(later)
    }
    return ScoreShift(reference, moved, bool(moved) and list(moved) == later[-len(moved) :])


def _p_of_shift(first: Scored, second: Scored, cuts: Floats) -> float:
    """Pearson's test that two groups fill the bins alike."""
    from scipy.special import chdtrc

    counts = np.array([each.binned(cuts) * each.effective_size / each.total for each in (first, second)])
    counts = counts[:, counts.sum(axis=0) > 1e-9]
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    return float(chdtrc(max(counts.shape[1] - 1, 1), ((counts - expected) ** 2 / expected).sum()))


@dataclass(frozen=True)
class RankingShift:
    """The mean AUC from `start` to `end` against that of the other groups. `start` is None where nothing moved."""

    start: int | None
    end: int | None  # None where it lasts
    auc: float
    other_auc: float


def ranking_shift(estimates: Sequence[AucEstimate]) -> RankingShift | None:
    """The run of groups that differs most surely from the rest. None where no run and its rest are large enough."""
    places = [place for place, each in enumerate(estimates) if not math.isnan(each.variance)]
    if (count := len(places)) < 2:
        return None
    aucs, variances, positives, negatives = np.array(
        [(estimates[at].auc, estimates[at].variance, *estimates[at].effective) for at in places]
    ).T
    # Not the inverse variances: a small group that is lucky has a small variance too.
    weights = 1 / (1 / positives + 1 / negatives)
    totals = np.cumsum(
        np.pad([weights, weights * aucs, weights**2 * variances, positives, negatives], ((0, 0), (1, 0))), axis=1
    )
    whole = totals[:, -1:]
    best, tests = (-math.inf, 0.0, RankingShift(None, None, *[float(whole[1, 0] / whole[0, 0])] * 2)), 0
    unmoved = best[2]
    for start in range(1, count):
        inside = totals[:, start + 1 :] - totals[:, [start]]
        outside = whole - inside
        own, other = inside[1] / inside[0], outside[1] / outside[0]
        pooled = whole[2] / whole[0] * (1 / inside[0] + 1 / outside[0])
        variance = np.maximum(pooled, inside[2] / inside[0] ** 2 + outside[2] / outside[0] ** 2)
        is_judged = np.minimum(inside[3:], outside[3:]).min(axis=0) >= SMALL_CLASS
        tests += int(is_judged.sum())
        squares = np.where(
            is_judged & (abs(own - other) >= LEAST_CHANGE_IN_AUC),
            (own - other) ** 2 / np.maximum(variance, 1e-12),
            -np.inf,
        )
        merit = squares + _PASSING_MARGIN * (np.arange(start + 1, count + 1) == count)
        if merit[at := int(merit.argmax())] > best[0]:
            end = None if start + at + 1 == count else places[start + at]
            best = merit[at], squares[at], RankingShift(places[start], end, float(own[at]), float(other[at]))
    if not tests:
        return None
    return best[2] if best[1] > NormalDist().inv_cdf(ALPHA / 2 / tests) ** 2 else unmoved
