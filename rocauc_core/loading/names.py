"""What a column that was chosen earlier is called in the files at hand."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from rocauc_core.errors import InputError
from rocauc_core.ingest.table import Table
from rocauc_core.ingest.words import fold

# Where joined files have columns of one name, each carries its file's: "score (champion.csv)".
_IN_FILE = re.compile(r"(?P<header>.+?) \((?P<file>(?:[^()]|\([^()]*\))+)\)")


def current_names(
    names: Iterable[str], table: Table, parts: Sequence[Table], earlier_files: Sequence[str]
) -> dict[str, str]:
    """Each name that can still be found, with its name now. `table` is made of `parts`, one for each file."""
    split = {name: _IN_FILE.fullmatch(name) for name in names}
    named_files = [match["file"] for match in split.values() if match]
    successors = _successors(list(dict.fromkeys([*earlier_files, *named_files])), [part.name for part in parts])

    def in_file(header: str, earlier_file: str) -> str | None:
        part = next((part for part in parts if part.name == successors.get(earlier_file)), None)
        if part is None or (own := spelling(part, header)) is None:
            return None
        return spelling(table, f"{own} ({part.name})") or spelling(table, own)

    found = {}
    for name, match in split.items():
        places = [(match["header"], match["file"])] if match else []
        places += [(name, file) for file in earlier_files]
        if now := spelling(table, name) or next(filter(None, (in_file(*place) for place in places)), None):
            found[name] = now
    return found


def spelling(table: Table, name: str) -> str | None:
    try:
        return table.columns[table.find(name)]
    except InputError:
        # A name that two columns share is not missing. Whoever uses it will ask which one is meant.
        return name if fold(name) in map(fold, table.headers) else None


def _successors(earlier: list[str], now: list[str]) -> dict[str, str]:
    """A file follows the one of its own name, or one where each is more like the other than like any of the rest."""
    gone, new = [name for name in earlier if name not in now], [name for name in now if name not in earlier]

    def closest(name: str, others: list[str]) -> str | None:
        likeness = {other: SequenceMatcher(None, fold(name), fold(other)).ratio() for other in others}
        best = [other for other in others if likeness[other] == max(likeness.values()) >= 0.5]
        return best[0] if len(best) == 1 else None

    pairs = {name: closest(name, new) for name in gone}
    return {name: name for name in now} | {
        old: name for old, name in pairs.items() if name and closest(name, gone) == old
    }
