"""Which column plays which role: the user's choices, completed by suggestions."""

from dataclasses import dataclass

from rocauc_core.errors import InputError
from rocauc_core.i18n import _
from rocauc_core.ingest.columns import amounts, design
from rocauc_core.ingest.columns.inference import Inference
from rocauc_core.ingest.columns.label import find_label
from rocauc_core.ingest.columns.outputs import Output
from rocauc_core.ingest.columns.profile import Profile, profiles
from rocauc_core.ingest.columns.scores import MOST_MODELS, find_scores
from rocauc_core.ingest.table import Table
from rocauc_core.settings import DESIGN_ROLES, Columns


@dataclass(frozen=True)
class Roles:
    label: Profile
    outputs: list[Output]
    count: Profile | None
    weight: Profile | None
    others: list[Profile]
    inferences: list[Inference]


def find_roles(table: Table, choice: Columns) -> Roles:
    columns = profiles(table)
    scores = list(dict.fromkeys(columns[table.find(name, "score")] for name in choice.scores))
    if len(scores) > MOST_MODELS:
        raise InputError(_("Choose at most {most} score columns.", most=MOST_MODELS), "score")
    label = columns[table.find(choice.label, "label")] if choice.label else None
    predicted = columns[table.find(choice.confidence_in, "confidence_in")] if choice.confidence_in else None
    models = columns[table.find(choice.model_column, "model_column")] if choice.model_column else None
    taken = list(filter(None, (label, predicted, models, *scores)))
    count, weight, inferences = amounts.find_amounts(columns, choice, [column.title for column in taken])
    grouping = [columns[table.find(name, role)] for role in DESIGN_ROLES if (name := getattr(choice, role))]
    free = [
        column
        for column in columns
        if column not in (count, weight, *taken, *grouping) and not design.is_evident(column)
    ]
    if label is None:
        label, said = find_label(free, scores)
        free.remove(label)
        inferences += said
    if scores:
        outputs = [Output((column,)) for column in scores]
    else:
        outputs, said = find_scores(free, label)
        inferences += said
    if count and not choice.count:
        amounts.confirm_count(count, outputs[0].last)
    used = {column for output in outputs for column in output.columns}
    return Roles(label, outputs, count, weight, [column for column in free if column not in used], inferences)
