"""Results are kept until a setting that they read changes. Nobody lists those settings: reading one records it."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, cast

from rocauc_core.i18n import language

F = TypeVar("F", bound=Callable[..., Any])

settings_read: ContextVar[set[str] | None] = ContextVar("settings_read", default=None)


def remembered(*, keep: int = 1, worded: bool = False) -> Callable[[F], F]:
    """For a function of a review or one of its models, whose result holds neither.

    The last `keep` results stay with the data set, and so with one visitor. A `worded` result has a language.
    """

    def decorate(compute: F) -> F:
        @wraps(compute)
        def recall(owner: Any, *arguments: Any, **options: Any) -> Any:
            given, settings = (arguments, options, worded and language.get()), vars(owner.settings)
            known = owner.memo.get(compute, ())
            entry = next((each for each in known if each[0] == given and each[1].items() <= settings.items()), None)
            if entry is None:
                names: set[str] = set()
                token = settings_read.set(names)
                try:
                    result = compute(owner, *arguments, **options)
                finally:
                    settings_read.reset(token)
                entry = given, {name: settings[name] for name in names & settings.keys()}, result
                owner.memo[compute] = (entry, *known)[:keep]
            if (outer := settings_read.get()) is not None:
                outer.update(entry[1])
            return entry[2]

        return cast(F, recall)

    return decorate
