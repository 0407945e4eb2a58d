"""A score that says how sure the model is of the class that it predicted, whichever that is."""

import numpy as np

from rocauc_core.errors import Answer, InputError, Question, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import words
from rocauc_core.ingest.columns import predicted
from rocauc_core.ingest.columns.asking import MOST_ANSWERS, names
from rocauc_core.ingest.columns.profile import Profile
from rocauc_core.predictions import Floats


def possible_predictions(score: Profile, others: list[Profile], classes: frozenset[str]) -> list[Profile]:
    """The columns that may hold the class predicted from a score, the likeliest first."""

    def is_possible(column: Profile) -> bool:
        if not column.classes or column.files.isdisjoint(score.files) or column.says(words.NOT_A_LABEL):
            return False
        if column.says(words.PREDICTED) or _is_named_label(column):
            return len(column.classes) <= max(len(classes), 2) or not classes
        return bool(predicted.match_classes(column.classes, classes))

    def likelihood(column: Profile) -> tuple[bool, bool, int, int]:
        shared = len(set(column.parts) & set(score.parts))
        return column.says(words.PREDICTED), _is_named_label(column), shared, -abs(2 * (score.index - column.index) - 1)

    return sorted(filter(is_possible, others), key=likelihood, reverse=True)


def _is_named_label(column: Profile) -> bool:
    """Beside the truth, a column called "label" is the prediction."""
    is_named = column.says(words.LABEL) or "class" in column.parts
    return is_named and column.says_only_its_role and not column.says(words.TRUTH)


def is_called_prediction(column: Profile) -> bool:
    return column.says(words.PREDICTED) or _is_named_label(column)


def find_confidence(
    score: Profile, scores: Floats, possible: list[Profile], chosen: Profile | None, *, has_label: bool
) -> Profile | None:
    """The predicted class that a score is the confidence in. `chosen` is one that the user has vouched for."""
    says_confidence = score.says(words.CONFIDENCE)
    called = [column for column in possible if is_called_prediction(column) or column is chosen]
    if not len(score.finite) or not (says_confidence or _is_high(score, called)):
        return None
    doubtful: list[Profile] = []
    for column in (called or possible)[: MOST_ANSWERS - 1]:
        ranges = predicted.whole_ranges(column, scores)
        upper, is_high = predicted.upper_class(ranges), predicted.is_never_below_half(ranges)
        fits = _fits_many_classes(ranges) if len(ranges) > 2 else predicted.could_be_confidence(ranges)
        if column is chosen and fits and (is_high or not upper):
            return column
        # A cut above a half may be the model's threshold, or the model may just be surer of one class.
        if upper and (not is_high or (not says_confidence and words.polarity(words.class_key(upper)) > 0)):
            return None
        is_named = column.says(words.PREDICTED) or (has_label and column in called)
        if fits and is_named and not upper and not doubtful and (is_high or _has_other_threshold(ranges)):
            return column
        # Two or three scores that happen to be above a half are no sign.
        is_varied = len(np.unique(score.finite)) > 3 or is_named
        if (is_high and is_varied) or (
            column in called and ((fits and is_varied) or says_confidence) and predicted.full_scale(ranges)
        ):
            doubtful.append(column)
    if doubtful:
        raise _question(score, doubtful)
    return None


def _has_other_threshold(ranges: predicted.Ranges) -> bool:
    """Whether one class's scores start well above a half, unlike those of a timid model, which all lie around it."""
    return len(ranges) > 2 or max(low for low, _high in ranges.values()) >= 0.54 * (predicted.full_scale(ranges) or 1)


def _is_high(score: Profile, called: list[Profile]) -> bool:
    """Whether the sample leaves the question open. Most scores end here, and no further column is read."""
    scale = 1 if score.finite.max() <= 1 else 100
    if score.finite.min() < 0 or score.finite.max() > 100:
        return False
    if score.finite.min() >= scale / 2:
        return True
    for column in called:
        ranges = predicted.sampled_ranges(column, score.numbers)
        if len(ranges) == 1 and np.median(score.finite) >= scale / 2:
            return True
        if not predicted.upper_class(ranges) and (predicted.could_be_confidence(ranges) or _fits_many_classes(ranges)):
            return True
    return False


def _fits_many_classes(ranges: predicted.Ranges) -> bool:
    """The likeliest of k classes has a probability of at least 1 / k."""
    return len(ranges) > 2 and all(low >= 0.99 / len(ranges) and high <= 1 for low, high in ranges.values())


def _question(score: Profile, columns: list[Profile]) -> InputError:
    def pairs(column: Profile) -> tuple[str, ...]:
        first = {text: f"{text}: {number}" for text, number in zip(column.sample, score.sample, strict=True) if text}
        return tuple(first.values())[:4]

    return Question(
        _(
            "Does {score} say how sure the model is of its own prediction in {names}, or how likely the outcome is?",
            score=quoted(score.title),
            names=names(columns),
        ),
        "confidence_in",
        [
            *(
                Answer(
                    _("How sure it is of {column}", column=quoted(column.title)),
                    pairs(column),
                    {"confidence_in": column.title},
                )
                for column in columns
            ),
            Answer(_("How likely the outcome is"), score.examples, {"confidence_in": ""}),
        ],
    )
