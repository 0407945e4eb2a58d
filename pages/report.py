"""Save and share: the review on screen as a saved review, as links and as files, and the reviews saved before."""

from functools import partial

import streamlit as st

from rocauc_core.analyses import section_titles, summary
from rocauc_core.analyses.basics import correction
from rocauc_core.errors import InputError
from rocauc_core.hosting import hosting
from rocauc_core.i18n import _
from rocauc_core.render.text import sentences
from rocauc_core.report import chosen_sections, possible_sections, render
from rocauc_core.settings import SectionName
from rocauc_core.store.settings_file import write_settings
from rocauc_core.ui import controls, downloads, show
from rocauc_core.ui.my_reviews import holder_of, my_reviews
from rocauc_core.ui.save_form import save_form
from rocauc_core.ui.session import session

tab = session()
space, holder = tab.workspace, holder_of(tab)
review = space.review
searched = review.changed(weak_spots=True)


def saving(holder: str) -> None:
    """Somebody who has only a demo open has most likely come for an earlier review."""
    parts = [save_form, my_reviews]
    for part in parts if space.shown in space.own_sources else reversed(parts):
        with st.container():
            part(tab, holder)


def choose_sections(chosen: list[SectionName]) -> None:
    """One that does not apply yet has not been turned down."""
    later = [name for name in section_titles() if name not in possible_sections(searched)]
    space.change(sections=(*later, *chosen))


def files() -> None:
    st.subheader(_("Download"), anchor=False)
    show.note(_("Every file has all the models, with the thresholds and costs that are set now."))
    show.alert("info", correction(review))
    controls.choice(
        _("The report opens on a one-page summary. Sections that follow it"),
        "sections",
        {name: section_titles()[name] for name in possible_sections(searched)},
        chosen_sections(searched),
        choose_sections,
        widget=st.pills,
    )
    page = _(
        "One file that opens without a network, with a working slider. It holds no rows of your data. Print it for a "
        "PDF."
    )
    offers = [
        (_("Interactive report (HTML)"), "review.html", partial(render, searched, "html"), page),
        (
            _("Workbook (Excel)"),
            "review.xlsx",
            partial(render, searched, "xlsx"),
            _("The summary and every table, as numbers."),
        ),
        (
            _("Settings (JSON)"),
            "settings.json",
            partial(write_settings, review, space.source.reading.request.layouts),
            _("Upload it together with next month's file to repeat this review."),
        ),
        (
            _("Results (JSON)"),
            "review.json",
            partial(render, searched, "json"),
            _("Every number in full precision, for programs. It names every segment, however small."),
        ),
    ]
    for label, name, build, about in offers:
        button, words = st.columns([1, 3], vertical_alignment="center")
        with button:
            downloads.button(label, name, build, width="stretch")
        with words:
            show.note(about)
    controls.bootstrap_switch()
    show.note(_("For a figure, use the ↓ above any chart."))


with st.container():
    if holder:
        try:
            saving(holder)
        except InputError as error:  # the downloads need no store
            show.alert("error", str(error))
    else:
        why = _("Saving needs cookies.") if hosting().is_saving_on else _("Saving is switched off on this server.")
        show.lead(_("Share this review."), why)
files()
if (part := controls.section(_("The conclusion, as text"), "conclusion")).open:
    with part, st.spinner(_("Comparing the models…")):
        for block in filter(None, summary.blocks(review.active)):
            st.text(" ".join(sentences(block)))
