"""From a table and the user's choices to predictions, with every row accounted for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocauc_core.errors import InputError, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import memory, suggest, words
from rocauc_core.ingest.account import Account
from rocauc_core.ingest.categories import Categories, as_categories, finish_categories, read_segments
from rocauc_core.ingest.classes import EMPTY, Classes, LabelValue, placeholders, settle_classes
from rocauc_core.ingest.numbers import finish_numbers, plain_numbers, read_numbers
from rocauc_core.ingest.readers.files import File
from rocauc_core.ingest.roles import Roles, find_roles
from rocauc_core.ingest.table import Table
from rocauc_core.predictions import BIN_TOP, Bools, Floats, Model, Predictions, Reason
from rocauc_core.settings import LARGEST_AMOUNT, Columns

# A row of one model: its score, its ranking, and what the metrics need at their peak.
_BYTES_PER_SCORE = 80


@dataclass(frozen=True, eq=False)
class Dataset:
    table: Table
    columns: Columns  # with every suggestion filled in
    predictions: Predictions
    label_values: list[LabelValue]
    is_evident: bool  # nothing was suggested that the user should confirm
    files: tuple[File, ...]


def interpret(table: Table, choice: Columns, files: tuple[File, ...]) -> Dataset:
    if choice.decimal:
        table = replace(table, decimal=choice.decimal)
    roles = find_roles(table, choice)
    numeric = [column for column in (roles.count, roles.weight, *roles.scores) if column is not None]
    memory.require(table.height * _BYTES_PER_SCORE * len(numeric))
    cells = table.read(as_categories(table, roles.label), *(plain_numbers(table, column) for column in numeric))
    labels = finish_categories(table, roles.label, cells.to_series(0))
    plain = dict(zip(numeric, cells.get_columns()[1:], strict=True))
    del cells

    if "" in choice.negative:
        labels = _with_empty_as_a_class(table, labels)
    account = Account(table)
    no_label = placeholders(labels.values[1:]) - {*choice.positive, *choice.negative} | {""}
    account.drop_missing(_among(labels, no_label), roles.label, Reason.MISSING_LABEL)
    counts, weights = (
        None
        if column is None
        else _amounts(finish_numbers(table, column, plain.pop(column), account.kept), column, account, whole)
        for column, whole in ((roles.count, True), (roles.weight, False))
    )

    predicted = {column: found for column in roles.scores if (found := _predicted_classes(table, column, labels))}
    scores = {
        column: finish_numbers(table, column, plain.pop(column), account.kept)
        for column in roles.scores
        if column not in predicted
    }
    # A footnote in the label column has no score, so it is not taken for a class.
    scored = account.kept if predicted else np.logical_or.reduce([~np.isnan(values) for values in scores.values()])
    if not scored.any():
        raise InputError(_("The file has no rows with both a label and a score."), "score")
    values = _label_values(table, roles.label, labels, scored, counts)
    if len(values) == 1 and (empty := len(account.excluded.get(Reason.MISSING_LABEL, ()))):
        raise InputError(
            _(
                "The label column {column} holds only one class, {value}. Rows with an empty label: {count}. "
                "If empty means negative, say so.",
                column=quoted(table.columns[roles.label]),
                value=quoted(values[0].text),
                count=f"{empty:,}",
            ),
            "empty",
        )
    classes = settle_classes(table.columns[roles.label], values, choice)
    for column, found in predicted.items():
        scores[column] = np.where(account.kept & (found.codes > 0), _among(found, classes.positive), np.nan)
    if classes.left_out:
        account.drop(_among(labels, classes.left_out), Reason.LEFT_OUT)

    chosen = roles.scores
    if not choice.scores and len(chosen) > 1:
        candidates = [suggest.Profile(table, column) for column in chosen]
        others = classes.negative + classes.left_out
        chosen = [column.index for column in suggest.of_positive_class(candidates, classes.positive, others)]
    is_positive = _among(labels, classes.positive)
    models = tuple(_model(account, column, scores[column], is_positive) for column in chosen)
    tops = read_numbers(table, table.find(BIN_TOP), account.kept) if BIN_TOP in table.columns else None
    predictions = Predictions(
        table.columns[roles.label],
        listed(classes.positive, 3),
        listed(classes.negative, 3),
        is_positive,
        models,
        counts,
        weights,
        tops,
    )
    filled_in = _filled_in(table, choice, replace(roles, scores=chosen), classes)
    return Dataset(table, filled_in, predictions, values, roles.is_evident and classes.is_evident, files)


def _with_empty_as_a_class(table: Table, labels: Categories) -> Categories:
    """For a label that is marked where it applies, and left empty where it does not."""
    codes = labels.codes.astype(np.uint32)
    codes[table.not_blank(np.flatnonzero(codes == 0))] = len(labels.values)
    return Categories([*labels.values, EMPTY], codes)


def _among(labels: Categories, values: Sequence[str] | set[str]) -> Bools:
    keys = set(map(words.value_key, values))
    codes = [code for code, value in enumerate(labels.values) if words.value_key(value) in keys]
    found: Bools = labels.codes == codes[0] if len(codes) == 1 else np.isin(labels.codes, codes)
    return found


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


def _predicted_classes(table: Table, column: int, labels: Categories) -> Categories | None:
    """A score column that holds the label's own words, such as yes and no."""
    about = suggest.Profile(table, column)
    known = set(map(words.value_key, labels.values))
    if len(about.numbers) or not about.values or not about.values <= known:
        return None
    found = read_segments(table, column)
    keys = list(map(words.value_key, found.values))
    if not set(keys) <= known | words.MISSING:
        return None
    is_missing = np.array([key in words.MISSING for key in keys])
    return Categories(found.values, np.where(is_missing[found.codes], 0, found.codes).astype(found.codes.dtype))


