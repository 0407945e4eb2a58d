"""Following the address that a visitor came by, and the screen for when it leads nowhere."""

from dataclasses import replace

import streamlit as st

from rocauc_core.errors import InputError
from rocauc_core.hosting import hosting
from rocauc_core.i18n import _
from rocauc_core.server import handover
from rocauc_core.store import links, owners, reviews
from rocauc_core.ui import controls, saving, show
from rocauc_core.ui.address import Address, forget_links
from rocauc_core.ui.my_reviews import holder_of, my_reviews
from rocauc_core.ui.navigation import go_to
from rocauc_core.ui.session import Session


def follow(tab: Session) -> None:
    """Once, on arrival. Going Back to a link's address must not open it over the work done since."""
    if (address := tab.arrived_by) and not tab.absence:
        try:
            tab.absence = _follow(tab, address)
        except InputError as error:
            tab.absence = "failed"
            tab.refusals.append(str(error))
    space = tab.workspace
    if tab.absence and (space.draft or space.saved):  # the visitor has moved on
        tab.absence = None
    if not tab.absence:
        tab.arrived_by = None
        forget_links()


def _follow(tab: Session, address: Address) -> str | None:
    space, holder, has_store = tab.workspace, holder_of(tab), hosting().is_saving_on
    if address.recover:
        return "recovery" if holder and owners.is_recovery(address.recover) else "link"
    if address.open:
        if files := handover.files_for(address.open):
            space.receive(files)
        elif has_store and (found := links.follow(address.open, "open")):
            saving.open_copy(space, *found)
        return None if space.draft or space.saved else "link" if has_store else "off"
    if address.review and holder and reviews.entry(holder, address.review):
        saving.open_saved(space, holder, address.review)
        space.note(lambda: _("This is the review as it was last saved."))
        if address.has_data:
            space.note(lambda: _("The other data in this tab was not saved, and is no longer here."))
        return None
    if address.review:
        return "unlisted" if has_store else "off"
    return "expired" if address.has_data else None


def address_of(tab: Session) -> Address:
    """While something is missing it stays, so that a reload says the same."""
    if tab.arrived_by:
        return replace(tab.arrived_by, visit=tab.arrived_by.visit or "new")
    space = tab.workspace
    return Address(tab.visit.id, space.has_unsaved_data, space.saved_id)


def absence(tab: Session) -> None:
    """In the place of any page: a demo here would pass for the visitor's data."""
    if tab.absence == "recovery":
        _recovery(tab)
        return
    if tab.absence == "expired":
        show.lead(
            _("This work is no longer here."),
            _(
                "Unsaved work is kept for up to {minutes} minutes after you leave, for the same browser only, and "
                "not over a restart of the server. To show a review to somebody, use a link from “Save and share”.",
                minutes=hosting().keep_minutes,
            ),
        )
    elif tab.absence == "off":
        show.lead(
            _("Saving is switched off on this server."), _("Saved reviews and links cannot be opened while it is.")
        )
    elif tab.absence == "unlisted":
        about = _("To show a review to somebody, use a link from “Save and share”.")
        show.lead(_("This review is not among your saved reviews. It may have been deleted."), about)
    elif tab.absence == "link":
        show.lead(_("This link does not work any more."), _("It may have been revoked, or copied only in part."))
    else:
        show.lead(_("This review could not be opened."))
    with st.container(width=560):
        controls.uploader(_("Upload your predictions"), "upload", tab.workspace.receive)
    controls.button(_("Look at the demos"), lambda: _move_on(tab))
    if holder := holder_of(tab):
        my_reviews(tab, holder)


def _move_on(tab: Session) -> None:
    tab.absence = tab.arrived_by = None


def _recovery(tab: Session) -> None:
    show.lead(
        _("Get your saved reviews back in this browser?"),
        _("Go on only if this recovery link is your own. Whoever has it can also open what you save here later."),
    )
    with st.container(horizontal=True):
        is_confirmed = st.button(_("Yes, it is my link"), type="primary")
        controls.button(_("Cancel"), lambda: _move_on(tab))
    if is_confirmed and (holder := holder_of(tab)) and tab.arrived_by and tab.arrived_by.recover:
        owners.recover(holder, tab.arrived_by.recover, is_person=bool(tab.visit.visitor.person))
        _move_on(tab)
        go_to("report")
