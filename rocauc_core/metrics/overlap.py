"""What each of two models catches that the other misses, when both flag equally many."""

from dataclasses import dataclass

import numpy as np

from rocauc_core.metrics.area import dot
from rocauc_core.metrics.ranking import Ranking
from rocauc_core.predictions import Floats


@dataclass(frozen=True)
class Overlap:
    """Positives, by which model flags them."""

    flagged: float
    both: float
    only_a: float
    only_b: float
    neither: float


def chance_flagged(ranking: Ranking, scores: Floats, volume: float) -> Floats:
    """For positives with these scores: 1 inside the best `volume`, 0 outside, and pro rata in a cut tie."""
    step = int(np.clip(np.searchsorted(ranking.flagged, volume), 1, len(ranking.tp) - 1))
    start = ranking.scale[0] * ranking.tp[step - 1] + ranking.scale[1] * ranking.fp_before[step - 1]
    inside = np.clip((volume - start) / (ranking.flagged[step] - start), 0, 1)
    keys, cut = ranking.sign * scores, ranking.positive.keys[step - 1]
    chances: Floats = np.where(keys == cut, inside, keys < cut)
    return chances


def overlap(a: Floats, b: Floats, mass: Floats, volume: float) -> Overlap:
    """From each model's `chance_flagged`. Cut ties are drawn in one shared order, so twins never differ."""
    shared = np.minimum(a, b)
    return Overlap(volume, *(dot(mass, part) for part in (shared, a - shared, b - shared, 1 - np.maximum(a, b))))
