"""A label with more than two values, and the model's number for each: columns, or a vector in one cell."""

from dataclasses import dataclass

import numpy as np

from rocauc_core.errors import Answer, InputError, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import words
from rocauc_core.ingest.categories import read_classes
from rocauc_core.ingest.columns import design, predicted
from rocauc_core.ingest.columns.asking import ask, names
from rocauc_core.ingest.columns.inference import Inference
from rocauc_core.ingest.columns.label import predictions_only, which_label
from rocauc_core.ingest.columns.outputs import Output, adds_to_one, class_in_name
from rocauc_core.ingest.columns.profile import Profile, profiles, titles
from rocauc_core.ingest.columns.score_class import classes_by_list
from rocauc_core.ingest.columns.wrapped import MOST_NUMBERS
from rocauc_core.ingest.table import Table
from rocauc_core.settings import DESIGN_ROLES, Columns

_MOST_LABELS, _ENOUGH_ROWS = 6, 20


@dataclass(frozen=True, eq=False)
class ClassColumns:
    label: Profile
    output: Output
    classes: tuple[str, ...]  # of each of the output's numbers, also where the label lacks that class
    is_by_position: bool = False

    @property
    def inferences(self) -> list[Inference]:
        said = [] if self.label.says(words.LABEL) else [Inference("label", (self.label.title,))]
        columns, numbers = titles(self.output.columns), self.output.numbers
        said += [Inference("by_position", columns, self.classes)] * self.is_by_position
        return said + [Inference("raw_scores", columns)] * bool(
            np.nanmin(numbers) < 0 or (np.nanmax(numbers) > 1 and not self.output.is_distribution)
        )

    @property
    def agreement(self) -> float:
        """The share of the sampled rows whose label is their most probable class."""
        likeliest = np.array(list(map(words.value_key, self.classes)))[
            np.nan_to_num(self.output.numbers).argmax(axis=1)
        ]
        pairs = zip(self.label.sample, likeliest, strict=True)
        return float(np.mean([words.value_key(cell) == key for cell, key in pairs if cell]))


def find_class_columns(table: Table, choice: Columns) -> ClassColumns | None:
    if choice.positive or choice.negative or choice.confidence_in or choice.model_column:
        return None
    every = profiles(table)
    taken = {table.find(name) for role in ("count", "weight", *DESIGN_ROLES) if (name := getattr(choice, role))}
    free = [column for column in every if column.index not in taken]
    scores = [every[table.find(name, "score")] for name in choice.scores]
    labels = [every[table.find(choice.label, "label")]] if choice.label else _possible_labels(free, scores)
    found = [each for label in labels if (each := _matched(label, free, scores))]
    if choice.label or not found:
        return next(iter(found), None)
    # Without a telling name, a column is the label only if the model plainly aims at it.
    found = [each for each in found if each.label.says(words.LABEL) or each.agreement > 1.5 / len(each.classes)]
    is_long = table.height >= _ENOUGH_ROWS
    truths = [each for each in found if each.label.says(words.TRUTH) or not (is_long and each.agreement == 1)]
    if found and not truths:
        raise predictions_only(found[0].label, found[0].label)
    if len(truths) > 1:
        raise which_label([each.label for each in truths])
    return next(iter(truths), None)


def _possible_labels(columns: list[Profile], scores: list[Profile]) -> list[Profile]:
    possible = [
        column
        for column in columns
        if column.cells and column.is_whole and not (column in scores or column.says(words.PREDICTED))
        if not (column.is_bracketed or column.is_id or design.is_evident(column))
    ]
    for vocabulary in (words.LABEL, words.OUTCOME):
        if named := [column for column in possible if column.says(vocabulary) and column.says_only_its_role]:
            return named[:_MOST_LABELS]
    in_names = {part for column in columns for part in column.parts}
    return sorted(possible, key=lambda column: not set(words.name_parts(column.cells[0])) <= in_names)[:_MOST_LABELS]


def _matched(label: Profile, columns: list[Profile], chosen: list[Profile]) -> ClassColumns | None:
    numeric = [column for column in chosen or columns if column is not label and column.is_numeric]
    vectors = [column for column in chosen or columns if column.is_bracketed and (chosen or column.is_named_score)]
    if len(numeric) < 3 and not vectors:
        return None
    try:
        classes = frozenset(read_classes(label.table, label.index).values[1:])
    except InputError:  # so many values are no classes
        return None
    if len(classes) > MOST_NUMBERS and (len(numeric) > MOST_NUMBERS or (vectors and label.says(words.LABEL))):
        raise InputError(
            _(
                "{column} has {count} classes. At most {most} can be reviewed together. Choose one class and its "
                "score.",
                column=quoted(label.title),
                count=f"{len(classes):,}",
                most=MOST_NUMBERS,
            ),
            "classes",
        )
    if not 2 < len(classes) <= MOST_NUMBERS:
        return None
    found = _by_name(label, numeric, classes, is_chosen=bool(chosen))
    found += filter(None, (_in_vector(label, column, columns, classes) for column in vectors))
    is_whole = [each for each in found if classes <= set(each.classes) or set(each.classes) <= classes]
    if not is_whole and (placed := _by_position(label, numeric, classes)):
        return placed
    if found and not is_whole:
        raise _mismatch(found[0], classes)
    return _one_model([each for each in is_whole if each.output.is_distribution] or is_whole)


