import os
import re
import shutil
import subprocess
import sys
import time
import zipfile
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.driver import PAGES, free_port, listening, serving
from tests.browser.provider import providing
from tests.samples import csv_of, matrix, scored

ROOT = Path(__file__).parents[2]


def forget_probes(visitor):
    """On a deep link, Streamlit's client looks for the server under the page's own path first."""
    visitor.errors[:] = [error for error in visitor.errors if "404" not in error]


def test_a_wheel_serves_a_deep_link_from_anywhere_on_a_cold_server(visit, tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    # Marks this copy, to show that it is the one being served.
    page = tmp_path / "site/rocauc_core/_app/pages/gain.py"
    page.write_text(page.read_text(encoding="utf-8") + "\nst.text('from the wheel')\n", encoding="utf-8")
    with serving(cwd=tmp_path, PYTHONPATH=str(tmp_path / "site")) as (url, _process):
        app = visit(f"{url}/gain", locale="ja")
        expect(app.main).to_contain_text("ゲインチャート")
        expect(app.main).to_contain_text("from the wheel")
        forget_probes(app)
        app.page.goto("about:blank")


def test_behind_nginx_under_a_sub_path(visit, write, tmp_path):
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin") or pytest.skip(
        "This test needs nginx"
    )
    inner, outer = free_port(), free_port()
    location = (ROOT / "docs/nginx.conf").read_text().replace("8501", str(inner))
    folders = "".join(
        f"{kind}_temp_path {tmp_path / kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    server = f"server {{ listen 127.0.0.1:{outer};\n{location} }}"
    alone = f"daemon off; master_process off; pid {tmp_path}/pid;"
    config = write(f"{alone} events {{}} http {{ access_log off; {folders} {server} }}", "nginx.conf")
    labels, scores, _counts = scored(11, 400_000)
    with (
        serving(inner, STREAMLIT_SERVER_BASE_URL_PATH="rocauc"),
        listening([nginx, "-e", "stderr", "-c", config], outer),
    ):
        app = visit(f"http://127.0.0.1:{outer}/rocauc/gain")
        app.upload(write(csv_of(label=labels * 1, score=scores, note=["x" * 100] * len(labels))))
        app.go("roc")
        app.drag(0.8)
        assert app.matrix() == matrix(labels, scores, float(app.field("value").inner_text()))
        app.page.mouse.up()
        assert app.download("Download a sample CSV", tmp_path).read_text().startswith("customer_id")
        assert [url for url in app.requests if url.startswith("http") and f":{outer}/rocauc/" not in url] == []
        forget_probes(app)
        app.page.goto("about:blank")


@contextmanager
def with_sign_in(folder, seconds=600):
    port = free_port()
    (folder / ".streamlit").mkdir()
    with providing(seconds) as issuer:
        (folder / ".streamlit/secrets.toml").write_text(
            f"""[auth]
            redirect_uri = "http://127.0.0.1:{port}/oauth2callback"
            cookie_secret = "{os.urandom(32).hex()}"
            client_id = "rocauc"
            client_secret = "test"
            server_metadata_url = "{issuer}/.well-known/openid-configuration"
            """
        )
        with serving(port, cwd=folder) as (url, _process):
            yield url, issuer


def sign_in(app, issuer):
    app.page.get_by_role("button", name="Sign in").click()
    app.page.get_by_role("link", name="Continue").click()
    expect(app.main).to_contain_text("AUC 0.875")
    app.requests[:] = [request for request in app.requests if not request.startswith(issuer)]


def test_with_sign_in_no_page_upload_or_download_works_without_it(visit, write, tmp_path):
    with with_sign_in(tmp_path) as (url, issuer):
        app = visit(url)
        for page in ("", *PAGES[1:]):
            app.page.goto(f"{url}/{page}")
            expect(app.main).to_have_text("Sign in to use rocauc.Sign in")
            expect(app.page.locator("input[type=file]")).to_have_count(0)
        sign_in(app, issuer)
        expect(app.sidebar).to_contain_text("Sign out")
        with app.page.expect_request("**/upload_file/**") as sent:
            app.upload(write("label,score\n1,0.9\n0,0.1\n"))
        with app.page.expect_download() as pending:
            app.page.get_by_role("button", name="Download a sample CSV").click()

        def statuses():
            token = {"X-Xsrftoken": sent.value.headers["x-xsrftoken"]}
            file = {"file": {"name": "a.csv", "mimeType": "text/csv", "buffer": b"label,score"}}
            upload = app.context.request.put(sent.value.url, headers=token, multipart=file)
            return upload.status, app.context.request.get(pending.value.url).status

        assert statuses() == (204, 200)
        app.context.clear_cookies(name=re.compile("_streamlit_user"))
        assert statuses() == (403, 404)
        stranger = visit(f"{url}/data")
        expect(stranger.main).to_have_text("Sign in to use rocauc.Sign in")
        for each in (app, stranger):
            each.page.goto("about:blank")
            forget_probes(each)


def test_an_expired_sign_in_opens_no_new_tab_and_costs_an_open_one_nothing(visit, write, tmp_path):
    with with_sign_in(tmp_path, seconds=12) as (url, issuer):
        sign_in(app := visit(url), issuer)
        app.page.wait_for_timeout(12_000)
        app.upload(write("label,score\n1,0.9\n0,0.1\n"))
        expect(app.main).to_contain_text("AUC 1.000")
        app.page.reload()
        expect(app.main).to_have_text("Sign in to use rocauc.Sign in")
        app.page.goto("about:blank")


def test_a_broken_sign_in_file_keeps_the_app_shut(visit, tmp_path):
    (tmp_path / ".streamlit").mkdir()
    with serving(cwd=tmp_path) as (url, _process):
        (tmp_path / ".streamlit/secrets.toml").write_text('[auth]\nclient_id = "unclosed')
        app = visit(url)
        expect(app.main).to_contain_text("Sign in to use rocauc.")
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
    with serving(STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="25") as (url, process):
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
    with serving(ROCAUC_MAX_MEMORY_MB="1") as (url, _process):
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
    with serving(ROCAUC_MAX_MEMORY_MB="1") as (url, _process):
        app = visit(url, viewport={"width": 390, "height": 844})
        app.page.get_by_test_id("stExpandSidebarButton").click()
        app.upload(write("label,score\n" + "1,0.5\n0,0.2\n" * 300_000))
        expect(app.sidebar.get_by_text("not enough free memory")).to_be_in_viewport()
        app.upload(write("label,score\n1,0.9\n0,0.1\n"))
        expect(app.main).to_contain_text("AUC 1.000")
        app.page.goto("about:blank")
