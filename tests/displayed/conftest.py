import pytest

from tests.displayed.cases import CASES
from tests.displayed.oracle import Review


@pytest.fixture(scope="package", params=CASES)
def truth(request):
    return Review(CASES[request.param])
