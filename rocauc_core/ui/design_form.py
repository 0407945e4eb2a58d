"""The choices about how rows belong together."""

from collections.abc import Callable

import streamlit as st

from rocauc_core.i18n import _
from rocauc_core.ingest.dates import order_names
from rocauc_core.ingest.labels import label_values
from rocauc_core.ingest.table import Table
from rocauc_core.settings import DESIGN_ROLES, Columns
from rocauc_core.ui import controls
from rocauc_core.ui.workspace import Workspace


def design_form(space: Workspace, table: Table, columns: Columns) -> None:
    names = {"": _("None")} | {name: name for name in table.columns if name not in (columns.label, *columns.scores)}

    def column(role: str, label: str, about: str, **resets: None) -> None:
        def assign(name: str) -> None:
            others = {other: "" for other in DESIGN_ROLES if name and getattr(columns, other) == name}
            space.choose_columns(**others | {role: name} | resets)

        controls.choice(label, role, names, getattr(columns, role) or "", assign, help=about)

    is_in_force = any((columns.split, columns.fold, columns.date, columns.subject, columns.treatment))
    with controls.section(_("Splits, folds, dates, subjects and control groups"), "design", is_open=is_in_force):
        with st.container(horizontal=True):
            column(
                "split",
                _("Split"),
                _("Says which rows are for training, validation and test."),
                evaluate_on=None,
                choose_on=None,
            )
            column("fold", _("Fold"), _("The cross-validation fold in which a row was scored."))
            column("date", _("Date"), _("When a row was scored."), date_order=None)
            column(
                "subject",
                _("Subject"),
                _("The patient or customer, where one has several rows. Intervals then count subjects."),
            )
        with st.container(horizontal=True):
            column(
                "treatment",
                _("Mailed or held out"),
                _("Says who was mailed, and who got nothing as a control."),
                control=None,
            )
            if columns.treatment:
                groups = {value.text: value.text for value in label_values(table, columns.treatment)[:20]}
                controls.choice(_("Held out"), "control", groups, columns.control, _setter(space, "control"))
            part_choices(space)
            if columns.date_order:
                controls.choice(
                    _("Dates are written"),
                    "date_order",
                    order_names(),
                    columns.date_order,
                    _setter(space, "date_order"),
                )


def part_choices(space: Workspace) -> None:
    review = space.reading.review
    if review and (parts := review.predictions.parts):
        names = {value: value for value in parts.values}
        controls.choice(
            _("The review is about"), "evaluate_on", names, parts.values[parts.evaluated], _setter(space, "evaluate_on")
        )
        controls.choice(
            _("Cut-offs are chosen on"), "choose_on", names, parts.values[parts.chosen], _setter(space, "choose_on")
        )


def _setter(space: Workspace, name: str) -> Callable[[str], None]:
    return lambda value: space.choose_columns(**{name: value})
