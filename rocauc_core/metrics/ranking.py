"""The one primitive: each class sorted once, and the ROC curve's steps between them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from rocauc_core.errors import InputError
from rocauc_core.i18n import _
from rocauc_core.metrics.arguments import (
    as_amounts,
    as_labels,
    as_scores,
    as_subjects,
    require_finite,
    require_flag,
    require_number,
    require_result,
)
from rocauc_core.metrics.arrays import (
    blocks,
    dot,
    gathered,
    over_blocks,
    run_in_parallel,
    running_total,
    select_where,
    sorted_with_order,
)
from rocauc_core.predictions import Bools, Floats, Indices

Sign = Literal[1, -1]  # key = sign × score


@dataclass(frozen=True, eq=False)
class WeightedRows:
    """The rows of a class with sampling weights, best first. Tied rows lie between two `edges`."""

    edges: Indices | slice
    counts: Floats | None
    weights: Floats


@dataclass(frozen=True, eq=False)
class SubjectRows:
    """The rows of a class, best first, with their subjects. Tied rows lie between two `starts`."""

    starts: Indices
    codes: Indices  # below `count`
    mass: Floats
    count: int


@dataclass(frozen=True, eq=False)
class ClassScores:
    """One class, best first. Keys are its distinct scores, signed so that best first is ascending."""

    keys: Floats
    mass: Floats  # running total of count × weight, from zero
    squares: Floats  # running total of count × weight², for variances
    size: float  # observations: counts enlarge it, weights do not
    rows: WeightedRows | None = None
    tails: tuple[Floats, Floats] | None = None  # both totals from the other end, where subtraction would lose them
    subjects: SubjectRows | None = None

    @property
    def total(self) -> float:
        return float(self.mass[-1])

    @property
    def effective_size(self) -> float:
        return (
            effective_size(self.total, float(self.squares[-1]))
            if (self.rows or self.subjects) and self.size
            else self.size
        )

    def beyond(self, reached: Any) -> tuple[Any, Any]:
        """The mass and the squares that lie after the first `reached` distinct scores."""
        if self.tails:
            return self.tails[0][reached], self.tails[1][reached]
        return self.mass[-1] - self.mass[reached], self.squares[-1] - self.squares[reached]

    def key_total(self, start: int, stop: int) -> float:
        """The sum of mass × key over some of the distinct scores."""
        return sum(dot(self.keys[part], self.mass[1:][part] - self.mass[part]) for part in blocks(stop, start))

    def reached(self, keys: Any) -> Any:
        """How many distinct scores are at least as good as each key."""
        return np.searchsorted(self.keys, keys, side="right")


@dataclass(frozen=True, eq=False)
class Curve:
    """The ROC curve as one step for each distinct score of a positive.

    Step i runs from (fp_before[i], tp[i]) to (fp[i + 1], tp[i + 1]); between steps only negatives are passed.
    Index 0 of `tp` and `fp` is "flag nobody". Every optimal cut-off ends a step.
    """

    tp: Floats
    fp: Floats
    fp_before: Floats
    negatives: float
    scale: tuple[float, float]  # what one positive and one negative stand for in the population
    is_share_given: bool = field(default=False, kw_only=True)  # the prevalence was set, not observed

    @property
    def positives(self) -> float:
        return float(self.tp[-1])

    @property
    def population(self) -> float:
        # Rounded so that a corrected list of 1,000 is not 999.9999999999999 long.
        return float(f"{self.scale[0] * self.positives + self.scale[1] * self.negatives:.15g}")

    @property
    def prevalence(self) -> float:
        return self.scale[0] * self.positives / self.population

    @property
    def rises(self) -> Floats:
        return np.diff(self.tp)

    def flagged(self, steps: Any) -> Any:
        """How many of the population are flagged at the end of some steps."""
        return self.scale[0] * self.tp[steps] + self.scale[1] * self.fp[steps]

    def of_pieces(self, measure: Callable[["Curve"], float], steps: int | None = None) -> list[float]:
        """Measure the first `steps`, or all, in stretches that each start where the one before ended."""

        def of_piece(block: slice) -> float:
            ends = slice(block.start, block.stop + 1)
            return measure(Curve(self.tp[ends], self.fp[ends], self.fp_before[block], self.negatives, self.scale))

        return over_blocks(of_piece, len(self.fp_before) if steps is None else steps)

    def in_population(self, *, prevalence: float | None = None, size: float | None = None) -> Self:
        """The same curve for a population with another share of positives, or of another size."""
        if prevalence is None and size is None:
            return self
        if prevalence is not None:
            require_number("prevalence", prevalence, 0, 1, ends="()")
        if size is not None:
            require_number("size", size, 0, ends="()")
        total = self.population if size is None else size
        if prevalence is None:
            growth = total / self.population
            return replace(self, scale=(self.scale[0] * growth, self.scale[1] * growth))
        scale = prevalence * total / self.positives, (1 - prevalence) * total / self.negatives
        return replace(self, scale=scale, is_share_given=True)


@dataclass(frozen=True, eq=False)
class Ranking(Curve):
    positive: ClassScores
    negative: ClassScores
    sign: Sign
    around: tuple[Indices, Indices] | None = None  # kept under weights, whose variances need them again

    def score(self, keys: Any) -> Any:
        return self.sign * keys + 0.0  # adding zero turns -0.0 into 0.0

    @property
    def score_range(self) -> tuple[float, float]:
        ends = [float(self.score(side.keys[end])) for side in (self.positive, self.negative) for end in (0, -1)]
        return min(ends), max(ends)

    @property
    def is_probability(self) -> bool:
        return are_probabilities(self.sign, *self.score_range)

    def negatives_around_steps(self) -> tuple[Indices, Indices]:
        """For each step, how many distinct negative scores come before it, and how many up to its end."""
        return self.around or locate(self.negative.keys, self.positive.keys)


def rank(
    labels: ArrayLike,
    scores: ArrayLike,
    *,
    positive: object = None,
    counts: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    subjects: ArrayLike | None = None,
    lower_is_positive: bool = False,
) -> Ranking:
    """Rank a model's scores once; every metric is then a search or a short pass over the result.

    Labels are 0/1, -1/1 or booleans; otherwise name the `positive` value, and all others are negative.
    `counts` repeat rows. `weights` are sampling weights: they change estimates but do not enlarge the sample.
    Rows with the same id in `subjects` count as one in every interval.

    >>> rank([0, 0, 0, 1, 0, 1], [0.1, 0.2, 0.4, 0.7, 0.8, 0.9]).prevalence
    0.3333333333333333
    """
    require_flag("lower_is_positive", lower_is_positive)
    is_positive = as_labels(labels, positive)
    size = len(is_positive)
    values = as_scores(scores, "scores", size)
    amounts = as_amounts(counts, "counts", size), as_amounts(weights, "weights", size), as_subjects(subjects, size)
    sign: Sign = 1 if lower_is_positive else -1
    positives, negatives = run_in_parallel(
        lambda: sort_class(is_positive, values, sign, *amounts),
        lambda: sort_class(~is_positive, values, sign, *amounts),
        size=size,
    )
    return merge(positives, negatives, sign)


def are_probabilities(sign: Sign, low: float, high: float) -> bool:
    return sign == -1 and low >= 0 and high <= 1


def effective_size(mass: float, squares: float) -> float:
    """How many observations of equal weight would be as precise (Kish 1965)."""
    return float(f"{mass**2 / squares:.9g}")  # rounded, so that equal weights give exactly their number


def require_ranking(value: object, name: str = "ranking") -> None:
    require_result(name, value, Curve, "rank")


def merge(positives: ClassScores, negatives: ClassScores, sign: Sign) -> Ranking:
    require_both_classes(positives.size, negatives.size)
    steps = len(positives.keys)
    fp, fp_before = np.zeros(steps + 1), np.empty(steps)
    around = (np.empty(steps, np.intp), np.empty(steps, np.intp)) if negatives.rows else None

    def fill(block: slice) -> None:
        # Each block searches only its own stretch of the negatives, which then stays in the processor's cache.
        keys = positives.keys[block]
        low, high = np.searchsorted(negatives.keys, keys[[0, -1]])
        low = min(low, len(negatives.keys) - 1)
        before, through = locate(negatives.keys[low : high + 1], keys)
        fp_before[block], fp[1:][block] = negatives.mass[low:].take(before), negatives.mass[low:].take(through)
        if around:
            around[0][block], around[1][block] = low + before, low + through

    over_blocks(fill, steps)
    return Ranking(positives.mass, fp, fp_before, negatives.total, (1.0, 1.0), positives, negatives, sign, around)


def require_both_classes(positives: float, negatives: float) -> None:
    if not (positives and negatives):
        raise InputError(_("The labels hold only one class. A ROC curve needs both positives and negatives."))


def locate(distinct: Floats, keys: Floats) -> tuple[Indices, Indices]:
    """How many of the sorted `distinct` values lie below each key, and how many at or below it."""
    before = np.searchsorted(distinct, keys)
    return before, before + (distinct.take(before, mode="clip") == keys)


def sort_class(
    members: Bools,
    scores: Floats,
    sign: int,
    counts: Floats | None,
    weights: Floats | None,
    subjects: Indices | None = None,
) -> ClassScores:
    for amounts in (counts, weights):
        if amounts is not None:
            members = members & (amounts > 0)
    side = _sorted_class(members, scores, sign, counts, weights)
    if subjects is None:
        return side
    keys, rows = sorted_with_order(scores, members, sign)
    mass = np.ones(len(rows))
    for amounts in (counts, weights):
        mass *= 1 if amounts is None else amounts[rows]
    starts = np.arange(len(keys) + 1)[ties(keys)[1]]
    return replace(side, subjects=SubjectRows(starts, subjects[rows], mass, int(subjects.max(initial=0)) + 1))


def _sorted_class(
    members: Bools, scores: Floats, sign: int, counts: Floats | None, weights: Floats | None
) -> ClassScores:
    if counts is None and weights is None:
        keys = select_where(scores, members)
        keys *= sign
        keys.sort()
        require_finite("scores", keys[:1], keys[-1:])
        distinct, edges = ties(keys)
        mass = np.arange(len(keys) + 1.0) if isinstance(edges, slice) else edges.astype(np.float64)
        return ClassScores(distinct, mass, mass, len(keys))

    keys, order = sorted_with_order(scores, members, sign)
    require_finite("scores", keys[:1], keys[-1:])
    distinct, edges = ties(keys)
    counts, weights = (None if amounts is None else gathered(amounts, order) for amounts in (counts, weights))
    size = len(keys) if counts is None else float(counts.sum())
    if weights is None:
        assert counts is not None
        mass = running_total(counts)[edges]
        return ClassScores(distinct, mass, mass, size, tails=_tails(counts, counts, mass, mass, edges))
    amounts = weights if counts is None else weights * counts
    squared = order.view(np.float64)  # the order is spent
    mass, squares = run_in_parallel(
        lambda: running_total(amounts)[edges],
        lambda: running_total(np.multiply(amounts, weights, out=squared))[edges],
        size=len(keys) // 10,
    )
    tails = _tails(amounts, squared, mass, squares, edges)
    return ClassScores(distinct, mass, squares, size, WeightedRows(edges, counts, weights), tails)


def _tails(
    amounts: Floats, squared: Floats, mass: Floats, squares: Floats, edges: Indices | slice
) -> tuple[Floats, Floats] | None:
    """Totals from the worst score up, only where the last row is too light to show in the running totals."""
    if not len(amounts) or (amounts[-1] > 1e-10 * mass[-1] and squared[-1] > 1e-13 * squares[-1]):
        return None
    return running_total(amounts[::-1])[::-1][edges], running_total(squared[::-1])[::-1][edges]


def ties(keys: Floats) -> tuple[Floats, Indices | slice]:
    """The distinct values of sorted keys, and an index that picks the ends of their runs from a running total."""
    starts = np.ones(len(keys) + 1, dtype=np.bool_)
    np.not_equal(keys[1:], keys[:-1], out=starts[1:-1])
    if starts.all():
        return keys, slice(None)
    edges = np.flatnonzero(starts)
    return keys[edges[:-1]], edges
