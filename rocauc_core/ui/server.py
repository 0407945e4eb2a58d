"""What the web server does besides running pages: headers, Plotly's script, and looking after memory."""

import asyncio
import gzip
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.metadata import version

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.runtime import Runtime

from rocauc_core.charts.live import plotly_bundle
from rocauc_core.errors import InputError
from rocauc_core.ingest import memory
from rocauc_core.ui.workspace import by_session

# Whatever a page might be tricked into showing, the browser asks no other host for it.
POLICY = (
    "default-src 'self' blob: data:; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' blob:; "
    "style-src 'self' 'unsafe-inline'; object-src 'none'; base-uri 'self'"
)
SWEEP_SECONDS = 10


def base_path() -> str:
    """The sub-path that the app is served under, such as "/rocauc", or ""."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


@cache
def plotly_url() -> str:
    return f"{base_path()}/rocauc/plotly-{version('plotly')}.min.js"


@cache
def _packed_plotly() -> bytes:
    return gzip.compress(plotly_bundle().read_bytes(), 5)


def _plotly(request: Request) -> Response:
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(_packed_plotly(), media_type="text/javascript", headers=headers | {"Content-Encoding": "gzip"})
    return Response(plotly_bundle().read_bytes(), media_type="text/javascript", headers=headers)


def routes() -> list[Route]:
    return [Route(plotly_url(), _plotly)]


class Guard:
    """Adds the security policy, and turns an upload away before it is received if it cannot be held."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.arriving = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(
                    {"Content-Security-Policy": POLICY, "Referrer-Policy": "same-origin"}
                )
            await send(message)

        length = Headers(scope=scope).get("content-length", "") if scope.get("method") == "PUT" else ""
        size = 2 * int(length) if length.isdigit() else 0  # once as a temporary file, once in memory
        try:
            memory.require(size, promised=self.arriving)
        except InputError as error:
            await PlainTextResponse(str(error), 503)(scope, receive, send)
            return
        self.arriving += size
        try:
            await self.app(scope, receive, send_with_policy)
        finally:
            self.arriving -= size


def middleware() -> list[Middleware]:
    return [Middleware(Guard)]


async def _sweep() -> None:
    """Drop the data of visitors who have left. Streamlit would keep it until another session ends."""
    last_seen: dict[str, float] = {}
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        if _clear_departed(last_seen):
            await asyncio.to_thread(memory.give_back)


def _clear_departed(last_seen: dict[str, float]) -> bool:
    now, runtime, freed = time.monotonic(), Runtime.instance(), False
    present = dict(by_session)
    for session in last_seen.keys() - present.keys():
        del last_seen[session]
        freed = True
    for session, space in present.items():
        if runtime.is_active_session(session) or session not in last_seen:
            last_seen[session] = now
        elif now - last_seen[session] > st.get_option("server.disconnectedSessionTTL") - 2 * SWEEP_SECONDS:
            _close(runtime, session)
            space.clear()
            del by_session[session]
        freed, space.has_freed_memory = freed or space.has_freed_memory, False
    return freed


def _close(runtime: Runtime, session: str) -> None:
    """Must come before Streamlit forgets a disconnected session, which it does without closing it."""
    # Widget callbacks refer to the data, and Streamlit's loop holds on to the last session that it served.
    # There is no public way to drop them; a browser test watches this one.
    if about := runtime._session_mgr.get_session_info(session):
        about.session.session_state._new_widget_state.widget_metadata.clear()
    runtime.close_session(session)
    runtime.media_file_mgr.clear_session_refs(session)
    runtime.media_file_mgr.remove_orphaned_files()


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    sweeping = asyncio.create_task(_sweep())
    yield
    sweeping.cancel()
