"""Reloads, saved reviews and links. All of it runs behind nginx, under a sub-path."""

import os
import re
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

from rocauc_core.server.visits import SWEEP_SECONDS
from tests.browser.driver import ROCAUC, free_port, listening, own_port, serving, wait_for
from tests.samples import HOSTILE, csv_of, matrix, scored

ROOT = Path(__file__).parents[2]
LABELS, SCORES, _COUNTS = scored(11, 500)
ROWS = csv_of(id=[f"secret{number}" for number in range(500)], label=LABELS * 1, score=SCORES)
GONE = "This work is no longer here."


class Site:
    """The app behind the nginx.conf of the docs."""

    def __init__(self, nginx, folder):
        self.inner, self.outer, self.store = free_port(), free_port(), folder / "store"
        self.url = f"http://127.0.0.1:{self.outer}/rocauc"
        location = (ROOT / "docs/nginx.conf").read_text().replace("8501", str(self.inner))
        kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
        folders = "".join(f"{kind}_temp_path {folder / kind};" for kind in kinds)
        server = f"server {{ listen 127.0.0.1:{self.outer};\n{location} }}"
        alone = f"daemon off; master_process off; pid {folder}/pid;"
        (folder / "nginx.conf").write_text(f"{alone} events {{}} http {{ access_log off; {folders} {server} }}")
        self.command, self.app, self.proxy = (
            [nginx, "-e", "stderr", "-c", folder / "nginx.conf"],
            ExitStack(),
            ExitStack(),
        )

    def start_app(self):
        self.app.enter_context(
            serving(self.inner, STREAMLIT_SERVER_BASE_URL_PATH="rocauc", ROCAUC_DATA_DIR=str(self.store))
        )

    def start_proxy(self):
        self.proxy.enter_context(listening(self.command, self.outer))


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin") or pytest.skip("This needs nginx")
    site = Site(nginx, tmp_path_factory.mktemp("site"))
    with site.app, site.proxy:
        site.start_app()
        site.start_proxy()
        yield site


@pytest.fixture
def app(site, visit, write):
    app = visit(f"{site.url}/")
    app.upload(write(ROWS))
    app.type("Exact threshold", 0.3)
    return app


def save(app, name):
    app.go("report")
    app.page.get_by_role("textbox", name="Name", exact=True).fill(name)
    with app.rerun():
        app.page.get_by_role("button", name="Save", exact=True).click()
    return app


def link(app, kind):
    if kind == "open":
        app.toggle("A link that includes the rows")
    app.click("Create a link to the report" if kind == "report" else "Create a link with the rows")
    return app.page.locator(f'input[value*="?{kind}="]').input_value()


def more(app, action):
    app.page.get_by_role("button", name="More").first.click()
    with app.rerun():
        app.page.get_by_role("menuitem", name=action).click()


def shows(app, threshold):
    expect(app.field("value")).to_have_text(str(threshold))
    assert app.matrix() == matrix(LABELS, SCORES, threshold)


def forget_outage(*apps):
    for app in apps:
        app.errors[:] = [
            error
            for error in app.errors
            if not re.search("WebSocket|Failed to load|Client Error|not responding", error)
        ]


def test_a_large_upload_the_slider_and_a_download_pass_the_proxy(site, visit, write, tmp_path):
    labels, scores, _counts = scored(11, 400_000)
    app = visit(f"{site.url}/gain")
    app.upload(write(csv_of(label=labels * 1, score=scores, note=["x" * 100] * len(labels))))
    app.go("roc")
    app.drag(0.8)
    assert app.matrix() == matrix(labels, scores, float(app.field("value").inner_text()))
    app.page.mouse.up()
    assert app.download("Download a sample CSV", tmp_path).read_text().startswith("customer_id")
    assert [url for url in app.requests if url.startswith("http") and not url.startswith(site.url)] == []
    app.page.on("download", lambda _again: app.errors.append("downloaded again"))
    app.reload()


def test_work_survives_reload_back_and_a_lost_connection_but_stays_with_its_tab(site, app, visit):
    app.go("gain")
    app.type("Cost per item", 7)
    app.reload()
    expect(app.page.get_by_role("textbox", name="Cost per item")).to_have_value("7")
    app.page.go_back()
    shows(app, 0.3)
    app.page.goto("about:blank")
    app.page.go_back()
    shows(app, 0.3)

    twin, stranger = visit(app.page.url, context=app.context), visit(app.page.url)
    expect(stranger.main).to_contain_text(GONE)
    expect(stranger.page.locator("body")).not_to_contain_text(re.compile("AUC|input.csv"))
    twin.type("Exact threshold", 0.6)
    site.proxy.close()
    app.page.wait_for_timeout(1000 * (SWEEP_SECONDS + 1))  # by when the server has closed both sessions
    with app.rerun(), twin.rerun():
        site.start_proxy()
    shows(app, 0.3)
    app.type("Exact threshold", 0.4)
    for tab, threshold in ((app, 0.4), (twin, 0.6)):
        shows(tab, threshold)
        tab.reload()
        shows(tab, threshold)
    app.click("Clear data")
    app.reload()
    expect(app.main).to_contain_text("AUC 0.875")
    forget_outage(app, twin, stranger)


