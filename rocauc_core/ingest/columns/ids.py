"""Which column identifies a row, in one file and across files."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import polars as pl

from rocauc_core.errors import Answer, InputError, Question, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import words
from rocauc_core.ingest.columns.asking import ask
from rocauc_core.ingest.columns.profile import Profile, profiles, titles
from rocauc_core.ingest.table import Table

Key = tuple[Profile, ...]  # a column of each file
_MOST_CANDIDATES = 4


def as_id(text: pl.Expr) -> pl.Expr:
    """Ids are compared as text, apart from outer spaces: 007 is not 7."""
    return text.str.strip_chars().replace("", None)


def id_text(table: Table, column: int) -> pl.Expr:
    return as_id(table.text(column))


def id_hash(column: Profile) -> pl.Expr:
    """Stands in for long ids while it is being decided whether they are ids at all."""
    text = id_text(column.table, column.index)
    return pl.when(text.is_not_null()).then(text.hash())


def count_repeats(hashes: pl.Series) -> int:
    """The rows whose id an earlier row has. NumPy's sort finds them several times as fast as Polars' hash table."""
    ordered = np.sort(hashes.drop_nulls().to_numpy())
    return int(np.count_nonzero(ordered[1:] == ordered[:-1]))


def own_ids(columns: list[Profile]) -> list[Profile]:
    """A file's possible ids, the likeliest first."""

    def likelihood(column: Profile) -> tuple[bool, bool, bool, bool]:
        return _is_mostly_unique(column), not _numbers_rows(column), column.says(words.ID), bool(column.name)

    return sorted((column for column in columns if column.is_id), key=likelihood, reverse=True)


def id_columns(tables: Sequence[Table], names: tuple[str, ...]) -> list[int]:
    """Each file's id: `names` holds one for all, or one for each, where "" is still to be suggested."""
    given = names if len(names) == len(tables) else (names[:1] or ("",)) * len(tables)
    chosen = [
        Profile(table, table.find(name, "id")) if name else None for table, name in zip(tables, given, strict=True)
    ]
    if all(chosen):
        return [column.index for column in chosen if column]
    known = {words.fold(column.name) for column in chosen if column}
    options = [[column] if column else _options(table, known) for table, column in zip(tables, chosen, strict=True)]
    keys = _keys_named_alike(options)
    if not any(map(_is_real, keys)):
        keys += _key_with_shared_values(options)
    if not keys:
        raise InputError(
            _("The files have no id column in common. Choose the id of each file, or another way to combine them."),
            "id",
        )
    return [column.index for column in (keys[0] if any(chosen) else _best(keys))]


def _options(table: Table, known: set[str]) -> list[Profile]:
    columns = profiles(table)
    return [column for column in columns if words.fold(column.name) in known] or own_ids(columns)[:_MOST_CANDIDATES]


def _is_mostly_unique(column: Profile) -> bool:
    return len(set(column.cells)) > 0.9 * len(column.cells)


def _is_called_row_number(column: Profile) -> bool:
    """As "No" is, and "customer_no" is not."""
    return words.ROW_NUMBER.has_all(column.parts)


def _numbers_rows(column: Profile) -> bool:
    return column.counts_up and _is_called_row_number(column)


def _is_real(key: Key) -> bool:
    """Joining on columns that all count up pairs the rows by position."""
    return not all(column.counts_up for column in key) and not any(
        column.counts_up and (not column.name or column.parts[:1] in (["unnamed"], ["index"])) for column in key
    )


def _keys_named_alike(options: list[list[Profile]]) -> list[Key]:
    by_name = [{tuple(column.parts): column for column in reversed(columns)} for columns in options]
    names = dict.fromkeys(tuple(column.parts) for column in options[0])
    return [tuple(each[name] for each in by_name) for name in names if all(name in each for each in by_name)]


def _hashes(column: Profile) -> pl.Series:
    return column.table.read(id_hash(column)).to_series()


def _key_with_shared_values(options: list[list[Profile]]) -> list[Key]:
    """`customer_id` and `cust_no` are one id if they hold the same values, and not merely 1, 2, 3."""
    hashes = {column: _hashes(column).drop_nulls().unique() for columns in options for column in columns}

    def overlap(first: Profile, second: Profile) -> bool:
        shared = hashes[first].is_in(hashes[second].implode()).sum()
        return shared > min(len(hashes[first]), len(hashes[second])) / 2

    for first in options[0]:
        partners = [[column for column in columns if overlap(first, column)][:1] for columns in options[1:]]
        for key in product([first], *partners):
            if _is_real(key) and not any(map(_numbers_rows, key)):
                return [key]
    return []


def _pair_alike(first: Key, second: Key) -> bool:
    """Whether rows that one key matches also agree in the other."""
    pairs = [
        pl.DataFrame({"first": _hashes(one), "second": _hashes(other)}).drop_nulls().unique("first", keep="none")
        for one, other in zip(first, second, strict=True)
    ]
    together = pl.concat(pairs).unique()
    return together["first"].n_unique() == together["second"].n_unique() == together.height


def _best(keys: list[Key]) -> Key:
    def merit(key: Key) -> tuple[bool, bool, bool]:
        is_named = all(column.says(words.ID) and not _is_called_row_number(column) for column in key)
        return all(map(_is_mostly_unique, key)), _is_real(key), is_named

    best, *others = sorted(keys, key=merit, reverse=True)
    if not _is_real(best) and any(map(_is_called_row_number, best)):
        raise _only_row_numbers(best)
    if others and all(map(_is_mostly_unique, others[0])):
        rival = others[0]
        is_tie = merit(rival) == merit(best)
        # A name is less safe than an id that counts up, unless they show the files to be in different orders.
        if is_tie or (merit(rival)[2] and not merit(best)[2]):
            if _pair_alike(rival, best):
                return best if is_tie else rival
            raise ask(
                _("Which column says which rows of the files belong together: {names}?", names=_names([best, rival])),
                "id",
                [Answer(key[0].title, key[0].examples, {"ids": titles(key)}) for key in (best, rival)],
            )
    return best


def _names(keys: list[Key]) -> str:
    return listed(quoted(key[0].title) for key in keys)


def _only_row_numbers(key: Key) -> Question:
    return Question(
        _(
            "The files have no id column in common: {column} only numbers their rows. Do rows with the same number "
            "belong together?",
            column=quoted(key[0].title),
        ),
        "id",
        [
            Answer(
                _("Yes, match them by {column}", column=quoted(key[0].title)), key[0].examples, {"ids": titles(key)}
            ),
            Answer(_("No, they are different data sets"), (), {"combine": "separate"}),
        ],
    )
