"""95% intervals for the rates of a confusion matrix."""

import math
from dataclasses import dataclass
from statistics import NormalDist

from rocauc_core.metrics.confusion import confusion
from rocauc_core.metrics.ranking import ClassScores, Ranking

Z95 = NormalDist().inv_cdf(0.975)

Interval = tuple[float, float]


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: Interval | None


@dataclass(frozen=True)
class Cell:
    """A group of rows as an effective number of observations (Kish 1965), each standing for `unit`."""

    observations: float
    unit: float

    @property
    def mass(self) -> float:
        return self.observations * self.unit


@dataclass(frozen=True)
class Rates:
    recall: Estimate
    specificity: Estimate
    precision: Estimate
    npv: Estimate
    positive_likelihood: Estimate
    negative_likelihood: Estimate


def wilson(hits: float, total: float) -> Interval:
    """The score interval of Wilson (1927), without continuity correction."""
    centre = hits + Z95**2 / 2
    spread = Z95 * math.sqrt(hits * (total - hits) / total + Z95**2 / 4)
    low, high = (centre - spread) / (total + Z95**2), (centre + spread) / (total + Z95**2)
    return (low if hits else 0.0), (high if hits < total else 1.0)


def cell(side: ClassScores, start: int, stop: int, scale: float) -> Cell:
    """The rows of one class between two of its distinct scores."""
    between = (totals[stop] - totals[start] for totals in (side.mass, side.squares))
    mass, squares = map(float, side.beyond(start) if stop == len(side.keys) else between)
    if mass > 0 and squares > 0:
        return Cell(mass / (squares / mass), scale * squares / mass)
    return Cell(0.0, scale * float(side.squares[-1]) / side.total)


def share(part: Cell, rest: Cell) -> Estimate:
    """Wilson's interval on the observations, carried over to what they stand for."""
    if not (total := part.observations + rest.observations):
        return Estimate(math.nan, None)
    low, high = (p * part.unit / (p * part.unit + (1 - p) * rest.unit) for p in wilson(part.observations, total))
    return Estimate(part.mass / (part.mass + rest.mass), (low, high))


def likelihood_ratio(value: float, *pairs: tuple[Cell, Cell]) -> Estimate:
    """The log interval of Simel, Samsa and Matchar (1991). Each pair is a cell and the rest of its class."""
    if not all(part.observations for part, _rest in pairs):
        return Estimate(value, None)
    variance = sum(
        (rest.mass / (part.mass + rest.mass)) ** 2 * (1 / part.observations + 1 / rest.observations)
        for part, rest in pairs
        if rest.observations
    )
    spread = math.exp(Z95 * math.sqrt(variance))
    return Estimate(value, (value / spread, value * spread) if variance else None)


def rates(ranking: Ranking, threshold: float) -> Rates:
    cells = []
    for side, scale in zip((ranking.positive, ranking.negative), ranking.scale, strict=True):
        cut = int(side.reached(ranking.sign * threshold))
        cells += [cell(side, 0, cut, scale), cell(side, cut, len(side.keys), scale)]
    tp, fn, fp, tn = cells
    at = confusion(ranking, threshold)
    return Rates(
        share(tp, fn),
        share(tn, fp),
        share(tp, fp),
        share(tn, fn),
        likelihood_ratio(float(at.recall / at.fpr) if at.fp else math.nan, (tp, fn), (fp, tn)),
        likelihood_ratio(float(at.fn / ranking.positives / at.specificity) if at.tn else math.nan, (fn, tp), (tn, fp)),
    )
