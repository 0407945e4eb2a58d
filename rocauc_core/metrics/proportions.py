"""95% intervals for the rates of a confusion matrix."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

from rocauc_core.metrics import subjects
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

    observations: Any
    unit: Any

    @property
    def mass(self) -> float:
        return float(self.observations * self.unit)

    def plus(self, observations: float) -> "Cell":
        return Cell(self.observations + observations, self.unit)

    def worth_less(self, factor: float) -> "Cell":
        return Cell(self.observations / factor, self.unit * factor)


@dataclass(frozen=True)
class Rates:
    recall: Estimate
    specificity: Estimate
    precision: Estimate
    npv: Estimate
    positive_likelihood: Estimate
    negative_likelihood: Estimate


def wilson(hits: Any, total: Any, z: float = Z95) -> tuple[Any, Any]:
    """The score interval of Wilson (1927), without continuity correction. For numbers or arrays."""
    centre = hits + z**2 / 2
    spread = z * (hits * (total - hits) / total + z**2 / 4) ** 0.5
    low, high = (centre - spread) / (total + z**2), (centre + spread) / (total + z**2)
    return abs(low) * (hits > 0), high ** (hits < total)  # exactly 0 and 1 at the ends


def cell(side: ClassScores, start: int, stop: int, scale: float) -> Cell:
    """The rows of one class between two of its distinct scores."""
    between = (totals[stop] - totals[start] for totals in (side.mass, side.squares))
    mass, squares = map(float, side.beyond(start) if stop == len(side.keys) else between)
    if mass > 0 and squares > 0:
        return Cell(mass / (squares / mass), scale * squares / mass)
    return Cell(0.0, scale * float(side.squares[-1]) / side.total)


def share(part: Cell, rest: Cell, z: float = Z95) -> Estimate:
    if not part.observations + rest.observations:
        return Estimate(math.nan, None)
    return Estimate(part.mass / (part.mass + rest.mass), share_interval(part, rest, z))


def share_interval(part: Cell, rest: Cell, z: float = Z95) -> tuple[Any, Any]:
    """Wilson's interval on the observations, carried over to what they stand for. The cells may hold arrays."""
    ends = wilson(part.observations, part.observations + rest.observations, z)
    low, high = (p * part.unit / (p * part.unit + (1 - p) * rest.unit) for p in ends)
    return low, high


def predictive_value(own: tuple[Cell, Cell], other: tuple[Cell, Cell], *, is_share_given: bool) -> Estimate:
    """One class's share of some rows. Each pair is a class's cell in those rows, and the rest of that class.

    Where the share of positives is given, the classes' sizes do not vary and only their rates do. The interval is
    then the logit interval of Mercaldo, Lau and Zhou (2007), in its adjusted form where a cell is empty.
    """
    observed = share(own[0], other[0])
    if not is_share_given or observed.interval is None:
        return observed
    added = 0.0 if all(each.observations for each in (*own, *other)) else Z95**2 / 2
    pairs = [(part.plus(added), rest.plus(added)) for part, rest in (own, other)]
    mass, other_mass = (
        (given[0].mass + given[1].mass) * part.mass / (part.mass + rest.mass)
        for given, (part, rest) in zip((own, other), pairs, strict=True)
    )
    spread = math.exp(Z95 * math.sqrt(_log_variance(*pairs)))
    low, high = mass / (mass + other_mass * spread), mass / (mass + other_mass / spread)
    return Estimate(observed.value, (min(low, observed.value), max(high, observed.value)))


def _log_variance(*pairs: tuple[Cell, Cell]) -> float:
    """Of the logarithm of a ratio of rates, each of a cell within its class."""
    return sum(
        (rest.mass / (part.mass + rest.mass)) ** 2 * (1 / part.observations + 1 / rest.observations)
        for part, rest in pairs
        if rest.observations
    )


def likelihood_ratio(value: float, *pairs: tuple[Cell, Cell]) -> Estimate:
    """The log interval of Simel, Samsa and Matchar (1991). Each pair is a cell and the rest of its class."""
    if not all(part.observations for part, _rest in pairs):
        return Estimate(value, None)
    variance = _log_variance(*pairs)
    spread = math.exp(Z95 * math.sqrt(variance))
    return Estimate(value, (value / spread, value * spread) if variance else None)


def split(side: ClassScores, start: int, stop: int, scale: float) -> tuple[Cell, Cell]:
    """The same cell, and the rest of its class."""
    before, after = cell(side, 0, start, scale), cell(side, stop, len(side.keys), scale)
    mass = before.mass + after.mass
    unit = (before.mass * before.unit + after.mass * after.unit) / mass if mass else before.unit
    return cell(side, start, stop, scale), Cell(mass / unit, unit)


def rates(ranking: Ranking, threshold: float) -> Rates:
    sides, at, is_given = (ranking.positive, ranking.negative), confusion(ranking, threshold), ranking.is_share_given
    reached = [int(side.reached(ranking.sign * threshold)) for side in sides]
    cells = [
        each
        for side, stop, scale in zip(sides, reached, ranking.scale, strict=True)
        for each in split(side, 0, stop, scale)
    ]

    def for_rate(*powers: int) -> list[Cell]:
        """The cells as they count for one rate. `design_effect` explains the powers."""
        factor = subjects.design_effect(sides, reached, powers) if sides[0].subjects else 1.0
        return [each.worth_less(factor) for each in cells]

    tp, fn, fp, tn = for_rate(1, 0, -1, 0, -1, 1)
    positive_likelihood = likelihood_ratio(float(at.recall / at.fpr) if at.fp else math.nan, (tp, fn), (fp, tn))
    tp, fn, fp, tn = for_rate(0, 1, 0, -1, -1, 1)
    negative_likelihood = likelihood_ratio(
        float(at.fn / ranking.positives / at.specificity) if at.tn else math.nan, (fn, tp), (tn, fp)
    )
    tp, fn, fp, tn = for_rate(1, 0, -1, 0, -is_given, is_given)
    precision = predictive_value((tp, fn), (fp, tn), is_share_given=is_given)
    tp, fn, fp, tn = for_rate(0, 1, 0, -1, -is_given, is_given)
    npv = predictive_value((tn, fp), (fn, tp), is_share_given=is_given)
    (tp, fn), (fp, tn) = for_rate(1, -1, 0, 0, 0, 0)[:2], for_rate(0, 0, -1, 1, 0, 0)[2:]
    recall, specificity = share(tp, fn), share(tn, fp)
    return Rates(recall, specificity, precision, npv, positive_likelihood, negative_likelihood)
