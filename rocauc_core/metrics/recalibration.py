"""The logistic regression of the outcome on the logit of the score (Cox 1958).

It is fitted here because importing a library for two parameters takes longer than a whole report.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from rocauc_core.metrics.arrays import dot, over_blocks
from rocauc_core.metrics.ranking import Ranking
from rocauc_core.predictions import Floats

EPSILON = float(np.finfo(np.float64).eps)
_ROUGH_GROUPS = 20_000


@dataclass(frozen=True)
class Line:
    """All NaN where the classes do not overlap. `smaller_class` is the effective number of cases behind it."""

    slope: float = math.nan
    intercept: float = math.nan
    slope_error: float = math.nan
    smaller_class: float = 0.0


@dataclass(frozen=True)
class _Class:
    """Keys and running totals as in `ClassScores`. `share` turns a mass into a share of the population."""

    keys: Floats
    mass: Floats
    squares: Floats
    share: float

    def grouped(self) -> "_Class":
        """Neighbouring scores as one. Groups shrink towards the ends, where scores lie far apart."""
        shares = (1 - np.cos(np.linspace(0, np.pi, _ROUGH_GROUPS))) / 2
        edges = np.unique(np.rint(shares * len(self.keys)).astype(np.intp))
        return _Class(self.keys[(edges[:-1] + edges[1:]) // 2], self.mass[edges], self.squares[edges], self.share)


def _logit(keys: Floats) -> Floats:
    scores = np.clip(-keys, EPSILON, 1 - EPSILON)
    return np.log(scores / (1 - scores))


def fit_line(ranking: Ranking) -> Line:
    """Scores of exactly 0 and 1 are left out: they have no logit, and any stand-in for it would decide the slope."""
    classes = []
    for side, scale in zip((ranking.positive, ranking.negative), ranking.scale, strict=True):
        start, stop = int(side.keys[0] == -1), len(side.keys) - int(side.keys[-1] == 0)
        totals = side.mass[start : stop + 1], side.squares[start : stop + 1]
        if start >= stop or not all(each[-1] > each[0] for each in totals):
            return Line()
        classes.append(_Class(side.keys[start:stop], *totals, scale / ranking.population))
    (best_hit, worst_hit), (best_miss, worst_miss) = (_logit(side.keys[[0, -1]]) for side in classes)
    if worst_hit >= best_miss or worst_miss >= best_hit:
        return Line()

    # Centred and scaled, so that scores in a narrow range still give a system that can be solved.
    low, high = min(worst_hit, worst_miss), max(best_hit, best_miss)
    centre, width = (low + high) / 2, high - low

    def sums(sides: list[_Class], line: Floats) -> Floats:
        total = np.zeros(10)
        for side, sign in zip(sides, (1, -1), strict=True):
            own = sum(over_blocks(partial(_sums, side, sign, centre, width, line), len(side.keys)))
            total += own * np.repeat([1, sign, 1, side.share], [1, 3, 3, 3]) * side.share
        return total

    masses = [side.mass[-1] - side.mass[0] for side in classes]
    start_line = np.array([math.log(masses[0] * classes[0].share / (masses[1] * classes[1].share)), 0.0])
    # A fit to groups of rows comes so close that all rows are usually passed over only once.
    if max(len(side.keys) for side in classes) > 2 * _ROUGH_GROUPS:
        rough = _newton(partial(sums, [side.grouped() for side in classes]), start_line)
        start_line = rough[0] if rough else start_line
    if not (found := _newton(partial(sums, classes), start_line)):
        return Line()
    (level, slope), variance = found
    sizes = (mass**2 / (side.squares[-1] - side.squares[0]) for mass, side in zip(masses, classes, strict=True))
    return Line(
        float(slope / width), float(level - slope * centre / width), math.sqrt(variance) / width, float(min(sizes))
    )


def _sums(side: _Class, sign: int, centre: float, width: float, line: Floats, block: slice) -> Floats:
    """The loss, then moments 0 to 2 of the residuals, of the curvature and of the squared residuals."""
    x = (_logit(side.keys[block]) - centre) / width
    mass, squares = (running[1:][block] - running[block] for running in (side.mass, side.squares))
    odds_against = np.exp(np.minimum(-sign * line[0] - sign * line[1] * x, 700))
    right = 1 / (1 + odds_against)
    wrong = odds_against * right
    residual, x_squared = mass * wrong, x * x
    moments = [
        (part.sum(), dot(part, x), dot(part, x_squared))
        for part in (residual, residual * right, squares * wrong * wrong)
    ]
    return np.append(-dot(mass, np.log(right)), moments)


def _newton(sums: Callable[[Floats], Floats], line: Floats) -> tuple[Floats, float] | None:
    """The best line and the sandwich variance of its slope. A step that raises the loss is halved."""
    lowest, step = math.inf, np.zeros(2)
    for _attempt in range(200):
        totals = sums(line + step)
        if not totals[0] <= lowest * (1 + 1e-12):
            step = step / 2
            continue
        line, lowest = line + step, totals[0]
        curvature, squared = (totals[first + np.array([[0, 1], [1, 2]])] for first in (4, 7))
        if not np.linalg.det(curvature) > 0:
            return None
        inverse = np.linalg.inv(curvature)
        step = inverse @ totals[1:3]
        if np.abs(step).max() < 1e-5 * max(np.abs(line).max(), 1):  # what remains after it is about its square
            return line + step, max(float((inverse @ squared @ inverse)[1, 1]), 0.0)
    return None
