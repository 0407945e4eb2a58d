"""Intervals and tests for AUCs (DeLong, DeLong and Clarke-Pearson 1988)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from rocauc_core.errors import InputError
from rocauc_core.i18n import _
from rocauc_core.metrics import auc_interval
from rocauc_core.metrics import subjects as by_subject
from rocauc_core.metrics.area import auc
from rocauc_core.metrics.arguments import (
    as_amounts,
    as_labels,
    as_scores,
    as_subjects,
    require_finite,
    require_flag,
    require_result,
    shown,
)
from rocauc_core.metrics.arrays import (
    dot,
    gathered,
    mass_of,
    over_blocks,
    run_in_parallel,
    running_total,
    sorted_with_order,
)
from rocauc_core.metrics.proportions import Z95, Interval
from rocauc_core.metrics.ranking import Ranking, effective_size, locate, require_both_classes, ties
from rocauc_core.predictions import Bools, Floats, Indices

# With fewer observations than this in a class, the normal approximation is poor.
SMALL_CLASS = 30


# "different": the difference's sign says which is better. "fragile": p is below 0.05, but on too few cases to trust.
Verdict = Literal["different", "fragile", "unclear", "identical", "untestable", "no_shared_class"]


@dataclass(frozen=True)
class AucEstimate:
    auc: float
    variance: float  # NaN where a class has one observation
    n: float
    positives: float
    effective: tuple[float, float]  # the sizes of the two classes, less what unequal weights and repeated subjects cost
    subjects: tuple[int, int, int] | None = None  # how many have a positive row, a negative one, and either

    @property
    def delong_ci(self) -> Interval | None:
        """The plain interval, which papers quote."""
        return None if math.isnan(self.variance) else auc_interval.delong(self.auc, self.variance)

    @property
    def ci_method(self) -> auc_interval.Method | None:
        if math.isnan(self.variance):
            return None
        if self.subjects and self.subjects[2] < by_subject.FEW_SUBJECTS:
            return "logit_score"
        cases = self.subjects[:2] if self.subjects else (self.positives, self.n - self.positives)
        return auc_interval.method_for(
            self.auc, (min(self.effective[0], cases[0]), min(self.effective[1], cases[1])), cases
        )

    @property
    def ci(self) -> Interval | None:
        if self.ci_method == "logit_score":
            widening = by_subject.t_factor(min(self.subjects)) if self.subjects else 1
            return auc_interval.logit_score(self.auc, widening * self.variance, self.effective)
        return self.delong_ci

    @property
    def is_small(self) -> bool:
        return min(*self.effective, *self.subjects or ()) < SMALL_CLASS

    @property
    def is_below_half(self) -> bool:
        return self.auc < 0.5 - 1e-12

    @property
    def runs_backwards(self) -> bool:
        """Below 0.5 by more than chance explains."""
        return self.is_below_half and (ci := self.ci) is not None and ci[1] < 0.5


@dataclass(frozen=True)
class Comparison:
    """The AUC of a minus that of b, with a two-sided test. `df` is set for an unpaired test."""

    n: float
    difference: float
    ci: Interval | None
    z: float
    p: float
    df: float | None = None
    p_cautious: float = math.nan  # a second opinion, for small samples, in which the test is too eager

    @property
    def verdict(self) -> Verdict:
        if math.isnan(self.difference):
            return "no_shared_class"
        if math.isnan(self.p):
            return "untestable"
        if self.p < 0.05:
            return "fragile" if self.p_cautious >= 0.05 else "different"
        return "identical" if self.ci == (0, 0) else "unclear"

    def reversed(self) -> "Comparison":
        ci = self.ci and (-self.ci[1], -self.ci[0])
        return replace(self, difference=0 - self.difference, ci=ci, z=0 - self.z)


def auc_estimate(ranking: Ranking) -> AucEstimate:
    """The AUC with its variance, from how much of the other class each observation beats.

    >>> round(auc_estimate(ranking).variance, 5)
    0.03125
    """
    area, positive, negative = auc(ranking), ranking.positive, ranking.negative
    if positive.subjects:
        return _estimate_by_subject(ranking, area)

    # Running totals of the negatives' squared weights, before each step and at its end.
    before, through = ranking.fp_before, ranking.fp
    if negative.rows is not None:
        edges = ranking.negatives_around_steps()
        before, through = gathered(negative.squares, edges[0]), gathered(negative.squares, np.append(0, edges[1]))

    def spreads_in(block: slice) -> Floats:
        ends = slice(block.start, block.stop + 1)
        beaten_by = (ranking.fp_before[block] + ranking.fp[1:][block]) / (2 * ranking.negatives) - (1 - area)
        # Negatives between two steps share one placement, and so do those tied with a step.
        ahead = ranking.tp[ends] / ranking.positives - area
        between = dot(before[block] - through[block], ahead[:-1] ** 2)
        tied = dot(through[1:][block] - before[block], (ahead[:-1] + ahead[1:]) ** 2) / 4
        return np.array([dot(np.diff(positive.squares[ends]), beaten_by**2), between + tied])

    after_last = np.array([0.0, (negative.squares[-1] - through[-1]) * (1 - area) ** 2])
    spreads = sum(over_blocks(spreads_in, len(before)), after_last).tolist()
    variance = sum(_of_mean(s, side.total, side.size) for s, side in zip(spreads, (positive, negative), strict=True))
    effective = positive.effective_size, negative.effective_size
    return AucEstimate(area, variance, positive.size + negative.size, positive.size, effective)


def _estimate_by_subject(ranking: Ranking, area: float) -> AucEstimate:
    sides, deviations, masses = (
        (ranking.positive, ranking.negative),
        by_subject.deviations(ranking, area),
        by_subject.masses(ranking),
    )
    influences = by_subject.influences(ranking, deviations)
    first, second = map(by_subject.effective_size, sides, deviations, influences, masses)
    variance = by_subject.variance(influences, masses)
    return AucEstimate(
        area, variance, sides[0].size + sides[1].size, sides[0].size, (first, second), by_subject.numbers(masses)
    )


def _of_mean(spread: float, total: float, size: float) -> float:
    """The variance of a weighted mean, from the sum of weight² × deviation²."""
    if size < 2:
        return math.nan
    variance = spread / total**2 * size / (size - 1)
    return variance if variance > 1e-28 else 0.0  # below that it is only rounding


def compare(
    labels: ArrayLike,
    scores_a: ArrayLike,
    scores_b: ArrayLike,
    *,
    positive: object = None,
    counts: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    subjects: ArrayLike | None = None,
    lower_is_positive: tuple[bool, bool] = (False, False),
) -> Comparison:
    """Paired DeLong test of two models that scored the same rows. The options are those of `rank`.

    >>> compare([0, 0, 1, 1], [1, 2, 3, 4], [1, 3, 2, 4]).difference
    0.25
    """
    if not isinstance(lower_is_positive, tuple | list) or len(lower_is_positive) != 2:
        raise InputError(
            _("`lower_is_positive` must be a pair, one for each model, but is {value}.", value=shown(lower_is_positive))
        )
    for lower in lower_is_positive:
        require_flag("lower_is_positive", lower)
    is_positive = as_labels(labels, positive)
    size = len(is_positive)
    a, b = as_scores(scores_a, "scores_a", size), as_scores(scores_b, "scores_b", size)
    rows = PairedRows.of(
        is_positive,
        as_amounts(counts, "counts", size),
        as_amounts(weights, "weights", size),
        as_subjects(subjects, size),
    )
    placements = run_in_parallel(
        lambda: rows.placements(a, lower_is_positive[0], "scores_a"),
        lambda: rows.placements(b, lower_is_positive[1], "scores_b"),
        size=size,
    )
    return rows.test(*placements)


@dataclass(frozen=True, eq=False)
class PairedRows:
    """Rows that several models scored, so that each model's placements serve all its pairs. Each list is by class."""

    classes: list[Indices]
    masses: list[Floats] | None
    squares: list[Floats] | None
    cases: list[float]
    subjects: list[Indices] | None

    @classmethod
    def of(cls, labels: Bools, counts: Floats | None, weights: Floats | None, subjects: Indices | None) -> "PairedRows":
        mass = mass_of(counts, weights)
        classes = [np.flatnonzero(rows if mass is None else rows & (mass > 0)) for rows in (labels, ~labels)]
        require_both_classes(*map(len, classes))
        return cls(
            classes,
            None if mass is None else [mass[rows] for rows in classes],
            None if mass is None or weights is None else [mass[rows] * weights[rows] for rows in classes],
            [len(rows) if counts is None else float(counts[rows].sum()) for rows in classes],
            None if subjects is None else [subjects[rows] for rows in classes],
        )

    def placements(self, scores: Floats, lower: bool, name: str = "scores") -> list[Floats]:
        by_class = [scores.take(rows) * (-1 if lower else 1) for rows in self.classes]
        require_finite(name, *by_class)
        return _placements(by_class, self.masses)

    def test(self, of_a: list[Floats], of_b: list[Floats]) -> Comparison:
        changes = [of_a[0] - of_b[0], of_b[1] - of_a[1]]
        difference = float(np.average(changes[0], weights=self.masses and self.masses[0]))
        for change in changes:
            change -= difference
        if self.subjects:
            masses = self.masses or [np.ones(len(rows)) for rows in self.classes]
            return _test_by_subject(sum(self.cases), difference, self.subjects, masses, changes)
        totals = [float(mass.sum()) for mass in self.masses] if self.masses else self.cases
        squares, sizes = self.squares or self.masses, self.cases
        if self.squares:
            sizes = [effective_size(total, float(own.sum())) for total, own in zip(totals, self.squares, strict=True)]
        spreads = [dot(change, change * squares[side] if squares else change) for side, change in enumerate(changes)]
        variances = list(map(_of_mean, spreads, totals, sizes))
        # Unequal weights leave the variance resting on a few rows, which Student's t allows for.
        df = None if sizes == self.cases else _welch(variances, sizes)
        test = replace(_test(sum(self.cases), difference, sum(variances), df), df=None)
        if test.p < 0.05 and min(sizes) < SMALL_CLASS:
            return replace(test, p_cautious=_test(test.n, difference, sum(variances), min(sizes) - 1).p)
        return test


