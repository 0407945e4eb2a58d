"""Twenty visitors at once, and whether memory comes back."""

import time

import psutil
from playwright.sync_api import expect

from benchmarks import data
from benchmarks.measure import duration, row, table
from tests.browser.driver import Visitor, chromium, serving

VISITORS, ROWS = 20, 100_000


def run() -> None:
    table("Hosting", "Step", "Result")
    with chromium() as browser, serving(ROCAUC_KEEP_MINUTES="1") as (url, process):
        server = psutil.Process(process)

        def memory() -> str:
            return f"{server.memory_info().rss / 2**20:,.0f} MB"

        visitors = [Visitor(browser, url) for _number in range(VISITORS)]
        row(f"{VISITORS} visitors on the demo", memory())
        files = [data.csv(ROWS, seed=seed) for seed in range(VISITORS)]
        start = time.perf_counter()
        for app, path in zip(visitors, files, strict=True):
            app.sidebar.locator("input[type=file]").set_input_files(path)
        for app, path in zip(visitors, files, strict=True):
            expect(app.sidebar).to_contain_text(path.name, timeout=120_000)
            expect(app.field("tp")).to_contain_text(",", timeout=120_000)
        row(
            f"Each uploads {ROWS:,} rows of their own",
            f"all drawn in {duration(time.perf_counter() - start)}; {memory()}",
        )
        right = 0
        for seed, app in enumerate(visitors):
            rows = data.rows(ROWS, seed=seed)
            labels, flagged = rows["label"] == 1, rows["score"] >= 0.5
            right += app.matrix()[:2] == ((labels & flagged).sum(), (~labels & flagged).sum())
        faults = sum(len(app.errors) + app.page.get_by_test_id("stException").count() for app in visitors)
        row("Matrices that match the visitor's own file", f"{right} of {VISITORS}; {faults} errors")

        visitors[0].upload(data.csv(10_000_000))
        row("One of them uploads 10,000,000 rows", memory())
        visitors[0].click("Clear data")
        time.sleep(20)
        row("20 s after that one's “Clear data”", memory())
        visitors[0].upload(data.csv(10_000_000))
        row("The same upload again", memory())
        for app in visitors:
            app.context.close()
        time.sleep(100)
        row("100 s after all have closed their tabs, with work kept for a minute", memory())
