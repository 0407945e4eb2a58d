"""A seeded, stratified bootstrap that resamples counts over the ranking and never sorts again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from rocauc_core import progress
from rocauc_core.errors import InputError
from rocauc_core.i18n import _
from rocauc_core.metrics import subjects
from rocauc_core.metrics.area import auc, average_precision, partial_auc
from rocauc_core.metrics.arguments import EXACT_INTEGERS
from rocauc_core.metrics.arrays import ratio, run_in_parallel
from rocauc_core.metrics.cutoffs import Rule, best_steps, step_thresholds
from rocauc_core.metrics.delong import auc_estimate
from rocauc_core.metrics.proportions import Interval, wilson
from rocauc_core.metrics.ranking import ClassScores, Curve, Ranking
from rocauc_core.predictions import Floats, Indices

SEED = 1

# Denser near zero, so that the band also serves the logarithmic axis.
BAND_FPR = np.unique(np.concatenate([np.linspace(0, 1, 101), np.geomspace(1e-5, 1e-2, 28)]))
# Resampling cannot reach beyond the cases it has. A rate needs this many on each side of it.
LEAST_ON_EACH_SIDE = 5


@dataclass(frozen=True)
class Bands:
    """What too few cases lie behind is left out: an interval is then None, and `fpr` is shorter or empty."""

    replicates: int
    fpr: Floats
    tpr_low: Floats
    tpr_high: Floats
    auc: Interval | None
    average_precision: Interval | None
    partial_raw: Interval | None
    partial_standardized: Interval | None


@dataclass(frozen=True)
class CutoffCheck:
    """How a rule's threshold varies, and how it does on the rows that did not choose it."""

    replicates: int
    threshold: Interval
    recall: float
    specificity: float


@dataclass(frozen=True)
class _Urn:
    """One class as units to draw from. Without `counts`, every unit is one observation."""

    size: int
    counts: Floats | None
    weights: Floats | None
    edges: Indices  # where the curve reads its running totals

    def draw(self, generator: "np.random.Generator") -> Indices:
        if self.counts is None:
            return np.bincount(generator.integers(self.size, size=self.size), minlength=self.size)
        return generator.multinomial(self.size, self.counts / self.size)

    def undrawn(self, drawn: Indices) -> Floats:
        """The expected number of a unit's observations that its draws missed."""
        return (drawn == 0) * 1.0 if self.counts is None else self.counts * (1 - 1 / self.counts) ** drawn

    def totals(self, amounts: Floats | Indices) -> Floats:
        amounts = amounts if self.weights is None else amounts * self.weights
        totals = np.zeros(len(amounts) + 1, dtype=amounts.dtype)  # integers add up faster than floats
        np.cumsum(amounts, out=totals[1:])
        return totals.take(self.edges, mode="clip").astype(np.float64, copy=False)


def _urn(side: ClassScores, edges: Indices) -> _Urn:
    size, rows = int(side.size), side.rows
    if side.subjects:
        return _Urn(size, None, side.subjects.mass, side.subjects.starts[edges])
    if rows is not None:
        # Tied rows get an order of their own, so that the file's order cannot change the draws.
        starts = np.arange(len(rows.weights) + 1)[rows.edges]
        ties = np.repeat(np.arange(len(side.keys)), np.diff(starts))
        order = np.lexsort([key for key in (rows.counts, rows.weights, ties) if key is not None])
        return _Urn(size, None if rows.counts is None else rows.counts[order], rows.weights[order], starts[edges])
    reached = side.mass[edges].astype(np.intp)
    if size <= 8 * len(edges):
        return _Urn(size, None, None, reached)
    # Few blocks: one multinomial draw costs less than drawing every observation.
    bounds, positions = np.unique(np.append(reached, 0), return_inverse=True)
    return _Urn(size, np.diff(bounds).astype(np.float64), None, positions[:-1])


def _drawing_subjects(ranking: Ranking) -> Callable[["np.random.Generator"], tuple[Indices, Indices]]:
    """How often each row is drawn. Subjects with one class and with both are drawn apart, so no class goes missing."""
    positive, negative = (mass > 0 for mass in subjects.masses(ranking))
    strata = [np.flatnonzero(each) for each in (positive & negative, positive & ~negative, negative & ~positive)]
    codes = [subjects.rows_of(side).codes for side in (ranking.positive, ranking.negative)]

    def draw(generator: "np.random.Generator") -> tuple[Indices, Indices]:
        times = np.bincount(
            np.concatenate([generator.choice(each, len(each)) for each in strata]), minlength=len(positive)
        )
        return times[codes[0]], times[codes[1]]

    return draw


def default_replicates(ranking: Ranking) -> int:
    """2,000 like pROC; fewer for large data, whose intervals are narrow and whose replicates are slow."""
    weighted = sum(len(side.rows.weights) for side in (ranking.positive, ranking.negative) if side.rows)
    weighted = (
        sum(len(side.subjects.mass) for side in (ranking.positive, ranking.negative) if side.subjects) or weighted
    )
    work = weighted or min(ranking.positive.size + ranking.negative.size, 24 * len(ranking.tp))
    return 2000 if work <= 100_000 else 1000 if work <= 1_000_000 else 200


