"""Rows counted by level, class and a few bins of the score: enough to rate a great many places at once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from rocauc_core.metrics.arrays import ratio
from rocauc_core.metrics.features import Codes, Feature, levels_of
from rocauc_core.metrics.ranking import Ranking
from rocauc_core.predictions import Bools, Floats, Indices

BINS = 16
# A column gives the label away from this AUC of its own, and the score from this share of pairs in the same order.
_TELLS_LABEL, _TELLS_SCORE = 0.95, 0.99
# How much a row of one bin beats a row of another: all, half or nothing.
_BEATS = np.triu(np.ones((BINS, BINS))) - np.eye(BINS) / 2


@dataclass(frozen=True, eq=False)
class Binned:
    """`slots` has each row's bin, best first; those of negatives follow those of positives."""

    rows: Indices
    slots: Codes
    mass: Floats | None
    cases_per_mass: Floats  # for each class, given its weights and subjects
    _codes: dict[Feature, Codes] = field(default_factory=dict)

    def without(self, members: Bools) -> "Binned":
        mass = None if self.mass is None else self.mass[~members]
        return Binned(self.rows[~members], self.slots[~members], mass, self.cases_per_mass)

    def codes(self, feature: Feature) -> Codes:
        if feature not in self._codes:
            is_whole = len(self.rows) == len(feature.codes)
            self._codes[feature] = feature.codes if is_whole else feature.codes.take(self.rows)
        return self._codes[feature]

    def counted(self, features: Sequence[Feature]) -> Floats:
        """By each feature's level, then by class and bin."""
        shape = *(each.levels for each in features), 2, BINS
        places = self.slots.astype(np.min_scalar_type(math.prod(shape)))  # narrow numbers add up faster
        for axis, each in enumerate(features, 1):
            places += self.codes(each) * places.dtype.type(math.prod(shape[axis:]))
        return np.bincount(places, self.mass, math.prod(shape)).astype(np.float64, copy=False).reshape(shape)


def binned(
    ranking: Ranking, cases: tuple[float, float], rows: Indices, labels: Bools, scores: Floats, mass: Floats | None
) -> Binned:
    """Each class sets half of the edges, so that rare positives do not share one bin."""
    shares = np.arange(1, BINS // 2 + 1) / (BINS // 2 + 1)
    edges = [
        side.keys[np.searchsorted(side.mass[1:], side.total * shares)] for side in (ranking.positive, ranking.negative)
    ]
    bins = levels_of(ranking.sign * scores, np.unique(edges)[: BINS - 1])
    return Binned(
        rows,
        bins + np.uint8(BINS) * (~labels).view(np.uint8),
        mass,
        np.divide(cases, (ranking.positives, ranking.negatives)),
    )


def tallies(counts: Floats) -> Floats:
    """In the last axis: the positives, the negatives, and the pairs of them that are in the right order."""
    flat = counts.reshape(-1, 2, BINS)
    sizes = (flat.reshape(-1, BINS) @ np.ones(BINS)).reshape(-1, 2)
    won = np.einsum("ik,ik->i", flat[:, 0] @ _BEATS, flat[:, 1])
    return np.column_stack([sizes, won]).reshape(*counts.shape[:-2], 3)


def auc_of(tallied: Floats) -> Floats:
    return np.asarray(ratio(tallied[..., 2], tallied[..., 0] * tallied[..., 1]))


def in_spans(values: Floats, features: Sequence[Feature]) -> Floats:
    """Sums over each span of one feature, or each pair of spans of two, whose levels are the first axes."""
    members = [each.members[: each.in_pairs if len(features) > 1 else None] for each in features]
    sums = members[0] @ values.reshape(len(values), -1)
    if len(features) > 1:
        sums = members[1] @ sums.reshape(len(sums), features[1].levels, -1)
    return sums.reshape(*map(len, members), *values.shape[len(features) :])


def auc_beside(counts: Floats, features: Sequence[Feature]) -> Floats:
    """For each place, the AUC within the cells outside it, pooled.

    Among rows that are alike in one of its inputs, any model ranks worse. That alone is no weakness.
    """
    positives, negatives, won = np.moveaxis(tallies(counts), -1, 0)
    parts = np.stack([won, positives * negatives], -1) / np.maximum(positives + negatives, 1e-300)[..., None]
    outside = parts.reshape(-1, 2).sum(axis=0) - in_spans(parts, features)
    return np.asarray(ratio(outside[..., 0], outside[..., 1]))


def gives_away(counts: Floats) -> bool:
    """Whether a feature's levels tell the label or, within each class, the score: as a residual or a decile does."""
    sizes = counts.sum(axis=-1)
    positives, negatives = sizes[np.argsort(-np.nan_to_num(ratio(sizes[:, 0], sizes.sum(axis=1))))].T
    if (positives.cumsum() - positives / 2) @ negatives >= _TELLS_LABEL * positives.sum() * negatives.sum():
        return True
    ahead = [(own.cumsum(axis=1) - own) @ own.T for own in (counts[:, 0], counts[:, 1])]
    agreeing = sum(np.triu(np.maximum(pairs, pairs.T), 1).sum() for pairs in ahead)
    return bool(agreeing > _TELLS_SCORE * sum(np.triu(pairs + pairs.T, 1).sum() for pairs in ahead))
