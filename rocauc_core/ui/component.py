"""The live component, in Streamlit."""

from collections.abc import Callable

import streamlit as st

from rocauc_core.blocks import Chart, Slider
from rocauc_core.i18n import language
from rocauc_core.render import live
from rocauc_core.render.json import packed
from rocauc_core.server.routes import plotly_url
from rocauc_core.ui.controls import guarded


def draw(drawing: Chart | Slider, on_move: Callable[[float], object] | None = None) -> None:
    # Registered on every call: the registry belongs to the running server, and an identical definition is a no-op.
    mount = st.components.v2.component(
        "rocauc_view", js=live.script() + live.web_asset("streamlit.js"), isolate_styles=False
    )
    key = f"view.{drawing.name if isinstance(drawing, Slider) else drawing.title}"

    def moved() -> None:
        if on_move and (move := st.session_state[key].get("moved")):
            on_move(float(move["value"]))

    spec = live.view(drawing) | {"plotly": plotly_url(), "language": language.get()}
    # As bytes: Streamlit would import pandas to look at a dict, and take ten times as long to write it.
    mount(key=key, data=packed(spec), on_moved_change=guarded(moved))
