"""What a mailing adds, from an experiment in which some were held out."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from rocauc_core.metrics.arrays import gathered, map_in_parallel, ratio, running_total, sorted_with_order
from rocauc_core.metrics.campaign import Economics, Plan, Profit
from rocauc_core.metrics.delong import SMALL_CLASS
from rocauc_core.metrics.proportions import Z95, Interval
from rocauc_core.metrics.ranking import ties
from rocauc_core.predictions import Bools, Floats

STEPS = 20
# Chance takes the luckiest of the STEPS this many standard errors above its truth about one time in twenty-five.
_SURE = 2.55
_ONE_SIDED = 1.645
_NEGLIGIBLE = 0.05  # of the cost of the largest mailing


@dataclass(frozen=True, eq=False)
class Arm:
    """Running totals over both groups' distinct scores, best first."""

    mass: Floats
    squares: Floats
    outcomes: Floats
    squared_outcomes: Floats


@dataclass(frozen=True, eq=False)
class Experiment:
    reach: Floats  # the share of both groups that the totals stand at
    mailed: Arm
    held_out: Arm

    def difference(self, share: Any) -> tuple[Any, Any, Any]:
        """Among the best `share` of both groups: the gap in mean outcome, its standard error, and the fewer cases."""
        means, variance, fewest = [], 0.0, math.inf
        # A made-up response and non-response in each group keep the variance from vanishing (Agresti and Caffo 2000).
        typical = ratio(self.mailed.squared_outcomes[-1], self.mailed.outcomes[-1])
        for arm in (self.mailed, self.held_out):
            mass, squares, first, second = (np.interp(share, self.reach, each) for each in vars(arm).values())
            cases = ratio(mass**2, squares)
            means.append(ratio(first, mass))
            padded = [
                (cases * ratio(total, mass) + typical**power) / (cases + 2)
                for power, total in ((1, first), (2, second))
            ]
            variance, fewest = variance + (padded[1] - padded[0] ** 2) / (cases + 2), np.minimum(fewest, cases)
        return means[0] - means[1], np.sqrt(variance), fewest

    @property
    def is_uneven(self) -> bool:
        """Whether the groups' scores differ at the 1% level of Kolmogorov and Smirnov's test."""
        arms = self.mailed, self.held_out
        distance = np.abs(arms[0].mass / arms[0].mass[-1] - arms[1].mass / arms[1].mass[-1]).max()
        return bool(distance > 1.63 * math.sqrt(sum(arm.squares[-1] / arm.mass[-1] ** 2 for arm in arms)))


def experiment(keys: Floats, is_held_out: Bools, outcomes: Floats, mass: Floats, squares: Floats) -> Experiment:
    """The lowest key is the best score."""
    keys, order = sorted_with_order(keys)
    edges, is_held_out = ties(keys)[1], is_held_out.take(order)
    outcomes, mass, squares = (gathered(each, order) for each in (outcomes, mass, squares))
    amounts = mass, squares, mass * outcomes, mass * outcomes**2

    def arm(members: Bools) -> Arm:
        return Arm(*(running_total(each * members)[edges] for each in amounts))

    mailed, held_out = map_in_parallel(arm, [~is_held_out, is_held_out], size=len(keys))
    both = mailed.mass + held_out.mass
    return Experiment(both / both[-1], mailed, held_out)


@dataclass(frozen=True)
class Uplift:
    """Numbers, or arrays of them. NaN where the best rows are all of one group."""

    mailed: Any
    per_person: Any
    extra: Any
    error: Any
    random: Any
    cases: Any

    @property
    def extra_ci(self) -> tuple[Any, Any]:
        return self.extra - Z95 * self.error, self.extra + Z95 * self.error


def uplift(found: Experiment, size: float, mailed: Any) -> Uplift:
    """From mailing the best `mailed` of a list of `size`."""
    mailed = np.minimum(mailed, size)
    gap, error, cases = found.difference(mailed / size)
    extra, spread = (np.where(mailed > 0, mailed * each, 0.0) for each in (gap, error))
    return Uplift(mailed, gap, extra, spread, mailed * found.difference(1.0)[0], cases)


def profit(found: Experiment, size: float, economics: Economics, mailed: Any) -> Profit:
    """`found` has money for outcomes."""
    at, spend = uplift(found, size, mailed), economics.spend(mailed)
    return Profit(at.extra - spend, at.random - spend)


@dataclass(frozen=True)
class TestedPlan(Plan):
    """`profit` is at least one standard error below `observed_profit`, since the best of many noisy points flatters."""

    verdict: Literal["mail", "nobody", "too_small"]
    observed_profit: float
    profit_ci: Interval | None
    at_most: float  # the highest profit that the experiment leaves plausible


def plan(responses: Experiment, earnings: Experiment, size: float, economics: Economics) -> TestedPlan:
    """Of a few round numbers, and only one whose profit is beyond chance."""

    def best_up_to(most: float) -> TestedPlan:
        sizes = np.unique(np.floor(np.linspace(0, most, STEPS + 1)))[1:]
        at, spend = uplift(earnings, size, sizes), economics.spend(sizes)
        observed, is_judged = at.extra - spend, at.cases >= SMALL_CLASS
        is_sure = is_judged & (observed > _SURE * at.error)
        at_most = float((observed + _ONE_SIDED * at.error)[is_judged].max(initial=0))
        if not is_sure.any():
            is_clear = not len(sizes) or (is_judged.any() and at_most <= _NEGLIGIBLE * spend[-1])
            set_by: Literal["profit", "budget"] = "profit" if len(sizes) else "budget"
            return TestedPlan(0, 0, 0, 0, 0, math.nan, set_by, "nobody" if is_clear else "too_small", 0, None, at_most)
        best = int(np.where(is_sure, observed - at.error, 0).argmax())
        low, high = (float(end[best] - spend[best]) for end in at.extra_ci)
        # What only just clears the bar has most likely been helped over it by luck.
        cautious = float(np.clip(2 * (observed - _SURE * at.error)[best], low, (observed - at.error)[best]))
        return TestedPlan(
            mailed=int(sizes[best]),
            responses=float(uplift(responses, size, sizes[best]).extra),
            spend=float(spend[best]),
            profit=cautious,
            random_profit=float(at.random[best] - spend[best]),
            roi=float(ratio(cautious, spend[best])),
            set_by="profit" if most >= math.floor(size) else "budget",
            verdict="mail",
            observed_profit=float(observed[best]),
            profit_ci=(low, high),
            at_most=at_most,
        )

    wanted = best_up_to(size)
    return wanted if wanted.mailed <= economics.affordable else best_up_to(economics.affordable)
