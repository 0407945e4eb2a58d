"""What a column's name and a sample of its cells say about it. Nothing is worked out until it is asked for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from rocauc_core.ingest import words
from rocauc_core.ingest.columns.combined import CombinedTable
from rocauc_core.ingest.columns.wrapped import Vectors, is_bracketed, sampled_vectors
from rocauc_core.ingest.numbers import looks_numeric, sampled_numbers
from rocauc_core.ingest.table import Table
from rocauc_core.predictions import Floats

MOST_CLASSES = 30


@dataclass(frozen=True, eq=False)
class Profile:
    table: Table
    index: int

    @property
    def title(self) -> str:
        """What the user calls the column."""
        return self.table.columns[self.index]

    @property
    def name(self) -> str:
        """What its own file calls it."""
        table = self.table
        return (table.own_headers if isinstance(table, CombinedTable) else table.headers)[self.index].strip()

    @property
    def files(self) -> set[int]:
        return set(self.table.files_of[self.index]) if isinstance(self.table, CombinedTable) else {0}

    @cached_property
    def parts(self) -> list[str]:
        return words.name_parts(self.name)

    def says(self, vocabulary: words.Vocabulary) -> bool:
        return vocabulary.has_any(self.parts)

    @property
    def says_only_its_role(self) -> bool:
        return words.ROLE.has_all(self.parts)

    def repeats_name_of(self, other: "Profile") -> bool:
        """As `predicted_churn` does that of `churn`."""
        return bool(other.parts) and set(other.parts) < set(self.parts)

    @property
    def sample(self) -> list[str]:
        return self.table.sample[self.index]

    @cached_property
    def _distinct(self) -> dict[str, None]:
        return dict.fromkeys(self.sample)

    @cached_property
    def cells(self) -> list[str]:
        missing = {cell for cell in self._distinct if cell.casefold() in words.MISSING}
        return [cell for cell in self.sample if cell not in missing] if missing else self.sample

    @property
    def examples(self) -> tuple[str, ...]:
        return tuple(islice(filter(None, self._distinct), 4))

    @cached_property
    def classes(self) -> frozenset[str]:
        """Its different values, or none if they are too many to be classes."""
        if len(self._distinct) > 3 * MOST_CLASSES:
            return frozenset()
        keys = frozenset(map(words.value_key, self._distinct)) - words.MISSING
        if len(keys - words.MAYBE_MISSING) >= 2:
            keys -= words.MAYBE_MISSING
        is_fraction = any(re.fullmatch(r"[+-]?\d*[.,]\d+(e.*)?%?|[\[{(].*\d\.\d.*", key) for key in keys)
        return frozenset() if is_fraction or len(keys) > MOST_CLASSES else keys

    @cached_property
    def keys(self) -> NDArray[np.str_]:
        """Each sampled row's class, or "" for none."""
        key_of = {cell: key if (key := words.value_key(cell)) in self.classes else "" for cell in self._distinct}
        return np.array([key_of[cell] for cell in self.sample], dtype=np.str_)

    @cached_property
    def numbers(self) -> Floats:
        """Each sampled row's number, or NaN."""
        try:
            numbers = np.array([cell or "nan" for cell in self.sample], dtype=np.float64)
        except ValueError:
            if not any(map(looks_numeric, islice(self._distinct, 20))):
                return np.full(len(self.sample), np.nan)
            numbers = sampled_numbers(self.table, self.index)
        return numbers

    @cached_property
    def finite(self) -> Floats:
        return self.numbers[np.isfinite(self.numbers)]

    @property
    def is_numeric(self) -> bool:
        return len(self.finite) > len(self.sample) / 2 or len(self.finite) > len(self.cells) / 2

    @cached_property
    def is_whole(self) -> bool:
        return bool((self.finite == np.floor(self.finite)).all())

    @cached_property
    def is_graded(self) -> bool:
        if len(self._distinct) <= 2 and self.classes:
            return False
        return self.is_numeric and (not self.is_whole or len(np.unique(self.finite)) > 2)

    @cached_property
    def is_probability(self) -> bool:
        return self.is_graded and bool(self.finite.min() >= 0 and self.finite.max() <= 1)

    @property
    def is_unique(self) -> bool:
        return len(set(self.cells)) == len(self.cells) > 0

    @cached_property
    def is_named_score(self) -> bool:
        if not self.says(words.SCORE) and not self.says(words.PREDICTED):
            return False
        # "predicted value" is a score, and "p_value" and "score_rank" are not.
        return not self.says(words.NOT_A_SCORE) or (self.says(words.PREDICTED) and self.says_only_its_role)

    @property
    def is_bracketed(self) -> bool:
        return any(map(is_bracketed, self.examples)) and not self.is_numeric

    @cached_property
    def vectors(self) -> Vectors | None:
        """Its cells' numbers, where each cell holds one for each class."""
        return sampled_vectors(self.table, self.index) if self.is_bracketed else None

    @property
    def counts_up(self) -> bool:
        return self.is_numeric and len(self.finite) > 1 and float(np.median(np.diff(self.finite))) == 1

    @cached_property
    def is_id(self) -> bool:
        # "no" heads a column of row numbers, or of the probabilities of that class.
        if self.says(words.ID):
            return self.is_whole and (len(self._distinct) > 2 or not self.is_named_score)
        if len(self._distinct) < 3 or not self.is_whole or self.is_named_score or self.says(words.LABEL):
            return False
        if not self.is_unique or len(self.cells) < 3 or self.is_bracketed:
            return False
        if not self.is_numeric or any(re.match(r"0\d", cell) for cell in self.cells):
            return True
        is_row_name = not self.name and any(self.table.headers)
        return (
            is_row_name
            or self.counts_up
            or (self.index == 0 and len(self.table.headers) > 2 and self.finite.min() >= 0)
        )


def profiles(table: Table) -> list[Profile]:
    return [Profile(table, index) for index in range(len(table.headers))]


def titles(columns: Iterable[Profile]) -> tuple[str, ...]:
    return tuple(column.title for column in columns)
