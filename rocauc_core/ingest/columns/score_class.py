"""Which class each number of an output belongs to: by its name, by the predicted class, or by its position."""

import re

import numpy as np

from rocauc_core.errors import Answer, InputError, Question, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import words
from rocauc_core.ingest.columns import predicted
from rocauc_core.ingest.columns.asking import ask, column_answer, names
from rocauc_core.ingest.columns.outputs import Output, class_in_name
from rocauc_core.ingest.columns.profile import Profile
from rocauc_core.predictions import Floats

_IN_ORDER = (["0", "1"], ["-1", "1"], ["false", "true"])


def named_class(column: Profile, classes: frozenset[str]) -> tuple[str, bool] | None:
    """The class in a lone score's name, and whether it must mean that: `prob_0` does, `model_0` need not."""
    if not (found := class_in_name(column.name, classes)):
        return None
    text, stem = found
    before, after = map(words.name_parts, stem.split("\t"))
    spelled = column.parts[len(before) : len(column.parts) - len(after)]
    is_negated = before[-1:] in (["not"], ["non"], ["no"], ["非"], ["未"])
    is_short = all(part.isdigit() or (len(part) == 1 and part.isascii()) for part in spelled)
    ends_name = all(part in words.SCORE or part in words.PREDICTED for part in after)
    says_probability = words.PROBABILITY.has_any(before) and not words.MODEL.has_any(before[-1:])
    if is_negated and len(classes) == 2:
        return min(classes - {text}), False
    return text, ends_name and not is_negated and (says_probability or not is_short)


def class_above_cut(
    output: Output, scores: Floats, predictions: list[Profile], classes: frozenset[str], expected: tuple[str, ...]
) -> str | None:
    """The class that high scores go with predicting. What only bears out `expected` need not be verified."""
    for column in predictions:
        ranges = predicted.sampled_ranges(column, output.scores)
        upper = predicted.upper_class(ranges)
        if not upper and len(ranges) > 1:
            continue
        if upper and predicted.match_classes([upper], expected):
            return None
        if (
            not upper
            and expected
            and np.nanmedian(output.scores) < 0.5
            and not predicted.match_classes(ranges, expected)
        ):
            return None
        ranges = predicted.whole_ranges(column, scores)
        if (upper := predicted.upper_class(ranges)) and (matched := predicted.match_classes(ranges, classes)):
            return matched[upper]
    return None


def classes_by_name(output: Output, classes: frozenset[str], written: tuple[str, ...]) -> tuple[str, ...] | None:
    """`written` are the names inside the cells, if any."""
    if written:
        matched = predicted.match_classes(written, classes, by_meaning=True)
        # The label may lack a class that the model knows.
        matched = matched or {name: predicted.match_classes([name], classes).get(name, "") for name in written}
        return tuple(matched[name] for name in written) if any(matched.values()) else None
    if len(output.columns) == 1:
        return None
    found = [class_in_name(column.name, classes) for column in output.columns]
    named = tuple(hit[0] for hit in found if hit)
    return named if len(set(named)) == len(found) else None


def classes_by_prediction(
    output: Output, scores: Floats, predictions: list[Profile], classes: frozenset[str]
) -> tuple[str, ...] | None:
    if output.width == 2:
        upper = class_above_cut(output, scores, predictions, classes, ())
        return pair_ending_in(upper, classes) if upper else None
    known = ~np.isnan(output.numbers).any(axis=1)
    likeliest = output.numbers[known].argmax(axis=1).tolist()
    for column in predictions:
        pairs = sorted(set(zip(likeliest, column.keys[known].tolist(), strict=True)))
        matched = predicted.match_classes([key for _position, key in pairs], classes)
        if [position for position, _key in pairs] == list(range(output.width)) and len(matched) == output.width:
            return tuple(matched[key] for _position, key in pairs)
    return None


def classes_by_list(output: Output, others: list[Profile], classes: frozenset[str]) -> tuple[str, ...] | None:
    """Another column may list the classes of a vector in every row, as `['yes', 'no']`."""
    for column in others if output.last.vectors else ():
        if len(column.examples) == 1 and column.examples[0].startswith("["):
            texts = [text.strip(" '\"") for text in column.examples[0].strip("[]").split(",")]
            if len(matched := predicted.match_classes(texts, classes)) == output.width:
                return tuple(matched.values())
    return None


def classes_by_position(output: Output, classes: frozenset[str]) -> tuple[str, ...] | None:
    """Position k is class k where the classes are 0, 1, ..., or are numbered, as in `1:no` and `2:yes`."""
    if len(classes) != output.width:
        return None
    numbered = {int(found[1]): text for text in classes if (found := re.match(r"(\d+):.", text))}
    if sorted(numbered) == list(range(1, output.width + 1)):
        return tuple(text for _number, text in sorted(numbered.items()))
    # Columns called p_stay and p_leave are in any order.
    if len(output.columns) > 1 and any(column.parts for column in output.columns):
        return None
    by_key = {words.class_key(text): text for text in classes}
    for order in (*_IN_ORDER, list(map(str, range(output.width)))):
        if set(order) == set(by_key):
            return tuple(by_key[key] for key in order)
    return None


def pair_ending_in(last: str, classes: frozenset[str]) -> tuple[str, ...] | None:
    rest = classes - {last}
    return (next(iter(rest), ""), last) if len(rest) <= 1 else None


def which_class(output: Output, classes: frozenset[str]) -> InputError:
    column = output.last
    if output.width <= 2 and len(classes) == 2:
        first, second = map(quoted, sorted(classes))
        about = {"column": quoted(column.title), "first": first, "second": second}
        message = (
            _("Which outcome is the second number in {column} the probability of: {first} or {second}?", **about)
            if column.vectors
            else _("Which outcome is {column} the probability of: {first} or {second}?", **about)
        )
        answers = [Answer(text, column.examples, {"score_class": text}) for text in sorted(classes)]
        return Question(message, "score_class", answers)
    if column.vectors:
        return InputError(
            _(
                "Column {column} holds several numbers in each cell, and nothing says which class each belongs to. "
                "Export the positive class's probability as a plain number.",
                column=quoted(column.title),
            ),
            "score",
        )
    return ask(
        _("Which column is the probability of the positive class: {names}?", names=names(output.columns)),
        "score",
        [column_answer(each, scores=(each.title,), score_class="") for each in output.columns],
    )
