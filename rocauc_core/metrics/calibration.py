"""Whether probabilities mean what they say."""

import math
from dataclasses import dataclass
from functools import partial
from statistics import NormalDist
from typing import Literal

import numpy as np

from rocauc_core.metrics.arrays import blocks, dot, over_blocks
from rocauc_core.metrics.confusion import Confusion, confusion
from rocauc_core.metrics.delong import SMALL_CLASS, AucEstimate, auc_estimate
from rocauc_core.metrics.proportions import Estimate, Interval, cell, predictive_value, share, split
from rocauc_core.metrics.ranking import ClassScores, Ranking
from rocauc_core.metrics.recalibration import EPSILON, Line, fit_line
from rocauc_core.metrics.subjects import discounted
from rocauc_core.metrics.thresholds import landmarks
from rocauc_core.predictions import Floats

Level = Literal["too_high", "too_low", "about_right", "unclear"]
Spread = Literal["backwards", "too_certain", "too_extreme", "too_timid", "about_right", "unclear", "not_judged"]

# Three tests share the 5% of chance: the level, the slope, and the scores of exactly 0 and 1.
Z_VERDICT = NormalDist().inv_cdf(1 - 0.05 / 3 / 2)
# Within these, a fault is too slight to name: the observed odds over the predicted odds, and the slope.
FAIR_LEVEL, FAIR_SLOPE = (1 / 1.2, 1.2), (0.8, 1.25)


@dataclass(frozen=True)
class Losses:
    brier: float
    log_loss: float


@dataclass(frozen=True)
class Bin:
    size: float
    predicted: float
    observed: Estimate


@dataclass(frozen=True)
class Calibration:
    bins: list[Bin]
    predicted: float
    observed: float
    slope: float
    intercept: float
    certain: float  # the share of cases with a score of exactly 0 or 1, which the slope leaves out
    level: Level
    spread: Spread


@dataclass(frozen=True)
class DecisionCurve:
    thresholds: Floats
    model: Floats
    treat_all: Floats


def losses(ranking: Ranking) -> Losses:
    """Brier score and log loss. Like scikit-learn, the log loss clips probabilities at machine epsilon."""

    def sums(side: ClassScores, is_positive: bool, block: slice) -> Floats:
        keys, mass = side.keys[block], side.mass[1:][block] - side.mass[block]
        right = -keys if is_positive else 1 + keys
        return np.array([dot(mass, (1 - right) ** 2), -dot(mass, np.log(np.clip(right, EPSILON, 1 - EPSILON)))])

    positive, negative = (
        np.sum(over_blocks(partial(sums, side, side is ranking.positive), len(side.keys)), axis=0)
        for side in (ranking.positive, ranking.negative)
    )
    return Losses(*((ranking.scale[0] * positive + ranking.scale[1] * negative) / ranking.population).tolist())


def calibration(ranking: Ranking, estimate: AucEstimate | None = None) -> Calibration:
    """Pass the ranking's `estimate` where it is at hand."""
    estimate, ranking = estimate or auc_estimate(ranking), discounted(ranking)
    bins, line = _bins(ranking), fit_line(ranking)
    predicted = sum(group.size * group.predicted for group in bins) / ranking.population
    ends = [_certain(ranking, score) for score in (0, 1)]
    if estimate.runs_backwards:
        spread: Spread = "backwards"
    else:
        spread = "too_certain" if any(end.is_refuted for end in ends) else _spread(line)
    level = _level(ranking, predicted, (predicted - ends[1].slack, predicted + ends[0].slack))
    certain = sum(end.share for end in ends)
    return Calibration(bins, predicted, ranking.prevalence, line.slope, line.intercept, certain, level, spread)


@dataclass(frozen=True)
class _Certain:
    """The rows with a score of exactly 0, or of exactly 1."""

    share: float
    slack: float  # how far rounding them may have moved the mean prediction
    is_refuted: bool  # they are wrong more often than rounding and chance explain


def _certain(ranking: Ranking, score: int) -> _Certain:
    pairs, gap = [], 0.1
    for side, scale in zip((ranking.positive, ranking.negative), ranking.scale, strict=True):
        start, stop = int(np.searchsorted(side.keys, -score)), int(side.reached(-score))
        pairs.append(split(side, start, stop, scale))
        distances = np.abs(side.keys.take([start - 1, stop], mode="clip") + score)
        gap = distances.min(initial=gap, where=distances > 0)
    wrong, right = pairs[::-1] if score else pairs
    errors = predictive_value(wrong, right, is_share_given=ranking.is_share_given).interval
    part = (wrong[0].mass + right[0].mass) / ranking.population
    # Rounding to 0 or 1 hides at most half the gap to the next score. One error alone refutes nothing.
    is_refuted = errors is not None and errors[0] > gap and wrong[0].observations >= 2
    return _Certain(part, float(part * gap / 2), bool(is_refuted))


