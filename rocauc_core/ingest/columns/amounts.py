"""Which columns are counts or sampling weights."""

from collections.abc import Callable

from rocauc_core.errors import Answer, Choice, Question, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import words
from rocauc_core.ingest.columns.asking import require_one_role
from rocauc_core.ingest.columns.inference import Inference
from rocauc_core.ingest.columns.profile import Profile
from rocauc_core.predictions import BIN_TOP
from rocauc_core.settings import Columns


def find_amounts(
    columns: list[Profile], choice: Columns, taken: list[str]
) -> tuple[Profile | None, Profile | None, list[Inference]]:
    """The count and the weight, as chosen or else as suggested. `taken` are the columns that have another role."""
    found: dict[Choice, Profile | None] = {}
    said = []
    finders: dict[Choice, Callable[[list[Profile]], Profile | None]] = {"count": _find_count, "weight": _find_weight}
    chosen = {role: columns[columns[0].table.find(name, role)] for role in finders if (name := getattr(choice, role))}
    for role, find in finders.items():
        found[role] = chosen.get(role)
        if (
            getattr(choice, role) is None
            and (column := find(columns))
            and column.title not in taken
            and column not in chosen.values()
        ):
            found[role] = column
            said.append(Inference(role, (column.title,)))
    require_one_role([*taken, *(column.title for column in chosen.values())])
    return found["count"], found["weight"], said


def _find_count(columns: list[Profile]) -> Profile | None:
    """A column called count is one only in a table of tallies: no id, and no two rows alike."""
    if len(columns) > 5:
        return None
    named = [
        column for column in columns if words.fold(column.name) in words.COUNT and column.is_numeric and column.is_whole
    ]
    others = [column for column in columns if column not in named]
    if len(named) != 1 or any(column.is_id and column.name for column in others):
        return None
    rows = list(zip(*(column.sample for column in others if column.name or not column.is_id), strict=True))
    return named[0] if len(set(rows)) == len(rows) else None


def confirm_count(count: Profile, score: Profile) -> None:
    """A table of tallies has one score under both labels. Without that, "count" may be any fact about a row."""
    if score.is_unique and BIN_TOP not in count.table.columns and count.classes != {"1"}:
        raise Question(
            _("Does {column} say how many cases each row stands for?", column=quoted(count.title)),
            "count",
            [
                Answer(_("Yes, each row stands for that many"), count.examples, {"count": count.title}),
                Answer(_("No, each row is one case"), (), {"count": ""}),
            ],
        )


def _find_weight(columns: list[Profile]) -> Profile | None:
    return next((column for column in columns if column.parts in words.SAMPLING_WEIGHT), None)
