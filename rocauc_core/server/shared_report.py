"""The page behind a report link. It is made from the saved review when it is first asked for."""

import gzip
import threading

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from rocauc_core.demos import demos
from rocauc_core.errors import InputError
from rocauc_core.hosting import hosting
from rocauc_core.i18n import _, language_for, speaking
from rocauc_core.loading import request as asking
from rocauc_core.loading.load import load
from rocauc_core.report import render
from rocauc_core.server import identity
from rocauc_core.store import links
from rocauc_core.store.choices import SavedChoices

_HEADERS = {"Cache-Control": "no-store", "X-Robots-Tag": "noindex"}
_MOST_KEPT = 16

# Packed pages, which hold no rows. Each request checks its link anew.
_pages: dict[object, bytes] = {}
_one_at_a_time = threading.Lock()


class SharedReports:
    """Somebody who must sign in first falls through to the app, which asks them to."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope) if scope.get("method") == "GET" else None
        if not (request and "report" in request.query_params and identity.may_enter(request.cookies)):
            return await self.app(scope, receive, send)
        return await (await run_in_threadpool(_answer, request))(scope, receive, send)


def _answer(request: Request) -> Response:
    language = language_for(request.headers.get("accept-language"))
    with speaking(language):
        try:
            page = _page(request.query_params["report"], language) if hosting().is_saving_on else None
        except InputError as error:
            return PlainTextResponse(str(error), 503, _HEADERS)
        if page is None:
            return PlainTextResponse(_("This link does not work any more."), 404, _HEADERS)
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(page, media_type="text/html", headers=_HEADERS | {"Content-Encoding": "gzip"})
    return Response(gzip.decompress(page), media_type="text/html", headers=_HEADERS)


def _page(token: str, language: str) -> bytes | None:
    if (entry := links.target(token, "report")) is None:
        return None
    if page := _pages.get((entry, language)):
        return page
    with _one_at_a_time:
        if (page := _pages.get((entry, language))) or not (found := links.follow(token, "report")):
            return page
        entry, content = found
        saved = SavedChoices.read(content.choices)
        reading = load(asking.Request(saved.without_list_file(content.files), saved.choices))
        if reading.review is None:
            raise InputError(_("This report cannot be made just now. Try again later."))  # the cause may quote a cell
        demo = demos().get(saved.demo or "")
        title = _("{name} (demo: {title})", name=entry.name, title=demo.title) if demo else entry.name
        # Saving writes down every threshold, also one that nobody chose and that the report should warn of.
        moved = {
            each.name: each.threshold for each in reading.review.models if each.threshold != each.starting_threshold
        }
        review = reading.review.changed(weak_spots=True, thresholds=moved)
        page = _pages[entry, language] = gzip.compress(render(review, "html", title), 4)
        for old in list(_pages)[:-_MOST_KEPT]:
            del _pages[old]
        return page
