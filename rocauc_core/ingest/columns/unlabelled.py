"""The score of a file that has no label. Its classes are learnt from the predictions and from what the user says."""

from dataclasses import replace

from rocauc_core.errors import Answer, InputError, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import words
from rocauc_core.ingest.categories import read_classes
from rocauc_core.ingest.columns import predicted
from rocauc_core.ingest.columns.asking import ask
from rocauc_core.ingest.columns.classes import worded_positive
from rocauc_core.ingest.columns.confidence import is_called_prediction
from rocauc_core.ingest.columns.converting import Conversion, Score
from rocauc_core.ingest.columns.outputs import Output
from rocauc_core.ingest.columns.profile import Profile, profiles
from rocauc_core.ingest.columns.reading import Context, read_output
from rocauc_core.ingest.columns.score_class import classes_by_name
from rocauc_core.ingest.columns.scores import find_list_score
from rocauc_core.ingest.columns.stacked import refuse_stacked_list
from rocauc_core.ingest.columns.wrapped import Vectors
from rocauc_core.ingest.table import Table
from rocauc_core.settings import Columns

_OPPOSITE = {"yes": "no", "no": "yes", "true": "false", "false": "true"}


def score_for_list(table: Table, choice: Columns) -> Score:
    columns = [column for column in profiles(table) if column.title != choice.label]
    predictions = [column for column in columns if column.classes and is_called_prediction(column)]
    if choice.confidence_in:
        predictions = [Profile(table, table.find(choice.confidence_in, "confidence_in"))]
    classes = _classes(_predicted_texts(predictions), choice)
    if choice.scores:
        output = Output((Profile(table, table.find(choice.scores[0], "score")),))
    else:
        output = find_list_score(columns, classes)
    others = [column for column in columns if column.index not in [each.index for each in output.columns]]
    refuse_stacked_list(others, choice)
    table.require_values(output.last.index)
    cells = output.read(table.usable)
    if isinstance(cells, Vectors) and cells.names:
        classes = _classes(list(map(words.tidy, cells.names)), choice)
    elif len(output.columns) > 1 and not classes_by_name(output, classes, ()) and (named := _names_apart(output)):
        classes = _classes(named, choice)
    elif output.width > 2 and len(classes) != output.width and output.last.vectors:
        classes = frozenset(map(str, range(output.width)))

    positive = _positive(classes, choice)
    # Who names a plain score wants the rows that are high in it, unless told whose probability it is.
    if choice.scores and choice.score_class is None:
        choice = replace(choice, score_class="")
    reading = read_output(output, cells, Context(choice, others, classes, positive, False, [output]))
    if not positive and reading.serves_any_class:
        raise _which_outcome(classes)
    positive = positive or (reading.own_class or "",)
    scores = Conversion(reading, positive, classes, choice).scores(cells, table.usable)
    if len(scores) > 1:
        raise _which_outcome(frozenset(positive))
    return scores[0]


def _predicted_texts(predictions: list[Profile]) -> list[str]:
    if not predictions:
        return []
    column = max(predictions, key=lambda column: column.says(words.PREDICTED))
    if len(column.classes) > 1:
        return list(
            {
                words.value_key(cell): words.tidy(cell)
                for cell in column.cells
                if words.value_key(cell) in column.classes
            }.values()
        )
    return read_classes(column.table, column.index).values[1:]  # a rare class may not show in the sample


def _names_apart(output: Output) -> list[str]:
    """What tells one model's columns apart: `left` and `stayed` in `.pred_left` and `.pred_stayed`."""
    shared = set.intersection(*(set(column.parts) for column in output.columns))
    names = [" ".join(part for part in column.parts if part not in shared) for column in output.columns]
    return names if all(names) and not any(map(str.isdigit, names)) else []


def _classes(seen: list[str], choice: Columns) -> frozenset[str]:
    """Those that the file shows, completed by those that the user named. Without either, 1 and 0."""
    if choice.positive and len(seen) > 1 and not predicted.match_classes(choice.positive, seen, by_meaning=True):
        seen = []  # a feature that happens to be called "class"
    classes = set(seen)
    for text in filter(None, (*choice.positive, choice.score_class, *choice.negative)):
        if not predicted.match_classes([text], classes, by_meaning=True) and (len(seen) < 2):
            classes.add(text)
    if len(classes) == 1:
        (only,) = classes
        key = words.class_key(only)
        classes.add(_OPPOSITE.get(key) or {1: "0", -1: "1"}.get(words.polarity(key)) or _("not {value}", value=only))
    return frozenset(classes or {"0", "1"})


def _positive(classes: frozenset[str], choice: Columns) -> tuple[str, ...]:
    if not choice.positive:
        return tuple(filter(None, [worded_positive(classes)]))
    return tuple(predicted.match_classes(choice.positive, classes, by_meaning=True).values())


def _which_outcome(classes: frozenset[str]) -> InputError:
    known = sorted(classes)
    return ask(
        _("Which outcome should the list find: {values}?", values=listed(map(quoted, known))),
        "positive",
        [Answer(text, (), {"positive": (text,)}) for text in known],
    )