def test_after_a_restart_saved_work_is_back_and_unsaved_work_is_said_to_be_gone(site, app, visit, write):
    unsaved = visit(app.page.url, context=app.context)
    save(app, "March").go("roc")
    app.type("Exact threshold", 0.6)
    site.app.close()
    site.start_app()
    expect(app.main).to_contain_text("This is the review as it was last saved.", timeout=60_000)
    shows(app, 0.3)
    for _look in ("reconnected", "reloaded"):
        expect(unsaved.main).to_contain_text(GONE, timeout=60_000)
        expect(unsaved.main).to_contain_text("March")
        expect(unsaved.page.get_by_role("slider")).to_have_count(0)
        unsaved.reload()
    unsaved.upload(write(ROWS), within=unsaved.main)
    shows(unsaved, 0.5)
    forget_outage(app, unsaved)


def test_a_question_about_a_linked_file_survives_a_reload(visit, write):
    port, path = own_port(), write("label,score\n1,0.9\n2,0.1\n3,0.5\n")
    with subprocess.Popen(
        [ROCAUC, "serve", path, "--port", str(port), "--no-browser"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            url = re.search(r"http\S+", server.stdout.readline())[0]
            wait_for(port, server)
            app = visit(url)
            app.reload()
            expect(app.main).to_contain_text("“input.csv”")
            app.page.goto("about:blank")
        finally:
            server.kill()


def test_links_give_what_they_say_until_they_are_revoked(app, visit):
    report, rows = link(save(app, HOSTILE), "report"), link(app, "open")
    colleague = visit(app.page.url)
    expect(colleague.main).to_contain_text("not among your saved reviews")  # the review's id is in that address

    colleague.page.goto(report)
    expect(colleague.page.locator("h1")).to_have_text(HOSTILE)
    shows(colleague, 0.3)
    assert "secret" not in colleague.page.content()
    colleague.page.goto(report.replace("?report=", "?open="))
    expect(colleague.main).to_contain_text("This link does not work")

    copy = visit(rows, context=colleague.context)
    shows(copy, 0.3)
    assert "open=" not in copy.page.url
    copy.type("Exact threshold", 0.6)
    save(copy, "Mine")
    expect(copy.main.locator(".rocauc-entry")).to_have_text(["Mine"])
    colleague.page.goto(report)
    shows(colleague, 0.3)

    app.click("Revoke")
    assert colleague.context.request.get(report).status == 404
    more(app, "Revoke its links")
    colleague.page.goto(rows)
    expect(colleague.main).to_contain_text("This link does not work")
    expect(app.main.locator(".rocauc-entry")).to_have_text([HOSTILE])


def test_a_shared_report_warns_of_a_threshold_that_nobody_chose(site, visit):
    app = visit(f"{site.url}/")
    app.choose("Data set", "Direct mail")
    report = app.context.request.get(link(save(app, "Untouched"), "report")).text()
    assert "The starting threshold of 0.5 catches only 2.2%" in report


def test_my_reviews_are_renamed_recovered_applied_and_deleted(site, app, visit, write):
    before = set(site.store.glob("files/*"))
    save(app, "March")
    more(app, "Rename")
    app.page.get_by_role("textbox", name="New name").fill("Spring")
    app.click("Rename")
    expect(app.main).to_contain_text("“Spring” is saved.")
    app.toggle("My recovery link")

    anew = visit(app.page.locator('input[value*="?recover="]').input_value())
    anew.click("Yes, it is my link")
    with anew.rerun():
        anew.main.get_by_role("button", name="Open", exact=True).click()
    shows(anew, 0.3)
    anew.go("report")
    more(anew, "Apply to a new file")
    anew.upload(write(ROWS, "april.csv"))
    anew.go("roc")
    expect(anew.sidebar).to_contain_text("april.csv")
    shows(anew, 0.3)

    assert set(site.store.glob("files/*")) > before
    more(app, "Delete")
    app.click("Delete")
    expect(app.main).to_contain_text("This review is not saved.")
    assert set(site.store.glob("files/*")) == before
