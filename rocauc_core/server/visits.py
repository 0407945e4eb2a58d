"""The work of each tab. It outlives the page, so that a reload or a reconnection finds it again."""

import asyncio
import logging
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Protocol, Self

from rocauc_core.hosting import hosting
from rocauc_core.ingest import memory
from rocauc_core.server import internals
from rocauc_core.server.downloads import Downloads
from rocauc_core.server.identity import Visitor

SWEEP_SECONDS = 10

_log = logging.getLogger(__name__)


class Work(Protocol):
    @property
    def size(self) -> int: ...
    def copy(self) -> Self: ...
    def clear(self) -> None: ...


@dataclass(eq=False)
class Visit:
    visitor: Visitor
    work: Work
    session: str | None  # Streamlit's, while the visitor is here
    id: str = field(default_factory=lambda: secrets.token_urlsafe(12))
    origin: object = field(default_factory=object)  # shared with its copies
    downloads: Downloads = field(default_factory=Downloads)
    refused_upload: bool = False  # for want of memory
    last_seen: float = field(default_factory=time.monotonic)
    last_run: float = field(default_factory=time.monotonic)

    @property
    def is_here(self) -> bool:
        return self.session is not None and internals.is_connected(self.session)

    def clear(self) -> None:
        """Also the copy that a reconnection may have left behind."""
        for other in _departed():
            if other.origin is self.origin and other is not self:
                _drop(other)
        self.downloads.clear()
        self.work.clear()


by_id: dict[str, Visit] = {}
sessions: set[str] = set()  # Streamlit's, until they are closed
_lock = threading.RLock()


def in_session(session: str) -> Visit | None:
    return next((visit for visit in list(by_id.values()) if visit.session == session), None)


def resume(visit_id: str, visitor: Visitor, session: str) -> Visit | None:
    """The id alone gives nothing. Where the first tab is still open, the second gets a copy."""
    with _lock:
        visit = by_id.get(visit_id)
        if not (visit and visitor.browser and visit.visitor == visitor):
            return None
        if visit.is_here:
            return Visit(visitor, visit.work.copy(), session, origin=visit.origin)
        visit.session = session
        return visit


def sign_out(visitor: Visitor) -> None:
    for visit in list(by_id.values()):
        if visit.visitor == visitor:
            _drop(visit)


def _departed() -> list[Visit]:
    """The longest gone first."""
    return sorted((visit for visit in list(by_id.values()) if not visit.is_here), key=lambda visit: visit.last_seen)


def _drop(visit: Visit) -> None:
    by_id.pop(visit.id, None)
    visit.session = None
    visit.downloads.clear()
    visit.work.clear()


def spare_bytes() -> int:
    return sum(visit.work.size for visit in _departed())


def drop_longest_departed() -> bool:
    with _lock:
        for visit in _departed()[:1]:
            _drop(visit)
            return True
    return False


async def keep_sweeping() -> None:
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        if sweep():
            await asyncio.to_thread(memory.give_back)
        await asyncio.to_thread(memory.make_room, 1)


def sweep() -> bool:
    """Drop old downloads, and the work of those who left long ago. True where memory may have come free."""
    now, may_have_freed = time.monotonic(), False
    for visit in list(by_id.values()):
        with _lock, _logged():
            may_have_freed |= visit.downloads.drop_expired() or now - visit.last_run < 2 * SWEEP_SECONDS
            if visit.is_here:
                visit.last_seen = now
            elif now - visit.last_seen > 60 * hosting().keep_minutes + SWEEP_SECONDS or not visit.visitor.browser:
                may_have_freed = True
                _drop(visit)
    for session in list(sessions):
        with _logged():
            if not internals.is_connected(session):
                sessions.remove(session)
                internals.close(session)
    return may_have_freed


@contextmanager
def _logged() -> Iterator[None]:
    try:
        yield
    except Exception:
        _log.exception("The clean-up after a visitor failed")
