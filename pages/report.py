"""Report: the review as files to share."""

from functools import partial

import streamlit as st

from rocauc_core.analyses import summary
from rocauc_core.i18n import _
from rocauc_core.render.text import sentences
from rocauc_core.report import render
from rocauc_core.store.settings_file import write_settings
from rocauc_core.ui import controls, downloads, show
from rocauc_core.ui.session import workspace

space = workspace()
review = space.review

show.lead(_("Share this review."), _("Every file has all the models, with the thresholds and costs that are set now."))
files = [
    (
        _("Interactive report (HTML)"),
        "review.html",
        partial(render, review, "html"),
        _(
            "One file that opens without a network, with a working slider. It holds no rows of your data. Print it "
            "for a PDF."
        ),
    ),
    (
        _("Workbook (Excel)"),
        "review.xlsx",
        partial(render, review, "xlsx"),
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
        partial(render, review, "json"),
        _("Every number in full precision, for programs."),
    ),
]
for number, (label, name, build, about) in enumerate(files):
    button, words = st.columns([1, 3], vertical_alignment="center")
    with button:
        downloads.button(label, name, build, width="stretch", type="secondary" if number else "primary")
    with words:
        show.note(about)
controls.bootstrap_switch()
show.note(_("For a figure, use the SVG and PNG buttons above any chart."))

st.subheader(_("Conclusion"), anchor=False)
with st.container(border=True, gap="xsmall"), st.spinner(_("Comparing the models…")):
    for block in filter(None, summary.blocks(review.active)):
        st.text(" ".join(sentences(block)))
