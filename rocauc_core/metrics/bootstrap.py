"""What the bootstrap says about the curve and about cut-offs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from rocauc_core.metrics.area import auc, average_precision, partial_auc
from rocauc_core.metrics.arrays import ratio
from rocauc_core.metrics.cutoffs import Rule, best_steps, step_thresholds
from rocauc_core.metrics.delong import auc_estimate
from rocauc_core.metrics.proportions import Interval, wilson
from rocauc_core.metrics.ranking import Curve, Ranking
from rocauc_core.metrics.resampling import coarsened, resampled
from rocauc_core.predictions import Floats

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
    return bands_and_checks(ranking, max_fpr, ())[0]


def bands_and_checks(ranking: Ranking, max_fpr: float, rules: Sequence[Rule]) -> tuple[Bands, list[CutoffCheck | None]]:
    """From one set of resamples."""
    partial_area = partial_auc(ranking, max_fpr)  # refuses a wrong argument before any resampling
    estimate = auc_estimate(ranking)
    positives, negatives = estimate.effective
    fpr = BAND_FPR[_is_carried(BAND_FPR, negatives)]

    def statistic(curve: Curve, _out_of_bag: object = None) -> Floats:
        part = partial_auc(curve, max_fpr)
        summaries = [auc(curve), average_precision(curve), part.raw, part.standardized]
        return np.concatenate([summaries, tpr_at(curve, fpr)])

    coarse = coarsened(ranking)
    rows, *of_rules = resampled(coarse, [statistic, *(partial(_tried, rule) for rule in rules)])
    # What tying the neighbours moved is put back.
    low, high = (np.quantile(rows, [0.025, 0.975], axis=0) + (statistic(ranking) - statistic(coarse))).clip(0, 1)
    # Where the sample's TPR is 0 or 1, so is that of every resample. Wilson's interval still has width there.
    least = np.array([wilson(tpr * positives, positives) for tpr in tpr_at(ranking, fpr).clip(0, 1)]).reshape(-1, 2)

    def interval(index: int, is_carried: bool) -> Interval | None:
        return (float(low[index]), float(high[index])) if is_carried and not estimate.is_small else None

    has_partial = max_fpr * negatives >= LEAST_ON_EACH_SIDE and _is_carried(partial_area.raw / max_fpr, positives)
    found = Bands(
        len(rows),
        fpr,
        np.minimum(low[4:], least[:, 0]),
        np.maximum(high[4:], least[:, 1]),
        auc=interval(0, estimate.ci_method == "delong"),
        average_precision=interval(1, _is_carried(average_precision(ranking), positives)),
        partial_raw=interval(2, has_partial),
        partial_standardized=interval(3, has_partial),
    )
    return found, [_check(coarse, own) for own in of_rules]


def _is_carried(rate: Any, cases: float) -> Any:
    return np.minimum(rate, 1 - rate) * cases >= LEAST_ON_EACH_SIDE - 1e-9


def check_cutoff(ranking: Ranking, rule: Rule) -> CutoffCheck | None:
    """Choose the cut-off anew in each resample and try it out of bag. None where no resample can."""
    coarse = coarsened(ranking)
    return _check(coarse, resampled(coarse, [partial(_tried, rule)])[0])


def _tried(rule: Rule, curve: Curve, out_of_bag: Callable[[], Curve]) -> list[float]:
    if not len(steps := best_steps(curve, rule)):
        return [np.nan] * 3
    rest, step = out_of_bag(), steps[0]
    if not (rest.positives and rest.negatives):
        return [np.nan] * 3
    return [step, rest.tp[step] / rest.positives, 1 - rest.fp[step] / rest.negatives]


def _check(ranking: Ranking, rows: Floats) -> CutoffCheck | None:
    rows = rows[~np.isnan(rows).any(axis=1)]
    if not len(rows):
        return None
    ends = np.quantile(rows[:, 0], [0.025, 0.975], method="nearest").astype(np.intp)
    low, high = sorted(step_thresholds(ranking, ends).tolist())
    return CutoffCheck(len(rows), (low, high), float(rows[:, 1].mean()), float(rows[:, 2].mean()))
