"""The strip that says what this is, until the visitor has data of their own."""

import streamlit as st

from rocauc_core.demos import demos
from rocauc_core.i18n import _
from rocauc_core.ui import controls, show
from rocauc_core.ui.workspace import Workspace


def welcome(space: Workspace) -> None:
    if space.own_sources or space.draft:
        return
    names = {key: demos()[key].title for key in ("model_1", "model_2", "model_3")}
    with st.container(key="welcome", horizontal=True, vertical_alignment="center", gap="xsmall"):
        show.titled(
            "rocauc", _("How good is your model, where should you cut, and what will that earn? This is demo data.")
        )
        controls.choice(
            _("Demo"),
            "welcome",
            names | {"direct_mail": _("A realistic example")},
            space.shown,
            space.show,
            widget=st.segmented_control,
            wrap=True,
            label_visibility="collapsed",
        )
        controls.uploader(
            _("Upload your predictions"), "welcome", space.receive, label_visibility="collapsed", width=230
        )
