"""Blocks in a notebook."""

from html import escape

from rocauc_core.blocks import Blocks, Section


def framed(blocks: Blocks) -> str:
    """A page of its own, so that neither the notebook's styles nor another review's slider can reach into it."""
    from rocauc_core.render.html import as_html

    page = as_html("", [Section("", list(filter(None, blocks)))])
    return f'<iframe title="rocauc" height="720" style="width:100%;border:0" srcdoc="{escape(page)}"></iframe>'
