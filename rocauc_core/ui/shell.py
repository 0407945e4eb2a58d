"""What surrounds every page: language, sign-in, navigation, uploads and the sidebar."""

import time
from collections.abc import Callable
from pathlib import Path

import streamlit as st

from rocauc_core.errors import InputError
from rocauc_core.i18n import _, speaking
from rocauc_core.render.live import web_asset
from rocauc_core.server import identity, internals, visits
from rocauc_core.ui import address, arrival, downloads, notices, show
from rocauc_core.ui.navigation import go_to
from rocauc_core.ui.session import Session, session
from rocauc_core.ui.sidebar import sidebar
from rocauc_core.ui.welcome import welcome
from rocauc_core.ui.workspace import Workspace

_HERE = Path(__file__).parent
_ICON = (_HERE / "icon.svg").read_text(encoding="utf-8")
_STYLE = f"<style>{web_asset('view.css')}{(_HERE / 'app.css').read_text(encoding='utf-8')}</style>"


def run(list_pages: Callable[[set[str]], dict[str, st.Page]]) -> None:
    tab = session()
    space, is_admitted = tab.workspace, _admit(tab)
    with speaking(space.language):
        if is_admitted:
            _carry_out_clicks(tab)
            arrival.follow(tab)
        pages = st.session_state.pages = list_pages(hidden := _hidden_pages(space))
        page = st.navigation(
            _grouped(pages), position="sidebar" if is_admitted and not tab.absence else "hidden", expanded=True
        )
        st.set_page_config(page_title=f"{page.title} · rocauc", page_icon=_ICON, layout="wide")
        st.html(_STYLE + _uploader_words(space.language))
        name = next(name for name in pages if pages[name] is page)
        if is_admitted and not address.is_shown():  # a change of page would drop an address that is not yet drawn
            _settle(tab, name)
        arrival.address_of(tab).show()
        if not is_admitted:
            _sign_in()
        elif tab.absence:
            _guarded_page(lambda: arrival.absence(tab))
            notices.refusals(tab.refusals)
            tab.refusals.clear()
        else:
            _page(tab, name, page, hidden)


def _grouped(pages: dict[str, st.Page]) -> dict[str, list[st.Page]]:
    """A page that is in no group is a further check."""
    results, own = ("classes", "roc", "gain", "compare"), ("data", "report", "learn")
    checks = [name for name in pages if name not in results + own]
    groups = {_("Result"): results, _("Checks"): checks, _("More"): own}
    return {title: [pages[name] for name in names] for title, names in groups.items()}


def _page(tab: Session, name: str, page: st.Page, hidden: set[str]) -> None:
    space, top = tab.workspace, st.container()
    with top:
        _settle(tab, name)
    if hidden != _hidden_pages(space):
        st.rerun()
    _start_on_overview(space, name)
    refusals = [*tab.refusals, *downloads.failures()]
    sidebar(tab, refusals)
    with top:
        if name not in ("data", "report", "learn"):
            welcome(space)
        notices.refusals(refusals)
        notices.show_all(space, on_data_page=name == "data")
        if name not in ("data", "learn"):
            notices.inferences(space)
    tab.refusals.clear()
    _guarded_page(page.run)
    downloads.tray()


def _start_on_overview(space: Workspace, page: str) -> None:
    """Several classes open on their overview, once. Other data leaves it."""
    view = space.source.view
    if not space.review.predictions.classes:
        view.pop("has seen classes", None)
        if page == "classes":
            go_to("roc")
    elif page != "data" and not view.get("has seen classes"):
        view["has seen classes"] = True
        if page != "classes":
            go_to("classes")


def _hidden_pages(space: Workspace) -> set[str]:
    """What a file does not have adds nothing to the screen."""
    dataset, columns = space.review.dataset, space.review.dataset.columns
    is_wanted = {
        "stability": columns.split or columns.fold or columns.date or "date_order" in dataset.questions,
        "classes": dataset.predictions.classes,
        "compare": not dataset.predictions.classes,
    }
    return {name for name, wanted in is_wanted.items() if not wanted}


def _guarded_page(draw: Callable[[], object]) -> None:
    with st.container():
        try:
            draw()
        except InputError as error:
            show.alert("error", str(error))


def _admit(tab: Session) -> bool:
    """A tab that was let in outlasts the provider's token, up to the longest session. Then its work waits."""
    visit, cookies = tab.visit, st.context.cookies
    visits.sessions.add(internals.current_session())
    is_still_in = visit.id in visits.by_id and visit.visitor.sent(cookies)
    if identity.sign_in_is_set_up() and not (
        st.user.get("is_logged_in") and (is_still_in or identity.may_enter(cookies))
    ):
        visit.session = None
        return False
    visits.by_id[visit.id] = visit
    visit.last_run = visit.last_seen = time.monotonic()
    return True


def _sign_in() -> None:
    if identity.is_turned_away(st.context.cookies):
        show.lead(
            _("This account may not use rocauc here."),
            _("Its address is not on this server's list, or is not verified."),
        )
        st.button(_("Sign out"), on_click=st.logout)
    else:
        show.lead(_("Sign in to use rocauc."))
        st.button(_("Sign in"), on_click=st.login, type="primary")


def _carry_out_clicks(tab: Session) -> None:
    if tab.refusals:  # the click was meant for a value that has just been refused
        tab.clicks.clear()
    while tab.clicks:
        tab.clicks.pop(0)()


def _uploader_words(language: str) -> str:
    """Streamlit's uploader speaks English only, and says too little in the welcome strip, so its words are covered."""
    zone = '[data-testid="stFileUploaderDropzone"]'
    covers = {".st-key-welcome": _("Upload your predictions")} | ({} if language == "en" else {"": _("Choose files")})
    rules = (
        f"""{place} {zone} button p {{ font-size: 0; }}
        {place} {zone} button p::after {{ content: "{words}"; font-size: 0.875rem; }}
        {place} [data-testid="stFileUploaderDropzoneInstructions"] {{ display: none; }}"""
        for place, words in covers.items()
    )
    return f"<style>{''.join(rules)}</style>"


def _settle(tab: Session, page: str) -> None:
    """Data that raises no question goes to its result. Data that does goes to the Data page."""
    space = tab.workspace
    if (draft := space.draft) is None or draft.is_tried:
        return
    is_new = not (draft.revises or draft.last_try or draft.arrives)
    wants_result = tab.wants_result or (is_new and page in ("data", "learn"))
    with st.spinner(_("Reading the file…")):
        space.settle()
        tab.wants_result, reading = False, space.reading
        if reading.error and (reading.parts or reading.error.choice) and page != "data":
            go_to("data")
        if reading.review and wants_result and page != "roc":
            go_to("roc")
