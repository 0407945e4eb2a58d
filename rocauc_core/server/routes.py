"""The app's own addresses: Plotly's script, and downloads."""

import secrets
from functools import cache
from importlib.metadata import version

import streamlit as st
from isal import igzip
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from rocauc_core.render.live import plotly_bundle
from rocauc_core.server import visits


def base_path() -> str:
    """The sub-path that the app is served under, such as "/rocauc", or ""."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


@cache
def plotly_url() -> str:
    return f"{base_path()}/rocauc/plotly-{version('plotly')}.min.js"


def download_url(token: str) -> str:
    return f"{base_path()}/rocauc/download/{token}"


@cache
def _packed_plotly() -> bytes:
    return bytes(igzip.compress(plotly_bundle().read_bytes()))


def _plotly(request: Request) -> Response:
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(_packed_plotly(), media_type="text/javascript", headers=headers | {"Content-Encoding": "gzip"})
    return Response(plotly_bundle().read_bytes(), media_type="text/javascript", headers=headers)


def _download(request: Request) -> Response:
    token, headers = request.path_params["token"].encode(), {"Cache-Control": "no-store"}
    for visit in list(visits.by_id.values()):
        for download in visit.downloads.all:
            is_wanted = secrets.compare_digest(download.token.encode(), token) and download.content is not None
            if is_wanted and visit.visitor.sent(request.cookies):
                download.is_fetched = True
                # Stating an encoding keeps Streamlit from compressing a large file while everybody waits.
                headers |= {
                    "Content-Disposition": f'attachment; filename="{download.name}"',
                    "Content-Encoding": "identity",
                }
                return Response(download.content, media_type="application/octet-stream", headers=headers)
    return PlainTextResponse("Not found", 404, headers)


def routes() -> list[Route]:
    return [Route(plotly_url(), _plotly), Route(download_url("{token}"), _download)]
