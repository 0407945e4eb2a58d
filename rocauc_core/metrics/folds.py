"""The mean of cross-validation folds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rocauc_core.metrics import subjects
from rocauc_core.metrics.arrays import dot
from rocauc_core.metrics.bootstrap import tpr_at
from rocauc_core.metrics.groups import Group
from rocauc_core.metrics.proportions import Z95, Interval
from rocauc_core.predictions import Floats

FPR = np.linspace(0, 1, 201)


@dataclass(frozen=True)
class FoldMean:
    mean: float
    sd: float
    mean_ci: Interval | None


def fold_mean(folds: Sequence[Group]) -> FoldMean:
    """Of at least two folds that have an AUC."""
    aucs = np.array([fold.estimate.auc for fold in folds])
    mean, spread = float(aucs.mean()), Z95 * math.sqrt(_variance_of_sum(folds)) / len(folds)
    interval = (max(mean - spread, 0.0), min(mean + spread, 1.0)) if math.isfinite(spread) else None
    return FoldMean(mean, float(aucs.std(ddof=1)), interval)


def _variance_of_sum(folds: Sequence[Group]) -> float:
    """A subject that is in several folds, as in repeated cross-validation, moves them all together."""
    apart = sum(fold.estimate.variance for fold in folds)
    codes, parts = [], []
    for fold in folds:
        if fold.ranking and fold.subjects is not None:
            codes.append(fold.subjects)
            parts.append(
                np.sum(subjects.influences(fold.ranking, subjects.deviations(fold.ranking, fold.estimate.auc)), axis=0)
            )
    if not codes:
        return apart
    each = np.concatenate(parts)
    together = np.bincount(np.concatenate(codes), each).astype(np.float64)
    return apart * dot(together, together) / dot(each, each) if each.any() else apart


def curves(folds: Sequence[Group]) -> Floats:
    """Each fold's true positive rate at every `FPR`."""
    return np.array([tpr_at(fold.ranking, FPR) for fold in folds if fold.ranking])
