"""What happens when the server starts and stops."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from rocauc_core.ingest.limits import check_environment
from rocauc_core.server import handover, internals, visits
from rocauc_core.server.downloads import wait_for_builds


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    check_environment()
    internals.disable_address_lookups()
    handover.take_over()
    sweeping = asyncio.create_task(visits.keep_sweeping())
    try:
        yield
    finally:
        sweeping.cancel()
        for visit in list(visits.by_session.values()):
            visit.clear()
        wait_for_builds(8)  # Docker kills after ten seconds
