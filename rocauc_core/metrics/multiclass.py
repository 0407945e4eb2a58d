"""Averages of the classes' AUCs, with variances from each row's influence, and the matrix of most probable classes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rocauc_core.metrics.arrays import dot, mass_of, run_in_parallel, running_total, sorted_with_order
from rocauc_core.metrics.delong import AucEstimate
from rocauc_core.metrics.ranking import ties
from rocauc_core.metrics.subjects import t_factor
from rocauc_core.predictions import Floats, Indices

AVERAGES = ("macro", "weighted", "hand_till")


@dataclass(frozen=True, eq=False)
class Cases:
    """`codes` has each row's class. `scores` has the classes that have a column, which come first."""

    codes: NDArray[np.signedinteger]
    scores: Sequence[Floats]
    classes: int
    counts: Floats | None = None
    weights: Floats | None = None
    subjects: Indices | None = None

    @property
    def mass(self) -> Floats | None:
        return mass_of(self.counts, self.weights)


def matrix(cases: Cases) -> Floats:
    """Rows are true classes, and columns the most probable. Of equal ones, that is the first."""
    best, likeliest = cases.scores[0].copy(), np.zeros(len(cases.codes), np.uint8)
    for number, scores in enumerate(cases.scores[1:], 1):
        np.maximum(likeliest, (scores > best).view(np.uint8) * np.uint8(number), out=likeliest)
        np.maximum(best, scores, out=best)
    cells = np.bincount(cases.codes.astype(np.intp) * cases.classes + likeliest, cases.mass, cases.classes**2)
    return cells.astype(np.float64).reshape(cases.classes, -1)


def averages(cases: Cases) -> dict[str, AucEstimate]:
    """Over the classes that have both a column and rows.

    Hand and Till's (2001) mean over pairs is the mean over classes, each against the others made equally large.
    """
    mass = cases.mass
    totals = np.bincount(cases.codes, mass, cases.classes).astype(np.float64)
    ranked = np.flatnonzero(totals[: len(cases.scores)])
    shares, evened = np.zeros(cases.classes), np.zeros(cases.classes)
    shares[ranked], evened[ranked] = totals[ranked] / totals[ranked].sum(), 1 / totals[ranked] / (len(ranked) - 1)

    def influences(some: Indices) -> tuple[Floats, Floats]:
        aucs, sums = np.zeros((2, cases.classes)), np.zeros((3, len(cases.codes)))
        for own in some:
            aucs[:, own], against_rest, against_each = _of_class(cases, own, mass, totals, evened)
            sums[0] += against_rest
            sums[1] += shares[own] * against_rest
            sums[2] += against_each
        return aucs, sums

    halves = run_in_parallel(lambda: influences(ranked[::2]), lambda: influences(ranked[1::2]), size=len(cases.codes))
    (aucs, even_aucs), sums = (first + second for first, second in zip(*halves, strict=True))
    values = aucs[ranked].mean(), dot(aucs, shares), even_aucs[ranked].mean()
    sums[0] /= len(ranked)
    sums[1] += ((aucs - values[1]) * (shares > 0) / totals[ranked].sum()).take(cases.codes)  # the shares vary too
    # The pairs' AUCs do not depend on the classes' sizes.
    sums[2] -= (
        np.bincount(cases.codes, sums[2] * (1 if mass is None else mass), cases.classes) / np.maximum(totals, 1e-300)
    ).take(cases.codes)
    sums[2] /= len(ranked)
    return {
        name: _estimate(cases, min(max(float(value), 0), 1), influence, ranked, own_shares)
        for name, value, influence, own_shares in zip(AVERAGES, values, sums, (None, shares[ranked], None), strict=True)
    }


def _of_class(
    cases: Cases, own: int, mass: Floats | None, totals: Floats, evened: Floats
) -> tuple[Floats, Floats, Floats]:
    """Its AUC against the rest and against each alike, and each row's influence on the two for a unit of mass."""
    keys, order = sorted_with_order(cases.scores[own])
    edges, codes = ties(keys)[1], cases.codes.take(order)
    is_own, weights = codes == own, 1.0 if mass is None else mass.take(order)

    positives = np.flatnonzero(is_own)
    run_of = positives if isinstance(edges, slice) else np.searchsorted(edges, positives, side="right") - 1

    def below(amounts: Floats, runs: Indices | slice) -> Floats:
        """The share of the amounts that scores lower than some runs of ties, those counting half."""
        sums = running_total(amounts)[edges]
        return np.asarray((sums[:-1][runs] + sums[1:][runs]) / (2 * sums[-1]))

    beaten_by = 1 - below(is_own * weights, slice(None))
    beaten_by = beaten_by if isinstance(edges, slice) else np.repeat(beaten_by, np.diff(edges))
    in_file_order = np.empty(len(order))
    in_file_order[order] = beaten_by
    aucs, influences = [], []
    for per_class in (np.full(cases.classes, 1 / (totals.sum() - totals[own])), evened.copy()):
        per_class[own] = 0
        amounts = per_class.take(codes) if mass is None else per_class.take(codes) * weights
        aucs.append(dot(amounts, beaten_by))
        influences.append(in_file_order - aucs[-1])
        influences[-1] *= per_class.take(cases.codes)
        influences[-1][order[positives]] = (below(amounts, run_of) - aucs[-1]) / totals[own]
    return np.array(aucs), influences[0], influences[1]


def _estimate(cases: Cases, auc: float, influence: Floats, ranked: Indices, shares: Floats | None) -> AucEstimate:
    """Its sizes choose the kind of interval. Each row serves on both sides, and small classes count for most."""
    mass, counts = cases.mass, np.ones(len(influence)) if cases.counts is None else cases.counts
    weights, n = 1.0 if cases.weights is None else cases.weights, float(counts.sum())
    squares, units = counts * weights**2, n
    if cases.subjects is None:
        variance = dot(squares, influence**2)
    else:
        amounts, sums = (
            np.bincount(cases.subjects, each).astype(np.float64)
            for each in (counts * weights, counts * weights * influence)
        )
        variance, units = dot(sums, sums), float(np.count_nonzero(amounts))
        squares = squares * dot(amounts, amounts) / squares.sum()
    totals, spreads, sizes = (np.bincount(cases.codes, each, cases.classes)[ranked] for each in (mass, squares, counts))
    parts = np.full(len(ranked), 1 / len(ranked)) if shares is None else shares
    effective, plain = (1 / float(np.sum(parts**2 / each)) for each in (totals**2 / spreads, sizes))
    variance *= units / (units - len(ranked)) if units > len(ranked) else math.nan
    variance *= t_factor(float((totals**2 / spreads).min()))  # a small class makes the variance itself unsure
    subjects = None if cases.subjects is None else (int(units),) * 3
    return AucEstimate(auc, variance, 2 * plain, plain, (effective, effective), subjects)
