"""Whether probabilities mean what they say."""

import math
from dataclasses import dataclass

import numpy as np

from rocauc_core.metrics.arrays import blocks, both, dot
from rocauc_core.metrics.confusion import Confusion, confusion
from rocauc_core.metrics.proportions import Estimate, cell, share
from rocauc_core.metrics.ranking import ClassScores, Ranking
from rocauc_core.metrics.thresholds import landmarks
from rocauc_core.predictions import Floats

EPSILON = float(np.finfo(np.float64).eps)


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
    isotonic_scores: Floats
    isotonic_fit: Floats


@dataclass(frozen=True)
class DecisionCurve:
    thresholds: Floats
    model: Floats
    treat_all: Floats


def losses(ranking: Ranking) -> Losses:
    """Brier score and log loss. Like scikit-learn, the log loss clips probabilities at machine epsilon."""

    def sums(side: ClassScores, is_positive: bool) -> Floats:
        totals = np.zeros(2)
        for block in blocks(len(side.keys)):
            keys, mass = side.keys[block], side.mass[1:][block] - side.mass[block]
            right = -keys if is_positive else 1 + keys
            totals += dot(mass, (1 - right) ** 2), -dot(mass, np.log(np.clip(right, EPSILON, 1 - EPSILON)))
        return totals

    size = len(ranking.negative.keys)
    positive, negative = both(lambda: sums(ranking.positive, True), lambda: sums(ranking.negative, False), size=size)
    return Losses(*((ranking.scale[0] * positive + ranking.scale[1] * negative) / ranking.population).tolist())


def calibration(ranking: Ranking) -> Calibration:
    bins = _bins(ranking)
    predicted = sum(group.size * group.predicted for group in bins) / ranking.population
    return Calibration(bins, predicted, ranking.prevalence, *_logistic_fit(ranking), *_isotonic_fit(ranking))


def _bins(ranking: Ranking) -> list[Bin]:
    """Up to ten groups of about equal size, lowest scores first. Ties stay together."""
    count = int(np.clip((ranking.positive.size + ranking.negative.size) // 20, 2, 10))
    at = confusion(ranking, landmarks(ranking))
    ends = np.searchsorted(at.flagged, ranking.population * (np.arange(1, count) / count - 1e-12))
    keys = np.concatenate([[-np.inf], -at.threshold[np.unique(np.append(ends, len(at.threshold) - 1))]])
    bins = []
    for index in range(len(keys) - 1, 0, -1):
        cells, expected = [], 0.0
        for side, scale in zip((ranking.positive, ranking.negative), ranking.scale, strict=True):
            start, stop = side.reached(keys[index - 1 : index + 1])
            cells.append(cell(side, start, stop, scale))
            expected -= scale * dot(side.keys[start:stop], np.diff(side.mass[start : stop + 1]))
        size = cells[0].mass + cells[1].mass
        bins.append(Bin(size, expected / size, share(*cells)))
    return bins


def _logistic_fit(ranking: Ranking) -> tuple[float, float]:
    """Slope and intercept of the outcome on the logit of the score (Cox 1958). Undefined without overlap."""
    from scipy.special import logit
    from sklearn.linear_model import LogisticRegression

    sides = ranking.positive, ranking.negative
    high, low = (logit(np.clip(-side.keys, EPSILON, 1 - EPSILON)) for side in sides)
    if high[-1] >= low[0] or low[-1] >= high[0]:
        return math.nan, math.nan
    mass = np.concatenate([np.diff(side.mass) * scale for side, scale in zip(sides, ranking.scale, strict=True)])
    fit = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10).fit(
        np.concatenate([high, low])[:, None], np.repeat([True, False], [len(high), len(low)]), mass / mass.mean()
    )
    return float(fit.coef_[0, 0]), float(fit.intercept_[0])


def _isotonic_fit(ranking: Ranking) -> tuple[Floats, Floats]:
    """The isotonic fit at the landmarks. Runs of negatives enter as one block, which leaves it unchanged."""
    from sklearn.isotonic import isotonic_regression

    hits, misses = np.zeros((2, 2 * len(ranking.fp_before) + 1))
    hits[1::2] = ranking.scale[0] * ranking.rises
    misses[0::2] = np.append(ranking.fp_before, ranking.negatives) - ranking.fp
    misses[1::2] = ranking.fp[1:] - ranking.fp_before
    mass = hits + ranking.scale[1] * misses
    filled = mass > 0
    fit = np.zeros(len(mass))
    fit[filled] = isotonic_regression(hits[filled] / mass[filled], sample_weight=mass[filled], increasing=False)
    scores = landmarks(ranking, 400)[::-1]
    return scores, fit[np.searchsorted(ranking.positive.keys, -scores) + ranking.positive.reached(-scores)]


def decision_curve(ranking: Ranking) -> DecisionCurve:
    """Net benefit against treating everybody; treating nobody is zero. Finer near zero for rare events."""
    top = min(max(ranking.score_range[1], 2 * ranking.prevalence), 0.99)
    thresholds = np.unique(np.concatenate([np.arange(0, 100) / 100, np.geomspace(top / 1000, top, 60)]))
    thresholds = thresholds[thresholds <= top]
    everybody = Confusion(thresholds, ranking.positives, ranking.negatives, 0, 0, ranking.scale)
    return DecisionCurve(thresholds, confusion(ranking, thresholds).net_benefit, everybody.net_benefit)
