"""From a table and the user's choices to predictions, with every row accounted for."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from rocauc_core.errors import InputError, Question, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import memory, words
from rocauc_core.ingest.account import Account
from rocauc_core.ingest.categories import Categories, as_categories, finish_categories
from rocauc_core.ingest.columns import direction
from rocauc_core.ingest.columns.classes import (
    EMPTY,
    Classes,
    LabelValue,
    placeholders,
    require_two_classes,
    settle_classes,
    worded_positive,
)
from rocauc_core.ingest.columns.combined import CombinedTable
from rocauc_core.ingest.columns.converting import Conversion, Score, with_scores
from rocauc_core.ingest.columns.inference import Inference
from rocauc_core.ingest.columns.label import find_label
from rocauc_core.ingest.columns.outputs import Output
from rocauc_core.ingest.columns.profile import Profile, profiles
from rocauc_core.ingest.columns.reading import Context, Reading, read_output
from rocauc_core.ingest.columns.roles import Roles, find_roles
from rocauc_core.ingest.columns.scores import MOST_MODELS
from rocauc_core.ingest.columns.stacked import Stack, find_stack
from rocauc_core.ingest.columns.wrapped import Vectors
from rocauc_core.ingest.design import read_design
from rocauc_core.ingest.labels import count_values, with_empty_as_a_class
from rocauc_core.ingest.numbers import finish_numbers, plain_numbers, read_numbers
from rocauc_core.ingest.readers.files import File
from rocauc_core.ingest.table import Table
from rocauc_core.ingest.unstack import drop_unpairable, unstack
from rocauc_core.metrics.arguments import SMALLEST_WEIGHT
from rocauc_core.predictions import BIN_TOP, Bools, Floats, Indices, Model, Predictions, Reason
from rocauc_core.settings import LARGEST_AMOUNT, Columns

# A row of one model: its score, its ranking, and what the metrics need at their peak.
_BYTES_PER_SCORE = 80


@dataclass(frozen=True, eq=False)
class Source:
    """Where a model's scores come from, so that a list can read them for rows without a label too."""

    conversion: Conversion
    column: Profile
    rows: Bools | None  # where the model has only some rows of its table

    def read(self, rows: Bools) -> Score:
        conversion = self.conversion
        scores = conversion.scores(conversion.reading.output.read(rows, conversion.classes), rows)
        return next(score for score in scores if score.column is self.column)


@dataclass(frozen=True, eq=False)
class Dataset:
    table: Table  # lines up with the predictions; stacked models are put side by side
    columns: Columns  # with every suggestion filled in
    predictions: Predictions
    label_values: list[LabelValue]
    inferences: tuple[Inference, ...]
    files: tuple[File, ...]
    sources: dict[str, Source]  # by model
    source_rows: Indices | None = None  # each row's place in the sources' table, where that is another
    date_question: Question | None = None


@dataclass(frozen=True, eq=False)
class _Cells:
    """The columns in use, read in full."""

    labels: Categories
    outputs: dict[Output, Floats | Vectors]
    counts: Floats | None
    weights: Floats | None
    account: Account


def interpret(table: Table, choice: Columns, files: tuple[File, ...]) -> Dataset:
    if choice.decimal:
        table = replace(table, decimal=choice.decimal)
    roles = find_roles(table, choice)
    cells = _read(table, roles, choice)
    account, labels = cells.account, cells.labels
    values = _values_in_use(roles.label, cells)
    is_joined = isinstance(table, CombinedTable)
    stack = find_stack(roles, labels, choice, None if is_joined else next(iter(choice.ids), None))

    readings, classes, conversions = _settle(roles, cells, values, choice)
    if classes.left_out:
        account.drop(labels.among(classes.left_out), Reason.LEFT_OUT)
    if stack:
        drop_unpairable(account, stack)
    scores = [
        (conversion, score)
        for conversion in conversions
        for score in conversion.scores(cells.outputs.pop(conversion.reading.output), account.kept)
    ]
    is_positive = labels.among(classes.positive)
    models, sources = _models(account, scores, stack, is_positive)
    predictions = Predictions(
        roles.label.title,
        listed(classes.positive, 3),
        listed(classes.negative, 3),
        is_positive,
        models,
        cells.counts,
        cells.weights,
        read_numbers(table, table.find(BIN_TOP), account.kept) if BIN_TOP in table.columns else None,
    )
    direction.confirm(predictions, [sources[model.name].conversion.reading for model in models], classes, values)

    inferences = [
        *(table.inferences if isinstance(table, CombinedTable) else ()),
        *roles.inferences,
        *([stack.inference] if stack and not choice.model_column else []),
        *direction.inferences(classes, readings),
        *(inference for _conversion, score in scores for inference in score.inferences),
    ]
    filled_in = _filled_in(with_scores(choice, [score for _conversion, score in scores]), roles, classes, stack)
    source_rows = None
    if stack and stack.id:
        table, predictions, rows, source_rows = unstack(table, predictions, stack)
        values = count_values(roles.label.table, roles.label.index, labels, rows, cells.counts)
    design = read_design(table, predictions, filled_in)
    said = (*inferences, *design.inferences)
    return Dataset(
        table, design.columns, design.predictions, values, said, files, sources, source_rows, design.date_question
    )


