"""What a page says above its content: refusals, data that is waiting, and choices that were dropped or changed."""

import streamlit as st

from rocauc_core.errors import Question, quoted
from rocauc_core.i18n import _
from rocauc_core.loading.request import Request
from rocauc_core.ui import controls, show
from rocauc_core.ui.navigation import link
from rocauc_core.ui.workspace import Workspace


def refusals(texts: list[str]) -> None:
    for text in texts:
        show.alert("error", text)
        st.toast(show.literal(text), duration="long")  # the cause may be far down the page


def show_all(space: Workspace, *, on_data_page: bool) -> None:
    if space.draft is None:
        _changes(space)
        if space.saved:
            _waiting_settings(space)
    elif not on_data_page:
        kind, text = waiting_data(space)
        show.alert(kind, text)
        with st.container(horizontal=True, vertical_alignment="center"):
            controls.button(_("Discard"), space.discard)
            link("data", _("Data"))


def inferences(space: Workspace) -> None:
    if said := " ".join(inference.sentence() for inference in space.review.dataset.inferences):
        with st.container(horizontal=True, vertical_alignment="center", key="inferences"):
            show.note(said)
            link("data", _("Change"))


def files_name(request: Request) -> str:
    return quoted(" + ".join(file.name for file in request.files))


def waiting_data(space: Workspace) -> tuple[str, str]:
    error, name = space.reading.error, files_name(space.reading.request)
    waiting = _("{file} is not in use yet. This page still shows the previous data.", file=name)
    return "info" if isinstance(error, Question) else "error", f"{error or ''} {waiting}"


def _waiting_settings(space: Workspace) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        show.alert("info", _("The settings are ready. Now upload the file that they should apply to."))
        controls.button(_("Discard"), space.discard)


def _changes(space: Workspace) -> None:
    """They stay until they are dismissed, or the data is read again."""
    source = space.source
    sentences = list(dict.fromkeys(note.say() for note in source.reading.request.notes))
    if earlier := source.left_behind:
        sentences.append(_("New data starts afresh, without the choices that you made for the file before it."))
    if not sentences:
        return
    with st.container(horizontal=True, vertical_alignment="center", key="changes"):
        show.alert("info", " ".join(sentences))
        if earlier:
            controls.button(_("Apply them"), lambda: space.apply(earlier))
        controls.button(_("OK"), space.dismiss_notes)
