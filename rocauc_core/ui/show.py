"""Putting text and tables on the page. Whatever comes from a user stays text."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape

import streamlit as st

from rocauc_core.blocks import Blocks, Sentence, Table
from rocauc_core.formatting import count
from rocauc_core.i18n import _
from rocauc_core.mailing.rows import Rows
from rocauc_core.progress import reporting_to
from rocauc_core.render.html import table_html
from rocauc_core.ui.component import draw as draw

# Streamlit turns these into links, emoji and arrows even after they are escaped; an invisible joiner stops it.
_REWRITTEN = re.compile(r"(:(?=[\w/+-])|www(?=\.)|@|[-<>~](?=[->=]))", re.IGNORECASE)
_COPY = """for (const button of document.querySelectorAll(".rocauc-copy button")) button.onclick = () => {
  button.previousSibling.select();
  if (document.execCommand("copy")) button.textContent = button.dataset.done;
}"""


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


def titled(name: str, text: str) -> None:
    st.html(f'<p class="rocauc-titled"><b>{escape(name)}</b> {escape(text)}</p>')


def entry(name: str, about: str) -> None:
    st.html(f'<p class="rocauc-entry">{escape(name)}</p><p class="rocauc-note">{escape(about)}</p>')


def copyable(link: str) -> None:
    """Streamlit's own copy button goes with `disableDataExport`. `execCommand` also works without TLS."""
    field = f'<input readonly aria-label="{_("Link")}" value="{escape(link)}">'
    button = f'<button type="button" data-done="{_("Copied")}">{_("Copy")}</button>'
    st.html(f'<div class="rocauc-copy">{field}{button}</div><script>{_COPY}</script>', unsafe_allow_javascript=True)


def cells(texts: Sequence[str]) -> None:
    st.html(f'<p class="rocauc-cells">{"".join(f"<code>{escape(text[:60])}</code>" for text in texts)}</p>')


def alert(kind: str, text: str | None) -> None:
    """`kind` is info, success, warning or error."""
    if text:
        getattr(st, kind)(literal(text))


def facts(pairs: dict[str, str]) -> None:
    items = "".join(f"<dt>{escape(name)}</dt><dd>{escape(value)}</dd>" for name, value in pairs.items())
    st.html(f'<dl class="rocauc-facts">{items}</dl>')


def table(block: Table, *, titled: bool = False) -> None:
    st.html(table_html(block, titled=titled))


def blocks(every: Blocks, *, titled: bool = False) -> None:
    for block in filter(None, every):
        if isinstance(block, str):
            note(block)
        elif isinstance(block, Table):
            table(block, titled=titled)
        elif not isinstance(block, Sentence):
            draw(block())
        elif block.tone == "lead":
            lead(block.text, block.detail)
        elif block.tone == "heading":
            question(block.text)
        else:
            alert("info", block.text)


def preview(rows: Rows, *, most: int = 100, of: int | None = None) -> None:
    """`of` is the number of rows in all, where `rows` are only some of them."""
    cells = rows.preview(most)
    st.dataframe(cells, hide_index=True, height=min(38 + 35 * max(cells.height, 1), 290))
    if (total := of or len(rows.numbers)) > cells.height:
        note(_("{shown} of {total} rows are shown.", shown=count(cells.height), total=count(total)))


@contextmanager
def progress(text: str) -> Iterator[None]:
    """A bar that appears only if there is work to report."""
    slot = st.empty()
    with reporting_to(lambda share: slot.progress(share, text)):
        yield
    slot.empty()
