"""Which column plays which role: the user's choices, completed by suggestions."""

from dataclasses import dataclass

from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import suggest, words
from rocauc_core.ingest.table import Table
from rocauc_core.settings import Columns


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
    named_weights = (column.index for column in everything if words.name_parts(column.name) in words.SAMPLING_WEIGHT)
    if choice.weight is None and (found := next(named_weights, None)) not in (label, count, *scores):
        weight = found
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
