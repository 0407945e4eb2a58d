"""The list of saved reviews, a few at a time."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial

import streamlit as st

from rocauc_core.errors import quoted
from rocauc_core.formatting import count, decimal
from rocauc_core.hosting import hosting
from rocauc_core.i18n import _
from rocauc_core.store import links, owners, reviews
from rocauc_core.store.reviews import Entry
from rocauc_core.ui import address, controls, saving, show
from rocauc_core.ui.session import Session

_AT_A_TIME = 8


def holder_of(tab: Session) -> str | None:
    """None where this visitor cannot save."""
    return tab.visit.visitor.holder if hosting().is_saving_on else None


def saved_on(entry: Entry) -> str:
    """In the visitor's own time."""
    moment = datetime.fromtimestamp(entry.saved_at, UTC) - timedelta(minutes=st.context.timezone_offset or 0)
    return f"{moment:%Y-%m-%d %H:%M}"


def my_reviews(tab: Session, holder: str) -> None:
    state = tab.library
    search, start = state.get("search", ""), state.get("start", 0)
    entries, total = reviews.listing(holder, search, start, _AT_A_TIME)
    if start and not entries:  # the last of the last page was deleted
        entries, total = reviews.listing(holder, search, start := 0, _AT_A_TIME)
    if not (total or search):
        return
    st.subheader(_("My reviews"), anchor=False)
    if total > _AT_A_TIME or search:
        controls.text(
            _("Find by name or model"), "search", search, lambda text: state.update(search=text, start=0), width=360
        )
    with st.container(key="reviews", gap=None):
        for entry in entries:
            with st.container(horizontal=True, vertical_alignment="center", key=f"review.{entry.id}"):
                _row(tab, holder, entry)
    with st.container(horizontal=True, vertical_alignment="center"):
        if total > _AT_A_TIME:
            controls.button(_("Newer"), lambda: state.update(start=max(start - _AT_A_TIME, 0)), disabled=not start)
            controls.button(
                _("Older"), lambda: state.update(start=start + _AT_A_TIME), disabled=start + _AT_A_TIME >= total
            )
            show.note(
                _(
                    "{first} to {last} of {total}",
                    first=count(start + 1),
                    last=count(start + len(entries)),
                    total=count(total),
                )
            )
        show.note(None if total else _("No review matches."))
    if not tab.visit.visitor.person:
        _recovery_link(tab, holder)


def _row(tab: Session, holder: str, entry: Entry) -> None:
    space, state = tab.workspace, tab.library

    def done() -> None:
        state.pop("editing", None)

    def open_it() -> None:
        saving.open_saved(space, holder, entry.id)
        tab.wants_result = True

    def rename() -> None:
        reviews.rename(holder, entry.id, state["name"])
        space.follow_store(entry.id, reviews.entry(holder, entry.id))
        done()

    def delete() -> None:
        reviews.delete(holder, entry.id)
        space.follow_store(entry.id, None)
        done()

    if state.get("editing") == (entry.id, "rename"):
        controls.text(
            _("New name"),
            "rename",
            state["name"],
            lambda name: state.update(name=name),
            max_chars=reviews.LONGEST_NAME,
            label_visibility="collapsed",
        )
        controls.button(_("Rename"), rename, type="primary")
        controls.button(_("Cancel"), done)
    elif state.get("editing") == (entry.id, "delete"):
        show.question(_("Delete {name} for good, with its files and links?", name=quoted(entry.name)))
        controls.button(_("Delete"), delete, type="primary")
        controls.button(_("Cancel"), done)
    else:
        facts = (
            saved_on(entry),
            entry.model,
            _("AUC {auc}", auc=decimal(entry.auc)),
            _("Shared") if entry.is_shared else "",
        )
        show.entry(entry.name, " · ".join(filter(None, facts)))
        controls.button(_("Open"), open_it, key=f"open.{entry.id}")
        actions: dict[str, Callable[[], object]] = {
            _("Apply to a new file"): partial(saving.apply_to_new_file, space, holder, entry.id),
            _("Rename"): lambda: state.update(editing=(entry.id, "rename"), name=entry.name),
            **(
                {_("Revoke its links"): partial(links.revoke, holder, entry.id, "report", "open")}
                if entry.is_shared
                else {}
            ),
            _("Delete"): lambda: state.update(editing=(entry.id, "delete")),
        }
        controls.menu(_("More"), f"more.{entry.id}", actions)


def _recovery_link(tab: Session, holder: str) -> None:
    show.note(
        _("These reviews belong to this browser. If its cookies are cleared, only the recovery link finds them again.")
    )
    if (part := st.expander(_("My recovery link"), key="recovery", on_change="rerun")).open:
        with part:
            show.note(_("Keep it somewhere safe, and send it to nobody: it opens all your reviews, with their rows."))
            for token in owners.recovery_tokens(holder):
                show.copyable(address.link("recover", token))
            _replacing(tab, holder)


def _replacing(tab: Session, holder: str) -> None:
    def replace() -> None:
        owners.replace_recovery(holder)
        tab.library.pop("editing")

    if tab.library.get("editing") != "recovery":
        controls.button(_("Replace the link"), lambda: tab.library.update(editing="recovery"))
        return
    show.question(_("The old link stops working, and other browsers lose these reviews."))
    with st.container(horizontal=True):
        controls.button(_("Replace it"), replace, type="primary")
        controls.button(_("Cancel"), lambda: tab.library.pop("editing"))
