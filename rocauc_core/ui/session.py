"""What belongs to one browser tab. It lives in the session, and never in a cache that visitors share."""

from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st

from rocauc_core.server.identity import Visitor
from rocauc_core.server.visits import Visit
from rocauc_core.ui.workspace import Workspace


@dataclass
class Session:
    workspace: Workspace
    visit: Visit
    refusals: list[str] = field(default_factory=list)  # shown once
    clicks: list[Callable[[], object]] = field(default_factory=list)  # carried out once typed values are in
    has_answered: bool = False  # a question about the file, so its result is wanted next
    uploads: int = 0  # part of every uploader's key: a new key empties it


def session() -> Session:
    if "session" not in st.session_state:
        space = Workspace("ja" if (st.context.locale or "").lower().startswith("ja") else "en")
        st.session_state.session = Session(space, Visit(Visitor.sending(st.context.cookies), space.clear))
    current: Session = st.session_state.session
    return current


def workspace() -> Workspace:
    return session().workspace
