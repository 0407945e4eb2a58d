"""Summaries of the whole ROC curve."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rocauc_core.metrics.arguments import as_points, require_number
from rocauc_core.metrics.arrays import dot
from rocauc_core.metrics.ranking import Curve, Ranking, require_ranking


@dataclass(frozen=True)
class PartialAuc:
    max_fpr: float
    raw: float
    standardized: float


def auc(ranking: Curve) -> float:
    """The chance that a positive outranks a negative, a tie counting half (Hanley and McNeil 1982).

    >>> auc(ranking)
    0.875
    """
    require_ranking(ranking)
    pairs = 2 * ranking.positives * ranking.negatives
    return min(max((pairs - _twice_the_lost_pairs(ranking)) / pairs, 0.0), 1.0)


def _twice_the_lost_pairs(curve: Curve, steps: int | None = None) -> float:
    return sum(curve.of_pieces(lambda piece: dot(piece.rises, piece.fp_before + piece.fp[1:]), steps))


def gini(ranking: Curve) -> float:
    """Twice the AUC, less one.

    >>> gini(ranking)
    0.75
    """
    return 2 * auc(ranking) - 1


def ks(ranking: Curve) -> float:
    """The widest gap between the true and false positive rates, on either side of the diagonal.

    >>> ks(ranking)
    0.75
    """
    require_ranking(ranking)
    slope = ranking.positives / ranking.negatives

    def widest(piece: Curve) -> float:
        return float(max((piece.tp - slope * piece.fp).max(), (slope * piece.fp_before - piece.tp[:-1]).max()))

    return max(ranking.of_pieces(widest)) / ranking.positives


def partial_auc(ranking: Curve, max_fpr: float) -> PartialAuc:
    """The area up to `max_fpr`, raw and rescaled so that chance is 0.5 and perfect is 1 (McClish 1989).

    >>> partial_auc(ranking, 0.25).raw
    0.125
    """
    require_ranking(ranking)
    require_number("max_fpr", max_fpr, 0, 1, ends="(]")
    limit = max_fpr * ranking.negatives
    whole = int(np.searchsorted(ranking.fp[1:], limit, side="right"))
    area = ranking.tp[whole] * limit - _twice_the_lost_pairs(ranking, whole) / 2
    if whole < len(ranking.fp_before) and (start := ranking.fp_before[whole]) < limit:
        area += (ranking.tp[whole + 1] - ranking.tp[whole]) * (limit - start) ** 2 / (ranking.fp[whole + 1] - start) / 2
    raw = float(area) / (ranking.positives * ranking.negatives)
    chance = max_fpr**2 / 2
    return PartialAuc(max_fpr, raw, (1 + (raw - chance) / (max_fpr - chance)) / 2)


def average_precision(ranking: Curve) -> float:
    """Precision at each step, weighted by the recall that the step adds. No interpolation.

    >>> round(average_precision(ranking), 3)
    0.833
    """
    require_ranking(ranking)

    def gained(piece: Curve) -> float:
        # A resampled curve can start with steps that flag nobody.
        return dot(piece.rises, piece.tp[1:] / np.maximum(piece.flagged(slice(1, None)), 1e-300))

    return ranking.scale[0] * sum(ranking.of_pieces(gained)) / ranking.positives


def binning_error(ranking: Ranking, wide_bins: ArrayLike) -> float:
    """The most that the AUC can be off when the scores `wide_bins` each stand for a range.

    Pairs inside such a bin count half, and in truth count between nothing and one.

    >>> binning_error(rank([0, 1, 0, 1], [0.1, 0.5, 0.5, 0.9]), [0.5])
    0.125
    """
    require_ranking(ranking)
    inside = np.isin(ranking.score(ranking.positive.keys), as_points(wide_bins, "wide_bins"))
    tied = ranking.rises * (ranking.fp[1:] - ranking.fp_before)
    return float(tied[inside].sum()) / (2 * ranking.positives * ranking.negatives)
