"""A page switch while another visitor keeps the server busy."""

import statistics
from collections.abc import Callable
from functools import partial

from playwright.sync_api import expect

from benchmarks import data
from benchmarks.measure import duration, once, ratio, row, table
from tests.browser.driver import Visitor, chromium, serving


def run() -> None:
    table("A page switch beside another visitor", "The other visitor", "Time", "Times as long")
    with chromium() as browser, serving() as (url, _process):
        app, other = Visitor(browser, url), Visitor(browser, url)

        def switches(is_busy: Callable[[], bool]) -> float:
            times: list[float] = []
            while len(times) < 12 and is_busy():
                times.append(once(partial(app.go, ("gain", "roc")[len(times) % 2])))
            return statistics.median(times)

        other.upload(data.customers(1_000_000))
        switches(lambda: True)
        row("Is idle", duration(idle := switches(lambda: True)), "")

        def beside(work: str, start: Callable[[], object], sign: str) -> None:
            start()
            expect(progress := other.page.get_by_text(sign).first).to_be_visible(timeout=60_000)
            row(work, duration(seconds := switches(progress.is_visible)), ratio(seconds, idle))

        other.go("gain")
        other.toggle("Make the mailing list")
        other.type("N, the number to list", 1_000_000)
        build = other.page.get_by_role("button", name="Download the list (Excel)").click
        beside("Builds a workbook of 1,000,000 rows", build, "Making the file")
        expect(other.page.get_by_text("Making the file")).to_have_count(0, timeout=120_000)
        other.go("roc")
        beside("Resamples 250,000 subjects", other.page.get_by_text("Will the cut-off hold up?").click, "Resampling")
