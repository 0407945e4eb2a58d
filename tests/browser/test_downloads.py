"""A visitor's rows reach only that visitor, and go when told."""

import os
import signal
import sys
import urllib.error
import urllib.request

import numpy as np
import psutil
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.browser.driver import own_port, serving
from tests.samples import csv_of


def customers(size, middle_name="same"):
    generator = np.random.default_rng(0)
    scores, names = generator.random(size).round(6), ["a name of about the usual length"] * size
    names[int(np.argsort(-scores)[size // 5])] = middle_name
    return csv_of(
        id=[f"C{row}" for row in range(size)], name=names, label=generator.random(size) < scores, score=scores
    )


def with_list(app, path, size):
    app.upload(path)
    app.go("gain")
    app.toggle("Make the mailing list")
    app.type("N, the number to list", size)
    return app


def test_each_visitor_gets_their_own_list_and_nobody_else_does(visit, write):
    """The two lists differ in one cell in the middle, which a hash of a sample would miss."""
    names = "first", "other"
    apps = [with_list(visit(), write(customers(60_000, name)), 25_000) for name in names]
    addresses = []
    for app, name in zip(apps, names, strict=True):
        with app.page.expect_download() as pending:
            app.page.get_by_role("button", name="Download the list (CSV)").click()
        content = pending.value.path().read_text("utf-8-sig")
        assert [each for each in names if f",{each}," in content] == [name]
        addresses.append(pending.value.url)

    def statuses(address):
        return [app.context.request.get(address).status for app in apps]

    assert list(map(statuses, addresses)) == [[200, 404], [404, 200]]
    with pytest.raises(urllib.error.HTTPError, match="404"):
        urllib.request.urlopen(addresses[0])
    apps[0].click("Clear data")
    assert list(map(statuses, addresses)) == [[404, 404], [404, 200]]


SLOW_SHEETS = """
import pathlib, tempfile, time
from rocauc_core import progress
from rocauc_core.mailing import rows

def slowly(*arguments, build=rows.as_sheets):
    with tempfile.TemporaryDirectory(prefix="rocauc-") as folder:
        while not pathlib.Path(folder, "go on").exists():
            progress.report(0.5)
            time.sleep(0.05)
    return build(*arguments)

rows.as_sheets = slowly
"""


@pytest.mark.skipif(sys.platform == "win32", reason="It stops the server with a signal")
def test_a_slow_file_is_built_once_follows_the_visitor_and_goes_with_cancel_clear_or_stop(visit, write, tmp_path):
    """On this server, a workbook's build has a folder, and waits there until it is told to go on."""
    path, temporary = write(customers(1000)), tmp_path / "temporary"
    temporary.mkdir()
    write(SLOW_SHEETS, "sitecustomize.py")

    def builds(number):
        for _look in range(300):
            if len(list(temporary.glob("rocauc-*"))) == number:
                return True
            app.page.wait_for_timeout(100)
        return False

    def start():
        app.click("Download the list (Excel)")
        expect(app.page.get_by_role("progressbar")).to_be_visible()
        assert builds(1)
        return next(temporary.glob("rocauc-*"))

    with serving(own_port(), TMPDIR=str(temporary), PYTHONPATH=str(tmp_path)) as (url, process):
        app = with_list(visit(url), path, 1000)
        first = start()
        for cost in (1, 2, 3):
            app.type("Cost per item", cost)
        app.go("learn")
        assert list(temporary.glob("rocauc-*")) == [first]
        with app.page.expect_download() as pending:
            (first / "go on").touch()
        assert pending.value.path().read_bytes().startswith(b"PK")
        expect(app.page.get_by_role("progressbar")).to_have_count(0)

        app.go("gain")
        for stop in ("Cancel", "Clear data"):
            start()
            app.click(stop)
            assert builds(0)
            expect(app.page.get_by_role("progressbar")).to_have_count(0)
        app.go("roc")
        with_list(app, path, 1000)
        start()
        app.page.goto("about:blank")
        os.kill(process, signal.SIGTERM)
        psutil.Process(process).wait(60)
        assert list(temporary.iterdir()) == []


def test_a_socket_from_an_unknown_origin_causes_no_outside_request(tmp_path):
    """The look-ups are replaced before the server starts, so that none can go out even if this fails."""
    asked = tmp_path / "asked"
    (tmp_path / "sitecustomize.py").write_text(
        "import pathlib, streamlit.net_util as net\n"
        f"net.get_external_ip = net.get_internal_ip = pathlib.Path({str(asked)!r}).touch\n"
        f"pathlib.Path({str(tmp_path / 'replaced')!r}).touch()\n"
    )
    with serving(own_port(), PYTHONPATH=str(tmp_path)) as (url, _process):
        assert (tmp_path / "replaced").exists()
        with pytest.raises(InvalidStatus, match="403"):
            connect(f"{url.replace('http', 'ws')}/_stcore/stream", origin="http://elsewhere.invalid", proxy=None)
    assert not asked.exists()
