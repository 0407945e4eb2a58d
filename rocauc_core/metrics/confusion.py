"""The confusion matrix and the rates read from it, at one threshold or at an array of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rocauc_core.metrics.arguments import as_points, require_number
from rocauc_core.metrics.arrays import ratio
from rocauc_core.metrics.ranking import ClassScores, Ranking, require_ranking


@dataclass(frozen=True)
class Confusion:
    """The cells are as observed. Rates that depend on prevalence use `scale` to stand for the population."""

    threshold: Any
    tp: Any
    fp: Any
    tn: Any
    fn: Any
    scale: tuple[float, float] = (1.0, 1.0)

    @property
    def in_population(self) -> tuple[Any, Any, Any, Any]:
        positive, negative = self.scale
        return positive * self.tp, negative * self.fp, negative * self.tn, positive * self.fn

    @property
    def flagged(self) -> Any:
        return self.scale[0] * self.tp + self.scale[1] * self.fp

    @property
    def recall(self) -> Any:
        return ratio(self.tp, self.tp + self.fn)

    @property
    def fpr(self) -> Any:
        return ratio(self.fp, self.fp + self.tn)

    @property
    def specificity(self) -> Any:
        return ratio(self.tn, self.fp + self.tn)

    @property
    def precision(self) -> Any:
        return ratio(self.scale[0] * self.tp, self.flagged)

    @property
    def npv(self) -> Any:
        _tp, _fp, tn, fn = self.in_population
        return ratio(tn, tn + fn)

    @property
    def f1(self) -> Any:
        tp, fp, _tn, fn = self.in_population
        return ratio(2 * tp, 2 * tp + fp + fn)

    @property
    def accuracy(self) -> Any:
        tp, fp, tn, fn = self.in_population
        return ratio(tp + tn, tp + fp + tn + fn)

    @property
    def balanced_accuracy(self) -> Any:
        return (self.recall + self.specificity) / 2

    @property
    def mcc(self) -> Any:
        tp, fp, tn, fn = self.in_population
        return ratio(tp * tn - fp * fn, np.sqrt((tp + fp) * (tp + fn)) * np.sqrt((tn + fp) * (tn + fn)))

    @property
    def net_benefit(self) -> Any:
        """True positives per head, less false positives at the odds of the threshold (Vickers and Elkin 2006)."""
        tp, fp, tn, fn = self.in_population
        odds = np.where((self.threshold >= 0) & (self.threshold < 1), ratio(self.threshold, 1 - self.threshold), np.nan)
        return (tp - fp * odds) / (tp + fp + tn + fn)

    def cost(self, false_alarm: float, miss: float) -> Any:
        require_number("false_alarm", false_alarm, 0)
        require_number("miss", miss, 0)
        return self.scale[1] * self.fp * false_alarm + self.scale[0] * self.fn * miss


def confusion(ranking: Ranking, threshold: Any) -> Confusion:
    """Count with `score >= threshold` as positive, or `<=` where lower scores mean positive.

    >>> float(confusion(ranking, 0.5).fpr)
    0.25
    """
    require_ranking(ranking)
    return confusion_within(ranking, ranking.positive, ranking.negative, as_points(threshold, "threshold"))


def confusion_within(whole: Ranking, positive: ClassScores, negative: ClassScores, threshold: Any) -> Confusion:
    """The same for some of a ranking's rows, where a class may be empty."""
    hits, alarms = (side.reached(whole.sign * threshold) for side in (positive, negative))
    tn, fn = negative.beyond(alarms)[0], positive.beyond(hits)[0]
    return Confusion(threshold, positive.mass[hits], negative.mass[alarms], tn, fn, whole.scale)
