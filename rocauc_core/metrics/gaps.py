"""Each group's rates at many thresholds at once, and the gaps between groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from rocauc_core.metrics import subjects
from rocauc_core.metrics.arrays import dot, ratio
from rocauc_core.metrics.delong import SMALL_CLASS
from rocauc_core.metrics.groups import Group
from rocauc_core.metrics.proportions import Cell, share_interval
from rocauc_core.metrics.ranking import Ranking
from rocauc_core.predictions import Floats

RATES = ("flagged_share", "recall", "fpr", "precision")
ALPHA, LEAST_GAP = 0.05, 0.005


@dataclass(frozen=True, eq=False)
class Rate:
    """Each has a row for each group and a column for each threshold. NaN is undefined."""

    value: Floats
    low: Floats
    high: Floats
    cases: Floats  # the independent ones that would be as precise


@dataclass(frozen=True)
class Gap:
    """Between two groups, by their positions."""

    rate: str
    higher: int
    lower: int


def group_rates(whole: Ranking, groups: Sequence[Group], thresholds: Floats) -> dict[str, Rate]:
    """The `RATES`, and the share of positives."""
    tp, fn, fp, tn = np.stack([_cells(whole, each, thresholds) for each in groups], 2)
    pairs = (tp + fp, fn + tn), (tp, fn), (fp, tn), (tp, fp), (tp + fn, fp + tn)
    return {name: _rate(*pair) for name, pair in zip((*RATES, "observed"), pairs, strict=True)}


def _cells(whole: Ranking, group: Group, thresholds: Floats) -> Floats:
    """For each cell of the matrix, its mass and its squares in the population."""
    factor, found = subjects.discount(group.classes), []
    for side, scale in zip(group.classes, whole.scale, strict=True):
        reached = side.reached(whole.sign * thresholds)
        for mass, squares in ((side.mass[reached], side.squares[reached]), side.beyond(reached)):
            found.append([scale * mass, factor * scale**2 * squares])
    return np.array(found)


def _rate(part: Floats, rest: Floats) -> Rate:
    mass, squares = part + rest
    value, unit = ratio(part[0], mass), ratio(squares, mass)
    units = [np.where((own[0] > 0) & (own[1] > 0), ratio(own[1], own[0]), unit) for own in (part, rest)]
    low, high = share_interval(Cell(part[0] / units[0], units[0]), Cell(rest[0] / units[1], units[1]))
    return Rate(value, low, high, mass / np.fmax(unit, (1 - value) * units[0] + value * units[1]))


def largest_gap(rates: dict[str, Rate], at: int) -> Gap | None:
    """Of those that are beyond chance after Bonferroni's correction for all rates and pairs of groups."""
    found, tests = [], 0
    for name in RATES:
        judged = np.flatnonzero(rates[name].cases[:, at] >= SMALL_CLASS)
        values, cases = rates[name].value[judged, at], rates[name].cases[judged, at]
        # On this scale a share's variance is the same at any level (Anscombe 1948).
        angles, variances = 2 * np.arcsin(np.sqrt((values * cases + 0.375) / (cases + 0.75))), 1 / (cases + 0.5)
        z = np.subtract.outer(angles, angles) / np.sqrt(np.add.outer(variances, variances))
        found.append((name, judged, np.subtract.outer(values, values), z))
        tests += len(judged) * (len(judged) - 1)
    best, widest = None, LEAST_GAP
    for name, judged, gaps, z in found if tests else ():
        sure = np.where(z > -NormalDist().inv_cdf(ALPHA / tests), gaps, 0)
        if sure.max(initial=0) > widest:
            higher, lower = divmod(int(sure.argmax()), len(judged))
            best, widest = Gap(name, int(judged[higher]), int(judged[lower])), sure.max()
    return best


def comparable(groups: Sequence[Group]) -> list[int]:
    """Those with enough cases of each class for their extremes to mean something."""
    sizes = (min(each.estimate.positives, each.estimate.n - each.estimate.positives) for each in groups)
    return [place for place, size in enumerate(sizes) if size >= SMALL_CLASS]


def mean_score(whole: Ranking, group: Group) -> float:
    sides = list(zip(group.classes, whole.scale, strict=True))
    total = sum(scale * dot(whole.sign * side.keys, np.diff(side.mass)) for side, scale in sides if side.size)
    return float(total / sum(scale * side.total for side, scale in sides))
