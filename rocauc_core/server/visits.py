"""The tabs that were let in, and the clean-up after those that have left."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st

from rocauc_core.ingest import memory
from rocauc_core.server import internals
from rocauc_core.server.downloads import Downloads
from rocauc_core.server.identity import Visitor

SWEEP_SECONDS = 10

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class Visit:
    visitor: Visitor
    drop_data: Callable[[], None]
    downloads: Downloads = field(default_factory=Downloads)
    refused_upload: bool = False  # for want of memory
    last_connected: float = field(default_factory=time.monotonic)
    last_run: float = field(default_factory=time.monotonic)

    def clear(self) -> None:
        self.downloads.clear()
        self.drop_data()


by_session: dict[str, Visit] = {}


async def keep_sweeping() -> None:
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        if sweep():
            await asyncio.to_thread(memory.give_back)


def sweep() -> bool:
    """Drop old downloads, and the data of those who have left. True where memory may have come free."""
    now, may_have_freed = time.monotonic(), False
    for session, visit in list(by_session.items()):
        try:
            may_have_freed |= visit.downloads.drop_expired() or now - visit.last_run < 2 * SWEEP_SECONDS
            if internals.is_connected(session):
                visit.last_connected = now
            elif now - visit.last_connected > st.get_option("server.disconnectedSessionTTL") - 2 * SWEEP_SECONDS:
                may_have_freed = True
                by_session.pop(session).clear()
                internals.close(session)
        except Exception:
            _log.exception("The clean-up after a visitor failed")
    return may_have_freed
