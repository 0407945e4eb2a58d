"""Profit against the number mailed, and the best number to mail."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from rocauc_core.metrics.arguments import require_number, require_result
from rocauc_core.metrics.arrays import near_lowest, ratio, running_total
from rocauc_core.metrics.gain import collected, gain
from rocauc_core.metrics.ranking import Curve, Ranking, require_ranking
from rocauc_core.predictions import Floats


@dataclass(frozen=True, eq=False)
class RunningValue:
    """The responses' own values, added up over the steps of one ranking."""

    totals: Floats


@dataclass(frozen=True, eq=False)
class Economics:
    """What a mailing costs, and what a response earns.

    >>> float(Economics(80, 1000, fixed_cost=500).spend(10))
    1300.0
    """

    cost_per_item: float
    value: float | RunningValue  # a number is that of every response alike
    fixed_cost: float = 0.0
    budget: float | None = None

    def __post_init__(self) -> None:
        require_number("cost_per_item", self.cost_per_item, 0)
        if not isinstance(self.value, RunningValue):
            require_number("value", self.value, 0)
        require_number("fixed_cost", self.fixed_cost, 0)
        if self.budget is not None:
            require_number("budget", self.budget, 0)

    def spend(self, mailed: Any) -> Any:
        return np.where(mailed > 0, self.fixed_cost + self.cost_per_item * mailed, 0.0)

    def running_value(self, curve: Curve) -> tuple[Floats, float]:
        """A running total over the curve's steps, and the factor that turns it into money."""
        return (self.value.totals, 1.0) if isinstance(self.value, RunningValue) else (curve.tp, self.value)

    @property
    def affordable(self) -> float:
        if self.budget is None:
            return math.inf
        if self.budget < self.fixed_cost:
            return 0
        if not self.cost_per_item:
            return math.inf
        # 0.3 buys three items at 0.1, although the quotient falls just short of 3.
        return float(np.floor((self.budget * (1 + 1e-14) - self.fixed_cost) / self.cost_per_item))


@dataclass(frozen=True)
class Profit:
    scored: Any
    random: Any


@dataclass(frozen=True)
class Plan:
    mailed: int
    responses: float
    spend: float
    profit: float
    random_profit: float
    roi: float
    set_by: Literal["profit", "budget"]


def running_value(ranking: Ranking, scores: Floats, values: Floats) -> RunningValue:
    """Add up the positives' own values, in ranking order."""
    steps = np.searchsorted(ranking.positive.keys, ranking.sign * scores)
    return RunningValue(running_total(np.bincount(steps, values, minlength=len(ranking.positive.keys))))


def profit(curve: Curve, economics: Economics, mailed: Any) -> Profit:
    totals, factor = economics.running_value(curve)
    spend = economics.spend(mailed)
    at_random = factor * curve.scale[0] * totals[-1] * mailed / curve.population
    return Profit(factor * collected(curve, totals, mailed) - spend, at_random - spend)


def plan(curve: Curve, economics: Economics) -> Plan:
    """The whole number of items that earns most within the budget; of equals, the smallest.

    >>> plan(ranking, Economics(1, 5)).mailed
    3
    """
    require_ranking(curve, "curve")
    require_result("economics", economics, Economics, "Economics")
    totals, factor = economics.running_value(curve)
    rounding = 1e-13 * (abs(factor * curve.scale[0] * totals[-1]) + economics.fixed_cost)

    def loss(part: slice) -> Any:
        return economics.cost_per_item * curve.flagged(part) - factor * curve.scale[0] * totals[part]

    def best_up_to(most: float) -> int:
        reach = bisect_right(range(len(curve.tp)), most, key=curve.flagged)
        # Weights put steps between whole items. Rounding one up costs at most one item, so only these can win.
        near = curve.flagged(near_lowest(loss, reach, economics.cost_per_item + rounding))
        sizes = np.unique(np.concatenate([[0, min(1, most), most], np.floor(near), np.ceil(near)]))
        profits = profit(curve, economics, sizes).scored
        return int(sizes[np.argmax(profits >= profits.max() - rounding)])

    wanted = best_up_to(math.floor(curve.population))
    mailed = wanted if wanted <= economics.affordable else best_up_to(economics.affordable)
    earned, spend = profit(curve, economics, mailed), float(economics.spend(mailed))
    return Plan(
        mailed,
        float(gain(curve, mailed).scored),
        spend,
        float(earned.scored),
        float(earned.random),
        float(ratio(earned.scored, spend)),
        "profit" if mailed == wanted else "budget",
    )
