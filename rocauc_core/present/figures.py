"""How numbers are written, and the table that holds them."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from rocauc_core.i18n import _
from rocauc_core.metrics.proportions import Interval

DASH = "–"

Kind = Literal["count", "percent", "decimal", "times", "money", "exact", "p"]


_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Without control codes, which steer a terminal and make XML invalid."""
    return _UNPRINTABLE.sub(" ", text)


def width(text: str) -> int:
    """In columns, of which a Japanese character takes two."""
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def count(value: float) -> str:
    """Weights and cut ties make fractions of people; they show only while they matter."""
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{round(value, 1 if abs(value) >= 1 else 2) + 0:,g}"


def percent(value: float) -> str:
    """Never 0.0% or 100.0% for what is not exactly that."""
    if math.isnan(value):
        return DASH
    gap = min(abs(value), abs(1 - value))
    return f"{value:z.{1 if gap >= 0.01 or gap < 1e-12 else min(-1 - math.floor(math.log10(gap) + 1e-6), 8)}%}"


def decimal(value: float) -> str:
    if math.isnan(value):
        return DASH
    return f"{value:z.{5 if 1e-12 < abs(value) < 0.001 or 1e-12 < 1 - value < 0.0005 else 3}f}"


def times(value: float) -> str:
    return DASH if math.isnan(value) else f"{value:,.2f}"


def money(value: float) -> str:
    return f"{round(value):,}" if abs(value) >= 1000 or round(value, 2) % 1 == 0 else f"{value:,.2f}"


def exact(value: float) -> str:
    """Text that reads back as the same number."""
    return repr(float(value)).removesuffix(".0")


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"


_WRITERS = {
    "count": count,
    "percent": percent,
    "decimal": decimal,
    "times": times,
    "money": money,
    "exact": exact,
    "p": p_value,
}


@dataclass(frozen=True)
class Figure:
    """A number that keeps its full value for the workbook. `reason` explains a dash."""

    value: float
    kind: Kind
    reason: str = ""

    @property
    def is_defined(self) -> bool:
        return math.isfinite(self.value)

    def __str__(self) -> str:
        return _WRITERS[self.kind](float(self.value)) if self.is_defined else DASH


@dataclass(frozen=True)
class Range:
    """An interval. One without width is not shown: it would pass for certainty."""

    ends: Interval | None
    kind: Kind
    reason: str = ""

    @property
    def is_defined(self) -> bool:
        return self.ends is not None and self.ends[0] != self.ends[1]

    @property
    def figures(self) -> tuple[Figure, Figure]:
        low, high = self.ends if self.ends and self.is_defined else (math.nan, math.nan)
        return Figure(low, self.kind), Figure(high, self.kind)

    def __str__(self) -> str:
        low, high = self.figures
        return _("{low} to {high}", low=low, high=high) if self.is_defined else DASH


@dataclass(frozen=True)
class Term:
    """A word of the field with its one-line explanation."""

    name: str
    meaning: str

    def __str__(self) -> str:
        return self.name


Cell = str | Term | Figure | Range


@dataclass(frozen=True)
class Grid:
    title: str
    headers: Sequence[str | Term]
    rows: Sequence[Sequence[Cell]]
    remarks: Sequence[str | None] = ()
    marked: Sequence[int] = ()  # rows that stand out

    @property
    def numeric(self) -> list[bool]:
        return [
            any(isinstance(row[column], Figure | Range) for row in self.rows) for column in range(len(self.headers))
        ]

    @property
    def notes(self) -> list[str]:
        """Its remarks, and why its dashes are dashes."""
        cells = (cell for row in self.rows for cell in row if isinstance(cell, Figure | Range))
        reasons = (f"{DASH} {cell.reason}" for cell in cells if cell.reason and not cell.is_defined)
        return [*filter(None, self.remarks), *dict.fromkeys(reasons)]
