"""What belongs to one browser tab. It is never in a cache that visitors share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from rocauc_core.i18n import language_for
from rocauc_core.server import identity, internals, visits
from rocauc_core.server.visits import Visit
from rocauc_core.ui.address import Address
from rocauc_core.ui.workspace import Workspace


@dataclass
class Session:
    """The workspace and its visit outlive a reload. The rest goes with the page."""

    workspace: Workspace
    visit: Visit
    arrived_by: Address | None  # until it has been followed
    absence: str | None = None  # why the data that the address named is not here: a key of ui/arrival.py's sentences
    refusals: list[str] = field(default_factory=list)  # shown once
    clicks: list[Callable[[], object]] = field(default_factory=list)  # carried out once typed values are in
    wants_result: bool = False  # as soon as the data is read: a question was answered, or a review opened
    uploads: int = 0  # part of every uploader's key: a new key empties it
    library: dict[str, Any] = field(default_factory=dict)  # what is typed and picked in "My reviews"


def session() -> Session:
    current: Session | None = st.session_state.get("session")
    if current is None or current.visit.session != internals.current_session():
        current = st.session_state.session = _arrive()
    return current


def _arrive() -> Session:
    address, key, visitor = Address.given(), internals.current_session(), identity.Visitor.sending(st.context.cookies)
    visit = visits.resume(address.visit, visitor, key) if identity.may_enter(st.context.cookies) else None
    if visit and isinstance(visit.work, Workspace):
        visits.by_id[visit.id] = visit
        return Session(visit.work, visit, None)
    space = Workspace(language_for(st.context.locale))
    return Session(space, Visit(visitor, space, key), address)


def workspace() -> Workspace:
    return session().workspace