def _by_name(label: Profile, numeric: list[Profile], classes: frozenset[str], *, is_chosen: bool) -> list[ClassColumns]:
    """Columns that are named alike but for the class."""
    by_stem: dict[str, dict[Profile, str]] = {}
    for column in numeric:
        if hit := class_in_name(column.name, classes):
            by_stem.setdefault(hit[1], {})[column] = hit[0]
    found = []
    for stem, named in by_stem.items():
        if len(set(named.values())) == len(named) > 2:
            named = named | _without_rows(named, stem, numeric)
            output = Output(tuple(sorted(named, key=lambda column: column.index)))
            is_score = output.is_distribution or output.last.is_named_score
            is_truth = all(column.is_whole and len(column.classes) <= 2 for column in named)  # one-hot
            if is_chosen or ((is_score or all(each.is_probability for each in named)) and not is_truth):
                found.append(ClassColumns(label, output, tuple(named[column] for column in output.columns)))
    return found


def _without_rows(named: dict[Profile, str], stem: str, numeric: list[Profile]) -> dict[Profile, str]:
    """The model may know classes that the label lacks. Their columns fit the name, and complete the sum."""
    before, after = (len(words.name_parts(part)) for part in stem.split("\t"))
    sibling = next(iter(named)).parts

    def class_of(column: Profile) -> str:
        parts, end = column.parts, len(column.parts) - after
        fits = parts[:before] == sibling[:before] and parts[end:] == sibling[len(sibling) - after :]
        return (" ".join(parts[before:end]) if before or after else column.name) if fits else ""

    others = {each: class_of(each) for each in numeric if each not in named and not each.is_id and class_of(each)}
    others = {column: name for column, name in others.items() if column.is_probability or not column.finite.any()}
    return others if others and adds_to_one(Output((*named, *others)).numbers) else {}


def _in_vector(label: Profile, column: Profile, others: list[Profile], classes: frozenset[str]) -> ClassColumns | None:
    output = Output((column,))
    if not column.vectors or output.width < 3:
        return None
    if written := column.vectors.names:
        own = tuple(predicted.match_classes([name], classes).get(name, name) for name in written)
        return ClassColumns(label, output, own) if len(classes.intersection(own)) > 2 else None
    if from_list := classes_by_list(output, others, classes):
        return ClassColumns(label, output, from_list)
    return ClassColumns(label, output, order, True) if (order := _counted_from_zero(classes, output.width)) else None


def _by_position(label: Profile, numeric: list[Profile], classes: frozenset[str]) -> ClassColumns | None:
    if not (order := _counted_from_zero(classes, len(classes))):
        return None
    runs = (Output(tuple(numeric[start : start + len(order)])) for start in range(len(numeric) - len(order) + 1))
    return _one_model([ClassColumns(label, output, order, True) for output in runs if output.is_distribution])


def _counted_from_zero(classes: frozenset[str], width: int) -> tuple[str, ...] | None:
    by_key, order = {words.class_key(text): text for text in classes}, list(map(str, range(width)))
    return tuple(by_key.get(key, key) for key in order) if "0" in by_key and set(by_key) <= set(order) else None


def _one_model(found: list[ClassColumns]) -> ClassColumns | None:
    if len(found) < 2:
        return next(iter(found), None)
    every = [titles(each.output.columns) for each in found]
    raise ask(
        _(
            "Several sets of columns hold a number for each class: those with {names}. Which should be reviewed?",
            names=names([each.output.columns[0] for each in found]),
        ),
        "score",
        [
            Answer(listed(own, 3), each.output.last.examples, {"scores": own})
            for each, own in zip(found, every, strict=True)
        ],
    )


def _mismatch(found: ClassColumns, classes: frozenset[str]) -> InputError:
    """They may be spelt differently, or counted from 1 in one place and from 0 in the other."""
    return InputError(
        _(
            "The classes and the probabilities do not match: {lacking} has no probability, while that of {surplus} "
            "belongs to no class of {column}. Name them alike, or choose one class and its score.",
            lacking=listed(map(quoted, sorted(classes - set(found.classes))), 5),
            surplus=listed((quoted(name) for name in found.classes if name not in classes), 5),
            column=quoted(found.label.title),
        ),
        "classes",
    )
