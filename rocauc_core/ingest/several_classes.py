"""From a table with a probability for each class to predictions: each class against the rest."""

from dataclasses import replace

import numpy as np

from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import words
from rocauc_core.ingest.cells import Cells, read_cells, values_in_use
from rocauc_core.ingest.columns import amounts
from rocauc_core.ingest.columns.converting import Conversion
from rocauc_core.ingest.columns.outputs import Output
from rocauc_core.ingest.columns.profile import profiles, titles
from rocauc_core.ingest.columns.reading import Reading
from rocauc_core.ingest.columns.roles import Roles
from rocauc_core.ingest.columns.several_classes import ClassColumns
from rocauc_core.ingest.columns.stacked import find_stack
from rocauc_core.ingest.columns.wrapped import Vectors
from rocauc_core.ingest.dataset import Dataset, Source
from rocauc_core.ingest.design import read_design
from rocauc_core.ingest.readers.files import File
from rocauc_core.predictions import Floats, Groups, Model, Predictions, Reason, SeveralClasses
from rocauc_core.settings import Columns


def read_several_classes(found: ClassColumns, choice: Columns, files: tuple[File, ...]) -> Dataset:
    label, table, columns = found.label, found.label.table, found.output.columns
    others = [column for column in profiles(table) if column.title not in (label.title, *titles(columns))]
    count, weight, said = amounts.find_amounts(profiles(table), choice, [label.title, *titles(columns)])
    roles = Roles(label, [Output((column,)) for column in columns], count, weight, others, said)
    cells = read_cells(table, roles, choice, bytes_per_score=50 * len(found.classes) // len(columns))
    values, account = values_in_use(label, cells), cells.account
    if stack := find_stack(roles, cells.labels, choice, None):
        message = _(
            "{column} names several models. With several classes, review one model at a time.",
            column=quoted(stack.column.title),
        )
        raise InputError(message, "model_column")
    account.drop(cells.labels.among(choice.left_out), Reason.LEFT_OUT)
    scores = _scores(found, cells)
    account.drop_missing(np.logical_or.reduce(list(map(np.isnan, scores))), columns[-1].index, Reason.MISSING_SCORE)
    for own in scores:
        own[~account.kept] = np.nan

    left_out = set(map(words.value_key, choice.left_out))
    given = {
        name: own for name, own in zip(found.classes, scores, strict=True) if words.value_key(name) not in left_out
    }
    names = tuple(
        dict.fromkeys([*given, *(each.text for each in values if words.value_key(each.text) not in left_out)])
    )
    codes = np.array([names.index(text) if text in names else -1 for text in cells.labels.values], np.int16)
    truth = Groups(label.title, names, codes.take(cells.labels.codes))

    # The rows' design is read for the commonest class, since a rare one may be missing from a part.
    commonest = int(np.bincount(truth.codes[account.kept], minlength=len(names))[: len(given)].argmax())
    stand_in = Model(names[commonest], given[names[commonest]], account.excluded)
    predictions = Predictions(label.title, "", "", truth.codes == commonest, (stand_in,), cells.counts, cells.weights)
    filled_in = replace(choice, label=label.title, scores=titles(columns), one_vs_rest=False, model_column="")
    design = read_design(
        table,
        predictions,
        replace(filled_in, count=count.title if count else "", weight=weight.title if weight else ""),
    )
    like = design.predictions.models[0]
    sizes = np.bincount(truth.codes[~np.isnan(like.scores)], minlength=len(names))
    models = tuple(like.with_scores(name, own) for (name, own), size in zip(given.items(), sizes, strict=False) if size)
    if len(models) < 2:
        raise InputError(_("Fewer than two of the classes have both rows and a probability."), "classes")
    return Dataset(
        table,
        design.columns,
        replace(design.predictions, models=models, classes=SeveralClasses(truth, tuple(given.values()))),
        values,
        (*found.inferences, *said, *design.inferences),
        files,
        {model.name: _source(found, model.name, choice) for model in models},
        questions=design.questions,
    )


def _scores(found: ClassColumns, cells: Cells) -> list[Floats]:
    read = list(cells.outputs.values())
    if not isinstance(vectors := read[0], Vectors):
        return [each for each in read if not isinstance(each, Vectors)]
    sampled = found.output.last.vectors
    assert sampled is not None
    if vectors.numbers.shape[1] != len(found.classes):
        raise InputError(
            _("The cells of {column} do not all hold the same classes.", column=quoted(found.output.last.title)),
            "score",
        )
    order = [vectors.names.index(name) for name in sampled.names] or range(len(found.classes))
    return [vectors.numbers[:, position].copy() for position in order]


def _source(found: ClassColumns, name: str, choice: Columns) -> Source:
    reading = Reading(found.output, classes=found.classes)
    if len(found.output.columns) > 1:
        reading = Reading(Output((found.output.columns[found.classes.index(name)],)), classes=(name,))
    return Source(Conversion(reading, (name,), frozenset(found.classes), choice), reading.output.last, None)
