"""From a reading to the score of the positive class."""

from dataclasses import dataclass, replace

import numpy as np

from rocauc_core.errors import Choice, InputError, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import words
from rocauc_core.ingest.categories import read_classes
from rocauc_core.ingest.columns import predicted
from rocauc_core.ingest.columns.inference import Inference
from rocauc_core.ingest.columns.outputs import adds_to_one
from rocauc_core.ingest.columns.profile import Profile
from rocauc_core.ingest.columns.reading import Reading
from rocauc_core.ingest.columns.score_class import classes_by_name
from rocauc_core.ingest.columns.wrapped import Vectors
from rocauc_core.ingest.numbers import read_numbers, refuse_merged_numbers
from rocauc_core.metrics.arrays import extremes
from rocauc_core.predictions import Bools, Floats
from rocauc_core.settings import Columns


@dataclass(frozen=True, eq=False)
class Score:
    """A column as a score for the positive class, and the choices that would give it again."""

    column: Profile
    values: Floats
    inferences: tuple[Inference, ...] = ()
    confidence_in: str = ""
    score_class: str = ""
    needs_class: bool = False  # it would be read otherwise without `score_class`


@dataclass(frozen=True, eq=False)
class Conversion:
    reading: Reading
    positive: tuple[str, ...]
    classes: frozenset[str]
    choice: Columns

    def scores(self, cells: Floats | Vectors, wanted: Bools) -> list[Score]:
        """One score, or one for each positive class where each has a column."""
        reading, positive, classes, choice = self.reading, self.positive, self.classes, self.choice
        column = reading.output.last
        if isinstance(cells, Vectors) and cells.are_predictions:
            is_positive = [bool(predicted.match_classes([name], positive)) for name in cells.names]
            return [Score(column, cells.numbers @ np.array(is_positive, dtype=np.float64))]
        if isinstance(cells, Vectors):
            named = classes_by_name(reading.output, classes, cells.names)
            return [_from_vectors(replace(reading, classes=named or reading.classes), cells, positive)]
        if len(reading.output.columns) > 1:
            if set(positive).isdisjoint(reading.classes):
                raise _lacks_positive(column, positive)
            return [
                Score(
                    each,
                    cells if each is column else read_numbers(each.table, each.index, wanted),
                    (Inference("class_column", (each.title,), (text,)),),
                    score_class=text,
                )
                for each, text in zip(reading.output.columns, reading.classes, strict=True)
                if text in positive
            ]
        refuse_merged_numbers(column.table, column.index, cells)
        is_wrapped = any(words.unwrapped(cell) != cell for cell in column.examples)
        score = Score(column, cells, (Inference("unwrapped", (column.title,)),) * is_wrapped)
        if reading.confidence_in:
            return [_from_confidence(score, reading.confidence_in, positive, classes)]
        own = reading.own_class
        if own is None or own in positive:
            return [replace(score, score_class=own or "")]
        # Unless the user says so, numbers up to 100 may be points rather than percents.
        is_probability = _scale(cells) == 1 or (
            _scale(cells) and (choice.score_class or column.says(words.PROBABILITY))
        )
        if classes - {own} != set(positive) or not is_probability:
            if choice.score_class:
                raise _not_convertible(column, positive, "score_class")
            return [score]  # points are never turned round for the user
        said = Inference("other_class", (column.title,), (own, *positive))
        return [Score(column, _complement(column, cells, _scale(cells)), (*score.inferences, said), "", own, True)]


def with_scores(choice: Columns, scores: list[Score]) -> Columns:
    """The choices under which the same scores come out without a question."""
    needed = [score.score_class for score in scores if score.needs_class]
    shared = {score.score_class for score in scores}
    score_class = needed[0] if needed else shared.pop() if len(shared) == 1 else ""
    return replace(
        choice,
        scores=tuple(score.column.title for score in scores),
        confidence_in=next((score.confidence_in for score in scores if score.confidence_in), ""),
        score_class=score_class,
        as_is=tuple(score.column.title for score in scores if score_class and score.score_class != score_class),
    )


