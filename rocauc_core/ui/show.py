"""Putting text, tables and downloads on the page. Whatever comes from a user stays text."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Any
from uuid import uuid4

import streamlit as st
from streamlit.runtime import Runtime

from rocauc_core.exports.rows import Rows
from rocauc_core.i18n import _
from rocauc_core.present.figures import Grid
from rocauc_core.present.html import grid_html
from rocauc_core.ui.server import base_path
from rocauc_core.ui.workspace import workspace

# Streamlit turns these into links, emoji and arrows even after they are escaped; an invisible joiner stops it.
_REWRITTEN = re.compile(r"(:(?=[\w/+-])|www(?=\.)|@|[-<>~](?=[->=]))", re.IGNORECASE)


def literal(text: str) -> str:
    """Text for a place that renders Markdown."""
    joined = _REWRITTEN.sub("\\1\u2060", " ".join(text.split()))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", joined)


def lead(text: str, detail: str | None = None) -> None:
    """A page's answer, with what it rests on."""
    st.html(
        f'<p class="rocauc-lead">{escape(text)}</p>'
        + (f'<p class="rocauc-note">{escape(detail)}</p>' if detail else "")
    )


def note(text: str | None) -> None:
    if text:
        st.html(f'<p class="rocauc-note">{escape(text)}</p>')


def alert(kind: str, text: str | None) -> None:
    """`kind` is info, success, warning or error."""
    if text:
        getattr(st, kind)(literal(text))


def facts(pairs: dict[str, str]) -> None:
    items = "".join(f"<dt>{escape(name)}</dt><dd>{escape(value)}</dd>" for name, value in pairs.items())
    st.html(f'<dl class="rocauc-facts">{items}</dl>')


def grid(table: Grid, *, titled: bool = False) -> None:
    st.html(grid_html(table, titled=titled))


def preview(rows: Rows, *, most: int = 100) -> None:
    cells = rows.preview(most)
    st.dataframe(cells, hide_index=True, height=min(38 + 35 * max(cells.height, 1), 290))


def download(label: str, file_name: str, make: Callable[[], bytes], **options: Any) -> None:
    """A button that makes a file and hands it to the browser.

    `st.download_button` answers from the run before the click, so it misses a value that was typed just before.
    """
    # The wish lasts until a run completes, so the next change cannot cancel it. Its token makes it act only once.
    wanted = workspace().wanted_files
    with st.container(gap=None, width=options.get("width", "content")):
        st.button(
            label, key=f"download.{file_name}", on_click=wanted.update, args=({file_name: uuid4().hex},), **options
        )
        if file_name not in wanted:
            return
        with st.spinner(_("Making the file…")):
            path = Runtime.instance().media_file_mgr.add(make(), "application/octet-stream", file_name, file_name, True)
        link, once = (
            json.dumps({"href": base_path() + path, "download": file_name}),
            f"window.saved_{wanted[file_name]}",
        )
        script = f"{once} ??= [Object.assign(document.createElement('a'), {link}).click()]"
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


@contextmanager
def progress(text: str) -> Iterator[Callable[[float], object]]:
    """A bar that appears only if there is work to report."""
    slot = st.empty()
    yield lambda share: slot.progress(share, text)
    slot.empty()
