"""The app in Chromium, against a plain Streamlit app."""

import statistics
import sys
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from playwright.sync_api import Browser, WebSocket

from benchmarks import data
from benchmarks.measure import duration, once, ratio, row, table
from tests.browser.driver import Visitor, chromium, free_port, listening, serving

# From a key press on the slider until the frame after the watched text has changed.
_WATCH = """(selector) => { window.repaint = new Promise((done) => {
  const text = () => document.querySelector(selector)?.textContent;
  const before = text();
  addEventListener("keydown", (event) => {
    const look = () => text() === before ? requestAnimationFrame(() => queueMicrotask(look))
      : setTimeout(() => done(performance.now() - event.timeStamp));
    setTimeout(look);
  }, { once: true, capture: true });
}); }"""


def run() -> None:
    port = free_port()
    plain = [sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("peers") / "plain_app.py")]
    plain += [f"--server.port={port}", "--server.headless=true"]
    with chromium() as browser, serving() as (url, _process):
        table("Upload and slider", "Rows", "Work", "rocauc", "Plain Streamlit app", "Ratio")
        with listening(plain, port):
            for size in data.SIZES:
                ours = _upload_and_slide(browser, url, size, '[data-field="value"]')
                theirs = (
                    _upload_and_slide(browser, f"http://127.0.0.1:{port}", size, "[data-testid=stText]")
                    if size <= 10**6
                    else None
                )
                for index, work in enumerate(("Upload to a drawn curve", "Slider move to repaint")):
                    peer = (duration(theirs[index]), ratio(theirs[index], ours[index])) if theirs else ("not run", "")
                    row(size, work, duration(ours[index]), *peer)

        sizes = None, *data.SIZES
        table("Actions after the first visit", "Action", "Demo", *(f"{size:,} rows" for size in data.SIZES))
        timings = [_actions(browser, url, size) for size in sizes]
        for name in timings[0]:
            row(name, *(each[name] for each in timings))


def _upload_and_slide(browser: Browser, url: str, size: int, watched: str) -> tuple[float, float]:
    """Medians. Every upload is a new file, so that no cache has seen it; the first only warms the server."""
    uploads, moves = [], []
    for seed in range(4 if size <= 10**6 else 2):
        path, app = data.csv(size, seed=seed), Visitor(browser, url)
        app.page.wait_for_timeout(3000)  # until the opening page has loaded, which is no part of the upload
        before = app.page.evaluate("document.querySelector('.js-line')?.getAttribute('d') ?? ''")

        def upload(app: Visitor = app, path: Path = path, before: str = before) -> None:
            app.page.locator("input[type=file]").first.set_input_files(path)
            is_drawn = "(before) => (document.querySelector('.js-line')?.getAttribute('d') ?? before) !== before"
            app.page.wait_for_function(is_drawn, arg=before, timeout=600_000)

        uploads.append(once(upload))
        app.page.get_by_role("slider").focus()
        for _move in range(4):
            app.page.wait_for_timeout(1500)
            app.page.evaluate(_WATCH, watched)
            app.page.keyboard.press("ArrowRight")
            moves.append(app.page.evaluate("window.repaint") / 1000)
        app.context.close()
    return statistics.median(uploads[1:]), statistics.median(moves)


def _actions(browser: Browser, url: str, size: int | None) -> dict[str, str]:
    app, received = Visitor(browser, url), [0]

    def count_bytes(socket: WebSocket) -> None:
        socket.on("framereceived", lambda frame: received.append(len(frame)))

    app.page.on("websocket", count_bytes)
    app.page.reload()
    app.page.wait_for_selector(".js-line", state="attached")
    app.choose("Data set", "Direct mail")
    received.clear()
    if size:
        app.upload(data.csv(size))
    else:
        app.choose("Data set", "Breast cancer")
    sent = sum(received)
    if size:
        app.go("data")
        app.choose("Scores: one column", "other")
        app.page.keyboard.press("Escape")
    else:
        app.choose("Data set", "Direct mail")

    def median(action: Callable[[], object], *, reset: Callable[[], object] = lambda: None) -> str:
        times = []
        for _run in range(6):
            reset()
            app.page.wait_for_timeout(300)
            times.append(once(action))
        return duration(statistics.median(times[1:]))

    def typing(label: str, unit: float) -> Callable[[], None]:
        values = count(1)
        return lambda: app.type(label, round(next(values) * unit, 6))

    def empty_rerun() -> None:
        with app.rerun():
            app.page.evaluate("document.activeElement.blur()")
            app.page.keyboard.press("r")

    found = {}
    for page in ("gain", "compare", "calibration", "data", "roc"):
        found[f"Switch to {page}"] = median(partial(app.go, page), reset=partial(app.go, "report"))
    found["Type a threshold"] = median(typing("Exact threshold", 0.07))
    app.toggle("Add costs")
    app.type("Cost of a miss", 5)
    found["Change the cost of a false alarm"] = median(typing("Cost of a false alarm", 1))
    app.sidebar.get_by_text("True share of positives").click()
    found["Change the prevalence"] = median(typing("Share in the real population", 2))
    app.go("gain")
    app.type("Value per response", 1000)
    found["Change the cost per item"] = median(typing("Cost per item", 20))
    found["Empty rerun of the Gain page"] = median(empty_rerun)
    app.context.close()
    return found | {"Data sent for the ROC page": f"{sent / 1000:,.0f} kB"}
