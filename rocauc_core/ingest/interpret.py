"""What a table means: two classes or, failing that, several."""

from contextlib import suppress
from dataclasses import replace

from rocauc_core.errors import InputError
from rocauc_core.ingest import words
from rocauc_core.ingest.columns.classes import (
    worded_positive,
)
from rocauc_core.ingest.columns.combined import CombinedTable
from rocauc_core.ingest.columns.label import find_label
from rocauc_core.ingest.columns.profile import Profile, profiles
from rocauc_core.ingest.columns.roles import find_roles
from rocauc_core.ingest.columns.several_classes import find_class_columns
from rocauc_core.ingest.dataset import Dataset
from rocauc_core.ingest.readers.files import File
from rocauc_core.ingest.several_classes import read_several_classes
from rocauc_core.ingest.table import Table
from rocauc_core.ingest.two_classes import read_two_classes
from rocauc_core.settings import Columns


def interpret(table: Table, choice: Columns, files: tuple[File, ...]) -> Dataset:
    if choice.decimal:
        table = replace(table, decimal=choice.decimal)
    try:
        dataset = read_two_classes(table, choice, files)
    except InputError as error:
        may_be_several = error.choice in ("label", "score", "classes", "score_class", "positive")
        if not (may_be_several and (found := find_class_columns(table, choice))):
            raise
    else:
        # Beside a yes-or-no feature, the classes' columns would pass for rival models of it.
        is_in_doubt = len(dataset.columns.scores) > 2 and not (choice.label or choice.scores)
        found = find_class_columns(table, choice) if is_in_doubt else None
        if not (found and found.output.is_distribution and found.output.last.title in dataset.columns.scores):
            return dataset
    return read_several_classes(found, choice, files)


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
