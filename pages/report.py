"""Report: the review as files to share."""

import streamlit as st

from rocauc_core.exports.html_report import html_report
from rocauc_core.exports.json_report import json_report
from rocauc_core.exports.outline import conclusion
from rocauc_core.exports.workbook import workbook
from rocauc_core.i18n import _
from rocauc_core.metrics.bootstrap import Bands, Progress
from rocauc_core.server.downloads import Build
from rocauc_core.store.settings_file import write_settings
from rocauc_core.ui import controls, downloads, show
from rocauc_core.ui.session import workspace

space = workspace()
review, layouts = space.review, space.source.reading.request.layouts


def bands(progress: Progress) -> Bands | None:
    return review.active.bands(progress) if review.settings.bootstrap else None


def results(progress: Progress) -> bytes:
    return json_report(review, {each.name: each.bands(progress) for each in review.models if review.settings.bootstrap})


show.lead(_("Share this review."), _("Every file reflects the model, threshold and costs that are set now."))
files: list[tuple[str, str, Build, str]] = [
    (
        _("Interactive report (HTML)"),
        "review.html",
        lambda progress: html_report(review, bands(progress)),
        _(
            "One file that opens without a network, with a working slider. It holds no rows of your data. Print it "
            "for a PDF."
        ),
    ),
    (
        _("Workbook (Excel)"),
        "review.xlsx",
        lambda progress: workbook(review, bands(progress)),
        _("The summary and every table, as numbers."),
    ),
    (
        _("Settings (JSON)"),
        "settings.json",
        lambda _progress: write_settings(review, layouts),
        _("Upload it together with next month's file to repeat this review."),
    ),
    (_("Results (JSON)"), "review.json", results, _("Every number in full precision, for programs.")),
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
    for sentence in conclusion(review):
        st.text(sentence)