def _level(ranking: Ranking, predicted: float, unrounded: Interval) -> Level:
    """The mean prediction against the share of positives."""
    observed, sides = ranking.prevalence, (ranking.positive, ranking.negative)
    if ranking.is_share_given:
        if min(side.effective_size for side in sides) < SMALL_CLASS:
            return "unclear"
        # The share is known, and it is the mean prediction that varies.
        variance = sum(scale**2 * _scatter(side) for side, scale in zip(sides, ranking.scale, strict=True))
        margin = Z_VERDICT * math.sqrt(variance) / ranking.population
        low, high = observed - margin, observed + margin
    else:
        cells = [cell(side, 0, len(side.keys), scale) for side, scale in zip(sides, ranking.scale, strict=True)]
        sizes = [each.observations for each in cells]
        if max(min(sizes), sum(sizes) * min(predicted, 1 - predicted)) < 5:
            return "unclear"
        low, high = share(cells[0], cells[1], Z_VERDICT).interval or (0.0, 1.0)
    least, most = (predicted * odds / (predicted * odds + 1 - predicted) for odds in FAIR_LEVEL)
    if observed < least and high < unrounded[0]:
        return "too_high"
    if observed > most and low > unrounded[1]:
        return "too_low"
    return "about_right" if least <= low and high <= most else "unclear"


def _scatter(side: ClassScores) -> float:
    """The sum of weight² × (score − the class's mean score)²."""
    parts, mean = blocks(len(side.keys)), side.key_total(0, len(side.keys)) / side.total
    return sum(dot((side.keys[part] - mean) ** 2, side.squares[1:][part] - side.squares[part]) for part in parts)


def _spread(line: Line) -> Spread:
    if line.smaller_class < SMALL_CLASS:
        return "not_judged"
    low, high = line.slope - Z_VERDICT * line.slope_error, line.slope + Z_VERDICT * line.slope_error
    if line.slope < FAIR_SLOPE[0] and high < 1:
        return "too_extreme"
    if line.slope > FAIR_SLOPE[1] and low > 1:
        return "too_timid"
    return "about_right" if FAIR_SLOPE[0] <= low and high <= FAIR_SLOPE[1] else "unclear"


def _bins(ranking: Ranking) -> list[Bin]:
    """Up to ten groups of about equal size, lowest scores first. Ties stay together."""
    count = int(np.clip((ranking.positive.size + ranking.negative.size) // 20, 2, 10))
    at = confusion(ranking, landmarks(ranking))
    ends = np.searchsorted(at.flagged, ranking.population * (np.arange(1, count) / count - 1e-12))
    keys = np.concatenate([[-np.inf], -at.threshold[np.unique(np.append(ends, len(at.threshold) - 1))]])
    bins = []
    for index in range(len(keys) - 1, 0, -1):
        pairs, expected = [], 0.0
        for side, scale in zip((ranking.positive, ranking.negative), ranking.scale, strict=True):
            start, stop = side.reached(keys[index - 1 : index + 1])
            pairs.append(split(side, start, stop, scale))
            expected -= scale * side.key_total(start, stop)
        size = sum(part.mass for part, _rest in pairs)
        if size:
            bins.append(Bin(size, expected / size, predictive_value(*pairs, is_share_given=ranking.is_share_given)))
    return bins


def isotonic_fit(ranking: Ranking) -> tuple[Floats, Floats]:
    """The isotonic fit at the landmarks. Runs of negatives enter as one block, which leaves it unchanged."""
    from scipy.optimize import isotonic_regression

    hits, misses = np.zeros((2, 2 * len(ranking.fp_before) + 1))
    hits[1::2] = ranking.scale[0] * ranking.rises
    misses[0::2] = np.append(ranking.fp_before, ranking.negatives) - ranking.fp
    misses[1::2] = ranking.fp[1:] - ranking.fp_before
    mass = hits + ranking.scale[1] * misses
    filled = mass > 0
    fit = np.zeros(len(mass))
    fit[filled] = isotonic_regression(hits[filled] / mass[filled], weights=mass[filled], increasing=False).x
    scores = landmarks(ranking, 400)[::-1]
    return scores, fit[np.searchsorted(ranking.positive.keys, -scores) + ranking.positive.reached(-scores)]


def decision_curve(ranking: Ranking) -> DecisionCurve:
    """Net benefit against treating everybody; treating nobody is zero. Finer near zero for rare events."""
    top = min(max(ranking.score_range[1], 2 * ranking.prevalence), 0.99)
    thresholds = np.unique(np.concatenate([np.arange(0, 100) / 100, np.geomspace(top / 1000, top, 60)]))
    thresholds = thresholds[thresholds <= top]
    everybody = Confusion(thresholds, ranking.positives, ranking.negatives, 0, 0, ranking.scale)
    return DecisionCurve(thresholds, confusion(ranking, thresholds).net_benefit, everybody.net_benefit)
