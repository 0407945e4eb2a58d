"""Which column is the label, the score, the count or the id: by name and, failing names, by values."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from rocauc_core.errors import InputError, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import words
from rocauc_core.ingest.numbers import sampled_numbers
from rocauc_core.ingest.table import Table
from rocauc_core.predictions import BIN_TOP, Floats

MOST_MODELS = 12


@dataclass(frozen=True, eq=False)
class Profile:
    """What a column's name and sample say about it."""

    table: Table
    index: int

    @property
    def name(self) -> str:
        return self.table.headers[self.index].strip()

    @cached_property
    def cells(self) -> list[str]:
        return [cell for cell in self.table.sample[self.index] if words.fold(cell) not in words.MISSING]

    @cached_property
    def values(self) -> set[str]:
        return set(map(words.value_key, set(self.cells)))

    @cached_property
    def numbers(self) -> Floats:
        numbers = sampled_numbers(self.table, self.index)
        return numbers[~np.isnan(numbers)]

    @property
    def is_numeric(self) -> bool:
        return len(self.numbers) > len(self.cells) / 2

    @property
    def is_whole(self) -> bool:
        return bool((self.numbers == np.floor(self.numbers)).all())

    @property
    def is_graded(self) -> bool:
        return self.is_numeric and (len(self.values) > 2 or not self.is_whole)

    @property
    def is_probability(self) -> bool:
        return self.is_graded and bool(self.numbers.min() >= 0 and self.numbers.max() <= 1)

    @property
    def is_unique(self) -> bool:
        return len(set(self.cells)) == len(self.cells) > 0

    @property
    def is_named_score(self) -> bool:
        return (self.name in words.SCORE or self.name in words.PREDICTED) and self.name not in words.NOT_A_SCORE

    @property
    def is_id(self) -> bool:
        if not self.is_whole:
            return False
        if self.name in words.ID:
            return len(self.values) > 2 or not self.is_named_score
        if self.is_named_score or self.name in words.LABEL or not self.is_unique or len(self.cells) < 3:
            return False
        if not self.is_numeric or any(re.match(r"0\d", cell) for cell in self.cells):
            return True
        counts_up = float(np.median(np.diff(self.numbers))) == 1
        return counts_up or (self.index == 0 and len(self.table.headers) > 2 and self.numbers.min() >= 0)


def profiles(table: Table) -> list[Profile]:
    return [Profile(table, index) for index in range(len(table.headers))]


def suggest_label(columns: list[Profile]) -> tuple[int, bool]:
    """The label column, and whether that is evident."""

    def merit(column: Profile) -> int:
        name, kinds = column.name, len(column.values)
        if not kinds or (column.is_numeric and not column.is_whole) or column.is_id or words.fold(name) in words.COUNT:
            return 0
        if name in words.PREDICTED or name in words.SCORE:
            return 1 if kinds <= 2 and name not in words.PREDICTED else 0
        if name in words.LABEL and kinds <= 30:
            return 8 if kinds <= 2 else 7
        if name in words.EVENT and kinds <= 2:
            return 6
        if kinds == 1 and not _has_two_values(column):
            return 0
        if kinds <= 2 and all(map(words.polarity, column.values)):
            return 5
        if name in words.EVENT and kinds <= 30:
            return 4
        if kinds <= 2:
            return 3
        return 2 if kinds <= 4 and not column.is_unique else 0

    merits = list(map(merit, columns))
    top = max(merits, default=0)
    best = [column for column, value in zip(columns, merits, strict=True) if value == top]
    if not top:
        raise InputError(
            _(
                "No column looks like a label, the true outcome of each row, such as 1 and 0 or yes and no. Choose "
                "the label."
            ),
            "label",
        )
    if len(best) > 1:
        names = listed(quoted(column.table.columns[column.index]) for column in best)
        raise InputError(_("More than one column could be the label: {names}. Choose the label.", names=names), "label")
    return best[0].index, top >= 5


def _has_two_values(column: Profile) -> bool:
    """A rare class may not show in the sample."""
    table = column.table
    if table.height <= len(table.sample[column.index]):
        return False
    values = table.cells.select(table.text(column.index).unique().head(50)).collect().to_series().drop_nulls()
    return len(set(map(words.value_key, values)) - words.MISSING) == 2


