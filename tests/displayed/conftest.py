import pytest

pytest.register_assert_rewrite("tests.displayed.checks")

from tests.displayed.cases import CASES  # noqa: E402
from tests.displayed.oracle import Review  # noqa: E402


@pytest.fixture(scope="package", params=CASES)
def truth(request):
    return Review(CASES[request.param])
