import gc
import os

import pytest

pytest.register_assert_rewrite("tests.displayed.checks")


@pytest.fixture
def write(tmp_path):
    def write(content, name="input.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture(autouse=True, scope="session")
def no_real_store(tmp_path_factory):
    os.environ["ROCAUC_DATA_DIR"] = str(tmp_path_factory.mktemp("data") / "store")


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("ROCAUC_DATA_DIR", str(tmp_path / "store"))
    return tmp_path / "store"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs everything, so a skip there means that something went untested."""
    outcome = yield
    if outcome.skipped and os.environ.get("CI"):
        outcome.outcome, outcome.longrepr = "failed", f"Skipped in CI: {outcome.longrepr}"
    return outcome


def pytest_collection_finish():
    """The libraries' objects stay for good, and would be searched for cycles again and again."""
    gc.freeze()
    gc.set_threshold(50_000)
