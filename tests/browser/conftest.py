import pytest
from playwright.sync_api import expect

from tests.browser.driver import CHROMIUM, Visitor, chromium, serving

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def browser():
    if CHROMIUM is None:
        pytest.skip("Browser tests need Chromium on the PATH")
    with chromium() as running:
        yield running


@pytest.fixture(scope="package")
def url(browser):
    with serving() as (address, _process):
        yield address


@pytest.fixture
def visit(browser, request):
    """Opens an address, by default the app's. Every visit must end without an error or an outside request."""
    visitors = []

    def visit(address=None, **options):
        visitors.append(Visitor(browser, address or request.getfixturevalue("url"), **options))
        return visitors[-1]

    yield visit
    faults = [
        (each.errors, each.outside_requests, each.page.get_by_test_id("stException").count()) for each in visitors
    ]
    for each in visitors:
        each.context.close()
    assert faults == [([], [], 0)] * len(visitors)
