"""From a table and the user's choices to predictions, with every row accounted for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocauc_core.errors import InputError, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import memory, suggest, words
from rocauc_core.ingest.categories import Categories, as_categories, finish_categories, read_segments
from rocauc_core.ingest.classes import Classes, LabelValue, placeholders, settle_classes
from rocauc_core.ingest.files import File
from rocauc_core.ingest.numbers import finish_numbers, plain_numbers, read_numbers
from rocauc_core.ingest.table import Table
from rocauc_core.predictions import BIN_TOP, Bools, Floats, Indices, Model, Predictions, Reason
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


@dataclass(frozen=True)
class Roles:
    """The positions of the columns in use."""

    label: int
    scores: list[int]
    count: int | None
    weight: int | None
    is_evident: bool


def find_roles(table: Table, choice: Columns) -> Roles:
    scores = list(dict.fromkeys(table.find(name, "score") for name in choice.scores))
    if len(scores) > suggest.MOST_MODELS:
        raise InputError(_("Choose at most {most} score columns.", most=suggest.MOST_MODELS), "score")
    count, weight = (table.find(name) if name else None for name in (choice.count, choice.weight))
    label = table.find(choice.label, "label") if choice.label else None
    everything = suggest.profiles(table)
    if choice.count is None and (tally := suggest.suggest_count(everything)) not in (label, weight, *scores):
        count = tally
    free = [column for column in everything if column.index not in (label, count, weight, *scores)]
    label_is_evident = scores_are_evident = True
    if label is None:
        label, label_is_evident = suggest.suggest_label(free)
    if not scores:
        scores, scores_are_evident = suggest.suggest_scores([column for column in free if column.index != label])
        scores = sorted({*scores, *table.spans})
    taken = [column for column in (label, count, weight, *scores) if column is not None]
    if repeated := [column for column in taken if taken.count(column) > 1]:
        raise InputError(
            _("Column {column} is chosen for two roles.", column=quoted(table.columns[repeated[0]])), "score"
        )
    # A table of tallies has one score under both labels. Without that, "count" may be any fact about a row.
    count_is_evident = count is None or bool(choice.count) or not everything[scores[0]].is_unique
    return Roles(label, scores, count, weight, label_is_evident and scores_are_evident and count_is_evident)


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

    account = _Account(table)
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


class _Account:
    """The rows that are still in use, and why the others are not."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.kept = table.usable.copy()
        self.excluded: dict[Reason, Indices] = dict(table.set_aside)

    def drop(self, rows: Bools, reason: Reason) -> None:
        found = np.flatnonzero(rows & self.kept)
        self.kept[found] = False
        if reason == Reason.MISSING_LABEL:
            found = self.table.not_blank(found)
        if len(found):
            self.excluded[reason] = np.union1d(self.excluded.get(reason, found), found)

    def drop_missing(self, rows: Bools, column: int, reason: Reason) -> None:
        if column in self.table.unmatched:
            self.drop(self.table.unmatched[column], Reason.UNMATCHED_ID)
        self.drop(rows, reason)

    def fork(self, span: range | None) -> "_Account":
        """A copy for one model, which in a stacked table answers only for the rows of its own file."""
        copy = _Account(self.table)
        copy.kept, copy.excluded = self.kept.copy(), dict(self.excluded)
        if span:
            copy.kept[: span.start] = copy.kept[span.stop :] = False
            within = {reason: rows[(rows >= span.start) & (rows < span.stop)] for reason, rows in self.excluded.items()}
            copy.excluded = {reason: rows for reason, rows in within.items() if len(rows)}
        return copy


def _among(labels: Categories, values: Sequence[str] | set[str]) -> Bools:
    keys = set(map(words.value_key, values))
    codes = [code for code, value in enumerate(labels.values) if words.value_key(value) in keys]
    found: Bools = labels.codes == codes[0] if len(codes) == 1 else np.isin(labels.codes, codes)
    return found


def _amounts(values: Floats, column: int, account: _Account, whole: bool) -> Floats:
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


def _model(shared: _Account, column: int, scores: Floats, is_positive: Bools) -> Model:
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
    return replace(
        choice,
        label=table.columns[roles.label],
        scores=tuple(table.columns[column] for column in roles.scores),
        positive=classes.positive,
        negative=classes.negative if len(classes.negative) > 1 and not choice.one_vs_rest else (),
        left_out=classes.left_out,
        count="" if roles.count is None else table.columns[roles.count],
        weight=None if roles.weight is None else table.columns[roles.weight],
    )
