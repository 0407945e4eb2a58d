import os
import re
import time
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.browser.driver import PAGES, own_port, serving
from tests.browser.provider import providing
from tests.browser.test_saving import link, save

SIGN_IN = "Sign in to use rocauc."
TWO_ROWS = "label,score\n1,0.9\n0,0.1\n"


@contextmanager
def with_sign_in(folder, **environment):
    port = own_port()
    (folder / ".streamlit").mkdir()
    with providing(600) as provider:
        (folder / ".streamlit/secrets.toml").write_text(
            f"""[auth]
            redirect_uri = "http://127.0.0.1:{port}/oauth2callback"
            cookie_secret = "{os.urandom(32).hex()}"
            client_id = "rocauc"
            client_secret = "test"
            server_metadata_url = "{provider.issuer}/.well-known/openid-configuration"
            """
        )
        with serving(port, cwd=folder, **environment) as (url, _process):
            yield url, provider


def sign_in(app, provider, then, **claims):
    provider.claims = claims
    app.page.get_by_role("button", name="Sign in").click()
    app.page.get_by_role("link", name="Continue").click()
    expect(app.page.locator("main")).to_contain_text(then)
    app.requests[:] = [request for request in app.requests if not request.startswith(provider.issuer)]
    return app


def leave(*apps):
    for app in apps:
        app.page.goto("about:blank")


def test_no_page_upload_or_download_works_without_it(visit, write, tmp_path):
    with with_sign_in(tmp_path) as (url, provider):
        app = visit(url)
        for page in PAGES[1:]:
            app.page.goto(f"{url}/{page}")
            expect(app.main.locator(".rocauc-lead")).to_have_text([SIGN_IN])
            expect(app.page.locator("input[type=file]")).to_have_count(0)
        sign_in(app, provider, "A ROC curve is what you get")
        with app.page.expect_request("**/upload_file/**") as sent:
            app.upload(write(TWO_ROWS))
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
        leave(app)


def test_reviews_follow_the_person_and_links_need_an_address_on_the_list(visit, write, tmp_path, store):
    owner = {"sub": "1", "email": "one@example.org", "email_verified": True}
    with with_sign_in(tmp_path, ROCAUC_ALLOWED_EMAILS="example.org") as (url, provider):
        app = sign_in(visit(url), provider, "AUC 0.875", **owner)
        app.upload(write(TWO_ROWS))
        report, rows = link(save(app, "Ours"), "report"), link(app, "open")
        expect(app.main).not_to_contain_text("recovery link")
        elsewhere = sign_in(visit(f"{url}/report"), provider, "Ours", **owner)

        outsider = sign_in(visit(rows), provider, "may not use", sub="2", email="two@example.net", email_verified=True)
        assert "AUC" not in outsider.context.request.get(report).text()
        colleague = sign_in(visit(report), provider, "AUC 1.000", **owner | {"sub": "3"})
        colleague.page.goto(f"{url}/report")
        expect(colleague.main).to_contain_text("This demo is not saved")
        expect(colleague.main).not_to_contain_text("Ours")
        leave(app, elsewhere, outsider, colleague)


def test_work_outlasts_the_token_and_waits_through_the_end_of_the_session(visit, write, tmp_path):
    with with_sign_in(tmp_path) as (url, provider):
        app, now = visit(url), int(time.time())
        sign_in(app, provider, "AUC 0.875", exp=now + 9)
        app.page.wait_for_timeout(1000 * max(now + 9.2 - time.time(), 0))
        app.upload(write(TWO_ROWS))
        expect(app.main).to_contain_text("AUC 1.000")
        app.reload()
        expect(app.main).to_contain_text(SIGN_IN)

        now = int(time.time())
        sign_in(app, provider, "AUC 1.000", iat=now - 12 * 3600 + 8)
        app.page.wait_for_timeout(1000 * max(now + 8.2 - time.time(), 0))
        app.go("gain")
        expect(app.main).to_contain_text(SIGN_IN)
        sign_in(app, provider, "Out of a list of 2.")
        leave(app)


def test_a_broken_sign_in_file_keeps_the_app_shut(visit, tmp_path):
    (tmp_path / ".streamlit").mkdir()
    with serving(own_port(), cwd=tmp_path) as (url, _process):
        (tmp_path / ".streamlit/secrets.toml").write_text('[auth]\nclient_id = "unclosed')
        app = visit(url)
        expect(app.main).to_contain_text(SIGN_IN)
        leave(app)
