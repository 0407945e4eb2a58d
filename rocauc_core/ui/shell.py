"""What surrounds every page: language, sign-in, navigation, uploads and the sidebar."""

import time
from collections.abc import Callable
from pathlib import Path

import streamlit as st

from rocauc_core.errors import InputError
from rocauc_core.i18n import _, speaking
from rocauc_core.render.live import web_asset
from rocauc_core.server import handover, identity, internals, visits
from rocauc_core.ui import downloads, notices, show
from rocauc_core.ui.controls import guarded
from rocauc_core.ui.navigation import go_to
from rocauc_core.ui.session import Session, session
from rocauc_core.ui.sidebar import sidebar

_HERE = Path(__file__).parent
_ICON = (_HERE / "icon.svg").read_text(encoding="utf-8")
_STYLE = f"<style>{web_asset('view.css')}{(_HERE / 'app.css').read_text(encoding='utf-8')}</style>"


def run(list_pages: Callable[[], dict[str, st.Page]]) -> None:
    tab = session()
    space, is_admitted = tab.workspace, _admit(tab)
    _carry_out_clicks(tab)
    with speaking(space.language):
        pages = st.session_state.pages = list_pages()
        page = st.navigation(list(pages.values()), position="sidebar" if is_admitted else "hidden")
        st.set_page_config(page_title=f"{page.title} · rocauc", page_icon=_ICON, layout="wide")
        st.html(_STYLE + _uploader_words(space.language))
        if not is_admitted:
            show.lead(_("Sign in to use rocauc."))
            st.button(_("Sign in"), on_click=st.login, type="primary")
            return
        _open_link(tab)
        name, top = next(name for name in pages if pages[name] is page), st.container()
        with top:
            _settle(tab, name)
        refusals = [*tab.refusals, *downloads.failures()]
        sidebar(tab, refusals)
        with top:
            notices.show_all(space, refusals, on_data_page=name == "data")
            if name not in ("data", "learn"):
                notices.inferences(space)
        tab.refusals.clear()
        with st.container():
            try:
                page.run()
            except InputError as error:
                show.alert("error", str(error))
        downloads.tray()


def _admit(tab: Session) -> bool:
    """A tab that was let in stays in until its visitor signs out: a sign-in that expires must not cost their work."""
    key = internals.current_session()
    is_still_in = visits.by_session.get(key) is tab.visit and st.user.get("is_logged_in")
    if not (is_still_in or identity.may_enter()):
        visits.by_session.pop(key, None)
        tab.visit.clear()
        return False
    visits.by_session[key], tab.visit.last_run = tab.visit, time.monotonic()
    return True


def _open_link(tab: Session) -> None:
    if token := st.query_params.pop("open", None):
        if files := handover.files_for(token):
            guarded(lambda: tab.workspace.receive(files))()
        else:
            tab.refusals.append(_("This link does not work any more."))


def _carry_out_clicks(tab: Session) -> None:
    if tab.refusals:  # the click was meant for a value that has just been refused
        tab.clicks.clear()
    while tab.clicks:
        tab.clicks.pop(0)()


def _uploader_words(language: str) -> str:
    """Streamlit's uploader speaks English only, so its words are covered."""
    if language == "en":
        return ""
    zone = '[data-testid="stFileUploaderDropzone"]'
    return f"""<style>{zone} button p {{ font-size: 0; }}
    {zone} button p::after {{ content: "{_("Choose files")}"; font-size: 0.875rem; }}
    [data-testid="stFileUploaderDropzoneInstructions"] {{ display: none; }}</style>"""


def _settle(tab: Session, page: str) -> None:
    """Data that raises no question goes to its result. Data that does goes to the Data page."""
    space = tab.workspace
    if (draft := space.draft) is None or draft.is_tried:
        return
    wants_result = tab.has_answered or not (draft.revises or draft.last_try)
    with st.spinner(_("Reading the file…")):
        space.settle()
        tab.has_answered, reading = False, space.reading
        if reading.error and (reading.parts or reading.error.choice) and page != "data":
            go_to("data")
        if reading.review and wants_result and page in ("data", "learn"):
            go_to("roc")
