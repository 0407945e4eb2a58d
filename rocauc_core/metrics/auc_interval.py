"""An interval for the AUC that still covers when a class is small or the AUC is near 0 or 1."""

import math
from typing import Literal

from rocauc_core.metrics.proportions import Z95, Interval

Method = Literal["delong", "logit_score"]

# DeLong's variance rests on the cases that are out of order. With fewer than this, it is often far too small.
LEAST_OUT_OF_ORDER = 10
# A few heavy rows carry most of a weighted variance, so it takes many more to be steady.
LEAST_OUT_OF_ORDER_WEIGHTED = 100


def method_for(auc: float, sizes: tuple[float, float], cases: tuple[float, float]) -> Method:
    """`sizes` are the effective sizes of two classes that have these numbers of `cases`."""
    is_weighted = any(size < 0.9 * number for size, number in zip(sizes, cases, strict=True))
    least = LEAST_OUT_OF_ORDER_WEIGHTED if is_weighted else LEAST_OUT_OF_ORDER
    return "delong" if min(sizes) * min(auc, 1 - auc) >= least else "logit_score"


def delong(auc: float, variance: float) -> Interval:
    spread = Z95 * math.sqrt(variance)
    return max(auc - spread, 0.0), min(auc + spread, 1.0)


def logit_score(auc: float, variance: float, sizes: tuple[float, float]) -> Interval:
    """The wider ends of two intervals: the first follows the scores' shape, the second has width at an AUC of 1."""
    lows, highs = zip(_on_logit_scale(auc, variance), _score(auc, sizes), strict=True)
    return min(lows), max(highs)


def _on_logit_scale(auc: float, variance: float) -> Interval:
    if not 0 < auc < 1:
        return auc, auc
    odds = math.exp(min(Z95 * math.sqrt(variance) / (auc * (1 - auc)), 700))
    return auc / (auc + (1 - auc) * odds), auc / (auc + (1 - auc) / odds)


def _score(auc: float, sizes: tuple[float, float]) -> Interval:
    """The true AUCs that would not be rejected, each with its variance by Hanley and McNeil (Newcombe 2006).

    That variance gives one class the longer tail. Newcombe averages the two choices; here the smaller class has it,
    because rare positives that look like negatives are common, and a small sample often holds none of them.
    """
    few, many = sorted(sizes)

    def is_plausible(true: float) -> bool:
        short, long = sorted([(1 - true) / (2 - true), true / (1 + true)])
        variance = true * (1 - true) * (1 + (few - 1) * short + (many - 1) * long) / (few * many)
        return (auc - true) ** 2 <= Z95**2 * variance

    def end_towards(outside: float) -> float:
        inside = auc
        for _halving in range(55):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if is_plausible(middle) else (inside, middle)
        return inside

    return end_towards(0.0), end_towards(1.0)
