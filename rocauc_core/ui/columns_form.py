"""The Data page's form for columns. It shows what is in use, and records only what the user changes."""

from contextlib import suppress
from functools import partial

import streamlit as st

from rocauc_core.errors import InputError
from rocauc_core.formatting import count
from rocauc_core.i18n import _
from rocauc_core.ingest.columns.classes import LabelValue
from rocauc_core.ingest.columns.scores import MOST_MODELS
from rocauc_core.ingest.columns.wrapped import MOST_NUMBERS
from rocauc_core.ingest.labels import label_values
from rocauc_core.ingest.table import Table
from rocauc_core.settings import Columns
from rocauc_core.ui import controls, show
from rocauc_core.ui.design_form import design_form
from rocauc_core.ui.workspace import Workspace

MOST_CLASSES = MOST_NUMBERS


def columns_form(space: Workspace, table: Table) -> None:
    reading = space.reading
    columns, error = reading.columns, reading.error
    values = reading.review.dataset.label_values if reading.review else []
    if not values and columns.label:
        with suppress(InputError):
            values = label_values(table, columns.label)
    first, second, third = st.columns([2, 2, 3])
    with first:
        controls.choice(
            _("Label: what really happened"),
            "label",
            {name: name for name in table.columns},
            columns.label,
            lambda name: space.choose_columns(label=name),
            help=_("The column of true outcomes, such as 1 and 0 or yes and no."),
        )
    with second:
        _positive(space, columns, values)
    with third:
        controls.choice(
            _("Scores: one column for each model"),
            "scores",
            {name: name for name in table.columns if name != columns.label},
            list(columns.scores),
            lambda chosen: space.choose_columns(scores=tuple(chosen) or ("",)),
            max_selections=MOST_MODELS if columns.positive else None,
            select_all=False,
            help=_("Any number that ranks the rows: a probability, points or a measurement."),
        )
    if "" in columns.negative or (error and error.choice == "empty"):
        label = _("An empty label means negative")
        controls.toggle(
            label, "empty", "" in columns.negative, lambda is_on: space.choose_columns(negative=("",) * is_on)
        )
    if 2 < len(values) <= MOST_CLASSES:
        _other_classes(space, columns, values)
    _meaning(space, table, columns, values)
    _amounts(space, table, columns)
    design_form(space, table, columns)


def _value_names(values: list[LabelValue]) -> dict[str, str]:
    return {value.text: f"{value.text} ({count(value.size)})" for value in values[:MOST_CLASSES]}


def _positive(space: Workspace, columns: Columns, values: list[LabelValue]) -> None:
    label, about, names = _("Positive class"), _("The outcome that the model is meant to find."), _value_names(values)

    def choose_one(text: str) -> None:
        space.choose_columns(positive=(text,), negative=("",) * ("" in columns.negative), left_out=())

    def choose_several(chosen: list[str]) -> None:
        left_out = tuple(text for text in columns.left_out if text not in chosen)
        space.choose_columns(positive=tuple(chosen), left_out=left_out, one_vs_rest=True)

    if len(values) <= 2:
        controls.choice(label, "positive", names, next(iter(columns.positive), None), choose_one, help=about)
    else:
        every = _("Each class in turn") if space.reading.review and not columns.positive else _("Choose")
        controls.choice(
            label,
            "positives",
            names,
            list(columns.positive),
            choose_several,
            help=about,
            select_all=False,
            placeholder=every,
        )


def _other_classes(space: Workspace, columns: Columns, values: list[LabelValue]) -> None:
    rest = {text: name for text, name in _value_names(values).items() if text not in columns.positive}
    controls.choice(
        _("Label values to leave out"),
        "left_out",
        rest,
        list(columns.left_out),
        lambda chosen: space.choose_columns(left_out=tuple(chosen)),
        placeholder=_("None"),
        select_all=False,
    )
    if columns.positive:
        negative = ", ".join(name for text, name in rest.items() if text not in columns.left_out)
        show.note(_("Negative: {value}", value=negative))


def _optional_column(space: Workspace, table: Table, columns: Columns, role: str, label: str, about: str) -> None:
    def assign(name: str) -> None:
        scores = space.reading.request.choices.columns.scores
        space.choose_columns(**{role: name}, scores=tuple(score for score in scores if score != name))

    names = {"": _("None")} | {name: name for name in table.columns if name != columns.label}
    controls.choice(label, role, names, getattr(columns, role) or "", assign, help=about)


def _meaning(space: Workspace, table: Table, columns: Columns, values: list[LabelValue]) -> None:
    is_in_force = bool(columns.confidence_in or columns.score_class or columns.model_column)
    column = partial(_optional_column, space, table, columns)
    with controls.section(_("What the scores mean"), "meaning", is_open=is_in_force), st.container(horizontal=True):
        controls.choice(
            _("The score is the probability of"),
            "score_class",
            {"": _("No class in particular")} | {value.text: value.text for value in values[:MOST_CLASSES]},
            columns.score_class or "",
            lambda text: space.choose_columns(score_class=text, as_is=()),
            help=_(
                "The probability of the other class is converted. Where a cell holds two numbers, name the second's."
            ),
        )
        column(
            "confidence_in",
            _("The score is the confidence in"),
            _("Some tools give a predicted class, and how sure they are of it. Choose the column of that class."),
        )
        column(
            "model_column",
            _("Column that names the model"),
            _("For several models below one another, with their scores in one column."),
        )
        if columns.model_column and len(space.reading.parts) == 1:
            controls.choice(
                _("Id that pairs the models' rows"),
                "stacked_id",
                {name: name for name in table.columns},
                next(iter(columns.ids), None),
                lambda name: space.choose_columns(ids=(name,)),
            )


def _amounts(space: Workspace, table: Table, columns: Columns) -> None:
    review, column = space.reading.review, partial(_optional_column, space, table, columns)
    lower = review.settings.lower_is_positive if review else ()
    is_in_force = bool(lower or columns.count or columns.weight)
    with controls.section(_("Direction, counts and weights"), "amounts", is_open=is_in_force):
        if review:
            controls.choice(
                _("Scores where lower means positive"),
                "lower",
                {model.name: model.name for model in review.models},
                list(lower),
                lambda chosen: space.set_directions(set(chosen)),
                placeholder=_("None"),
                select_all=False,
            )
        with st.container(horizontal=True):
            column("count", _("Count"), _("Each row stands for this many cases."))
            column(
                "weight", _("Weight"), _("Sampling weights change the estimates, but do not make the sample larger.")
            )
