"""Seeded, stratified resamples, drawn as counts over the ranking so that nothing is sorted again."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np

from rocauc_core import progress
from rocauc_core.errors import InputError
from rocauc_core.i18n import _
from rocauc_core.metrics import subjects
from rocauc_core.metrics.arguments import EXACT_INTEGERS
from rocauc_core.metrics.arrays import ratio, run_in_parallel, running_total
from rocauc_core.metrics.ranking import ClassScores, Curve, Ranking, merge
from rocauc_core.predictions import Floats, Indices

SEED = 1
# Beyond so many rows, neighbouring scores are resampled together.
MOST_DRAWN_SINGLY = 10_000

# Of a resample, and of the rows that it left out.
Statistic = Callable[[Curve, Callable[[], Curve]], Sequence[float] | Floats]
Draw = tuple[Any, Callable[[], Floats]]  # each unit's mass in a resample, and out of it


@dataclass(frozen=True, eq=False)
class _Urn:
    """One class as units to draw from. Without `counts`, every unit is one observation."""

    size: int
    counts: Floats | None
    weights: Floats | None  # of one observation
    edges: Indices  # where the curve reads its running totals
    spreads: Floats | None = None  # the variance of the weights within a unit, over their mean

    def draw(self, generator: "np.random.Generator") -> Draw:
        if self.counts is None:
            return self.taken(np.bincount(generator.integers(self.size, size=self.size), minlength=self.size))
        times = generator.multinomial(self.size, self.counts / self.size)
        mass, undrawn = self.taken(times)
        if self.spreads is None:
            return mass, undrawn
        # A sum of unequal weights, with their mean and variance. Its surplus is partly missing from the rest.
        varied = generator.standard_gamma(mass / self.spreads) * self.spreads
        return varied, lambda: np.maximum(undrawn() - (varied - mass) / math.e, 0)

    def taken(self, times: Indices) -> Draw:
        def undrawn() -> Floats:
            """The expected number of a unit's observations that its draws missed."""
            missed = (times == 0) * 1.0 if self.counts is None else self.counts * (1 - 1 / self.counts) ** times
            return missed if self.weights is None else missed * self.weights

        return times if self.weights is None else times * self.weights, undrawn

    def totals(self, amounts: Floats | Indices) -> Floats:
        totals = np.zeros(len(amounts) + 1, dtype=amounts.dtype)  # integers add up faster than floats
        np.cumsum(amounts, out=totals[1:])
        return totals.take(self.edges, mode="clip").astype(np.float64, copy=False)


