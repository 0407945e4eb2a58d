"""One model's output: a column of scores, a column of vectors, or a column for each class."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from rocauc_core.ingest import words
from rocauc_core.ingest.categories import read_classes
from rocauc_core.ingest.columns.profile import MOST_CLASSES, Profile
from rocauc_core.ingest.columns.wrapped import Vectors, read_vectors
from rocauc_core.ingest.numbers import read_numbers
from rocauc_core.predictions import Bools, Floats

_WIDE = 100  # columns


@dataclass(frozen=True, eq=False)
class Output:
    columns: tuple[Profile, ...]

    @property
    def last(self) -> Profile:
        """The column that stands for the output until its classes are known."""
        return self.columns[-1]

    @cached_property
    def numbers(self) -> Floats:
        """The sample, with a column for each class or just one."""
        vectors = self.last.vectors
        return vectors.numbers if vectors else np.column_stack([column.numbers for column in self.columns])

    @property
    def width(self) -> int:
        return int(self.numbers.shape[1])

    @cached_property
    def is_distribution(self) -> bool:
        return self.width > 1 and adds_to_one(self.numbers)

    @property
    def scores(self) -> Floats:
        """One number for each sampled row: that of the last class."""
        return last_score(self.numbers) if self.last.vectors else self.last.numbers

    def read(self, wanted: Bools, classes: Collection[str] = ()) -> Floats | Vectors:
        """Its last column, in full."""
        return self.read_unless_plain(wanted, classes) or read_numbers(self.last.table, self.last.index, wanted)

    def read_unless_plain(self, wanted: Bools, classes: Collection[str]) -> Vectors | None:
        """Its vectors, or predicted classes in the label's own words, such as yes and no."""
        column = self.last
        if column.vectors:
            return read_vectors(column.table, column.index, wanted)
        if len(column.finite) or not column.classes:
            return None
        known, found = {"", *map(words.value_key, classes)}, read_classes(column.table, column.index)
        if len(found.values) > MOST_CLASSES + 1 or not set(map(words.value_key, found.values)) <= known:
            return None
        numbers = np.eye(len(found.values))[:, 1:][found.codes]
        numbers[~wanted | (found.codes == 0)] = np.nan
        return Vectors(numbers, tuple(found.values[1:]), are_predictions=True)


def adds_to_one(numbers: Floats) -> bool:
    sums = numbers.sum(axis=1)
    sums = sums[~np.isnan(sums)]
    # Each number may be rounded to two decimals, and one row may be a slip.
    slack, slips = 0.005 * numbers.shape[1] + 0.001, int(len(sums) >= 10)
    return len(sums) > 1 and any(np.count_nonzero(np.abs(sums / whole - 1) > slack) <= slips for whole in (1, 100))


def last_score(whole: Floats | Vectors) -> Floats:
    """Two numbers that are not probabilities, such as logits, rank the rows by their difference."""
    numbers = whole.numbers if isinstance(whole, Vectors) else whole
    if numbers.ndim == 1:
        return numbers
    return numbers[:, 1] - numbers[:, 0] if numbers.shape[1] == 2 and not adds_to_one(numbers) else numbers[:, -1]


def find_outputs(columns: list[Profile], classes: frozenset[str]) -> list[Output]:
    """Every column that could rank the rows, with those that are one model's classes taken together."""
    if len(columns) > _WIDE:
        # Beside a column that is plainly a score, the numbers of a thousand features are not worth reading.
        named = [column for column in columns if column.is_named_score]
        columns = named if any(column.says_only_its_role and column.is_graded for column in named) else columns
    graded = [column for column in columns if column.is_graded and not column.is_id]
    vectors = [column for column in columns if _could_hold_vectors(column) and column.vectors]
    groups: list[tuple[Profile, ...]] = []
    grouped: set[Profile] = set()
    for group in _possible_groups(graded, classes):
        if grouped.isdisjoint(group) and _is_one_model(group, classes):
            groups.append(group)
            grouped.update(group)
    groups += [(column,) for column in graded + vectors if column not in grouped]
    outputs = [Output(group) for group in sorted(groups, key=lambda group: group[0].index)]
    return [output for output in outputs if not output.last.vectors or _is_about_classes(output)]


