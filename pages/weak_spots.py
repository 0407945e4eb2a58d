"""Weak spots: where the model fails, groups side by side, and the worst mistakes."""

from functools import partial

import streamlit as st

from rocauc_core.analyses import segments, weak_spots
from rocauc_core.analyses.basics import correction, threshold_text
from rocauc_core.formatting import count
from rocauc_core.i18n import _
from rocauc_core.mailing import mistakes
from rocauc_core.mailing.rows import as_csv, rows_with_lines
from rocauc_core.ui import controls, downloads, row_notes, show
from rocauc_core.ui.session import workspace

space = workspace()
review, model = space.review, space.model
table = review.dataset.table


def spots() -> None:
    with st.container(), show.progress(_("Looking for weak spots…")):
        found = weak_spots.spots(model)
    show.blocks([weak_spots.headline(model)])
    for number, spot in enumerate(found):
        if number:
            show.question(weak_spots.sentence(spot))
        if (part := controls.section(_("Its curve and its rows"), f"spot.{number}")).open:
            with part:
                show.draw(weak_spots.chart(model, spot))
                show.preview(rows := rows_with_lines(table, spot.rows))
                label = _("Download these rows ({count})", count=count(len(spot.rows)))
                downloads.button(label, f"weak_spot_{number + 1}.csv", partial(as_csv, rows))
                show.note(row_notes.formulas_in_spot(model, number))
    show.note(weak_spots.scope(model))


def groups() -> None:
    columns, chosen = review.dataset.columns, review.settings.segment or ""
    names = {"": _("None")} | {name: name for name in table.columns if name not in (columns.label, columns.count)}
    controls.choice(
        _("Break down by"), "segment", names, chosen, lambda name: space.change(segment=name or None), width=360
    )
    with st.spinner(_("Working out the segments…")):
        found = segments.found(model)
    if not found:
        show.note(_("Choose a column, such as a region, to see where the model works well and where it does not."))
        return
    show.alert("info", correction(review))
    with st.container(key="led_explorer"):
        controls.number(_("Exact threshold"), "threshold", model.shown(model.threshold), space.set_threshold)
        show.draw(segments.slider(model), space.set_threshold)
    if any(each.ranking for each in found):
        show.draw(segments.chart(model, found))
    with controls.section(_("AUC and calibration as a table"), "segments"):
        show.table(segments.ranking_table(model, found))


def worst_mistakes() -> None:
    show.note(
        _(
            "At a threshold of {threshold}, worst first. Wrong labels often turn up here.",
            threshold=threshold_text(model),
        )
    )
    for cell, title in (("fp", _("False alarms")), ("fn", _("Misses"))):
        show.question(title)
        if len(rows := mistakes.worst(model, cell)):
            show.preview(rows_with_lines(table, rows[:20]))
        else:
            show.note(_("There are none at this threshold."))
    label = _("Download the worst mistakes, up to {most} of each kind", most=count(mistakes.MOST_MISTAKES))
    downloads.button(label, "worst_mistakes.csv", lambda: as_csv(mistakes.worst_mistakes(model)))
    show.note(row_notes.formulas_in_mistakes(model))


with st.container():
    spots()
st.subheader(_("Groups side by side"), anchor=False)
with st.container():
    groups()
st.subheader(_("The worst mistakes"), anchor=False)
if (part := controls.section(_("The most confident false alarms and misses"), "mistakes")).open:
    with part:
        worst_mistakes()
