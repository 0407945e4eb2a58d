"""Starting servers and driving the app in Chromium. The benchmarks use this too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from playwright.sync_api import Browser, BrowserContext, ConsoleMessage, Locator, Page, ViewportSize, sync_playwright

ROCAUC = str(Path(sys.executable).with_name("rocauc"))
PAGES = ("roc", "gain", "compare", "calibration", "weak-spots", "data", "report", "learn")
_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")  # the quickest first
CHROMIUM = next(filter(None, map(shutil.which, _BROWSERS)), None)

# Counts finished runs of the page, so that a test waits for the one that it caused. A very quick run never shows as
# running, but its last message arrives: field 6, "finished", with status 0. Streamlit draws 10 ms after a message.
_COUNT_RUNS = """
window.runs = 0;
window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", async ({ data }) => {
      if (data.byteLength > 200 || new Uint8Array(data).slice(-2).join() !== "48,0") return;
      for (let turn = 0; turn < 2; turn++) await new Promise((next) => setTimeout(requestAnimationFrame, 11, next));
      window.runs += 1;
    });
  }
};
"""
_IS_DRAWN = """(runs) => window.runs > runs
  && document.querySelector('[data-test-script-state="notRunning"]')
  && !document.querySelector('[data-testid="stSkeleton"], .rocauc:empty, .rocauc-plot:empty, [data-stale="true"]')"""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@cache
def own_port() -> int:
    """For one server after another. The browser knows its scripts again only at the same address."""
    return free_port()


def wait_for(port: int, process: "subprocess.Popen[Any]") -> None:
    for _attempt in range(1200):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0 or process.poll() is not None:
                break
        time.sleep(0.05)
    assert process.poll() is None, f"{process.args!r} did not start"


@contextmanager
def listening(command: Sequence[str], port: int, *, cwd: Path | None = None, **environment: str) -> Iterator[int]:
    """Run a server until the block ends. Gives its process id."""
    process = subprocess.Popen(command, cwd=cwd, env=os.environ | environment, stdout=subprocess.DEVNULL)
    try:
        wait_for(port, process)
        yield process.pid
    finally:
        process.kill()
        process.wait()


@contextmanager
def serving(port: int | None = None, *, cwd: Path | None = None, **environment: str) -> Iterator[tuple[str, int]]:
    """The app's address and process id."""
    port = port or free_port()
    with listening([ROCAUC, "serve", "--port", str(port), "--no-browser"], port, cwd=cwd, **environment) as process:
        yield f"http://127.0.0.1:{port}", process


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


class Visitor:
    """One person in a browser profile of their own, or another tab in a `context`. It notes what goes wrong."""

    def __init__(
        self,
        browser: Browser,
        url: str,
        context: BrowserContext | None = None,
        *,
        viewport: ViewportSize | None = None,
        color_scheme: Literal["light", "dark"] = "light",
        locale: str | None = None,
    ) -> None:
        self.context = context or browser.new_context(locale=locale)
        self.page: Page = self.context.new_page()
        self.page.set_viewport_size(viewport or {"width": 1440, "height": 900})
        self.page.emulate_media(color_scheme=color_scheme)
        self.page.set_default_timeout(60_000)
        self.page.add_init_script(_COUNT_RUNS)
        self.errors: list[str] = []
        self.requests: list[str] = []
        self.page.on("console", self._note)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.host = urlsplit(url).netloc
        self.page.goto(url)
        if self.host and "?report=" not in url:
            self.page.wait_for_function(_IS_DRAWN, arg=0)

    def _note(self, message: ConsoleMessage) -> None:
        # On a page's own address, Streamlit's client first looks for its server under that page.
        is_probe = "404" in message.text and "/_stcore/" in message.location["url"]
        if message.type == "error" and not is_probe:
            self.errors.append(message.text)

    @property
    def outside_requests(self) -> list[str]:
        return [url for url in self.requests if url.startswith("http") and urlsplit(url).netloc != self.host]

    @property
    def main(self) -> Locator:
        return self.page.get_by_test_id("stMain")

    @property
    def sidebar(self) -> Locator:
        return self.page.get_by_test_id("stSidebar")

    @contextmanager
    def rerun(self) -> Iterator[None]:
        """Wait for the page to finish the run that the block causes."""
        runs = self.page.evaluate("window.runs")
        yield
        self.page.wait_for_function(_IS_DRAWN, arg=runs)

    def go(self, name: str) -> None:
        with self.rerun():
            links = self.page.get_by_test_id("stSidebarNavLink")
            link = (
                links.filter(has_text="ROC") if name == "roc" else links.and_(self.page.locator(f'[href*="/{name}"]'))
            )
            link.dispatch_event("click")

    def reload(self) -> None:
        self.page.reload()
        self.page.wait_for_function(_IS_DRAWN, arg=0)

    def upload(self, *paths: Path, within: Locator | None = None) -> None:
        box = (within or self.sidebar).locator("input[type=file]").element_handle()
        with self.rerun():
            box.set_input_files(paths)
            # The app empties an uploader, by replacing it, once it has taken the files.
            self.page.wait_for_function("(box) => !box.isConnected", arg=box, timeout=300_000)

    def click(self, name: str) -> None:
        with self.rerun():
            self.page.get_by_role("button", name=name).first.click()

    def toggle(self, text: str) -> None:
        """Click a folded section, a switch or a radio button."""
        with self.rerun():
            self.page.locator("summary, label, button", has_text=text).first.click()

    def type(self, label: str, value: float | str) -> None:
        box = self.page.get_by_role("textbox", name=label)
        box.fill(str(value))
        with self.rerun():
            box.press("Enter")

    def choose(self, label: str, option: str) -> None:
        box = self.page.get_by_role("combobox", name=label).first
        box.scroll_into_view_if_needed()
        self.page.wait_for_timeout(150)  # a list closes when the page scrolls
        box.click()
        with self.rerun():
            self.page.get_by_role("option", name=option).first.click()

    def download(self, name: str, folder: Path) -> Path:
        with self.page.expect_download() as pending:
            self.page.get_by_role("button", name=name).first.click()
        pending.value.save_as(path := folder / pending.value.suggested_filename)
        return path

    def figure(self, title: str, kind: str, folder: Path) -> Path:
        """From the menu of the first chart of that title."""
        self.page.get_by_label(f"Download: {title}", exact=True).first.click()
        return self.download(f"({kind})", folder)

    def field(self, name: str) -> Locator:
        """A number that the slider repaints."""
        return self.page.locator(f'[data-field="{name}"]').first

    def matrix(self) -> tuple[float, ...]:
        return tuple(float(self.field(name).inner_text().replace(",", "")) for name in ("tp", "fp", "tn", "fn"))

    def drag(self, share: float) -> None:
        """Press the first slider and move it, without letting go."""
        slider = self.page.get_by_role("slider").first
        slider.scroll_into_view_if_needed()
        box = slider.bounding_box()
        assert box is not None
        self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        self.page.mouse.down()
        self.page.mouse.move(box["x"] + box["width"] * share, box["y"] + box["height"] / 2, steps=5)
        self.page.evaluate("new Promise(requestAnimationFrame)")