def _could_hold_vectors(column: Profile) -> bool:
    # Longer cells must be read again, which is too dear for every embedding and note.
    return column.is_named_score or all(len(cell) < 200 for cell in column.examples)


def _is_about_classes(output: Output) -> bool:
    return (
        output.is_distribution
        or (output.last.is_named_score and output.width <= 2)
        or (output.last.is_named_score and bool(output.last.vectors and output.last.vectors.names))
    )


def _possible_groups(graded: list[Profile], classes: frozenset[str]) -> list[tuple[Profile, ...]]:
    """Columns named alike but for the class, then neighbours, then any two."""
    by_stem: dict[tuple[object, ...], list[Profile]] = {}
    for column in graded:
        if (column.is_named_score or column.is_probability) and (found := class_in_name(column.name, classes)):
            by_stem.setdefault((found[1], *sorted(column.files)), []).append(column)
    groups = [tuple(group) for group in by_stem.values() if len(group) > 1]
    if len(graded) > 2 * MOST_CLASSES:
        graded = [column for column in graded if column.is_named_score or not column.name][: 2 * MOST_CLASSES]
    for size in sorted({2, max(len(classes), 2)} if classes else range(2, 11), reverse=True):
        groups += [tuple(graded[start : start + size]) for start in range(len(graded) - size + 1)]
    groups += combinations(graded, 2)
    return [group for group in groups if all(column.files == group[0].files for column in group)]


def _is_one_model(group: tuple[Profile, ...], classes: frozenset[str]) -> bool:
    numbers = np.column_stack([column.numbers for column in group])
    if adds_to_one(numbers):
        # Three columns also add to one where two do and the third is always near zero.
        return (
            len(group) == 2
            or len(group) == len(classes)
            or not any(adds_to_one(part) for part in (numbers[:, 1:], numbers[:, :-1]))
        )
    named = [found for column in group if (found := class_in_name(column.name, classes))]
    if len({text for text, _stem in named}) < len(group) or len({stem for _text, stem in named}) > 1:
        return False
    # model_0 and model_1 are two models, and rise together. The scores of rival classes do not.
    known = numbers[np.isfinite(numbers).all(axis=1)]
    together = len(known) < 3 or float(((known[:, 0] - known[:, 0].mean()) * known[:, 1]).sum()) >= 0
    return not together and not words.MODEL.has_any(words.name_parts(named[0][1]))


_SAME_MEANING = {1: ("1", "yes", "true", "pos", "positive"), -1: ("0", "no", "false", "neg", "negative")}


def class_in_name(name: str, classes: frozenset[str]) -> tuple[str, str] | None:
    """The class that a name holds, and the name with a tab in its place."""
    spaced = re.sub(r"\.0\b", "", words.fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))
    spellings = {words.class_key(text): text for text in sorted(classes)}
    if sorted(map(words.polarity, spellings)) == [-1, 1]:
        spellings = {
            word: text for key, text in spellings.items() for word in _SAME_MEANING[words.polarity(key)]
        } | spellings
    hits = []
    for key, text in spellings.items():
        if key[:1] in spaced:
            # Tools write "not fraud" as not_fraud, not.fraud or NotFraud.
            body = r"[\s_.-]?".join(map(re.escape, re.findall(r"-?\d+|[^\s\d_.-]|-$", key)))
            before = r"(?<!\d)" if key[0].isdigit() else r"(?<![a-z])" if key[0].isascii() and key[0].isalpha() else ""
            after = r"(?!\d)" if key[-1].isdigit() else r"(?![a-z])" if key[-1].isascii() else ""
            hits += [(hit.end(), len(hit[0]), text) for hit in re.finditer(before + body + after, spaced) if hit[0]]
    if not hits:
        return None
    # The last one counts, as in model1_prob0, and then the longest: 非入会 ends with 入会.
    end, length, text = max(hits)
    return text, f"{spaced[: end - length]}\t{spaced[end:]}"
