import pytest
from playwright.sync_api import expect

from tests.browser.driver import CHROMIUM, Visitor, chromium, serving

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def browser():
    if CHROMIUM is None:
        pytest.skip("Browser tests need Chromium on the PATH")
    # No page lives long enough for optimised code, or a tidy heap, to pay.
    with chromium("--js-flags=--no-opt --no-maglev --min-semi-space-size=64", "--in-process-gpu") as running:
        yield running


@pytest.fixture(scope="package")
def url(browser):
    with serving() as (address, _process):
        yield address


@pytest.fixture(scope="package")
def spare_contexts():
    """Used again without their cookies: loading the app's scripts takes longer than most tests."""
    return []


@pytest.fixture
def visit(browser, spare_contexts, request):
    """Opens an address, by default the app's. Every visit must end without an error or an outside request."""
    visitors, plain = [], []

    def visit(address=None, **options):
        spare = {"context": spare_contexts.pop()} if spare_contexts and not options else {}
        visitors.append(Visitor(browser, address or request.getfixturevalue("url"), **options, **spare))
        plain.extend([] if options else [visitors[-1].context])
        return visitors[-1]

    yield visit
    faults = [
        (each.errors, each.outside_requests, each.page.get_by_test_id("stException").count()) for each in visitors
    ]
    for each in visitors:
        (each.page if each.context in plain else each.context).close()
    for context in plain:
        context.clear_cookies()
        spare_contexts.append(context)
    assert faults == [([], [], 0)] * len(visitors)
