import subprocess
import sys
import time
import zipfile
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.driver import own_port, serving
from tests.samples import csv_of, matrix, scored

ROOT = Path(__file__).parents[2]


def test_a_wheel_serves_a_deep_link_from_anywhere_on_a_cold_server(visit, tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    # Marks this copy, to show that it is the one being served.
    page = tmp_path / "site/rocauc_core/_app/pages/gain.py"
    page.write_text(page.read_text(encoding="utf-8") + "\nst.text('from the wheel')\n", encoding="utf-8")
    with serving(own_port(), cwd=tmp_path, PYTHONPATH=str(tmp_path / "site")) as (url, _process):
        app = visit(f"{url}/gain", locale="ja")
        expect(app.main).to_contain_text("ゲインチャート")
        expect(app.main).to_contain_text("from the wheel")
        app.page.goto("about:blank")


def test_visitors_see_only_their_own_data(visit, write):
    """The files have one name and differ in one cell, which a cache that samples its input would miss."""
    labels, scores, _counts = scored(11, 60_000)
    visitors = {}
    for score in (0.0, 1.0):
        scores[30_000] = score
        app = visit()
        app.upload(write(csv_of(label=labels * 1, score=scores)))
        visitors[app] = matrix(labels, scores, 0.4)
    for app, expected in visitors.items():
        app.type("Exact threshold", 0.4)
        assert app.matrix() == expected
    expect(visit().main).to_contain_text("AUC 0.875")


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems report memory differently")
def test_memory_comes_back_after_clearing_and_after_leaving(visit, write):
    path = write("label,score,note\n" + f"1,0.9,{'x' * 1000}\n0,0.1,y\n" * 300_000)
    with serving(own_port(), ROCAUC_KEEP_MINUTES="0") as (url, process):
        app, server = visit(url), psutil.Process(process)
        for leave in (lambda: app.click("Clear data"), lambda: app.page.goto("about:blank")):
            app.upload(path)
            target = server.memory_info().rss - 0.9 * path.stat().st_size
            leave()
            for _look in range(180):
                if server.memory_info().rss < target:
                    break
                time.sleep(0.5)
            assert server.memory_info().rss < target


def test_when_memory_is_short_a_large_upload_is_refused_and_the_rest_works(visit, write):
    with serving(own_port(), ROCAUC_MAX_MEMORY_MB="1") as (url, _process):
        app = visit(url)
        expect(app.sidebar).to_contain_text("short of memory")
        app.upload(write("label,score\n" + "1,0.5\n0,0.2\n" * 100_000))
        expect(app.main).to_contain_text("not enough free memory")
        app.go("roc")
        app.type("Exact threshold", 0.75)
        assert app.matrix() == (1, 1, 3, 1)
        app.page.goto("about:blank")


def test_an_upload_that_no_longer_fits_when_it_arrives_gets_a_sentence(visit, write):
    """The uploader allows 4 MB, however short memory is."""
    with serving(own_port(), ROCAUC_MAX_MEMORY_MB="1") as (url, _process):
        app = visit(url, viewport={"width": 390, "height": 844})
        app.page.get_by_test_id("stExpandSidebarButton").click()
        app.upload(write("label,score\n" + "1,0.5\n0,0.2\n" * 300_000))
        expect(app.sidebar.get_by_text("not enough free memory")).to_be_in_viewport()
        app.upload(write("label,score\n1,0.9\n0,0.1\n"))
        expect(app.main).to_contain_text("AUC 1.000")
        app.page.goto("about:blank")