def bootstrap(
    ranking: Ranking,
    statistic: Callable[[Curve, Callable[[], Curve]], Sequence[float] | Floats],
    *,
    replicates: int | None = None,
) -> Floats:
    """One row of `statistic(resample, out_of_bag)` for each replicate."""
    if (cases := max(ranking.positive.size, ranking.negative.size)) > EXACT_INTEGERS:
        raise InputError(
            _(
                "The bootstrap draws at most 2^53 cases of a class, but the counts add up to {cases}.",
                cases=f"{cases:.3g}",
            )
        )
    steps = len(ranking.positive.keys)
    positives = _urn(ranking.positive, np.arange(steps + 1))
    before, through = ranking.negatives_around_steps()
    negatives = _urn(ranking.negative, np.concatenate([before, [0], through, [len(ranking.negative.keys)]]))

    by_subject = _drawing_subjects(ranking) if ranking.positive.subjects else None

    def curve(of_positives: Floats | Indices, of_negatives: Floats | Indices) -> Curve:
        fp = negatives.totals(of_negatives)
        return Curve(positives.totals(of_positives), fp[steps:-1], fp[:steps], float(fp[-1]), ranking.scale)

    def replicate(generator: "np.random.Generator") -> Sequence[float] | Floats:
        hits, misses = by_subject(generator) if by_subject else (positives.draw(generator), negatives.draw(generator))
        return statistic(curve(hits, misses), lambda: curve(positives.undrawn(hits), negatives.undrawn(misses)))

    def run(numbers: Indices) -> list[Sequence[float] | Floats]:
        generator = np.random.default_rng([SEED, *numbers[:1]])
        return [replicate(generator) for _number in numbers]

    batches = np.array_split(np.arange(replicates or default_replicates(ranking)), 40)
    rows = []
    for first in range(0, len(batches), 2):
        for batch in run_in_parallel(partial(run, batches[first]), partial(run, batches[first + 1]), size=10 * steps):
            rows += batch
        progress.report((first + 2) / len(batches))
    return np.array(rows)


def tpr_at(curve: Curve, fpr: Floats) -> Floats:
    fp = fpr * curve.negatives
    step = np.minimum(np.searchsorted(curve.fp[1:], fp, side="right"), len(curve.fp_before) - 1)
    start, end = curve.fp_before[step], curve.fp[step + 1]
    climbed = np.where(fp >= end, 1, np.nan_to_num(np.clip(ratio(fp - start, end - start), 0, 1)))
    tpr: Floats = (curve.tp[step] + climbed * (curve.tp[step + 1] - curve.tp[step])) / curve.positives
    return tpr


def bands(ranking: Ranking, max_fpr: float) -> Bands:
    """Percentile intervals. The ROC band is pointwise, on TPR at fixed FPR.

    >>> bands(rank([0, 1] * 100, range(200)), 0.1).replicates
    2000
    """
    partial_area = partial_auc(ranking, max_fpr)  # refuses a wrong argument before any resampling
    estimate = auc_estimate(ranking)
    positives, negatives = estimate.effective
    fpr = BAND_FPR[_is_carried(BAND_FPR, negatives)]

    def statistic(curve: Curve, _out_of_bag: object) -> Floats:
        part = partial_auc(curve, max_fpr)
        summaries = [auc(curve), average_precision(curve), part.raw, part.standardized]
        return np.concatenate([summaries, tpr_at(curve, fpr)])

    rows = bootstrap(ranking, statistic)
    low, high = np.quantile(rows, [0.025, 0.975], axis=0)
    # Where the sample's TPR is 0 or 1, so is that of every resample. Wilson's interval still has width there.
    least = np.array([wilson(tpr * positives, positives) for tpr in tpr_at(ranking, fpr).clip(0, 1)]).reshape(-1, 2)

    def interval(index: int, is_carried: bool) -> Interval | None:
        return (float(low[index]), float(high[index])) if is_carried and not estimate.is_small else None

    has_partial = max_fpr * negatives >= LEAST_ON_EACH_SIDE and _is_carried(partial_area.raw / max_fpr, positives)
    return Bands(
        len(rows),
        fpr,
        np.minimum(low[4:], least[:, 0]),
        np.maximum(high[4:], least[:, 1]),
        auc=interval(0, estimate.ci_method == "delong"),
        average_precision=interval(1, _is_carried(average_precision(ranking), positives)),
        partial_raw=interval(2, has_partial),
        partial_standardized=interval(3, has_partial),
    )


def _is_carried(rate: Any, cases: float) -> Any:
    return np.minimum(rate, 1 - rate) * cases >= LEAST_ON_EACH_SIDE - 1e-9


def check_cutoff(ranking: Ranking, rule: Rule) -> CutoffCheck | None:
    """Choose the cut-off anew in each resample and try it out of bag. None where no resample can."""

    def statistic(curve: Curve, out_of_bag: Callable[[], Curve]) -> list[float]:
        if not len(steps := best_steps(curve, rule)):
            return [np.nan] * 3
        rest, step = out_of_bag(), steps[0]
        return [step, ratio(rest.tp[step], rest.positives), 1 - ratio(rest.fp[step], rest.negatives)]

    rows = bootstrap(ranking, statistic)
    rows = rows[~np.isnan(rows).any(axis=1)]
    if not len(rows):
        return None
    ends = np.quantile(rows[:, 0], [0.025, 0.975], method="nearest").astype(np.intp)
    low, high = sorted(step_thresholds(ranking, ends).tolist())
    return CutoffCheck(len(rows), (low, high), float(rows[:, 1].mean()), float(rows[:, 2].mean()))
