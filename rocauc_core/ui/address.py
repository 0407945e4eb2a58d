"""What the page's address carries. None of it opens unsaved or saved work without the visitor's cookie."""

from dataclasses import dataclass
from urllib.parse import urlsplit

import streamlit as st

from rocauc_core.server.routes import base_path

_KEY, _UNSAVED = "tab", "data"


@dataclass(frozen=True)
class Address:
    visit: str
    has_data: bool = False  # unsaved and the visitor's own, which a demo must not stand in for
    review: str | None = None  # a saved one, to fall back on
    open: str | None = None  # the token of a link
    recover: str | None = None

    @classmethod
    def given(cls) -> "Address":
        visit, *names = st.query_params.get(_KEY, "").split(".")
        review = next((name for name in names if name != _UNSAVED), None)
        return cls(visit, _UNSAVED in names, review, st.query_params.get("open"), st.query_params.get("recover"))

    def show(self) -> None:
        """A bound widget's parameter survives a change of page. One set by hand would add a step to Back each time."""
        text = ".".join(filter(None, (self.visit, _UNSAVED * self.has_data, self.review)))
        if not is_shown():  # the widget cannot write before its second run
            st.query_params[_KEY] = text
        if is_new := st.query_params.get(_KEY) != text:
            st.session_state[_KEY] = text
        with st.container(key="address"):
            st.text_input(_KEY, key=_KEY, bind="query-params")
            _rerun_on_reconnection()
        # After Back, the address wins over the widget. It can be set on the next.
        is_second_try = st.session_state.pop("address_retried", False)
        if is_new and st.query_params.get(_KEY) != text and not is_second_try:
            st.session_state.address_retried = True
            st.rerun()


def is_shown() -> bool:
    return _KEY in st.session_state


@st.fragment(run_every=86_400)
def _rerun_on_reconnection() -> None:
    """Only a page with a timer runs when its connection comes back. Any other would lose the visitor's next click."""


def forget_links() -> None:
    for name in {"open", "recover"} & set(st.query_params):
        del st.query_params[name]


def link(parameter: str, token: str) -> str:
    here = urlsplit(st.context.url or "")
    return f"{here.scheme}://{here.netloc}{base_path()}/?{parameter}={token}"
