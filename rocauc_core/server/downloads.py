"""Files that one visitor asked for. Each is built once, in a thread of its own, and held in memory for a short time."""

import logging
import secrets
import threading
import time
from collections.abc import Callable
from contextvars import copy_context

from rocauc_core.errors import InputError
from rocauc_core.i18n import _
from rocauc_core.progress import reporting_to

KEEP_SECONDS = 120

Build = Callable[[], bytes]

_log = logging.getLogger(__name__)


class _Cancelled(BaseException):
    """Not an `Exception`, so that no library on the way up takes it for a fault of its own."""


class Download:
    def __init__(self, name: str, build: Build) -> None:
        self.name, self.token = name, secrets.token_urlsafe(32)
        self.progress = 0.0
        self.content: bytes | None = None
        self.is_fetched = False
        self.failure: str | None = None
        self.finished_at: float | None = None
        self._cancelled = threading.Event()
        self._thread = threading.Thread(target=copy_context().run, args=(self._run, build), name=__name__, daemon=True)
        self._thread.start()

    def _run(self, build: Build) -> None:
        try:
            with reporting_to(self._report):
                self.content = build()
        except _Cancelled:
            pass
        except InputError as error:
            self.failure = str(error)
        except BaseException:
            _log.exception("A download could not be built")
            self.failure = _("The file could not be made. The server's log has the cause.")
        self.finished_at = time.monotonic()

    def _report(self, share: float) -> None:
        if self._cancelled.is_set():
            raise _Cancelled
        self.progress = share

    @property
    def is_building(self) -> bool:
        return self.finished_at is None

    def cancel(self) -> None:
        self._cancelled.set()

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)


class Downloads:
    """At most one for each file name."""

    def __init__(self) -> None:
        self.requested: set[str] = set()
        self._by_name: dict[str, Download] = {}

    @property
    def all(self) -> list[Download]:
        return list(self._by_name.values())

    def is_building(self, name: str) -> bool:
        return any(each.name == name and each.is_building for each in self.all)

    def start(self, name: str, build: Build) -> Download:
        self.drop(name)
        download = self._by_name[name] = Download(name, build)
        return download

    def drop(self, name: str) -> None:
        if download := self._by_name.pop(name, None):
            download.cancel()

    def drop_expired(self) -> bool:
        now = time.monotonic()
        expired = [each for each in self.all if each.finished_at and now - each.finished_at > KEEP_SECONDS]
        for download in expired:
            self.drop(download.name)
        return bool(expired)

    def clear(self) -> None:
        self.requested.clear()
        for download in self.all:
            self.drop(download.name)


def wait_for_builds(seconds: float) -> None:
    """Python must not end under a thread that is still inside Polars."""
    for thread in threading.enumerate():
        if thread.name == __name__:
            thread.join(seconds)