def _from_vectors(reading: Reading, cells: Vectors, positive: tuple[str, ...]) -> Score:
    column, numbers = reading.output.last, cells.numbers
    positions = [position for position, text in enumerate(reading.classes) if text in positive]
    kind = "vector"
    if len(reading.classes) == 1 and not positions:  # every cell names the same class, and it is the other one
        values = _complement(column, numbers[:, 0], 1)
    elif not positions:
        raise _lacks_positive(column, positive)
    elif numbers.shape[1] == 2 and not cells.names and not adds_to_one(numbers):
        kind, values = "margin", numbers[:, positions[0]] - numbers[:, 1 - positions[0]]
    else:
        values = numbers[:, positions].sum(axis=1)
        if (lacking := np.isnan(values) & ~np.isnan(numbers).all(axis=1)).any():
            raise InputError(
                _(
                    "Column {column} has no probability for {value} ({place}).",
                    column=quoted(column.title),
                    value=listed(map(quoted, positive)),
                    place=column.table.place(lacking.argmax(), column.index),
                ),
                "score",
            )
    is_pair = numbers.shape[1] == 2 and not cells.names
    said = Inference(kind, (column.title,), positive)
    return Score(column, values, (said,), "", reading.classes[1] if is_pair else "", is_pair)


def _from_confidence(score: Score, prediction: Profile, positive: tuple[str, ...], classes: frozenset[str]) -> Score:
    column, found = score.column, read_classes(prediction.table, prediction.index)
    present = np.bincount(found.codes[~np.isnan(score.values)], minlength=len(found.values))
    texts = [text for text, rows in zip(found.values, present, strict=True) if text and rows]
    texts = [text for text in texts if text not in words.MAYBE_MISSING - prediction.classes]
    if len(classes) > 2 or len(texts) > 2:
        raise InputError(
            _(
                "{column} is the confidence in {predicted}. With more than two classes, that does not give the "
                "probability of the positive class. Export a probability for each class.",
                column=quoted(column.title),
                predicted=quoted(prediction.title),
            ),
            "confidence_in",
        )
    if not (matched := predicted.match_classes(texts, classes, by_meaning=True)):
        raise InputError(
            _(
                "{column} is the confidence in {predicted}, whose values {values} are not the classes {classes}. "
                "Write the classes alike in both.",
                column=quoted(column.title),
                predicted=quoted(prediction.title),
                values=listed(map(quoted, texts)),
                classes=listed(map(quoted, sorted(classes))),
            ),
            "confidence_in",
        )
    if not (scale := _scale(score.values)):
        raise _not_convertible(column, positive, "confidence_in")
    says_yes = found.among(text for text in texts if matched[text] in positive)
    says_no = found.among(text for text in texts if matched[text] not in positive)
    values = np.where(says_yes, score.values, np.nan)
    values[says_no] = _complement(column, score.values[says_no], scale)
    said = Inference("confidence", (column.title, prediction.title), positive)
    return Score(column, values, (*score.inferences, said), prediction.title)


def _scale(values: Floats) -> float:
    """What a probability and its complement add up to, or 0 if these are no probabilities."""
    low, high = extremes(values)
    return 0 if not (low >= 0 and high <= 100) else 1 if high <= 1 else 100


def _complement(column: Profile, values: Floats, scale: float) -> Floats:
    tiny = values[values < 1e-9]
    if len(np.unique(scale - tiny)) < len(np.unique(tiny)):
        raise InputError(
            _(
                "Column {column} has probabilities too close to 0 to convert without making ties. "
                "Make its own class the positive one.",
                column=quoted(column.title),
            ),
            "positive",
        )
    # 1 - 0.7 must be the 0.3 that a user types as a threshold.
    return np.where(np.round(values, 12) == values, np.round(scale - values, 12), scale - values)


def _not_convertible(column: Profile, positive: tuple[str, ...], choice: Choice) -> InputError:
    return InputError(
        _(
            "{column} cannot be converted to the probability of {value}. That takes two classes, and numbers from 0 "
            "to 1 or percents.",
            column=quoted(column.title),
            value=listed(map(quoted, positive)),
        ),
        choice,
    )


def _lacks_positive(column: Profile, positive: tuple[str, ...]) -> InputError:
    return InputError(
        _(
            "The model behind {column} gives no score for {value}. Choose the score.",
            column=quoted(column.title),
            value=listed(map(quoted, positive)),
        ),
        "score",
    )
