"""The search for places where a model ranks clearly worse.

Binned counts rate every place, and the best few are tested exactly, with Bonferroni's correction for all of them.
Unlike a search on half of the rows, that uses every row and draws nothing. A spot's rows are then set aside, so
that the next search does not find its echoes.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import NormalDist

import numpy as np

from rocauc_core import progress
from rocauc_core.metrics import cells
from rocauc_core.metrics.cells import Binned
from rocauc_core.metrics.delong import AucEstimate
from rocauc_core.metrics.features import Feature, Span
from rocauc_core.metrics.groups import Group
from rocauc_core.predictions import Bools, Indices

ALPHA = 0.025  # for single columns, and again for pairs
LEAST_GAP, LEAST_CASES, LARGEST_SHARE, MOST_SPOTS = 0.05, 20, 2 / 3, 8
_MOST_PAIRED, _MOST_ROWS_TIMES_PAIRS, _TESTED_EXACTLY = 30, 500_000_000, 8
_COST_OF_A_PAIR = 16  # in z²

Condition = tuple[Feature, Span]
Measuring = Callable[[Indices], Group]


@dataclass(frozen=True, eq=False)
class Spot:
    conditions: tuple[Condition, ...]
    rows: Indices
    inside: Group
    elsewhere: Group
    z: float


@dataclass(frozen=True, eq=False)
class Search:
    spots: list[Spot]
    searched: list[str]
    paired: list[str]
    telling: list[str]  # columns that give the label or the score away
    places: int
    missable: dict[float, float]  # for a share of the rows, the gap in AUC that would be found four times in five


@dataclass(frozen=True, eq=False)
class _Place:
    """The weakest of one column or pair, and how many it was chosen from."""

    conditions: tuple[Condition, ...]
    z: float
    narrowing: float  # what the AUC elsewhere loses within the cells of these columns
    rivals: int

    @property
    def features(self) -> list[Feature]:
        return [feature for feature, _span in self.conditions]


def is_enough(whole: AucEstimate) -> bool:
    return min(*whole.effective, *whole.subjects or ()) >= 2 * LEAST_CASES


def search(features: Sequence[Feature], rows: Binned, whole: AucEstimate, measure: Measuring) -> Search:
    telling = [each for each in features if cells.gives_away(rows.counted([each]))]
    features = [each for each in features if each not in telling]
    singles = list(_rated([[each] for each in features], rows, whole))
    most = min(_MOST_PAIRED, int((2 * _MOST_ROWS_TIMES_PAIRS / len(rows.rows)) ** 0.5))
    promising = [place.features[0] for place in sorted(singles, key=lambda place: -place.z)[:most]]
    paired = [each for each in features if each in promising]
    pairs = list(_rated(list(combinations(paired, 2)), rows, whole))
    # The pairs were picked by their results, so those that were passed over count too.
    passed_over = math.comb(len(singles), 2) / max(math.comb(len(paired), 2), 1)
    tests = sum(place.rivals for place in singles), sum(place.rivals for place in pairs)
    needed = [-NormalDist().inv_cdf(ALPHA / max(count, 1)) for count in (tests[0], tests[1] * passed_over)]

    spots, rest, places = list[Spot](), rows, singles + pairs
    while len(spots) < MOST_SPOTS and (best := _best(places, rest, needed, measure)):
        members = _members(best.conditions, rows)
        inside, elsewhere = rows.rows[members], rows.rows[~members]
        spots.append(Spot(best.conditions, inside, measure(inside), measure(elsewhere), best.z))
        near = _members([(each, each.widened(span)) for each, span in best.conditions], rest)
        if near.mean() < 0.2:  # which changes too little to bring up a place that was far from the bar
            places = [place for place in places if place.z > needed[len(place.conditions) - 1] - 1.5]
        rest = rest.without(near)
        places = list(_rated([place.features for place in places], rest, whole))
    # With the rows of an earlier spot back in, what is said about a later one must still hold.
    spots = [spot for spot in spots if spot.inside.estimate.auc < spot.elsewhere.estimate.auc]
    spots.sort(key=lambda spot: -spot.z)
    searched, in_pairs, left_out = ([each.column for each in group] for group in (features, paired, telling))
    return Search(spots, searched, in_pairs, left_out, sum(tests), _missable(whole, max(needed)))


def _spread(estimate: AucEstimate) -> float:
    return 1 / estimate.effective[0] + 1 / estimate.effective[1]


def _members(conditions: Sequence[Condition], rows: Binned) -> Bools:
    within = [(rows.codes(each) >= first) & (rows.codes(each) < stop) for each, (first, stop) in conditions]
    return np.asarray(np.logical_and.reduce(within))


def _rated(sets: Sequence[Sequence[Feature]], rows: Binned, whole: AucEstimate) -> Iterator[_Place]:
    """The weakest place of each set of features, by the bins alone."""
    variance = max(whole.variance / _spread(whole), 1e-12)
    for done, features in enumerate(sets):
        if done % 20 == 19:
            progress.report(done / len(sets))
        counts = rows.counted(features)
        total, inside = counts.reshape(-1, 2, cells.BINS).sum(axis=0), cells.in_spans(counts, features)
        tallied, masses = cells.tallies(inside), total.sum(axis=1)
        own = [tallied[..., side] * rows.cases_per_mass[side] for side in (0, 1)]
        sizes = [*own, *(masses[side] * rows.cases_per_mass[side] - own[side] for side in (0, 1))]
        is_judged = np.minimum.reduce(sizes) >= LEAST_CASES - 1e-6
        is_judged &= tallied[..., 0] + tallied[..., 1] <= LARGEST_SHARE * masses.sum()
        if not is_judged.any():
            continue
        beside = cells.auc_beside(counts, features)
        gaps, errors = (
            beside - cells.auc_of(tallied),
            np.sqrt(variance * sum(1 / np.maximum(each, 1) for each in sizes)),
        )
        z = np.where(is_judged, np.where(gaps > 0.8 * LEAST_GAP, gaps, 0) / errors, -1)
        at = np.unravel_index(z.argmax(), z.shape)
        conditions = tuple((each, each.spans[int(number)]) for each, number in zip(features, at, strict=True))
        narrowing = float(cells.auc_of(cells.tallies(total - inside[at])) - beside[at])
        yield _Place(conditions, float(z[at]), max(narrowing, 0), int(is_judged.sum()))


def _best(places: list[_Place], rows: Binned, needed: list[float], measure: Measuring) -> _Place | None:
    def merit(place: _Place) -> float:
        """A second condition must earn its place: it can always trim a few rows that happen to be good."""
        return place.z**2 - _COST_OF_A_PAIR * (len(place.conditions) - 1)

    hopeful = [place for place in places if place.z > needed[len(place.conditions) - 1] - 0.5]
    passed: list[_Place] = []
    for place in sorted(hopeful, key=merit, reverse=True)[:_TESTED_EXACTLY]:
        if passed and place.z < 0.85 * passed[0].z:
            continue
        members = _members(place.conditions, rows)
        z = _z(measure(rows.rows[members]), measure(rows.rows[~members]), place.narrowing)
        passed += [replace(place, z=z)] * (z > needed[len(place.conditions) - 1])
    return max(passed, key=merit, default=None)


def _z(spot: Group, rest: Group, narrowing: float) -> float:
    inside, elsewhere = spot.estimate, rest.estimate
    fewest = min(size for each in (inside, elsewhere) for size in (*each.effective, *(each.subjects or ())))
    if fewest < LEAST_CASES or not (gap := elsewhere.auc - narrowing - inside.auc) >= LEAST_GAP:
        return 0.0
    # A high AUC has a long lower tail. Its variance halfway to what was seen allows for that.
    if_alike = elsewhere.variance * _spread(inside) / _spread(elsewhere)
    z = gap / math.sqrt(max(if_alike, (if_alike + inside.variance) / 2) + elsewhere.variance + 1e-12)
    if inside.subjects or min(inside.effective) < 0.9 * min(inside.positives, inside.n - inside.positives):
        # The variance then rests on a few subjects or heavy rows. This is near to Student's t as a normal deviate.
        return math.sqrt(fewest * math.log1p(z**2 / fewest))
    return z


def _missable(whole: AucEstimate, needed: float) -> dict[float, float]:
    """The variance in a weak spot is taken to be that of guessing."""
    variance, power = (whole.variance + _spread(whole) / 12) / 2, NormalDist().inv_cdf(0.8)
    errors = {share: math.sqrt(variance / (share * (1 - share))) for share in (0.05, 0.25)}
    return {
        share: max(needed * error, LEAST_GAP) + power * error
        for share, error in errors.items()
        if share * min(whole.effective) >= LEAST_CASES
    }
