"""The one step from a request to a review. It keeps the choices that still apply, and names those that do not."""

import threading
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial

from rocauc_core.errors import InputError, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest.combine import combine
from rocauc_core.ingest.interpret import suggested
from rocauc_core.ingest.limits import MB
from rocauc_core.ingest.readers.files import open_tables
from rocauc_core.ingest.table import Table
from rocauc_core.ingest.words import fold
from rocauc_core.loading import columns, settings
from rocauc_core.loading.names import current_names, spelling
from rocauc_core.loading.request import Request
from rocauc_core.review import Review
from rocauc_core.settings import Columns

# Large files are read one at a time, so that each memory check sees what the one before has taken.
_LARGE, _one_at_a_time = 16 * MB, threading.Lock()


@dataclass(frozen=True, eq=False)
class Reading:
    """How far a request got. It ends in a review, or in the error or question that stopped it."""

    request: Request  # with its choices fitted to these files
    parts: tuple[Table, ...] = ()  # one for each file
    table: Table | None = None
    review: Review | None = None
    error: InputError | None = None

    def outcome_for(self, file: int) -> Table | InputError | None:
        return self.parts[file] if self.parts else self.error

    @property
    def columns(self) -> Columns:
        """The choices of columns, with as many suggestions filled in as could be made."""
        if self.review:
            return self.review.dataset.columns
        chosen = self.request.choices.columns
        return suggested(self.table, chosen) if self.table else chosen


def load(request: Request, in_use: Reading | None = None, last_try: Reading | None = None) -> Reading:
    """`in_use` is the reading that this one revises. Its tables, or those of `last_try`, are used again."""
    reading = Reading(request)
    with _one_at_a_time if sum(len(file.data) for file in request.files) > _LARGE else nullcontext():
        try:
            for reading in _steps(request, in_use, last_try):  # noqa: B007 - the last one is wanted
                pass
        except InputError as error:
            error.__cause__ = error.__context__ = None  # their frames would keep large arrays alive
            return replace(reading, error=error.with_traceback(None))
    return reading


def _steps(request: Request, in_use: Reading | None, last_try: Reading | None) -> Iterator[Reading]:
    alike = [
        other
        for other in (last_try, in_use)
        if other and other.parts and (other.request.files, other.request.layouts) == (request.files, request.layouts)
    ]
    parts = alike[0].parts if alike else tuple(open_tables(request.files, request.layouts))
    request = request.with_columns(ids=columns.ids_in_order(request.choices.columns.ids, parts))
    for part in parts:
        if lines := part.lines_above_header:
            request = request.noting("header_row", partial(_unread_lines, part.name, len(lines)))
    yield Reading(request, parts)

    joined_alike = (other.table for other in alike if _join_of(other.request) == _join_of(request))
    table = next(filter(None, joined_alike), None) or combine(parts, request.choices.columns)
    before = in_use.review.dataset.columns if in_use and in_use.review else Columns()
    earlier_files = in_use.request.files if in_use else request.files[:0]
    wanted = [
        *columns.named_in(request.choices.columns),
        *columns.named_in(before),
        *settings.named_in(request.choices.settings),
    ]
    names = current_names(wanted, table, parts, [file.name for file in earlier_files])
    request, before = _renamed(request, table, names), columns.renamed(before, names)
    request = columns.with_design_in(table, request)
    yield Reading(request, parts, table)

    columns.require_columns(request.choices.columns, table)
    added = [part for part, file in zip(parts, request.files, strict=True) if in_use and file not in earlier_files]
    request = request.with_columns(scores=columns.with_new_scores(request.choices.columns, table, added).scores)
    dataset = columns.interpret_in_keeping(table, request.choices.columns, before, request.files)
    if in_use:
        request = _with_changes_named(request, table, before, dataset.columns)
    request = settings.for_models(request, dataset)
    request, review = settings.for_columns(request, Review(dataset, request.choices.settings))
    yield Reading(replace(request, stand_ins={}), parts, table, review)


def _unread_lines(file: str, lines: int) -> str:
    return _(
        "Lines of {file} above the header row that look like data, and are not read: {count}.",
        file=quoted(file),
        count=lines,
    )


def _join_of(request: Request) -> object:
    """The choices that the combined table depends on."""
    chosen = request.choices.columns
    return chosen.combine, chosen.ids, (chosen.label, chosen.scores) if chosen.combine == "separate" else None


def _renamed(request: Request, table: Table, names: dict[str, str]) -> Request:
    chosen = request.choices
    stand_ins = {old: new for old, new in request.stand_ins.items() if not (old in names or spelling(table, old))}
    names = names | {old: spelling(table, new) or new for old, new in stand_ins.items()}
    for old in dict.fromkeys([*columns.named_in(chosen.columns), *settings.named_in(chosen.settings)]):
        if fold(new := names.get(old, old)) != fold(old):
            request = request.noting("scores", partial(_now_applies_to, old, new))
    choices = replace(
        chosen, columns=columns.renamed(chosen.columns, names), settings=settings.renamed(chosen.settings, names)
    )
    return replace(request, choices=choices)


def _now_applies_to(old: str, new: str) -> str:
    return _("What was chosen for {old} now applies to {new}.", old=quoted(old), new=quoted(new))


def _with_changes_named(request: Request, table: Table, before: Columns, now: Columns) -> Request:
    """A suggestion may come out differently for other cells, but never in silence."""
    chosen = request.choices.columns
    is_other_class = not columns.is_same_class(before, now)
    if is_other_class or (before.label != now.label and before.label in table.columns):
        request = settings.for_outcome(request, (before.label, before.positive), (now.label, now.positive))
    changed = {role: getattr(before, role) != getattr(now, role) for role in ("label", "scores", "count", "weight")}
    for role, is_changed in (changed | {"positive": is_other_class}).items():
        if is_changed and getattr(chosen, role) in (None, ()):
            request = request.noting(
                role, partial(_suggestion_changed, role, getattr(before, role), getattr(now, role))
            )
    return request


def _suggestion_changed(role: str, *values: str | tuple[str, ...]) -> str:
    before, now = (
        listed(map(quoted, [each] if isinstance(each, str) else each)) if each else _("None") for each in values
    )
    what = {
        "label": _("Label"),
        "scores": _("Score"),
        "positive": _("Positive class"),
        "count": _("Count"),
        "weight": _("Weight"),
    }
    return _("{what}: now {now}, in place of {before}.", what=what[role], now=now, before=before)
