"""Translation. The language belongs to the running context, so each visitor has their own."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = {"en": "English", "ja": "日本語"}

language: ContextVar[str] = ContextVar("language", default="en")


@cache
def catalogue(code: str) -> dict[str, str]:
    if code == "en":
        return {}
    from babel.messages.pofile import read_po

    with (Path(__file__).parent / "locale" / f"{code}.po").open("rb") as file:
        return {str(message.id): str(message.string) for message in read_po(file) if message.id and message.string}


def _(message: str, /, **values: object) -> str:
    """Translate a whole sentence and fill in its named placeholders."""
    return catalogue(language.get()).get(message, message).format(**values)


def language_for(locale: str | None) -> str:
    """For a browser's locale, or its Accept-Language."""
    return code if (code := (locale or "")[:2].lower()) in LANGUAGES else "en"


@contextmanager
def speaking(code: str) -> Iterator[None]:
    token = language.set(code)
    try:
        yield
    finally:
        language.reset(token)