def suggested(table: Table, choice: Columns) -> Columns:
    """As much as can be filled in from the sample while a question is open. What is in doubt stays empty."""
    if isinstance(table, CombinedTable):
        choice = replace(choice, ids=table.ids, combine="parts" if table.parts_in else choice.combine)
    with suppress(InputError):
        roles = find_roles(table, choice if choice.count is not None else replace(choice, count=""))
        scores = tuple(column.title for output in roles.outputs for column in output.columns)
        weight = roles.weight.title if roles.weight else ""
        choice = replace(choice, label=roles.label.title, scores=scores, weight=weight)
    with suppress(InputError):
        free = [column for column in profiles(table) if column.title not in choice.scores]
        label = Profile(table, table.find(choice.label)) if choice.label else find_label(free, [])[0]
        word = worded_positive({words.tidy(cell) for cell in label.cells}) if len(label.classes) == 2 else None
        choice = replace(choice, label=label.title, positive=choice.positive or ((word,) if word else ()))
    return choice


def _read(table: Table, roles: Roles, choice: Columns) -> _Cells:
    label, amounts = roles.label.index, [column for column in (roles.count, roles.weight) if column]
    table.require_values(label, *(output.last.index for output in roles.outputs))
    memory.require(table.height * _BYTES_PER_SCORE * (len(amounts) + len(roles.outputs)))
    numeric = [column.index for column in amounts + [out.last for out in roles.outputs if not out.last.vectors]]
    frame = table.read(as_categories(table, label), *(plain_numbers(table, column) for column in numeric))
    labels = finish_categories(table, label, frame.to_series(0))
    plain = dict(zip(numeric, frame.get_columns()[1:], strict=True))
    del frame

    if "" in choice.negative:
        labels = with_empty_as_a_class(table, labels)
    account = Account(table)
    no_label = placeholders(labels.values[1:]) - {*choice.positive, *choice.negative} | {""}
    account.drop_missing(labels.among(no_label), label, Reason.MISSING_LABEL)

    def numbers(column: Profile) -> Floats:
        return finish_numbers(table, column.index, plain.pop(column.index), account.kept)

    def cells_of(output: Output) -> Floats | Vectors:
        return output.read_unless_plain(account.kept, labels.values) or numbers(output.last)

    counts, weights = (
        None if column is None else _amounts(numbers(column), column.index, account, whole)
        for column, whole in ((roles.count, True), (roles.weight, False))
    )
    return _Cells(labels, {output: cells_of(output) for output in roles.outputs}, counts, weights, account)


def _amounts(values: Floats, column: int, account: Account, whole: bool) -> Floats:
    table = account.table

    def where(rows: Bools) -> dict[str, str]:
        return {"column": quoted(table.columns[column]), "place": table.place(rows.argmax(), column)}

    if (negative := values < 0).any():
        raise InputError(_("Column {column} holds a negative number ({place}).", **where(negative)))
    if (huge := values > LARGEST_AMOUNT).any():
        raise InputError(
            _("Column {column} holds a number too large for a count or a weight ({place}).", **where(huge))
        )
    if (tiny := (values > 0) & (values < SMALLEST_WEIGHT)).any():
        raise InputError(
            _("Column {column} holds a weight too small to work with ({place}). Rescale it.", **where(tiny))
        )
    if whole and (fractional := values > np.floor(values)).any():
        raise InputError(
            _(
                "Column {column} holds a count that is not a whole number ({place}). Use it as a sampling weight "
                "instead.",
                **where(fractional),
            )
        )
    account.drop_missing(np.isnan(values), column, Reason.MISSING_WEIGHT)
    account.drop(values == 0, Reason.ZERO_WEIGHT)
    return values


