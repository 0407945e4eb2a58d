"""From a table and the user's choices to predictions of one class, with every row accounted for."""

from dataclasses import replace

import numpy as np

from rocauc_core.errors import InputError, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest.account import Account
from rocauc_core.ingest.cells import Cells, read_cells, values_in_use
from rocauc_core.ingest.columns import direction
from rocauc_core.ingest.columns.classes import (
    EMPTY,
    Classes,
    LabelValue,
    settle_classes,
    worded_positive,
)
from rocauc_core.ingest.columns.combined import CombinedTable
from rocauc_core.ingest.columns.converting import Conversion, Score, with_scores
from rocauc_core.ingest.columns.reading import Context, Reading, read_output
from rocauc_core.ingest.columns.roles import Roles, find_roles
from rocauc_core.ingest.columns.scores import MOST_MODELS
from rocauc_core.ingest.columns.stacked import Stack, find_stack
from rocauc_core.ingest.dataset import Dataset, Source
from rocauc_core.ingest.design import read_design
from rocauc_core.ingest.labels import count_values
from rocauc_core.ingest.numbers import read_numbers
from rocauc_core.ingest.readers.files import File
from rocauc_core.ingest.table import Table
from rocauc_core.ingest.unstack import drop_unpairable, unstack
from rocauc_core.predictions import BIN_TOP, Bools, Floats, Model, Predictions, Reason
from rocauc_core.settings import Columns


def read_two_classes(table: Table, choice: Columns, files: tuple[File, ...]) -> Dataset:
    roles = find_roles(table, choice)
    cells = read_cells(table, roles, choice)
    account, labels = cells.account, cells.labels
    values = values_in_use(roles.label, cells)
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
        table, design.columns, design.predictions, values, said, files, sources, source_rows, design.questions
    )


def _settle(
    roles: Roles, cells: Cells, values: list[LabelValue], choice: Columns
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
