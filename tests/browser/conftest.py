from collections import defaultdict

import pytest
from playwright.sync_api import expect

from tests.browser.driver import CHROMIUM, Visitor, chromium, serving

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def browser():
    if CHROMIUM is None:
        pytest.skip("Browser tests need Chromium on the PATH")
    # A profile keeps one process and its compiled scripts. No page lives long enough for a tidy heap to pay.
    engine = "--js-flags=--no-turbofan --no-flush-bytecode --min-semi-space-size=64 --initial-old-space-size=1024"
    with chromium(engine, "--renderer-process-limit=1", "--in-process-gpu") as running:
        yield running


@pytest.fixture(scope="package")
def url(browser):
    with serving() as (address, _process):
        yield address


@pytest.fixture(scope="package")
def spare_profiles():
    """By language, and used again without their cookies: compiling the app's scripts takes longer than most tests."""
    return defaultdict(list)


@pytest.fixture
def visit(browser, spare_profiles, request):
    """Opens an address, by default the app's. Every visit must end without an error or an outside request."""
    visitors, borrowed = [], []

    def profile(locale):
        if not spare_profiles[locale]:
            spare_profiles[locale].append(browser.new_context(locale=locale))
            spare_profiles[locale][0].new_page()  # which keeps the process alive
        borrowed.append((locale, spare_profiles[locale].pop()))
        return borrowed[-1][1]

    def visit(address=None, context=None, locale="en-US", offline=False, **options):
        context = context or profile(locale)
        context.set_offline(offline)
        visitors.append(Visitor(browser, address or request.getfixturevalue("url"), context, **options))
        return visitors[-1]

    yield visit
    faults = [
        (each.errors, each.outside_requests, each.page.get_by_test_id("stException").count()) for each in visitors
    ]
    for each in visitors:
        each.page.close()
    for locale, context in reversed(borrowed):
        context.clear_cookies()
        spare_profiles[locale].append(context)
    assert faults == [([], [], 0)] * len(visitors)