def _test_by_subject(
    n: float, difference: float, codes: list[Indices], masses: list[Floats], changes: Sequence[Floats]
) -> Comparison:
    count = max(int(each.max()) for each in codes) + 1
    totals = [np.bincount(own, mass, count).astype(np.float64) for own, mass in zip(codes, masses, strict=True)]
    influences = [
        np.bincount(own, mass * change, count) / mass.sum()
        for own, mass, change in zip(codes, masses, changes, strict=True)
    ]
    variance, fewest = (
        by_subject.variance(influences, totals),
        min(total.sum() ** 2 / dot(total, total) for total in totals),
    )
    is_few = by_subject.numbers(totals)[2] < by_subject.FEW_SUBJECTS or fewest < SMALL_CLASS
    return replace(_test(n, difference, variance, max(fewest - 1, 1) if is_few else None), df=None)


def _welch(variances: Sequence[float], sizes: Sequence[float]) -> float:
    if not (total := sum(variances)) > 0:
        return math.nan
    return 1 / sum((part / total) ** 2 / (size - 1) for part, size in zip(variances, sizes, strict=True))


def _placements(scores: list[Floats], masses: list[Floats] | None) -> list[Floats]:
    """For each row of each class, the share of the other class that scores below it, ties counting half."""
    ordered, orders = zip(*map(sorted_with_order, scores), strict=True)
    result = []
    for own, other in ((0, 1), (1, 0)):
        distinct, edges = ties(ordered[other])
        totals = np.arange(len(ordered[other]) + 1.0) if masses is None else running_total(masses[other][orders[other]])
        below = totals[edges]
        before, through = locate(distinct, ordered[own])
        placement = np.empty(len(before))
        placement[orders[own]] = (below[before] + below[through]) / (2 * below[-1])
        result.append(placement)
    return result


