"""The columns in use, read in full, with the rows that they cannot serve set aside."""

from dataclasses import dataclass

import numpy as np

from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import memory
from rocauc_core.ingest.account import Account
from rocauc_core.ingest.categories import Categories, as_categories, finish_categories
from rocauc_core.ingest.columns.classes import (
    LabelValue,
    placeholders,
    require_two_classes,
)
from rocauc_core.ingest.columns.outputs import Output
from rocauc_core.ingest.columns.profile import Profile
from rocauc_core.ingest.columns.roles import Roles
from rocauc_core.ingest.columns.wrapped import Vectors
from rocauc_core.ingest.labels import count_values, with_empty_as_a_class
from rocauc_core.ingest.numbers import finish_numbers, plain_numbers
from rocauc_core.ingest.table import Table
from rocauc_core.metrics.arguments import SMALLEST_WEIGHT
from rocauc_core.metrics.arrays import extremes
from rocauc_core.predictions import Bools, Floats, Reason
from rocauc_core.settings import LARGEST_AMOUNT, Columns

# A row of one model: its score, its ranking, and what the metrics need at their peak.
_BYTES_PER_SCORE = 80


@dataclass(frozen=True, eq=False)
class Cells:
    """The columns in use, read in full."""

    labels: Categories
    outputs: dict[Output, Floats | Vectors]
    counts: Floats | None
    weights: Floats | None
    account: Account


def read_cells(table: Table, roles: Roles, choice: Columns, bytes_per_score: int = _BYTES_PER_SCORE) -> Cells:
    label, amounts = roles.label.index, [column for column in (roles.count, roles.weight) if column]
    table.require_values(label, *(output.last.index for output in roles.outputs))
    memory.require(table.height * (_BYTES_PER_SCORE * len(amounts) + bytes_per_score * len(roles.outputs)))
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
    return Cells(labels, {output: cells_of(output) for output in roles.outputs}, counts, weights, account)


def _amounts(values: Floats, column: int, account: Account, whole: bool) -> Floats:
    table = account.table

    def where(rows: Bools) -> dict[str, str]:
        return {"column": quoted(table.columns[column]), "place": table.place(rows.argmax(), column)}

    least, most = extremes(values)
    if least < 0:
        raise InputError(_("Column {column} holds a negative number ({place}).", **where(values < 0)))
    if most > LARGEST_AMOUNT:
        raise InputError(
            _(
                "Column {column} holds a number too large for a count or a weight ({place}).",
                **where(values > LARGEST_AMOUNT),
            )
        )
    if least < SMALLEST_WEIGHT and (tiny := (values > 0) & (values < SMALLEST_WEIGHT)).any():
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
    if least == 0:
        account.drop(values == 0, Reason.ZERO_WEIGHT)
    return values


def values_in_use(label: Profile, cells: Cells) -> list[LabelValue]:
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