def _label_values(
    table: Table, column: int, labels: Categories, rows: Bools, counts: Floats | None
) -> list[LabelValue]:
    codes = labels.codes if rows.all() else np.where(rows, labels.codes, 0)
    if counts is None and len(labels.values) <= 4:
        sizes = np.array([np.count_nonzero(codes == code) for code in range(len(labels.values))])
    else:
        sizes = np.bincount(codes, None if counts is None else np.nan_to_num(counts), len(labels.values))
    present = [code for code in np.flatnonzero(sizes) if code]
    slips = [code for code in present if sizes[code] <= 2][:15] if len(present) > 2 else []
    return [
        LabelValue(
            labels.values[code],
            float(sizes[code]),
            table.place((codes == code).argmax(), column) if code in slips else "",
        )
        for code in present
    ]


def _model(shared: Account, column: int, scores: Floats, is_positive: Bools) -> Model:
    table = shared.table
    account = shared.fork(table.spans.get(column))
    account.drop_missing(np.isnan(scores), column, Reason.MISSING_SCORE)
    scores[~account.kept] = np.nan
    if not 0 < np.count_nonzero(is_positive & account.kept) < np.count_nonzero(account.kept):
        raise InputError(
            _(
                "Column {column} has scores for only one class of the label, or for none. A ROC curve needs both.",
                column=quoted(table.columns[column]),
            ),
            "score",
        )
    return Model(table.columns[column], scores, account.excluded)


def _filled_in(table: Table, choice: Columns, roles: Roles, classes: Classes) -> Columns:
    must_name = len(classes.negative) > 1 and not choice.one_vs_rest
    return replace(
        choice,
        label=table.columns[roles.label],
        scores=tuple(table.columns[column] for column in roles.scores),
        positive=classes.positive,
        negative=tuple("" if text == EMPTY else text for text in classes.negative if must_name or text == EMPTY),
        left_out=classes.left_out,
        count="" if roles.count is None else table.columns[roles.count],
        weight="" if roles.weight is None else table.columns[roles.weight],
    )
