"""Which values of the label are positive, negative or left out."""

from dataclasses import dataclass

from rocauc_core.errors import InputError, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest.words import MAYBE_MISSING, polarity, positive_word, value_key
from rocauc_core.settings import Columns

# Stands for empty cells where they are a class. As a cell it reads as missing, so no real value can equal it.
EMPTY = "(blank)"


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
    is_evident: bool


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


def settle_classes(label: str, values: list[LabelValue], choice: Columns) -> Classes:
    by_key = {value_key(value.text): value.text for value in values}
    about = {"column": quoted(label), "values": _listing(values)}
    if len(values) < 2:
        raise InputError(
            _(
                "The label column {column} holds only one class: {values}. A ROC curve needs both positives and "
                "negatives.",
                **about,
            ),
            "label",
        )

    def present(texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(by_key[key] for key in dict.fromkeys(value_key(text or EMPTY) for text in texts) if key in by_key)

    positive, left_out = present(choice.positive), present(choice.left_out)
    if absent := [text for text in choice.positive if value_key(text) not in by_key]:
        message = _(
            "The label column {column} has no value {value}. It holds {values}.", value=quoted(absent[0]), **about
        )
        raise UnsettledClasses(message, values)
    rest = [value for value in values if value.text not in positive + left_out]
    is_evident = True
    if not positive and len(rest) == 2:
        suggested, is_evident = _suggest_positive(label, *rest)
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
    return Classes(positive, negative, left_out, is_evident)


def _suggest_positive(label: str, first: LabelValue, second: LabelValue) -> tuple[LabelValue, bool]:
    """By the words, else the rarer class. Never by sort order."""
    keys = value_key(first.text), value_key(second.text)
    if EMPTY in keys:
        return (second if keys[0] == EMPTY else first), True
    if word := positive_word(*keys):
        # In a 1/2 coding, either could be the event.
        return (first if word == keys[0] else second), not any(key.isdigit() and not polarity(key) for key in keys)
    if first.size == second.size:
        raise UnsettledClasses(
            _(
                "The label column {column} holds {values}. Choose which one is the positive class.",
                column=quoted(label),
                values=_listing([first, second]),
            ),
            [first, second],
        )
    return min(first, second, key=lambda value: value.size), False


def _listing(values: list[LabelValue]) -> str:
    """Each value with its count. A value that occurs once or twice is probably a slip, so it gets its line."""
    return listed(
        f"{quoted(value.text)} ({value.size:,.0f}" + (f"; {value.first_place})" if value.first_place else ")")
        for value in sorted(values, key=lambda value: -value.size)
    )
