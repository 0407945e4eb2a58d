"""What surrounds every page: language, sign-in, navigation, uploads and the sidebar."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from rocauc_core.charts.live import web_asset
from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import _, speaking
from rocauc_core.ui import show
from rocauc_core.ui.sidebar import sidebar
from rocauc_core.ui.workspace import Workspace, workspace

_HERE = Path(__file__).parent
_ICON = (_HERE / "icon.svg").read_text(encoding="utf-8")
_STYLE = f"<style>{web_asset('view.css')}{(_HERE / 'app.css').read_text(encoding='utf-8')}</style>"


def run(list_pages: Callable[[], dict[str, st.Page]]) -> None:
    space = workspace()
    with speaking(space.language):
        pages = st.session_state.pages = list_pages()
        has_sign_in = sign_in_is_set_up()
        is_locked = has_sign_in and not st.user.get("is_logged_in")
        page = st.navigation(list(pages.values()), position="hidden" if is_locked else "sidebar")
        st.set_page_config(page_title=f"{page.title} · rocauc", page_icon=_ICON, layout="wide")
        st.html(_STYLE + _uploader_words(space.language))
        if is_locked:
            show.lead(_("Sign in to use rocauc."))
            st.button(_("Sign in"), on_click=st.login, type="primary")
            return
        notices = st.container()
        with notices:
            _read_pending(space, next(name for name in pages if pages[name] is page))
        sidebar(space, signed_in=has_sign_in)
        with notices:
            _show_messages(space, on_data_page=page is pages["data"])
        try:
            page.run()
        except InputError as error:
            show.alert("error", str(error))
        space.wanted_files.clear()


def _uploader_words(language: str) -> str:
    """Streamlit's uploader speaks English only, so its words are covered."""
    if language == "en":
        return ""
    zone = '[data-testid="stFileUploaderDropzone"]'
    return f"""<style>{zone} button p {{ font-size: 0; }}
    {zone} button p::after {{ content: "{_("Choose files")}"; font-size: 0.875rem; }}
    [data-testid="stFileUploaderDropzoneInstructions"] {{ display: none; }}</style>"""


def sign_in_is_set_up() -> bool:
    if st.secrets.load_if_toml_exists():
        return "auth" in st.secrets
    # Streamlit treats a secrets file that it cannot read like none at all. A typing slip must not open the app.
    return any(Path(path).exists() for path in st.get_option("secrets.files"))


def go_to(name: str) -> None:
    st.switch_page(st.session_state.pages[name])


def link(name: str, label: str) -> None:
    st.page_link(st.session_state.pages[name], label=f"{label} →")


def _read_pending(space: Workspace, page: str) -> None:
    """An evident upload goes to its result. One that raises a question goes to the Data page."""
    if space.pending is None or space.pending.is_read:
        return
    is_new = space.pending.is_new
    with st.spinner(_("Reading the file…")):
        is_in_use = space.settle()
    if is_in_use and is_new and page in ("data", "learn"):
        go_to("roc")
    if (
        space.pending
        and page != "data"
        and not (space.pending.error and not space.pending.tables and not space.pending.error.choice)
    ):
        go_to("data")


def _show_messages(space: Workspace, *, on_data_page: bool) -> None:
    while space.messages:
        kind, text = space.messages.pop(0)
        show.alert(kind, text)
        if kind == "error":  # the cause may be far down the page
            st.toast(show.literal(text), duration="long")
    if space.pending and not on_data_page:
        name = quoted(" + ".join(file.name for file in space.pending.files))
        waiting = _("{file} is not in use yet. This page still shows the previous data.", file=name)
        show.alert("error" if space.pending.error else "info", f"{space.pending.error or ''} {waiting}")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(_("Discard"), on_click=space.discard_pending)
            link("data", _("Data"))
