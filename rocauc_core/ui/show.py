"""Putting text and tables on the page. Whatever comes from a user stays text."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from html import escape

import streamlit as st

from rocauc_core.exports.rows import Rows
from rocauc_core.i18n import _
from rocauc_core.present.figures import Grid, count
from rocauc_core.present.html import grid_html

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


def question(text: str) -> None:
    st.html(f'<p class="rocauc-question">{escape(text)}</p>')


def cells(texts: Sequence[str]) -> None:
    st.html(f'<p class="rocauc-cells">{"".join(f"<code>{escape(text[:60])}</code>" for text in texts)}</p>')


def alert(kind: str, text: str | None) -> None:
    """`kind` is info, success, warning or error."""
    if text:
        getattr(st, kind)(literal(text))


def facts(pairs: dict[str, str]) -> None:
    items = "".join(f"<dt>{escape(name)}</dt><dd>{escape(value)}</dd>" for name, value in pairs.items())
    st.html(f'<dl class="rocauc-facts">{items}</dl>')


def grid(table: Grid, *, titled: bool = False) -> None:
    st.html(grid_html(table, titled=titled))


def preview(rows: Rows, *, most: int = 100, of: int | None = None) -> None:
    """`of` is the number of rows in all, where `rows` are only some of them."""
    cells = rows.preview(most)
    st.dataframe(cells, hide_index=True, height=min(38 + 35 * max(cells.height, 1), 290))
    if (total := of or len(rows.numbers)) > cells.height:
        note(_("{shown} of {total} rows are shown.", shown=count(cells.height), total=count(total)))


@contextmanager
def progress(text: str) -> Iterator[Callable[[float], object]]:
    """A bar that appears only if there is work to report."""
    slot = st.empty()
    yield lambda share: slot.progress(share, text)
    slot.empty()
