"""All use of what Streamlit does not promise to keep. pyproject.toml allows only the versions that are tested."""

import json
from collections.abc import Mapping
from typing import Any

from streamlit import net_util
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.web.server.server_util import AUTH_COOKIE_NAME
from streamlit.web.server.starlette.starlette_websocket import _get_signed_cookie_with_chunks

UPLOAD_PATH = "/_stcore/upload_file/"  # followed by the session and the file
LOGIN_PATH, CALLBACK_PATH = "/auth/login", "/oauth2callback"


def current_session() -> str:
    context = get_script_run_ctx()
    assert context is not None
    return context.session_id


def forget_upload(file_id: str) -> None:
    """Streamlit would hold an upload's bytes until the session ends."""
    context = get_script_run_ctx()
    if context and (remove := getattr(context.uploaded_file_mgr, "remove_file", None)):
        remove(context.session_id, file_id)


def is_connected(session: str) -> bool:
    return Runtime.instance().is_active_session(session)


def close(session: str) -> None:
    """Must come before Streamlit forgets a disconnected session, which it does without closing it."""
    runtime = Runtime.instance()
    # Widget callbacks refer to the data, and Streamlit's loop holds on to the last session that it served.
    if about := runtime._session_mgr.get_session_info(session):
        about.session.session_state._new_widget_state.widget_metadata.clear()
    runtime.close_session(session)


def sign_in_claims(cookies: Mapping[str, str]) -> dict[str, Any]:
    """What the provider said about the visitor, if the cookie's signature holds."""
    signed = _get_signed_cookie_with_chunks(dict(cookies), AUTH_COOKIE_NAME)
    claims: dict[str, Any] = json.loads(signed) if signed else {}
    return claims


def disable_address_lookups() -> None:
    """Streamlit answers a socket from an unknown origin by asking outside hosts for this machine's address."""
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
