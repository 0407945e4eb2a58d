"""Which values of the label are positive, negative or left out."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from rocauc_core.errors import Answer, InputError, Question, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest.words import MAYBE_MISSING, class_key, polarity, positive_word, value_key
from rocauc_core.settings import Columns

# Stands for empty cells where they are a class. As a cell it reads as missing, so no real value can equal it.
EMPTY = "(blank)"

# Why a class is positive: the user or its word says so, the score is for it, or it is the rarer one.
Basis = Literal["stated", "score", "rarer"]


@dataclass(frozen=True)
class LabelValue:
    text: str
    size: float
    first_place: str


@dataclass(frozen=True)
class Classes:
    positive: tuple[str, ...]
    negative: tuple[str, ...]
    left_out: tuple[str, ...]
    basis: Basis


class UnsettledClasses(InputError):
    """The user must say which of `values` are positive."""

    def __init__(self, message: str, values: list[LabelValue]) -> None:
        super().__init__(message, "positive" if len(values) == 2 else "classes")
        self.values = values


def placeholders(texts: list[str]) -> set[str]:
    """Values like "-" and "none" mean "missing" only beside a plain yes and no."""
    others = [value_key(text) for text in texts if value_key(text) not in MAYBE_MISSING]
    if sorted(map(polarity, others)) != [-1, 1]:
        return set()
    return {text for text in texts if value_key(text) in MAYBE_MISSING}


def worded_positive(texts: Collection[str]) -> str | None:
    """The one of two classes that is positive by its word. In a 1/2 coding, either could be the event."""
    by_key = {class_key(text): text for text in sorted(texts)}
    if len(by_key) != 2:
        return None
    first, second = by_key
    if EMPTY in by_key:
        return by_key[second if first == EMPTY else first]
    if any(key.isdigit() and not polarity(key) for key in by_key) and "0" not in by_key:
        return None
    return by_key.get(positive_word(first, second) or "")


def require_two_classes(label: str, values: list[LabelValue]) -> None:
    if len(values) < 2:
        raise InputError(
            _(
                "The label column {column} holds only one class: {values}. A ROC curve needs both positives and "
                "negatives.",
                column=quoted(label),
                values=_listing(values),
            ),
            "label",
        )


def settle_classes(
    label: str, values: list[LabelValue], choice: Columns, *, scored_class: str | None, serves_any_class: bool
) -> Classes:
    """`scored_class` is the class that the scores are known to be for. Some scores serve whichever is positive."""
    by_key = {key(value.text): value.text for key in (class_key, value_key) for value in values}
    about = {"column": quoted(label), "values": _listing(values)}

    def present(texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(by_key[key] for text in texts if (key := value_key(text or EMPTY)) in by_key))

    positive, left_out = present(choice.positive), present(choice.left_out)
    if absent := [text for text in choice.positive if value_key(text) not in by_key]:
        message = _(
            "The label column {column} has no value {value}. It holds {values}.", value=quoted(absent[0]), **about
        )
        raise UnsettledClasses(message, values)
    rest = [value for value in values if value.text not in positive + left_out]
    basis: Basis = "stated"
    if not positive and len(rest) == 2:
        suggested, basis = _suggest_positive(label, rest, scored_class, serves_any_class)
        positive, rest = (suggested.text,), [value for value in rest if value is not suggested]
    negative = tuple(value.text for value in rest)
    if not positive or (
        len(rest) > 1 and not choice.one_vs_rest and not set(negative) <= set(present(choice.negative))
    ):
        raise UnsettledClasses(
            _(
                "The label column {column} has more than two values: {values}. Say which are positive and which "
                "negative.",
                **about,
            ),
            values,
        )
    if not negative:
        raise UnsettledClasses(
            _("No value of the label column {column} is left as negative.", column=quoted(label)), values
        )
    return Classes(positive, negative, left_out, basis)


def _suggest_positive(
    label: str, pair: list[LabelValue], scored_class: str | None, serves_any_class: bool
) -> tuple[LabelValue, Basis]:
    """By the words, else by the score, else the rarer class. Never by sort order."""
    by_text = {value.text: value for value in pair}
    if word := worded_positive(by_text):
        return by_text[word], "stated"
    if scored_class in by_text:
        return by_text[scored_class], "score"
    is_coded = all(class_key(text).isdigit() for text in by_text)
    if pair[0].size == pair[1].size or (is_coded and not serves_any_class):
        raise which_is_positive(label, pair)
    return min(pair, key=lambda value: value.size), "rarer"


def which_is_positive(label: str, pair: list[LabelValue]) -> Question:
    return Question(
        _(
            "Which outcome is the model meant to find? The label column {column} holds {values}. Choose which one is "
            "the positive class.",
            column=quoted(label),
            values=_listing(pair),
        ),
        "positive",
        [
            Answer(value.text, (_("Rows: {count}", count=f"{value.size:,.0f}"),), {"positive": (value.text,)})
            for value in pair
        ],
    )


def _listing(values: list[LabelValue]) -> str:
    """Each value with its count. A value that occurs once or twice is probably a slip, so it gets its line."""
    return listed(
        f"{quoted(value.text)} ({value.size:,.0f}" + (f"; {value.first_place})" if value.first_place else ")")
        for value in sorted(values, key=lambda value: -value.size)
    )
