"""How scores are distributed: by class, and in a new file against the test set."""

import math
from dataclasses import dataclass

import numpy as np

from rocauc_core.metrics.arrays import LARGEST
from rocauc_core.metrics.confusion import confusion
from rocauc_core.metrics.ranking import Ranking
from rocauc_core.metrics.thresholds import landmarks, round_values
from rocauc_core.predictions import Floats


@dataclass(frozen=True)
class Histogram:
    """The share of each class in each bin. Scores beyond the outer edges count in the outer bins."""

    edges: Floats
    positives: Floats
    negatives: Floats
    logarithmic: bool


@dataclass(frozen=True)
class Drift:
    distance: float
    is_large: bool


def histogram(ranking: Ranking) -> Histogram:
    low, high = ranking.score_range
    sides = ranking.positive, ranking.negative
    tails = [side.keys[np.searchsorted(side.mass[1:], side.total * np.array([0.002, 0.8, 0.998]))] for side in sides]
    scores = ranking.score(np.array(tails))
    # On a linear axis, a rare-event model or a skewed marker is one bar at the left edge.
    bulk = float(ranking.score(ranking.negative.keys[len(ranking.negative.keys) // 2]))
    logarithmic = low > 0 and bulk < high / 40
    if logarithmic:
        edges = np.geomspace(max(low, min(float(scores.min()), bulk)), min(high, LARGEST / 2), 41)
    else:
        inner = (float(scores.min()), float(scores.max())) if scores.max() > scores.min() else (low, high)
        edges = round_values(*inner, 50 if sum(side.size for side in sides) > 500 else 25)
        if edges[-1] == high:
            edges = np.append(edges, min(high + (high - float(edges[-2])), LARGEST))
    # A score on an edge falls on the side that a threshold there would flag.
    at = confusion(ranking, edges[1:-1])
    ends = (1, 0) if ranking.sign == -1 else (0, 1)
    positives, negatives = (np.abs(np.diff(rate, prepend=ends[0], append=ends[1])) for rate in (at.recall, at.fpr))
    return Histogram(edges, positives, negatives, logarithmic)


def drift(ranking: Ranking, scores: Floats) -> Drift:
    """The Kolmogorov–Smirnov distance of new scores from the test set's, on a grid of both's quantiles.

    It is large when it passes 0.1 and is also beyond chance at the 1% level.
    """
    keys = np.sort(ranking.sign * scores)
    grid = np.concatenate([ranking.sign * landmarks(ranking), keys[:: len(keys) // 1000 + 1]])
    tested = confusion(ranking, ranking.score(grid)).flagged / ranking.population
    distance = float(np.abs(tested - np.searchsorted(keys, grid, side="right") / len(keys)).max())
    chance = 1.63 * math.sqrt(1 / len(keys) + 1 / (ranking.positive.size + ranking.negative.size))
    return Drift(distance, distance > max(0.1, chance))