def suggest_scores(columns: list[Profile]) -> tuple[list[int], bool]:
    """The score columns, and whether that is evident."""
    columns = [column for column in columns if not column.is_id and column.name != BIN_TOP]
    plausible = [column for column in columns if column.name not in words.NOT_A_SCORE]
    tiers = [
        [column for column in columns if column.is_named_score and column.is_graded],
        [column for column in plausible if column.is_probability],
        [column for column in columns if column.name in words.SCORE and column.is_named_score and len(column.numbers)],
        [column for column in plausible if column.is_graded],
        [column for column in columns if column.name in words.PREDICTED and column.cells],
        [column for column in columns if column.is_graded],
        [column for column in columns if column.is_numeric or column.is_named_score],
    ]
    # A predicted class that is called a score must not come before a real score that is not.
    if tiers[3]:
        tiers[2] = [column for column in tiers[2] if column.name not in words.PREDICTED]
    for tier, found in enumerate(tiers):
        if found:
            is_evident = tier <= 2 or len(columns) == 1
            return [column.index for column in found[:MOST_MODELS]], is_evident and len(found) <= MOST_MODELS
    raise InputError(_("No column looks like a score, a number that ranks the rows. Choose the score."), "score")


def of_positive_class(scores: list[Profile], positive: tuple[str, ...], negative: tuple[str, ...]) -> list[Profile]:
    """Of a model's columns for each class, as `predict_proba` gives them, keep the positive class's."""

    def stem(column: Profile, classes: tuple[str, ...]) -> str | None:
        """The name without the class that it ends or starts with."""
        name = re.sub(r"\.0\b", "", words.fold(column.name))
        keys = {words.value_key(text) for text in classes}
        for side in {words.polarity(key) for key in keys} - {0}:
            keys |= {"1", "yes", "true", "pos", "positive"} if side > 0 else {"0", "no", "false", "neg", "negative"}
        for key in sorted(keys, key=len, reverse=True):
            border = r"(?<![^\W_])" if key.isascii() and not key.isdigit() else r"(?<!\d)"
            if found := re.search(rf"{border}{re.escape(key)}[\])'\"]*$|^{re.escape(key)}(?![a-z\d])", name):
                return name.replace(found[0], "", 1)
        return None

    # "非入会" ends with "入会": the longer match, which leaves the shorter stem, decides.
    stems = [(stem(column, positive), stem(column, negative)) for column in scores]
    kept = {yes for yes, no in stems if yes is not None and (no is None or len(yes) < len(no))}

    def is_other_class(column: Profile, no: str | None) -> bool:
        # model_0 and model_1 may be two models; the classes of one model add up to no more than one.
        partners = [other for other, (yes, _no) in zip(scores, stems, strict=True) if yes == no and other is not column]
        return no in kept and any(_within_one(column, other) for other in partners)

    return [column for column, (_yes, no) in zip(scores, stems, strict=True) if not is_other_class(column, no)]


def _within_one(first: Profile, second: Profile) -> bool:
    together = sampled_numbers(first.table, first.index) + sampled_numbers(second.table, second.index)
    return not (together > 1.011).any() or bool(np.allclose(together[~np.isnan(together)], 100, atol=1.1))


def suggest_count(columns: list[Profile]) -> int | None:
    """A column called count is one only in a table of tallies: no id, and no two rows alike."""
    named = [
        column for column in columns if words.fold(column.name) in words.COUNT and column.is_numeric and column.is_whole
    ]
    if len(named) != 1 or len(columns) > 5:
        return None
    others = [column for column in columns if column is not named[0]]
    if any(column.is_id and column.name for column in others):
        return None
    rows = list(
        zip(*(column.table.sample[column.index] for column in others if column.name or not column.is_id), strict=True)
    )
    return named[0].index if len(set(rows)) == len(rows) else None


def suggest_id(table: Table) -> int | None:
    found = [column for column in profiles(table) if column.is_id]
    best = max(
        found,
        key=lambda column: (len(column.values) > 0.9 * len(column.cells), column.name in words.ID, bool(column.name)),
        default=None,
    )
    return None if best is None else best.index


def id_text(table: Table, column: int) -> pl.Expr:
    """Ids are compared as text, apart from outer spaces: 007 is not 7."""
    return table.text(column).str.strip_chars().replace("", None)
