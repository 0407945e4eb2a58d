"""Saving the review on screen, and its links."""

from functools import partial
from pathlib import PurePath

import streamlit as st

from rocauc_core.errors import listed, quoted
from rocauc_core.hosting import hosting
from rocauc_core.i18n import _
from rocauc_core.store import links, reviews
from rocauc_core.ui import address, controls, saving, show
from rocauc_core.ui.my_reviews import saved_on
from rocauc_core.ui.session import Session
from rocauc_core.ui.workspace import Stored, Workspace


def save_form(tab: Session, holder: str) -> None:
    space = tab.workspace
    source, is_behind = space.source, False
    if stored := source.stored:  # another tab may have saved, renamed or deleted it
        space.follow_store(stored.entry.id, now := reviews.entry(holder, stored.entry.id))
        if source.stored != stored:
            st.rerun()  # for the sidebar
        is_behind = now is not None and now.version != stored.entry.version
    _status(space, is_behind=is_behind)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.text(
            _("Name"),
            "review_name",
            _name(space),
            lambda text: setattr(space.source, "name", text),
            max_chars=reviews.LONGEST_NAME,
            width=420,
        )
        controls.button(_("Save"), partial(_save, tab, holder), type="primary")
        if source.stored:
            controls.button(_("Save as a copy"), partial(_save, tab, holder, as_copy=True))
        if source.stored and (source.has_changes or is_behind):
            revert = partial(saving.open_saved, space, holder, source.stored.entry.id, discard=True)
            controls.button(_("Open that version") if is_behind else _("Discard the changes"), revert, type="tertiary")
    if source.stored:
        _links(space, holder, source.stored)


def _name(space: Workspace) -> str:
    first = PurePath(space.source.reading.request.files[0].name).stem[: reviews.LONGEST_NAME]
    return first if space.source.name is None else space.source.name


def _status(space: Workspace, *, is_behind: bool) -> None:
    stored, days = space.source.stored, hosting().retention_days
    expiry = _("This server deletes a review {days} days after it was last saved.", days=days) if days else ""
    if stored is None:
        about = _("Saving keeps its files and your choices on this server, and lets you send a link.")
        show.lead(
            _("This demo is not saved.") if space.source.demo else _("This review is not saved."), f"{about} {expiry}"
        )
        return
    name, when = quoted(stored.entry.name), _("Last saved {when}.", when=saved_on(stored.entry))
    if is_behind:
        about = _("Its links show that version. Saving here keeps both, as two reviews.")
        show.lead(_("Another tab has saved a newer version of {name}.", name=name), about)
        return
    changed = _("{name} has changes that are not saved.", name=name)
    show.lead(changed if space.source.has_changes else _("{name} is saved.", name=name), f"{when} {expiry}")


def _save(tab: Session, holder: str, *, as_copy: bool = False) -> None:
    space, before = tab.workspace, tab.workspace.source.stored
    tab.library.update(start=0)
    entry = saving.save(space, holder, _name(space), as_copy=as_copy)
    if before and not as_copy and entry.id != before.entry.id:
        space.note(
            lambda: _(
                "Another tab changed this review meanwhile, so yours is saved beside it as {name}.",
                name=quoted(entry.name),
            )
        )


def _links(space: Workspace, holder: str, stored: Stored) -> None:
    review = stored.entry.id
    tokens = links.tokens(holder, review)

    def offer(kind: links.Kind, label: str) -> None:
        with st.container(horizontal=True, vertical_alignment="center", key=f"link.{kind}"):
            if kind in tokens:
                show.copyable(address.link(kind, tokens[kind]))
                controls.button(_("Revoke"), partial(links.revoke, holder, review, kind), key=f"revoke.{kind}")
            else:
                controls.button(label, partial(links.create, holder, review, kind), icon=":material/link:")

    st.subheader(_("Send a link"), anchor=False)
    show.note(
        _(
            "Whoever has the link sees the interactive report, as last saved. It holds no rows, and they can change "
            "nothing."
        )
    )
    offer("report", _("Create a link to the report"))
    with controls.section(_("A link that includes the rows"), "rows_link", is_open="open" in tokens):
        files = listed(quoted(file.name) for file in space.source.files)
        show.note(
            _(
                "Whoever has this link gets a copy to work with, including every row and column of {files}. Revoking "
                "it does not take back a copy.",
                files=files,
            )
        )
        offer("open", _("Create a link with the rows"))
