"""Which thresholds to draw and to stop at, and how to write one down."""

import math
from decimal import ROUND_CEILING, Context, Decimal

import numpy as np

from rocauc_core.metrics.arrays import LARGEST
from rocauc_core.metrics.cutoffs import Cutoff
from rocauc_core.metrics.ranking import ClassScores, Ranking, Sign, are_probabilities
from rocauc_core.predictions import Floats

ALL_SCORES_UP_TO = 2000


def landmarks(ranking: Ranking, most: int = ALL_SCORES_UP_TO) -> Floats:
    """Observed scores, best first: all of them where they are few, else spread along the curve."""
    sides = ranking.positive, ranking.negative
    keys = np.unique(np.concatenate([side.keys[: most + 1] for side in sides]))
    if len(keys) > most:
        keys = np.unique(np.concatenate([_spread(side, most // 4) for side in sides]))
    scores: Floats = ranking.score(keys)
    return scores


def _spread(side: ClassScores, count: int) -> Floats:
    # The geometric part keeps detail at the top, where rare-event models are used.
    shares = np.concatenate([np.linspace(0, 1, count), np.geomspace(min(1 / side.size, 0.05), 0.05, count // 4)])
    picks, times = np.unique(np.searchsorted(side.mass[1:], shares * side.total), return_counts=True)
    before_long_ties = picks[times > 1] - 1
    return side.keys.take(np.concatenate([picks, before_long_ties, [len(side.keys)]]), mode="clip")


def round_values(low: float, high: float, count: int) -> Floats:
    """About `count` multiples of 1, 2 or 5 times a power of ten that cover the range."""
    rough = max(high / count - low / count, abs(high) * 1e-12, 1e-300) if high > low else max(abs(high), 1) / count
    power = Decimal(10) ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if float(power * factor) >= rough * (1 - 1e-9))
    first, last = math.floor(Decimal(repr(low)) / step), math.ceil(Decimal(repr(high)) / step)
    values = np.array([float(step * multiple) for multiple in range(first, max(last, first + 1) + 1)])
    return values.clip(-LARGEST, LARGEST)


def flag_nobody(ranking: Ranking) -> float:
    """A round threshold just beyond the best score. Beyond the largest float there is none, so that stands in."""
    low, high = ranking.score_range
    margin = max(high / 50 - low / 50, max(abs(low), abs(high)) * 1e-9) if high > low else max(abs(low), 1) / 50
    grid = round_values(max(low - margin, -LARGEST), min(high + margin, LARGEST), 104)
    return float(
        grid[grid > high].min(initial=LARGEST) if ranking.sign == -1 else grid[grid < low].max(initial=-LARGEST)
    )


def usable(ranking: Ranking, cutoff: Cutoff) -> float:
    return flag_nobody(ranking) if cutoff.flags_nobody else float(cutoff.at.threshold)


def half_splits(sign: Sign, low: float, high: float) -> bool:
    """Whether scores of this range are probabilities with some on each side of 0.5."""
    return are_probabilities(sign, low, high) and low < 0.5 <= high


def stops(ranking: Ranking, observed: Floats) -> Floats:
    """The slider's thresholds, ascending: round values and the `observed` scores, from everybody to nobody."""
    low, high = ranking.score_range
    grid = round_values(*((0.0, 1.0) if half_splits(ranking.sign, low, high) else (low, high)), 100)
    return np.unique(np.concatenate([grid, observed, [flag_nobody(ranking)]]))


def shortened(ranking: Ranking, thresholds: Floats) -> Floats:
    """Each threshold in the fewest digits, six at least, that flag exactly the same rows."""
    keys = ranking.sign * thresholds
    following = np.full(len(keys), np.inf)
    for side in (ranking.positive, ranking.negative):
        reached = side.reached(keys)
        following = np.minimum(
            following, np.where(reached < len(side.keys), side.keys.take(reached, mode="clip"), np.inf)
        )

    def shorten(key: float, limit: float) -> float:
        exact = Decimal(repr(key))
        candidates = (float(context.plus(exact)) for context in _ROUNDINGS)
        return next((candidate for candidate in candidates if key <= candidate < limit), key)

    short: Floats = ranking.score(np.array(list(map(shorten, keys.tolist(), following.tolist()))))
    return short


_ROUNDINGS = [Context(prec=digits, rounding=ROUND_CEILING) for digits in range(6, 16)]


def mailing_stops(population: float) -> Floats:
    """Whole, round numbers to mail, from nobody to everybody."""
    sizes = np.floor(round_values(0, population, 500))
    return np.unique(np.append(sizes[sizes < population], population))
