"""From one page to another, by the names in app.py."""

import streamlit as st


def go_to(name: str) -> None:
    st.switch_page(st.session_state.pages[name])


def link(name: str, label: str) -> None:
    st.page_link(st.session_state.pages[name], label=f"{label} →")
