"""A file of new customers, read in the light of the review whose model scored them."""

from dataclasses import fields, replace

from rocauc_core.ingest.columns.outputs import class_in_name
from rocauc_core.ingest.prospects import Prospects, read_prospects
from rocauc_core.ingest.table import Table
from rocauc_core.ingest.words import fold
from rocauc_core.loading.names import spelling
from rocauc_core.settings import Columns


def read_customers(table: Table, chosen: Columns, reviewed: Columns, model: str | None) -> Prospects:
    """What is `chosen` for this file comes first. A column that the review knows means what it meant there."""
    own = {field.name: value for field in fields(chosen) if (value := getattr(chosen, field.name)) != field.default}
    column = next(iter(chosen.scores), None) or (model and spelling(table, model))
    hints = Columns(scores=(column,) if column else (), positive=reviewed.positive, negative=reviewed.negative)
    if column and (known := next((name for name in reviewed.scores if fold(name) == fold(column)), None)):
        hints = replace(
            hints,
            score_class="" if known in reviewed.as_is else reviewed.score_class,
            confidence_in=reviewed.confidence_in if len(reviewed.scores) == 1 else None,
        )
    return read_prospects(table, replace(hints, **own))


def column_of_class(reviewed: Columns, name: str) -> str | None:
    """In the settings of several classes, the model in use is a class and not a column."""
    if reviewed.positive or not reviewed.scores or name in reviewed.scores:
        return None
    named = [column for column in reviewed.scores if class_in_name(column, frozenset([name]))]
    if len(reviewed.scores) == 1 or len(named) == 1:
        return (named or reviewed.scores)[0]
    return None
