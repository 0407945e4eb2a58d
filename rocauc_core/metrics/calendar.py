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


def distinct_days(dates: Dates, wanted: Bools) -> tuple[list[datetime.date], NDArray[np.int32]]:
    """The days of the `wanted` rows, in order, and each row's place among them, or -1."""
    numbers = dates.view(np.int64)
    before = int((numbers if wanted.all() else numbers[wanted]).min()) - 1
    offsets = numbers - before
    offsets[~wanted] = 0
    present = np.flatnonzero(np.bincount(offsets)[1:]) + 1
    places = np.full(present[-1] + 1, -1, np.int32)
    places[present] = np.arange(len(present))
    return (present + before).astype("datetime64[D]").tolist(), places.take(offsets)


def periods_of(days: list[datetime.date], period: Period) -> tuple[list[str], Indices]:
    names, codes = np.unique([name(day, period) for day in days], return_inverse=True)
    return names.tolist(), codes


def sensible_period(days: list[datetime.date], rarer: Floats) -> Period:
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