def compare_unpaired(a: AucEstimate, b: AucEstimate) -> Comparison:
    """Test AUCs from different rows, with Student's t and Welch's degrees of freedom, as pROC does.

    >>> compare_unpaired(auc_estimate(ranking), auc_estimate(ranking)).p
    1.0
    """
    require_result("a", a, AucEstimate, "auc_estimate")
    require_result("b", b, AucEstimate, "auc_estimate")
    df = _welch([a.variance, b.variance], [each.subjects[2] if each.subjects else each.n for each in (a, b)])
    test = _test(a.n + b.n, a.auc - b.auc, a.variance + b.variance, df)
    # The second opinion comes from the ends of the AUCs' own intervals that face each other.
    low, high = sorted([a, b], key=lambda estimate: estimate.auc)
    if not (low.ci and high.ci):
        return test
    margin = math.hypot(low.ci[1] - low.auc, high.auc - high.ci[0])
    return replace(test, p_cautious=math.erfc(Z95 * abs(test.difference) / margin / math.sqrt(2)) if margin else 1.0)


def _test(n: float, difference: float, variance: float, df: float | None = None) -> Comparison:
    if variance == 0 and difference == 0:
        return Comparison(n, 0.0, (0.0, 0.0), 0.0, 1.0, df)
    if not variance > 0:
        return Comparison(n, difference, None, math.nan, math.nan, df)
    error = math.sqrt(variance)
    z = difference / error
    if df is None:
        critical, p = Z95, math.erfc(abs(z) / math.sqrt(2))
    else:
        from scipy.special import stdtr, stdtrit

        critical, p = float(stdtrit(df, 0.975)), 2 * float(stdtr(df, -abs(z)))
    return Comparison(n, difference, (difference - critical * error, difference + critical * error), z, p, df)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's (1979) step-down adjustment. Undefined tests stay undefined and are not counted."""
    p = np.array(p_values, dtype=np.float64)
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    p[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)), 1)
    return [float(value) for value in p]
