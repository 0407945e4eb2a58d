"""Report: the review as files to share."""

import streamlit as st

from rocauc_core.exports.html_report import html_report
from rocauc_core.exports.json_report import json_report
from rocauc_core.exports.outline import conclusion
from rocauc_core.exports.settings_file import write_settings
from rocauc_core.exports.workbook import workbook
from rocauc_core.i18n import _
from rocauc_core.ui import controls, show
from rocauc_core.ui.workspace import workspace

space = workspace()
review, layouts = space.review, space.desk.intake.layouts

show.lead(_("Share this review."), _("Every file reflects the model, threshold and costs that are set now."))
with st.container(), show.progress(_("Resampling…")) as progress:
    bands = review.active.bands(progress) if space.desk.view.get("bands") else None

files = [
    (
        _("Interactive report (HTML)"),
        "review.html",
        lambda: html_report(review, bands),
        _(
            "One file that opens without a network, with a working slider. It holds no rows of your data. Print it "
            "for a PDF."
        ),
    ),
    (
        _("Workbook (Excel)"),
        "review.xlsx",
        lambda: workbook(review, bands),
        _("The summary and every table, as numbers."),
    ),
    (
        _("Settings (JSON)"),
        "settings.json",
        lambda: write_settings(review, layouts),
        _("Upload it together with next month's file to repeat this review."),
    ),
    (
        _("Results (JSON)"),
        "review.json",
        lambda: json_report(review, {}),
        _("Every number in full precision, for programs."),
    ),
]
for number, (label, name, make, about) in enumerate(files):
    button, words = st.columns([1, 3], vertical_alignment="center")
    with button:
        show.download(label, name, make, width="stretch", type="secondary" if number else "primary")
    with words:
        show.note(about)
controls.switch(_("Bootstrap intervals, and a band around the ROC curve"), "bands")
show.note(_("For a figure, use the SVG and PNG buttons above any chart."))

st.subheader(_("Conclusion"), anchor=False)
with st.container(border=True, gap="xsmall"), st.spinner(_("Comparing the models…")):
    for sentence in conclusion(review):
        st.text(sentence)
