import numpy as np
import pytest

from rocauc_core.formatting import money


@pytest.mark.parametrize("kind", [int, float, np.int64, np.float64])
def test_money_takes_any_kind_of_number(kind):
    assert [money(kind(amount)) for amount in (0, 80, -7, 50_000)] == ["0", "80", "-7", "50,000"]
