"""Download buttons, and the tray that shows a file being made and hands it to the browser."""

import json
from functools import partial
from typing import Any

import streamlit as st

from rocauc_core.i18n import _, speaking
from rocauc_core.server.downloads import Build, Download
from rocauc_core.server.routes import download_url
from rocauc_core.ui import controls
from rocauc_core.ui.session import session

# Most files are ready by then, and need no progress bar.
_QUICK_SECONDS = 0.5


def button(label: str, file_name: str, build: Build, **options: Any) -> None:
    """A click only asks for the file. The run that follows starts it, and so includes a value typed just before."""
    downloads = session().visit.downloads
    if file_name in downloads.requested:
        downloads.requested.remove(file_name)
        downloads.start(file_name, build).wait(_QUICK_SECONDS)
    ask = partial(downloads.requested.add, file_name)
    controls.button(label, ask, key=f"download.{file_name}", disabled=downloads.is_building(file_name), **options)


def tray() -> None:
    """Drawn on every page, so that a file arrives wherever the visitor has gone meanwhile."""
    downloads = session().visit.downloads
    downloads.requested.clear()  # their buttons are no longer on the page
    with st.container(key="downloads", gap=None):
        for download in downloads.all:
            if download.content is not None and not download.is_fetched:
                _hand_over(download)
        if any(download.content is None for download in downloads.all):
            _progress()


def _hand_over(download: Download) -> None:
    link = json.dumps({"href": download_url(download.token), "download": download.name})
    once = f"window[{json.dumps(download.token)}]"
    script = f"{once} ??= [Object.assign(document.createElement('a'), {link}).click()]"
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def _progress() -> None:
    tab = session()
    downloads = tab.visit.downloads
    watched = [download for download in downloads.all if download.content is None]

    @st.fragment(run_every=_QUICK_SECONDS)
    def watch() -> None:
        if not all(download.is_building and download in downloads.all for download in watched):
            st.rerun()
        with speaking(tab.workspace.language):
            for download in watched:
                with st.container(key=f"building.{download.name}", horizontal=True, vertical_alignment="center"):
                    st.progress(download.progress, _("Making the file…") + f" `{download.name}`")
                    st.button(_("Cancel"), key=f"cancel.{download.name}", on_click=downloads.drop, args=[download.name])

    watch()


def failures() -> list[str]:
    """Why files could not be made. Each is told once."""
    downloads = session().visit.downloads
    failed = {download.name: download.failure for download in downloads.all if download.failure}
    for name in failed:
        downloads.drop(name)
    return list(failed.values())
