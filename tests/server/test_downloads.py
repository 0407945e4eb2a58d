import tempfile
import threading

import numpy as np
import pytest

from rocauc_core import InputError, progress
from rocauc_core.mailing.rows import as_xlsx, ranked_rows
from rocauc_core.server import downloads
from rocauc_core.server.downloads import Downloads
from tests.samples import csv_of, load


def test_a_cancelled_workbook_stops_and_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    table = load(csv_of(label=[0, 1] * 25_000, score=np.random.default_rng(0).random(50_000))).table
    reached, go_on, own = threading.Event(), threading.Event(), Downloads()

    report = progress.report

    def pausing(done):
        if done > 0 and not go_on.is_set():
            reached.set()
            go_on.wait(60)
        report(done)

    monkeypatch.setattr(progress, "report", pausing)
    download = own.start("list.xlsx", lambda: as_xlsx(ranked_rows(table, np.arange(49_999))))
    assert reached.wait(60) and own.is_building("list.xlsx") and not list(tmp_path.iterdir())
    own.clear()
    go_on.set()
    download.wait(60)
    assert (download.is_building, download.content, download.failure) == (False, None, None)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("error", "told"), [(InputError("Too long."), "Too long."), (KeyError("secret"), "log")])
def test_a_failure_is_told_without_its_insides(error, told):
    def build():
        raise error

    (download := Downloads().start("list.csv", build)).wait(60)
    assert told in download.failure and "secret" not in download.failure


def test_a_finished_file_is_kept_only_for_a_while(monkeypatch):
    own = Downloads()
    own.start("list.csv", lambda: b"rows").wait(60)
    assert (own.drop_expired(), len(own.all)) == (False, 1)
    monkeypatch.setattr(downloads, "KEEP_SECONDS", -1)
    assert (own.drop_expired(), own.all) == (True, [])
