"""The one error that users are meant to read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from rocauc_core.i18n import _

# fmt: off
Choice = Literal[
    "encoding", "header", "sheet", "decimal", "label", "score", "positive", "classes", "empty", "id", "count", "weight",
    "confidence_in", "model_column", "score_class", "costs", "campaign", "split", "evaluate_on", "choose_on", "fold",
    "date", "date_order", "period", "subject", "treatment", "control", "model",
]
# fmt: on

# The options that make a choice, where they are not simply named after it.
_OPTIONS: dict[Choice, tuple[str, ...]] = {
    "header": ("header_row", "separator"),
    "classes": ("positive", "one_vs_rest", "negative", "leave_out"),
    "empty": ("negative ''",),
    "id": ("id", "combine"),
    "costs": ("cost_fp", "cost_fn"),
    "campaign": ("cost_per_item", "value_per_response", "value_column"),
}


class InputError(ValueError):
    """Input that is refused. `choice` names the setting that would settle it, if there is one.

    >>> issubclass(InputError, ValueError)
    True
    """

    def __init__(self, message: str, choice: Choice | None = None) -> None:
        super().__init__(message)
        self.choice = choice
        self.sheets: tuple[str, ...] = ()  # of the workbook that it is about, so that another can be chosen

    @property
    def options(self) -> tuple[str, ...]:
        return _OPTIONS.get(self.choice, (self.choice,)) if self.choice else ()


@dataclass(frozen=True)
class Answer:
    """One way to read a file, with a few of the cells that it rests on."""

    text: str
    cells: tuple[str, ...]
    columns: dict[str, Any]  # the fields of `Columns` that it sets


class Question(InputError):
    """A file that can be read in more than one way. The app offers the answers; the command names the option."""

    def __init__(self, message: str, choice: Choice, answers: Sequence[Answer]) -> None:
        super().__init__(message, choice)
        self.answers = tuple(answers)


def quoted(text: str) -> str:
    """A user's text, cut to fit in a message and stripped of terminal control codes."""
    shown = "".join(character if character.isprintable() else " " for character in text[:80])
    return _("“{text}”", text=shown + "…" * (len(text) > 80))


def listed(items: Iterable[str], most: int = 15) -> str:
    every = list(items)
    shown = ", ".join(every[:most])
    return _("{items} and {count} more", items=shown, count=len(every) - most) if len(every) > most else shown
