"""Chosen columns in other files: followed where they can be found, and asked about where they cannot."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from rocauc_core.errors import Answer, Choice, InputError, Question, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest.dataset import Dataset
from rocauc_core.ingest.interpret import interpret, suggested
from rocauc_core.ingest.labels import label_values
from rocauc_core.ingest.readers.files import File
from rocauc_core.ingest.table import Table
from rocauc_core.ingest.words import value_key
from rocauc_core.loading.names import spelling
from rocauc_core.loading.request import Request
from rocauc_core.settings import DESIGN_ROLES, Columns

# The fields of Columns that name one column, with the choice that each belongs to.
_SINGLE: dict[str, Choice] = {
    "label": "label",
    "count": "count",
    "weight": "weight",
    "confidence_in": "confidence_in",
    "model_column": "model_column",
}
_GOING_WITH = {"split": ("evaluate_on", "choose_on"), "date": ("date_order",), "treatment": ("control",)}


def named_in(columns: Columns) -> list[str]:
    return [name for name in (columns.label, *columns.scores, *(getattr(columns, role) for role in _SINGLE)) if name]


def renamed(columns: Columns, names: dict[str, str]) -> Columns:
    single: dict[str, Any] = {role: names.get(name, name) for role in _SINGLE if (name := getattr(columns, role))}
    several: dict[str, Any] = {
        role: tuple(names.get(name, name) for name in getattr(columns, role)) for role in ("scores", "as_is")
    }
    return replace(columns, **single, **several)


def ids_in_order(ids: tuple[str, ...], parts: Sequence[Table]) -> tuple[str, ...]:
    """Next month's files may come in another order."""
    if len(ids) != len(parts):
        return ids
    return tuple(
        own and next((name for name in (own, *ids) if name and spelling(part, name)), own)
        for own, part in zip(ids, parts, strict=True)
    )


def with_design_in(table: Table, request: Request) -> Request:
    """Next month's rows seldom have the split or the folds of the first file. Any that they do have is suggested."""
    for role in DESIGN_ROLES:
        if (name := getattr(request.choices.columns, role)) and not spelling(table, name):
            request = request.noting(role, partial(_column_is_gone, name)).with_columns(
                **dict.fromkeys([role, *_GOING_WITH.get(role, ())])
            )
    return request


def _column_is_gone(name: str) -> str:
    return _("There is no column {name} here, so what was chosen for it does not apply.", name=quoted(name))


def with_new_scores(columns: Columns, table: Table, added: Sequence[Table]) -> Columns:
    """An added file brings its models, also where the others were chosen by hand."""
    if not (added and columns.scores):
        return columns
    own = {form for part in added for name in part.columns for form in (name, f"{name} ({part.name})")}
    new = [name for name in suggested(table, replace(columns, scores=())).scores if name in own]
    return replace(columns, scores=tuple(dict.fromkeys((*columns.scores, *new))))


def interpret_in_keeping(table: Table, chosen: Columns, in_use: Columns, files: tuple[File, ...]) -> Dataset:
    """The class on screen stays positive, though other rows might suggest the other one."""
    may_flip = bool(in_use.positive) and not chosen.positive
    try:
        dataset = interpret(table, _with_score_class_kept(chosen, in_use), files)
        is_other = dataset.columns.label != in_use.label or dataset.predictions.classes
        if not may_flip or is_other or is_same_class(dataset.columns, in_use):
            return dataset
    except InputError as error:
        if not may_flip or error.choice != "positive" or suggested(table, chosen).label != in_use.label:
            raise
    present = {value_key(value.text) for value in label_values(table, in_use.label or "")}
    if set(map(value_key, in_use.positive)) <= present:
        chosen = replace(chosen, positive=in_use.positive)
    return interpret(table, _with_score_class_kept(chosen, in_use), files)


def is_same_class(first: Columns, second: Columns) -> bool:
    return set(map(value_key, first.positive)) == set(map(value_key, second.positive))


def _with_score_class_kept(chosen: Columns, in_use: Columns) -> Columns:
    """Once score and class are both named, nothing is inferred about them. What was inferred before still holds."""
    is_fully_named = chosen.scores and chosen.positive and chosen.label in (None, in_use.label)
    if not (is_fully_named and in_use.score_class and chosen.score_class is None):
        return chosen
    as_is = tuple(name for name in chosen.scores if name in in_use.as_is or name not in in_use.scores)
    return replace(chosen, score_class=in_use.score_class, as_is=as_is)


def require_columns(columns: Columns, table: Table) -> None:
    """Each of these changes the result, so none is dropped or replaced unasked."""
    if columns.scores == ("",):
        raise InputError(_("No score is chosen. Choose at least one."), "score")
    if not (missing := [name for name in dict.fromkeys(named_in(columns)) if not spelling(table, name)]):
        return
    name = missing[0]
    role = next((role for role in _SINGLE if getattr(columns, role) == name), "scores")
    message = _(
        "Missing columns: {missing}. The file has {names}. Which column takes the place of {name}?",
        missing=listed(map(quoted, missing)),
        names=listed(map(quoted, table.columns), 30),
        name=quoted(name),
    )
    raise Question(message, _SINGLE.get(role, "score"), _replacements(columns, table, role, name, missing))


def _replacements(columns: Columns, table: Table, role: str, name: str, missing: list[str]) -> list[Answer]:
    unset: dict[str, Any] = {other: None for other in _SINGLE if getattr(columns, other) in missing}
    kept = tuple(score for score in columns.scores if score not in missing)
    guess = suggested(table, replace(columns, scores=() if role == "scores" else kept, **unset))

    def answer(column: str) -> Answer:
        scores = tuple(filter(None, (column if score == name else score for score in columns.scores)))
        fields = {role: scores if role == "scores" else column}
        if not column:
            return Answer(_("None: go on without it"), (), fields)
        return Answer(quoted(column), tuple(table.sample[table.find(column)][:4]), fields)

    if role == "scores":
        return [*map(answer, (score for score in guess.scores if score not in kept)), *[answer("")] * bool(kept)]
    return [*map(answer, filter(None, [getattr(guess, role)])), *[answer("")] * (role != "label")]
