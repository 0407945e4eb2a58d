"""What stands in front of every request."""

import re
import secrets
from urllib.parse import quote, unquote, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rocauc_core.errors import InputError
from rocauc_core.ingest import memory
from rocauc_core.server import internals, visits
from rocauc_core.server.identity import BROWSER_COOKIE
from rocauc_core.server.routes import base_path
from rocauc_core.server.shared_report import SharedReports

# Whatever a page might be tricked into showing, the browser asks no other host for it.
POLICY = (
    "default-src 'self' blob: data:; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' blob:; "
    "style-src 'self' 'unsafe-inline'; object-src 'none'; base-uri 'self'"
)


_RETURN_COOKIE = "rocauc_return"
_LONGEST_COOKIE = 400 * 86_400  # browsers allow no more


class Headers:
    """Adds the security policy and the browser's cookie, and leads back to where a sign-in began."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                request, headers = Request(scope), MutableHeaders(scope=message)
                headers.update({"Content-Security-Policy": POLICY, "Referrer-Policy": "same-origin"})
                if "text/html" in request.headers.get("accept", ""):
                    # Each visit renews it, since saved reviews may hang on it.
                    browser = request.cookies.get(BROWSER_COOKIE) or secrets.token_urlsafe(32)
                    _set_cookie(request, headers, BROWSER_COOKIE, browser, _LONGEST_COOKIE)
                    headers["Cache-Control"] = "no-store"  # a proxy must not hand this cookie to the next browser
                _lead_back(request, headers)
            await send(message)

        await self.app(scope, receive, send_with_headers)


def _lead_back(request: Request, headers: MutableHeaders) -> None:
    """Streamlit ends a sign-in on the first page, without the link or the work that the visitor came for."""
    if request.url.path.endswith(internals.LOGIN_PATH):
        before = urlsplit(request.headers.get("referer", ""))
        _set_cookie(request, headers, _RETURN_COOKIE, quote(f"{before.path}?{before.query}", safe=""), 900)
    elif request.url.path.endswith(internals.CALLBACK_PATH) and "location" in headers:
        place = unquote(request.cookies.get(_RETURN_COOKIE, ""))
        if re.fullmatch(rf"{re.escape(base_path())}/?[\w-]*\?[\w.=&-]*", place, re.ASCII):  # never another site
            headers["location"] = place.removesuffix("?") or "/"
        _set_cookie(request, headers, _RETURN_COOKIE, "", 0)


def _set_cookie(request: Request, headers: MutableHeaders, name: str, value: str, seconds: int) -> None:
    is_secure = request.headers.get("x-forwarded-proto", request.url.scheme) == "https"
    carrier = Response()
    carrier.set_cookie(name, value, seconds, path=base_path() or "/", secure=is_secure, httponly=True)
    headers.append("Set-Cookie", carrier.headers["set-cookie"])


class Uploads:
    """Takes a file only from the visitor of a tab that was let in, and only if it can be held."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.arriving = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "PUT" or internals.UPLOAD_PATH not in scope["path"]:
            return await self.app(scope, receive, send)
        request = Request(scope, receive)
        visit = visits.in_session(scope["path"].partition(internals.UPLOAD_PATH)[2].partition("/")[0])
        if visit is None or not visit.visitor.sent(request.cookies):
            return await PlainTextResponse("Forbidden", 403)(scope, receive, send)
        if not (length := request.headers.get("content-length", "")).isdecimal():
            return await PlainTextResponse("Length required", 411)(scope, receive, send)
        size = 2 * int(length)  # once as a temporary file, once in memory
        try:
            memory.require(size, promised=self.arriving)
        except InputError:
            # For an error status the browser would show only its number. So the file is let go, and the page says why.
            visit.refused_upload = True
            async for _chunk in request.stream():
                pass
            return await Response(status_code=204)(scope, receive, send)
        self.arriving += size
        try:
            return await self.app(scope, receive, send)
        finally:
            self.arriving -= size


MIDDLEWARE = [Middleware(Headers), Middleware(SharedReports), Middleware(Uploads)]
