"""Variances where one subject has several rows: its rows' deviations are added up before they are squared."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rocauc_core.metrics.arrays import dot
from rocauc_core.metrics.ranking import ClassScores, Ranking, SubjectRows, locate
from rocauc_core.predictions import Floats

# With fewer subjects than this, a variance is itself so uncertain that intervals take Student's t.
FEW_SUBJECTS = 100


def rows_of(side: ClassScores) -> SubjectRows:
    assert side.subjects is not None
    return side.subjects


def per_subject(rows: SubjectRows, values: Floats | float = 1.0, part: slice = slice(None)) -> Floats:
    """Each subject's sum of mass × value, over some of a class's rows."""
    return np.bincount(rows.codes[part], (rows.mass * values)[part], rows.count).astype(np.float64)


def masses(ranking: Ranking) -> list[Floats]:
    return [per_subject(rows_of(side)) for side in (ranking.positive, ranking.negative)]


def deviations(ranking: Ranking, auc: float) -> list[Floats]:
    """For each class and row: the share of the other class that it is correctly ordered against, less the AUC."""
    positive, negative = ranking.positive, ranking.negative
    before, through = locate(positive.keys, negative.keys)
    of_positives = 1 - (ranking.fp_before + ranking.fp[1:]) / (2 * ranking.negatives)
    of_negatives = (positive.mass[before] + positive.mass[through]) / (2 * ranking.positives)
    pairs = (positive, of_positives), (negative, of_negatives)
    return [np.repeat(placements - auc, np.diff(rows_of(side).starts)) for side, placements in pairs]


def influences(ranking: Ranking, of_rows: Sequence[Floats]) -> list[Floats]:
    """What each subject adds to the AUC's error, through each class."""
    sides = ranking.positive, ranking.negative
    return [per_subject(rows_of(side), values) / side.total for side, values in zip(sides, of_rows, strict=True)]


def numbers(mass: Sequence[Floats]) -> tuple[int, int, int]:
    """How many subjects have a positive row, a negative one, and either."""
    return int(np.count_nonzero(mass[0])), int(np.count_nonzero(mass[1])), int(np.count_nonzero(mass[0] + mass[1]))


def variance(influence: Sequence[Floats], mass: Sequence[Floats]) -> float:
    """Obuchowski (1997), which is DeLong's where each subject has one row."""
    sizes = numbers(mass)
    if min(sizes) < 2:
        return math.nan
    terms = dot(influence[0], influence[0]), dot(influence[1], influence[1]), 2 * dot(influence[0], influence[1])
    total = sum(term * size / (size - 1) for term, size in zip(terms, sizes, strict=True))
    return total if total > 1e-28 else 0.0


def effective_size(side: ClassScores, deviation: Floats, influence: Floats, mass: Floats) -> float:
    """How many independent cases would be as precise: between the class's subjects and its rows."""
    rows, least = rows_of(side), side.total**2 / dot(mass, mass)
    apart, together = dot(rows.mass**2, deviation**2) / side.total**2, dot(influence, influence)
    most = min(side.effective_size, side.total**2 / dot(rows.mass, rows.mass))
    return float(np.clip(most * apart / together, least, max(most, least))) if together > 1e-28 else least


def t_factor(subjects: float) -> float:
    """What a variance is multiplied by, for a normal interval to be as wide as Student's."""
    if subjects >= FEW_SUBJECTS:
        return 1.0
    from scipy.special import ndtri, stdtrit

    return float(stdtrit(max(subjects - 1, 1), 0.975) / ndtri(0.975)) ** 2


def design_effect(sides: Sequence[ClassScores], reached: Sequence[int], powers: Sequence[int]) -> float:
    """How many times the variance of a rate exceeds that from independent rows; at least 1.

    The rate's log odds are the sum of `powers` × the logarithms of tp, fn, fp, tn, the positives and the negatives.
    """
    cells, squares, slopes, fewest = [], [], [], math.inf
    for number, (side, stop) in enumerate(zip(sides, reached, strict=True)):
        rows, flagged = rows_of(side), float(side.squares[stop])
        parts = slice(rows.starts[stop]), slice(rows.starts[stop], None)
        for part, square, power in zip(
            parts, (flagged, side.squares[-1] - flagged), powers[2 * number :], strict=False
        ):
            if power or powers[4 + number]:
                cells.append(cell := per_subject(rows, part=part))
                squares.append(float(square))
                slopes.append((power / cell.sum() if cell.any() else 0) + powers[4 + number] / side.total)
                fewest = min(fewest, int(np.count_nonzero(cell))) if power else fewest
    whole, independent = np.sum(cells, axis=0), float(np.dot(np.square(slopes), squares))
    if fewest < 5 or independent < 1e-20:  # too few to show how alike a subject's rows are, so each counts as one
        return max(dot(whole, whole) / sum(squares), 1.0) if whole.any() else 1.0
    influence, count = np.dot(slopes, cells), int(np.count_nonzero(whole))
    return max(dot(influence, influence) / independent * count / (count - 1) * t_factor(fewest), 1.0)


def discount(sides: Sequence[ClassScores]) -> float:
    """The factor on squared weights that makes all rows of a subject one case. It errs on the wide side."""
    if sides[0].subjects is None:
        return 1.0
    own = [per_subject(rows_of(side)) for side in sides]
    return max(dot(own[0] + own[1], own[0] + own[1]) / sum(float(side.squares[-1]) for side in sides), 1.0)


def discounted(ranking: Ranking) -> Ranking:
    """For methods that know only weights."""
    if ranking.positive.subjects is None:
        return ranking
    factor = discount(sides := (ranking.positive, ranking.negative))
    positive, negative = (replace(side, squares=side.squares * factor, tails=None) for side in sides)
    return replace(ranking, positive=positive, negative=negative)
