"""What happens when the server starts and stops."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from rocauc_core.errors import InputError
from rocauc_core.hosting import check_hosting, hosting
from rocauc_core.ingest import memory
from rocauc_core.server import handover, identity, internals, visits
from rocauc_core.server.downloads import wait_for_builds
from rocauc_core.store import reviews

_log = logging.getLogger(__name__)


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    check_hosting()
    if hosting().allowed is not None and not identity.sign_in_is_set_up():
        raise InputError("ROCAUC_ALLOWED_EMAILS is set, but sign-in is not set up, so it would let everybody in.")
    internals.disable_address_lookups()
    handover.take_over()
    memory.spare = memory.Spare(visits.spare_bytes, visits.drop_longest_departed)
    tasks = [asyncio.create_task(visits.keep_sweeping()), asyncio.create_task(_keep_store_clean())]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        for visit in list(visits.by_id.values()):
            visit.downloads.clear()
        wait_for_builds(8)  # Docker kills after ten seconds


async def _keep_store_clean() -> None:
    while hosting().is_saving_on:
        try:
            await asyncio.to_thread(reviews.clean_up)
        except InputError as error:
            _log.error("%s: %s", hosting().data_dir, error)
        await asyncio.sleep(3600)
