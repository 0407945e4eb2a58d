"""Reloading, saving and reopening in Chromium, and a long list of reviews."""

import os
import statistics
from collections.abc import Callable
from functools import partial
from tempfile import TemporaryDirectory

from benchmarks import data
from benchmarks.measure import duration, once, row, table
from rocauc_core.ingest.readers.files import File
from rocauc_core.server.identity import BROWSER_COOKIE
from rocauc_core.server.identity import Visitor as Identity
from rocauc_core.store import reviews
from tests.browser.driver import Visitor, chromium, serving

ROWS = 1_000_000


def run() -> None:
    table("Saved reviews", "Work", "Time")
    with TemporaryDirectory() as folder, chromium() as browser, serving(ROCAUC_DATA_DIR=folder) as (url, _process):
        rounds = [_round(Visitor(browser, url), seed) for seed in range(6)][1:]
        for name in rounds[0]:
            row(name, duration(statistics.median(each[name] for each in rounds)))

        app, os.environ["ROCAUC_DATA_DIR"] = Visitor(browser, url), folder
        holder = Identity(
            next(each["value"] for each in app.context.cookies() if each["name"] == BROWSER_COOKIE), None
        ).holder
        for number in range(1000):
            reviews.save(holder or "", f"Review {number}", reviews.Content((File("a.csv", b"0"),), b""), "score", 0.5)
        for page, name in (
            ("report", "Save and share, with 1,000 reviews"),
            ("gain", "Gain and mailing, in the same run"),
        ):
            times = []
            for _run in range(6):
                app.go("compare")
                times.append(once(partial(app.go, page)))
            row(f"Switch to {name}", duration(statistics.median(times[1:])))


def _round(app: Visitor, seed: int) -> dict[str, float]:
    def press(name: str) -> Callable[[], None]:
        def action() -> None:
            with app.rerun():
                app.main.get_by_role("button", name=name, exact=True).dispatch_event("click")

        return action

    path = data.csv(ROWS, seed=seed)
    found = {"Reload of the demo": once(app.reload), f"Upload of {ROWS:,} rows": once(lambda: app.upload(path))}
    found["Reload with them"] = once(app.reload)
    app.go("report")
    found["Save"] = once(press("Save"))
    app.click("Clear data")
    found["Open the saved review"] = once(press("Open"))
    assert app.matrix()[0] > ROWS / 10
    app.context.close()
    return found
