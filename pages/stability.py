"""Stability: the result over time, by part and by fold."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from rocauc_core.analyses import cutoffs, folds, periods, splits
from rocauc_core.analyses.grouped import unread
from rocauc_core.blocks import Table, caution
from rocauc_core.errors import quoted
from rocauc_core.i18n import _
from rocauc_core.ui import controls, show
from rocauc_core.ui.design_form import part_choices
from rocauc_core.ui.navigation import link
from rocauc_core.ui.question import ask
from rocauc_core.ui.session import workspace

space = workspace()
review, model = space.review, space.model


def over_time(found: periods.Timeline) -> None:
    show.blocks([periods.headline(found), caution(unread(model))])
    names = periods.period_names()
    controls.choice(
        _("Period"),
        "period",
        names,
        found.period,
        lambda period: space.change(period=period),
        widget=st.segmented_control,
        required=True,
        label_visibility="collapsed",
    )
    first, *others = periods.charts(model)
    show.draw(first())
    for start in range(0, len(others), 2):
        for column, chart in zip(st.columns(2, gap="large"), others[start : start + 2], strict=False):
            with column:
                show.draw(chart())
    with controls.section(_("The periods as a table"), "periods"):
        show.table(periods.table(model))


def by_part() -> None:
    show.blocks(splits.blocks(model))
    with st.container(horizontal=True):
        part_choices(space)
    if table := cutoffs.side_by_side(model):
        show.table(table, titled=True)


def by_fold() -> None:
    for block in folds.blocks(model):
        if isinstance(block, Table):
            with controls.section(_("The folds as a table"), "folds"):
                show.table(block)
        else:
            show.blocks([block])


if question := review.dataset.questions.get("date_order"):
    ask(question, "date", lambda answer: space.choose_columns(**answer.columns))
with st.spinner(_("Working out the groups…")):
    timeline, parts, in_folds = periods.timeline(model), splits.found(model), folds.found(model)
shown: list[tuple[str, Callable[[], None]]] = [(_("Over time"), partial(over_time, timeline))] if timeline else []
shown += [(_("By part"), by_part)] * bool(parts) + [(_("By fold"), by_fold)] * bool(in_folds)
for number, (title, draw) in enumerate(shown):
    if number:
        st.subheader(title, anchor=False)
    draw()
if not (shown or question):
    show.lead(
        _("These rows have no dates, parts or folds to compare."),
        _("Choose such a column on the Data page, upload training and test files together, or try the loans demo."),
    )
    link("data", _("Data"))
if subject := review.dataset.columns.subject:
    show.note(_("Intervals and tests count each {column} once.", column=quoted(subject)))
