import numpy as np
import pandas as pd
import pytest

from rocauc_core.metrics.calendar import periods_of

FREQUENCIES = {"day": "D", "week": "W-SUN", "month": "M", "quarter": "Q", "year": "Y"}


@pytest.mark.parametrize("period", FREQUENCIES)
def test_days_fall_into_the_periods_that_pandas_gives(period):
    days = np.arange("1968-11-15", "1972-02-10", dtype="datetime64[D]")
    expected = pd.factorize(pd.DatetimeIndex(days).to_period(FREQUENCIES[period]))[0]
    firsts, codes = periods_of(days, period)
    assert codes.tolist() == expected.tolist()
    assert firsts.tolist() == days[np.diff(expected, prepend=-1) > 0].tolist()
