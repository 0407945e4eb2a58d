"""Dates as days, weeks, months, quarters or years."""

import datetime
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from rocauc_core.predictions import Bools, Dates, Floats, Indices

Period = Literal["day", "week", "month", "quarter", "year"]

# A sensible period gives at most so many points, each with at least so many cases of the rarer class.
_MOST_POINTS, _LEAST_CASES = 36, 30
_LEAST_MONTHS = 6  # from which people think in months


def name(day: datetime.date, period: Period) -> str:
    """Names of one period sort in time. Weeks are those of ISO 8601."""
    if period == "quarter":
        return f"{day.year:04}-Q{(day.month + 2) // 3}"
    if period == "week":
        return "{:04}-W{:02}".format(*day.isocalendar())
    return day.isoformat()[: {"day": 10, "month": 7, "year": 4}[period]]


class Days:
    """The days of the `wanted` rows."""

    def __init__(self, dates: Dates, wanted: Bools) -> None:
        numbers = dates.view(np.int64)
        before = int((numbers if wanted.all() else numbers[wanted]).min()) - 1
        self._of_row = numbers - before
        self._of_row[~wanted] = 0
        self._present = np.flatnonzero(np.bincount(self._of_row)[1:]) + 1
        self.distinct: Dates = (self._present + before).astype("datetime64[D]")

    def cases(self, rows: Indices, counts: Floats | None) -> Floats:
        """Of some rows, on each distinct day."""
        totals = np.bincount(self._of_row.take(rows), None if counts is None else counts[rows], self._present[-1] + 1)
        return totals[self._present].astype(np.float64)

    def codes_of_rows(self, codes: Indices) -> NDArray[np.int16]:
        """From a code for each distinct day. A row that is not wanted gets -1."""
        by_day = np.full(self._present[-1] + 1, -1, np.int16)
        by_day[self._present] = codes
        return by_day.take(self._of_row)


def periods_of(days: Dates, period: Period) -> tuple[Dates, Indices]:
    """One day of each period, in order, and each day's place among the periods."""
    numbers, months = days.view(np.int64), days.astype("datetime64[M]").view(np.int64)
    weeks = (numbers + 3) // 7  # day 0 was a Thursday
    counted = {"day": numbers, "week": weeks, "month": months, "quarter": months // 3, "year": months // 12}
    _numbers, firsts, codes = np.unique(counted[period], return_index=True, return_inverse=True)
    return days[firsts], codes


def sensible_period(days: Dates, rarer: Floats) -> Period:
    """`rarer` has each day's cases of the rarer class. Dates that are all the first of a month give no days."""
    codes = {period: periods_of(days, period)[1] for period in get_args(Period)}
    # Of periods that group the days alike, the longest stays.
    by_size: dict[int, Period] = {int(each.max()) + 1: period for period, each in codes.items()}
    several = [period for size, period in sorted(by_size.items(), reverse=True) if size > 1] or ["day"]
    if codes["month"].max() + 1 >= _LEAST_MONTHS:
        several = [period for period in several if period not in ("day", "week")]

    def is_enough(period: Period) -> bool:
        cases = np.bincount(codes[period], rarer)
        return len(cases) <= _MOST_POINTS and bool(np.median(cases[cases > 0]) >= _LEAST_CASES if cases.any() else True)

    return next(filter(is_enough, several), several[-1])
