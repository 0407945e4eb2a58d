"""How numbers and text are written."""

import math
import re
import unicodedata
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from rocauc_core.i18n import _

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
    """People are whole. Weights and cut ties make fractions of them, which show only in a handful."""
    return f"{value:,.0f}" if abs(value) >= 10 else f"{round(value, 1 if abs(value) >= 1 else 2) + 0:,g}"


def percent(value: float) -> str:
    """Never 0.0% or 100.0% for what is not exactly that."""
    if 0.01 <= value <= 0.98:
        return f"{value:.1%}"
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
    if math.isnan(value):
        return DASH
    return f"{round(value):,}" if abs(value) >= 1000 or round(value, 2) % 1 == 0 else f"{value:,.2f}"


def exact(value: float) -> str:
    """Text that reads back as the same number."""
    return repr(float(value)).removesuffix(".0")


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"


WRITERS = {
    "count": count,
    "percent": percent,
    "decimal": decimal,
    "times": times,
    "money": money,
    "exact": exact,
    "p": p_value,
}


@dataclass(frozen=True)
class Number:
    """A number that keeps its full value for the workbook. `reason` explains a dash."""

    value: float
    kind: Kind
    reason: str = ""

    @property
    def is_defined(self) -> bool:
        return math.isfinite(self.value)

    def __str__(self) -> str:
        if self.kind == "exact" and math.isinf(self.value):  # a threshold beyond every score
            return _("Flag nobody")
        return WRITERS[self.kind](float(self.value)) if self.is_defined else DASH


@dataclass(frozen=True)
class Range:
    """An interval. One without width is not shown: it would pass for certainty."""

    ends: tuple[float, float] | None
    kind: Kind
    reason: str = ""

    @property
    def is_defined(self) -> bool:
        return self.ends is not None and self.ends[0] != self.ends[1]

    @property
    def numbers(self) -> tuple[Number, Number]:
        low, high = self.ends if self.ends and self.is_defined else (math.nan, math.nan)
        return Number(low, self.kind), Number(high, self.kind)

    def __str__(self) -> str:
        low, high = self.numbers
        return _("{low} to {high}", low=low, high=high) if self.is_defined else DASH


def for_chart(values: Any) -> list[float | None]:
    """Ten digits are plenty for a chart and its table, and halve what is sent."""
    return [
        # Rounding the largest float would overflow.
        None if not math.isfinite(value) else value if abs(value) > 1e308 else float(f"{value:.10g}")
        for value in np.asarray(values, dtype=np.float64).tolist()
    ]
