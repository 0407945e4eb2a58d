"""Questions that offer columns as their answers."""

from collections.abc import Sequence

from rocauc_core.errors import Answer, Choice, InputError, Question, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest.columns.profile import Profile

MOST_ANSWERS = 8


def names(columns: Sequence[Profile]) -> str:
    return listed(quoted(column.title) for column in columns)


def column_answer(column: Profile, **fields: object) -> Answer:
    return Answer(column.title, column.examples, fields)


def ask(message: str, choice: Choice, answers: Sequence[Answer]) -> InputError:
    """A question, where its answers make a short list."""
    return Question(message, choice, answers) if 0 < len(answers) <= MOST_ANSWERS else InputError(message, choice)


def require_one_role(titles: Sequence[str]) -> None:
    if repeated := [title for title in titles if titles.count(title) > 1]:
        raise InputError(_("Column {column} is chosen for two roles.", column=quoted(repeated[0])), "score")
