"""What each of two models catches that the other misses, when both flag equally many."""

from dataclasses import dataclass

import numpy as np

from rocauc_core.metrics.arrays import dot
from rocauc_core.metrics.gain import cut
from rocauc_core.metrics.ranking import Ranking
from rocauc_core.predictions import Floats


@dataclass(frozen=True)
class Overlap:
    """Positives, by which model flags them."""

    population: float
    flagged: float
    both: float
    only_a: float
    only_b: float
    neither: float


def chance_flagged(ranking: Ranking, scores: Floats, volume: float) -> Floats:
    """For positives with these scores: 1 inside the best `volume`, 0 outside, and pro rata in a cut tie."""
    step, inside = cut(ranking, volume)
    keys, last = ranking.sign * scores, ranking.positive.keys[step - 1]
    chances: Floats = np.where(keys == last, inside, keys < last)
    return chances


def overlap(a: Floats, b: Floats, mass: Floats, population: float, volume: float) -> Overlap:
    """From each model's `chance_flagged`. Cut ties are drawn in one shared order, so twins never differ."""
    shared = np.minimum(a, b)
    return Overlap(
        population, volume, *(dot(mass, part) for part in (shared, a - shared, b - shared, 1 - np.maximum(a, b)))
    )
