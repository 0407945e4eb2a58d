"""Responses against the number mailed."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rocauc_core.metrics.arguments import as_points
from rocauc_core.metrics.arrays import ratio
from rocauc_core.metrics.ranking import Curve, require_ranking
from rocauc_core.predictions import Floats


@dataclass(frozen=True)
class Gain:
    """Responses from mailing in score order and at random. Numbers, or arrays of them."""

    mailed: Any
    scored: Any
    random: Any

    @property
    def extra(self) -> Any:
        return self.scored - self.random

    @property
    def lift(self) -> Any:
        return ratio(self.scored, self.random)


@dataclass(frozen=True)
class Deciles:
    cumulative: Gain
    size: Floats
    responses: Floats
    rate: Floats
    lift: Floats
    captured: Floats


def cut(curve: Curve, mailed: Any) -> tuple[Any, Any]:
    """The step in which mailing the best `mailed` ends, and the share of that step's positives that it takes."""
    # A binary search of our own spares a pass over all steps whenever the population changes.
    step = np.ones_like(mailed, dtype=np.intp)
    last = len(curve.tp) - 1
    for bit in reversed(range(last.bit_length())):
        further = np.minimum(step + (1 << bit), last)
        step = np.where(curve.flagged(further - 1) < mailed, further, step)
    start = curve.scale[0] * curve.tp[step - 1] + curve.scale[1] * curve.fp_before[step - 1]
    # A weight too small to move the running total leaves a step without width.
    width = np.maximum(curve.flagged(step) - start, np.finfo(np.float64).tiny)
    return step, np.clip(mailed - start, 0, width) / width


def collected(curve: Curve, totals: Floats, mailed: Any) -> Any:
    """How much of a running total over the positives the best `mailed` bring in. A cut tie counts pro rata."""
    step, share = cut(curve, mailed)
    return curve.scale[0] * (totals[step - 1] + (totals[step] - totals[step - 1]) * share)


def gain(curve: Curve, mailed: Any) -> Gain:
    """The responses from mailing the best `mailed`, and from mailing as many at random.

    >>> float(gain(ranking, 3).scored)
    2.0
    """
    require_ranking(curve, "curve")
    mailed = np.minimum(as_points(mailed, "mailed", 0), curve.population)
    responders = curve.scale[0] * curve.positives
    at_random = mailed * responders / curve.population
    return Gain(mailed, collected(curve, curve.tp, mailed), at_random)


def deciles(curve: Curve) -> Deciles:
    cumulative = gain(curve, np.arange(1, 11) * curve.population / 10)
    size, responses = np.diff(cumulative.mailed, prepend=0), np.diff(cumulative.scored, prepend=0)
    rate = responses / size
    return Deciles(
        cumulative, size, responses, rate, rate / curve.prevalence, cumulative.scored / cumulative.scored[-1]
    )
