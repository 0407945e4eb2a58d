"""A column as a few levels, and the runs of levels that a sentence can name."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from rocauc_core.metrics.ranking import ClassScores
from rocauc_core.predictions import Floats

MOST_LEVELS = 200
_SHARES = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
# Up to so many whole numbers may be codes, such as those of stores, so each is also tried by itself.
MOST_CODES = 60

Codes = NDArray[np.uint8]
Span = tuple[int, int]  # a first level, and the one after the last


@dataclass(frozen=True, eq=False)
class Feature:
    """A row's level is `codes[row]`. The last level is that of rare values or, among numbers, of empty cells."""

    column: str
    codes: Codes
    spans: Sequence[Span]
    in_pairs: int  # how many of the spans are also tried with another column's
    values: Sequence[str] = ()  # each level's, for categories
    tops: Sequence[float] = ()  # each level's highest number, for numbers
    is_exact: bool = False  # a level holds only its top

    @property
    def levels(self) -> int:
        return len(self.values or self.tops) + 1

    @cached_property
    def members(self) -> Floats:
        """For each span, 1 at its levels."""
        (first, stop), levels = np.transpose(self.spans), np.arange(self.levels)
        return np.asarray((first[:, None] <= levels) & (levels < stop[:, None]), np.float64)

    def widened(self, span: Span) -> Span:
        """Up to the next cuts. A weakness seldom ends just where a range does."""
        edges = {edge for first, stop in self.spans for edge in (first, stop) if stop - first > self.is_exact}
        if not self.tops or span[0] == len(self.tops) or (self.is_exact and span[1] - span[0] == 1):
            return span
        below, above = [edge for edge in edges if edge < span[0]], [edge for edge in edges if edge > span[1]]
        return max(below, default=span[0]), min(min(above, default=span[1]), len(self.tops))


def of_categories(column: str, values: Sequence[str], codes: Codes) -> Feature:
    return Feature(column, codes, [(level, level + 1) for level in range(len(values))], len(values), values)


def of_numbers(column: str, numbers: Floats, ordered: ClassScores) -> Feature:
    """`ordered` holds the numbers of the rows in use, ascending."""
    distinct, cuts = ordered.keys, round_cuts(ordered, _SHARES)
    is_exact = len(distinct) <= len(_SHARES) or (len(distinct) <= MOST_CODES and not (distinct % 1).any())
    tops = distinct if is_exact else np.append(cuts, distinct[-1])
    edges = [0, *np.searchsorted(tops, cuts, side="right").tolist(), len(tops)]
    runs = {(edges[low], edges[high]): high - low for low, high in combinations(range(len(edges)), 2)}
    paired = [span for span, steps in runs.items() if span[0] == 0 or span[1] == len(tops) or steps in (2, 4)]
    paired += [(level, level + 1) for level in range(0 if is_exact else len(tops), len(tops) + 1)]
    paired = [span for span in dict.fromkeys(paired) if span != (0, len(tops))]
    spans = list(dict.fromkeys([*paired, *(span for span in runs if span != (0, len(tops)))]))
    return Feature(column, levels_of(numbers, tops[:-1]), spans, len(paired), (), tops.tolist(), is_exact)


def levels_of(numbers: Floats, cuts: Floats) -> Codes:
    """How many cuts each number is over. NaN gets a level after the highest."""
    codes: Codes = np.isnan(numbers).view(np.uint8) * np.uint8(len(cuts) + 1)
    for cut in cuts:  # several times as fast as a binary search
        codes += (numbers > cut).view(np.uint8)
    return codes


def round_cuts(ordered: ClassScores, shares: Sequence[float]) -> Floats:
    """Round numbers with about these shares at or below them. No range between them is empty."""
    keys, cuts = ordered.keys, {}
    for share in shares if len(keys) > 1 else ():
        slack = min(0.03, share / 4, (1 - share) / 4)
        places = np.searchsorted(ordered.mass[1:], ordered.total * np.array([share - slack, share, share + slack]))
        cut = _roundest(*keys[np.minimum(places, len(keys) - 2)].tolist())
        cuts[int(ordered.reached(cut))] = cut
    return np.sort(list(cuts.values()))


def _roundest(low: float, best: float, high: float) -> float:
    if low <= 0 <= high:
        return 0.0
    start = math.floor(math.log10(abs(best)))
    for power in range(start, max(start - 15, -300), -1):
        for step in (10, 5, 1):
            if low <= (near := float(f"{round(best / 10.0**power / step) * step}e{power}")) <= high:
                return near
    return best