def coarsened(ranking: Ranking) -> Ranking:
    """With neighbouring scores tied, in steps that are still small beside the sampling error."""
    sides = ranking.positive, ranking.negative
    rows = sum(len(side.rows.weights) if side.rows else len(side.keys) for side in sides)
    if rows <= MOST_DRAWN_SINGLY:
        return ranking
    along = ranking.tp[1:] / ranking.positives + ranking.fp[1:] / ranking.negatives
    count = int(np.clip(4 * math.sqrt(min(side.effective_size for side in sides)), 300, 20_000))
    shares = np.append(np.linspace(0, 2, count), np.geomspace(1e-6, 0.02, count // 10))
    steps = np.arange(len(along)) if len(along) <= count else np.unique(np.searchsorted(along[:-1], shares))
    cuts = ranking.positive.keys[steps]
    # Negatives that a cut does not tie with stay ahead of it, where every step is kept.
    last = np.append(cuts, max(ranking.negative.keys[-1], np.nextafter(cuts[-1], np.inf)))
    behind = np.union1d(last, np.nextafter(cuts, -np.inf)) if len(along) <= count else last
    return replace(merge(_grouped(sides[0], cuts), _grouped(sides[1], behind), ranking.sign), scale=ranking.scale)


def _grouped(side: ClassScores, keys: Floats) -> ClassScores:
    reached, firsts = np.unique(np.append(0, side.reached(keys)), return_index=True)
    cases = side.mass
    if rows := side.rows:
        cases = running_total(np.ones(len(rows.weights)) if rows.counts is None else rows.counts)[rows.edges]
    own = side.subjects and replace(side.subjects, starts=side.subjects.starts[reached])
    totals = side.mass[reached], side.squares[reached]
    return _Grouped(keys[firsts[1:] - 1], *totals, side.size, subjects=own, cases=cases[reached])


@dataclass(frozen=True, eq=False, kw_only=True)
class _Grouped(ClassScores):
    cases: Floats  # running total


def _urn(side: ClassScores, edges: Indices) -> _Urn:
    size, rows = int(side.size), side.rows
    if side.subjects:
        return _Urn(size, None, None, edges)
    if isinstance(side, _Grouped):
        counts, mass, squares = (np.diff(each) for each in (side.cases, side.mass, side.squares))
        if np.array_equal(side.cases, side.squares):
            return _Urn(size, counts, None, edges)
        return _Urn(
            size,
            counts,
            mass / counts,
            edges,
            np.fmax(ratio(squares, mass) - mass / counts, 1e-12 * mass / counts + 1e-300),
        )
    if rows is not None:
        # Tied rows get an order of their own, so that the file's order cannot change the draws.
        starts = np.arange(len(rows.weights) + 1)[rows.edges]
        ties = np.repeat(np.arange(len(side.keys)), np.diff(starts))
        order = np.lexsort([key for key in (rows.counts, rows.weights, ties) if key is not None])
        return _Urn(size, None if rows.counts is None else rows.counts[order], rows.weights[order], starts[edges])
    reached = side.mass[edges].astype(np.intp)
    if size <= 8 * len(edges):
        return _Urn(size, None, None, reached)
    # Few blocks: one multinomial draw costs less than drawing every observation.
    bounds, positions = np.unique(np.append(reached, 0), return_inverse=True)
    return _Urn(size, np.diff(bounds).astype(np.float64), None, positions[:-1])


def _drawing_subjects(ranking: Ranking) -> Callable[["np.random.Generator"], list[Draw]]:
    """For each class. Subjects with one class and with both are drawn apart, so no class goes missing."""
    from scipy.sparse import csr_array

    positive, negative = (mass > 0 for mass in subjects.masses(ranking))
    strata = [np.flatnonzero(each) for each in (positive & negative, positive & ~negative, negative & ~positive)]
    # Each subject's mass at each score, with the subjects in the order of their strata.
    order, sides = np.concatenate(strata), map(subjects.rows_of, (ranking.positive, ranking.negative))
    tables = [
        csr_array((rows.mass, rows.codes, rows.starts), (len(rows.starts) - 1, rows.count)).tocsc()[:, order].tocsr()
        for rows in sides
    ]
    sizes = [len(each) for each in strata if len(each)]

    def draw(generator: "np.random.Generator") -> list[Draw]:
        drawn = [np.bincount(generator.integers(size, size=size), minlength=size) for size in sizes]
        times = np.concatenate(drawn, dtype=np.float64)
        missed = cache(lambda: (times == 0).astype(np.float64))

        def of_class(table: Any) -> Draw:
            return table @ times, lambda: table @ missed()

        return list(map(of_class, tables))

    return draw


def _rows_of_subjects(ranking: Ranking) -> int:
    return sum(len(side.subjects.mass) for side in (ranking.positive, ranking.negative) if side.subjects)


def default_replicates(ranking: Ranking) -> int:
    """2,000 like pROC; fewer for many subjects, whose intervals are narrow and whose replicates are slow."""
    rows = _rows_of_subjects(ranking)
    return 2000 if rows <= 100_000 else 1000 if rows <= 1_000_000 else 200


def resampled(ranking: Ranking, statistics: Sequence[Statistic], *, replicates: int | None = None) -> list[Floats]:
    """For each statistic, a row for each replicate. All see the same resamples."""
    if (cases := max(ranking.positive.size, ranking.negative.size)) > EXACT_INTEGERS:
        raise InputError(
            _(
                "The bootstrap draws at most 2^53 cases of a class, but the counts add up to {cases}.",
                cases=f"{cases:.3g}",
            )
        )
    steps = len(ranking.positive.keys)
    positives = _urn(ranking.positive, np.arange(steps + 1))
    before, through = ranking.negatives_around_steps()
    negatives = _urn(ranking.negative, np.concatenate([before, [0], through, [len(ranking.negative.keys)]]))

    by_subject = _drawing_subjects(ranking) if ranking.positive.subjects else None

    def curve(of_positives: Floats | Indices, of_negatives: Floats | Indices) -> Curve:
        fp = negatives.totals(of_negatives)
        return Curve(positives.totals(of_positives), fp[steps:-1], fp[:steps], float(fp[-1]), ranking.scale)

    def replicate(generator: "np.random.Generator") -> list[Sequence[float] | Floats]:
        hits, misses = by_subject(generator) if by_subject else (positives.draw(generator), negatives.draw(generator))
        drawn, out_of_bag = curve(hits[0], misses[0]), cache(lambda: curve(hits[1](), misses[1]()))
        return [statistic(drawn, out_of_bag) for statistic in statistics]

    def run(numbers: Indices) -> list[list[Sequence[float] | Floats]]:
        generator = np.random.default_rng([SEED, *numbers[:1]])
        return [replicate(generator) for _number in numbers]

    batches = np.array_split(np.arange(replicates or default_replicates(ranking)), 40)
    rows, work = [], 10 * steps + 2 * _rows_of_subjects(ranking)
    for first in range(0, len(batches), 2):
        for batch in run_in_parallel(partial(run, batches[first]), partial(run, batches[first + 1]), size=work):
            rows += batch
        progress.report((first + 2) / len(batches))
    return [np.array(own) for own in zip(*rows, strict=True)]