def _values_in_use(label: Profile, cells: _Cells) -> list[LabelValue]:
    # A footnote in the label column has no score, so it is not taken for a class.
    scored = np.logical_or.reduce(
        [
            ~np.isnan(each.numbers).all(axis=1) if isinstance(each, Vectors) else ~np.isnan(each)
            for each in cells.outputs.values()
        ]
    )
    if not scored.any():
        raise InputError(_("The file has no rows with both a label and a score."), "score")
    values = count_values(label.table, label.index, cells.labels, scored, cells.counts)
    if len(values) == 1 and (empty := len(cells.account.excluded.get(Reason.MISSING_LABEL, ()))):
        raise InputError(
            _(
                "The label column {column} holds only one class, {value}. Rows with an empty label: {count}. "
                "If empty means negative, say so.",
                column=quoted(label.title),
                value=quoted(values[0].text),
                count=f"{empty:,}",
            ),
            "empty",
        )
    require_two_classes(label.title, values)
    return values


def _settle(
    roles: Roles, cells: _Cells, values: list[LabelValue], choice: Columns
) -> tuple[list[Reading], Classes, list[Conversion]]:
    """What each output's numbers mean and which class is positive: each may rest on the other."""
    texts = frozenset(value.text for value in values)
    expected = choice.positive or tuple(filter(None, [worded_positive(texts)]))
    if len(texts) > 2 and not choice.left_out:
        # More than two classes are asked about before anything that depends on them.
        settle_classes(roles.label.title, values, choice, scored_class=None, serves_any_class=False)
    context = Context(choice, roles.others, texts, expected, True, roles.outputs)
    readings = [read_output(output, cells.outputs[output], context) for output in roles.outputs]
    scored = {reading.own_class for reading in readings if not reading.serves_any_class}
    classes = settle_classes(
        roles.label.title,
        values,
        choice,
        scored_class=next(iter(scored)) if len(scored) == 1 else None,
        serves_any_class=not scored,
    )
    return readings, classes, [Conversion(reading, classes.positive, texts, choice) for reading in readings]


def _models(
    account: Account, scores: list[tuple[Conversion, Score]], stack: Stack | None, is_positive: Bools
) -> tuple[tuple[Model, ...], dict[str, Source]]:
    table, models, sources = account.table, [], {}
    if stack and len(scores) * len(stack.rows) > MOST_MODELS:
        raise InputError(_("Choose at most {most} score columns.", most=MOST_MODELS // len(stack.rows)), "score")
    for conversion, score in scores:
        column = score.column
        parts: dict[str, Bools | None] = {column.title: None}
        if stack:
            parts = {
                name if len(scores) == 1 else f"{column.title} ({name})": rows for name, rows in stack.rows.items()
            }
        for name, rows in parts.items():
            # Totals and the like are no model's, so each model accounts for them.
            own = None if rows is None else rows | ~table.usable
            if span := table.spans.get(column.index):
                own = np.ones(table.height, np.bool_) if own is None else own
                own[: span.start] = own[span.stop :] = False
            values = score.values.copy() if stack else score.values
            models.append(_model(account.fork(own), name, column.index, values, is_positive))
            sources[name] = Source(conversion, column, own)
    return tuple(models), sources


def _model(account: Account, name: str, column: int, scores: Floats, is_positive: Bools) -> Model:
    account.drop_missing(np.isnan(scores), column, Reason.MISSING_SCORE)
    scores[~account.kept] = np.nan
    if not 0 < np.count_nonzero(is_positive & account.kept) < np.count_nonzero(account.kept):
        raise InputError(
            _(
                "Column {column} has scores for only one class of the label, or for none. A ROC curve needs both.",
                column=quoted(name),
            ),
            "score",
        )
    return Model(name, scores, account.excluded)


def _filled_in(choice: Columns, roles: Roles, classes: Classes, stack: Stack | None) -> Columns:
    table = roles.label.table
    must_name = len(classes.negative) > 1 and not choice.one_vs_rest
    pairing = (stack.id.title,) if stack and stack.id else choice.ids
    return replace(
        choice,
        label=roles.label.title,
        positive=classes.positive,
        negative=tuple("" if text == EMPTY else text for text in classes.negative if must_name or text == EMPTY),
        left_out=classes.left_out,
        count=roles.count.title if roles.count else "",
        weight=roles.weight.title if roles.weight else "",
        ids=table.ids if isinstance(table, CombinedTable) else pairing,
        combine="parts" if isinstance(table, CombinedTable) and table.parts_in else choice.combine,
        model_column=stack.column.title if stack else "",
    )
