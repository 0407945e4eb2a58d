"""The Data page's forms: how each file is read, how files belong together, and what the columns mean."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest.columns.classes import LabelValue, UnsettledClasses
from rocauc_core.ingest.columns.ids import id_columns
from rocauc_core.ingest.columns.roles import find_roles
from rocauc_core.ingest.columns.scores import MOST_MODELS
from rocauc_core.ingest.table import Table
from rocauc_core.present.figures import count
from rocauc_core.settings import Columns, Layout
from rocauc_core.ui import controls, show
from rocauc_core.ui.layout_form import decimal_choice, layout_form
from rocauc_core.ui.workspace import Workspace

MOST_CLASSES = 100


def _columns(space: Workspace) -> Columns:
    """The choices so far, with as many suggestions filled in as could be made."""
    intake = space.intake
    if intake.dataset:
        return intake.dataset.columns
    if table := intake.table:
        with suppress(InputError):
            found = find_roles(table, intake.columns)
            scores = tuple(table.columns[column] for column in found.scores)
            tally = "" if found.count is None else table.columns[found.count]
            return replace(intake.columns, label=table.columns[found.label], scores=scores, count=tally)
    return intake.columns


def layout(space: Workspace, number: int) -> None:
    intake = space.intake

    def change(changed: Layout) -> None:
        space.revise(
            intake.with_files(intake.files, (*intake.layouts[:number], changed, *intake.layouts[number + 1 :]))
        )

    if len(intake.files) > 1:
        show.note(quoted(intake.files[number].name))
    with st.container(horizontal=True):
        layout_form(
            str(number), intake.layouts[number], intake.tables[number] if intake.tables else intake.error, change
        )
        if number == 0 and intake.table:
            columns = _columns(space)
            decimal_choice("data", columns.decimal, lambda mark: space.choose_columns(replace(columns, decimal=mark)))


def combination(space: Workspace) -> None:
    intake = space.intake
    columns, ids = intake.columns, intake.columns.ids
    ways = {
        "id": _("Match rows by an id"),
        "separate": _("Different data sets"),
        "position": _("Pair rows by their position"),
    }
    controls.choice(
        _("How do the files belong together?"),
        "combine",
        ways,
        columns.combine,
        lambda way: space.choose_columns(Columns(combine=way, decimal=columns.decimal)),
        widget=st.radio,
        horizontal=True,
    )
    if columns.combine != "id":
        return
    with suppress(InputError):
        ids = tuple(
            table.columns[column] for table, column in zip(intake.tables, id_columns(intake.tables, ids), strict=True)
        )
    known = list(ids) if len(ids) == len(intake.tables) else [""] * len(intake.tables)

    def change(number: int, name: str) -> None:
        chosen = [
            name if index == number or (not other and name in intake.tables[index].columns) else other
            for index, other in enumerate(known)
        ]
        space.choose_columns(Columns(ids=tuple(chosen), decimal=columns.decimal))

    for number, (table, column) in enumerate(zip(intake.tables, st.columns(len(intake.tables)), strict=True)):
        with column:
            label, names = _("Id column of file {number}", number=number + 1), {name: name for name in table.columns}
            controls.choice(label, f"id.{number}", names, known[number], partial(change, number))
            show.note(quoted(table.name))


def roles(space: Workspace, table: Table) -> None:
    intake, columns = space.intake, _columns(space)
    names = {name: name for name in table.columns}

    def change(**choices: Any) -> None:
        space.choose_columns(replace(columns, **choices))

    def freed(name: str) -> tuple[str, ...]:
        return tuple(score for score in columns.scores if score != name)

    error = intake.error
    values = (
        intake.dataset.label_values if intake.dataset else error.values if isinstance(error, UnsettledClasses) else []
    )
    first, second, third = st.columns([2, 2, 3])
    with first:
        controls.choice(
            _("Label: what really happened"),
            "label",
            names,
            columns.label,
            lambda name: change(
                label=name, scores=freed(name), positive=(), negative=(), left_out=(), one_vs_rest=False
            ),
            help=_("The column of true outcomes, such as 1 and 0 or yes and no."),
        )
    with second:
        _positive(values, columns, change)
    with third:
        controls.choice(
            _("Scores: one column for each model"),
            "scores",
            {name: name for name in names if name != columns.label},
            list(columns.scores),
            lambda chosen: change(scores=tuple(chosen)),
            max_selections=MOST_MODELS,
            select_all=False,
            help=_("Any number that ranks the rows: a probability, points or a measurement."),
        )
    if "" in columns.negative or (error and error.choice == "empty"):
        label = _("An empty label means negative")
        controls.bound(
            st.checkbox, label, "empty", "" in columns.negative, lambda is_on: change(negative=("",) * is_on)
        )
    if 2 < len(values) <= MOST_CLASSES:
        _other_classes(values, columns, change)

    settings = intake.settings if space.pending else space.review.settings
    with st.expander(
        _("Direction, counts and weights"), expanded=bool(settings.lower_is_positive or columns.count or columns.weight)
    ):
        controls.choice(
            _("Scores where lower means positive"),
            "lower",
            {name: name for name in columns.scores},
            list(settings.lower_is_positive),
            space.set_directions,
            placeholder=_("None"),
            select_all=False,
        )
        optional = {"": _("None")} | {name: name for name in names if name != columns.label}

        def assign(role: str, name: str) -> None:
            change(**{role: name}, scores=freed(name))

        amounts = {
            "count": (_("Count"), _("Each row stands for this many cases.")),
            "weight": (_("Weight"), _("Sampling weights change the estimates, but do not make the sample larger.")),
        }
        with st.container(horizontal=True):
            for role, (label, about) in amounts.items():
                controls.choice(label, role, optional, getattr(columns, role) or "", partial(assign, role), help=about)


def _value_names(values: list[LabelValue]) -> dict[str, str]:
    return {value.text: f"{value.text} ({count(value.size)})" for value in values[:MOST_CLASSES]}


def _positive(values: list[LabelValue], columns: Columns, change: Any) -> None:
    label, about, names = _("Positive class"), _("The outcome that the model is meant to find."), _value_names(values)
    if len(values) <= 2:
        current = next(iter(columns.positive), None)
        controls.choice(
            label,
            "positive",
            names,
            current,
            lambda text: change(positive=(text,), negative=("",) * ("" in columns.negative), left_out=()),
            help=about,
        )
        return

    def choose(chosen: list[str]) -> None:
        change(
            positive=tuple(chosen),
            left_out=tuple(text for text in columns.left_out if text not in chosen),
            one_vs_rest=True,
        )

    controls.choice(label, "positives", names, list(columns.positive), choose, help=about, select_all=False)


def _other_classes(values: list[LabelValue], columns: Columns, change: Any) -> None:
    rest = {text: name for text, name in _value_names(values).items() if text not in columns.positive}
    controls.choice(
        _("Label values to leave out"),
        "left_out",
        rest,
        list(columns.left_out),
        lambda chosen: change(left_out=tuple(chosen)),
        placeholder=_("None"),
        select_all=False,
    )
    if columns.positive:
        negative = ", ".join(name for text, name in rest.items() if text not in columns.left_out)
        show.note(_("Negative: {value}", value=negative))
