"""Long work reports how far it is to whoever is listening. A listener may raise, to cancel it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Progress = Callable[[float], object]

_listener: ContextVar[Progress | None] = ContextVar("listener", default=None)


def report(share: float) -> None:
    if listener := _listener.get():
        listener(share)


@contextmanager
def reporting_to(listener: Progress) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
