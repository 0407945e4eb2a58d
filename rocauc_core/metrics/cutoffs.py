"""The best threshold by a rule, searched exactly over all scores."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, assert_never, get_args

import numpy as np

from rocauc_core.errors import InputError
from rocauc_core.i18n import _
from rocauc_core.metrics.arguments import require_number, require_result, shown
from rocauc_core.metrics.arrays import blocks, near_lowest, ratio
from rocauc_core.metrics.confusion import Confusion, confusion
from rocauc_core.metrics.ranking import Curve, Ranking, require_ranking
from rocauc_core.predictions import Bools, Floats, Indices

Constraint = Literal["min_recall", "min_specificity", "min_precision", "max_flagged"]
Optimum = Literal["youden", "top_left", "f1", "min_cost"]
Goal = Optimum | Constraint

# Rounding must not part optima that are equal on paper.
ROUNDING = 1e-14


@dataclass(frozen=True)
class Rule:
    """How to choose a cut-off: a goal, with its `limit` or, for "min_cost", the two costs.

    >>> float(best_cutoff(ranking, Rule("min_precision", 0.9)).at.threshold)
    0.9
    """

    goal: Goal
    limit: float = 0.0
    false_alarm: float = 0.0
    miss: float = 0.0

    def __post_init__(self) -> None:
        goals = (*get_args(Optimum), *get_args(Constraint))
        if not isinstance(self.goal, str) or self.goal not in goals:
            raise InputError(
                _("`goal` must be one of {goals}, but is {value}.", goals=", ".join(goals), value=shown(self.goal))
            )
        is_constraint, is_cost = self.goal in get_args(Constraint), self.goal == "min_cost"
        for name, value, applies in (
            ("limit", self.limit, is_constraint),
            ("false_alarm", self.false_alarm, is_cost),
            ("miss", self.miss, is_cost),
        ):
            is_share = applies and is_constraint and self.goal != "max_flagged"
            require_number(name, value, 0, 1 if is_share else math.inf)
            if value and not applies:
                raise InputError(
                    _("The rule {goal} takes no `{name}`, but it is {value}.", goal=self.goal, name=name, value=value)
                )


@dataclass(frozen=True)
class Cutoff:
    """The optimum that flags fewest. An infinite threshold flags nobody."""

    at: Confusion
    equally_good: Floats

    @property
    def flags_nobody(self) -> bool:
        return math.isinf(self.at.threshold)


def best_cutoff(ranking: Ranking, rule: Rule) -> Cutoff | None:
    """None where no threshold meets the rule's constraint.

    >>> float(best_cutoff(ranking, Rule("youden")).at.threshold)
    0.7
    """
    require_ranking(ranking)
    require_result("rule", rule, Rule, "Rule")
    steps = best_steps(ranking, rule)
    if not len(steps):
        return None
    thresholds = step_thresholds(ranking, steps)
    return Cutoff(confusion(ranking, float(thresholds[0])), thresholds[1:])


def step_thresholds(ranking: Ranking, steps: Indices) -> Floats:
    thresholds: Floats = ranking.score(np.where(steps > 0, ranking.positive.keys[steps - 1], -np.inf))
    return thresholds


def best_steps(curve: Curve, rule: Rule) -> Indices:
    """The steps of the curve that are optimal, those that flag fewest first."""
    tp, fp, positives, negatives = curve.tp, curve.fp, curve.positives, curve.negatives
    match rule.goal:
        case "youden":
            return _cheapest(curve, 1 / negatives, 1 / positives)
        case "min_cost":
            return _cheapest(curve, rule.false_alarm * curve.scale[1], rule.miss * curve.scale[0])
        case "top_left":
            return _lowest(curve, lambda part: (fp[part] / negatives) ** 2 + (1 - tp[part] / positives) ** 2, 1)
        case "f1":
            return _lowest(curve, lambda part: tp[part] / (-positives - curve.flagged(part) / curve.scale[0]), 1)
        case "min_recall":
            return np.searchsorted(tp, [(rule.limit - ROUNDING) * positives])
        case "min_specificity":
            return _most_recall(curve, lambda part: fp[part] <= (1 - rule.limit + ROUNDING) * negatives)
        case "min_precision":
            least = rule.limit - ROUNDING
            return _most_recall(curve, lambda part: ratio(curve.scale[0] * tp[part], curve.flagged(part)) >= least)
        case "max_flagged":
            return _most_recall(curve, lambda part: curve.flagged(part) <= rule.limit * (1 + ROUNDING))
        case _:
            assert_never(rule.goal)


def _cheapest(curve: Curve, false_alarm: float, miss: float) -> Indices:
    return _lowest(curve, lambda part: curve.fp[part] * false_alarm - curve.tp[part] * miss, curve.positives * miss)


def _lowest(curve: Curve, loss: Callable[[slice], Floats], magnitude: float) -> Indices:
    return near_lowest(loss, len(curve.tp), ROUNDING * magnitude)


def _most_recall(curve: Curve, is_allowed: Callable[[slice], Bools]) -> Indices:
    for part in reversed(blocks(len(curve.tp))):
        if len(allowed := np.flatnonzero(is_allowed(part))):
            return np.array([np.searchsorted(curve.tp, curve.tp[part][allowed[-1]])])
    return np.empty(0, np.intp)
