"""What an analysis shows, in no medium. Text here is plain: each renderer escapes it."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from rocauc_core.formatting import DASH, Number, Range, for_chart
from rocauc_core.i18n import _
from rocauc_core.measures import Measure, measure

# Values under the keys of their measures. The same record gives a table's row, the JSON and a data frame's row.
Record = dict[str, Any]
Cell = str | Measure | Number | Range


@dataclass(frozen=True)
class Sentence:
    """One that stands out. Any other is a plain string."""

    text: str
    tone: Literal["lead", "caution", "heading"]
    detail: str | None = None


@dataclass(frozen=True)
class Table:
    """`names` heads the columns that are no measure. An `upright` table lists the measures of its one record."""

    title: str
    keys: Sequence[str]
    records: Sequence[Record]
    names: Mapping[str, str | Measure] = field(default_factory=dict)
    remarks: Sequence[str | None] = ()
    upright: bool = False
    is_sortable: bool = False
    is_matrix: bool = False  # its diagonal stands out

    def _measure(self, key: str) -> Measure:
        own = self.names[key] if key in self.names else measure(key)
        return Measure(own) if isinstance(own, str) else own

    def _cell(self, record: Record, key: str) -> Cell:
        """A record's `auc_ci_note` says why its `auc_ci` is a dash."""
        value, about = record.get(key, ""), self._measure(key)
        if isinstance(value, str | Measure):
            return value
        reason = record.get(f"{key}_note") or about.undefined
        return Range(value, about.kind, reason) if about.is_interval else Number(value, about.kind, reason)

    @property
    def headers(self) -> list[Measure]:
        if self.upright:
            return [Measure(_("Measure")), Measure(_("Value")), measure("auc_ci")]
        return list(map(self._measure, self.keys))

    @cached_property
    def rows(self) -> list[list[Cell]]:
        if self.upright:
            (only,) = self.records
            return [[measure(key), self._cell(only, key), self._cell(only, f"{key}_ci")] for key in self.keys]
        return [[self._cell(record, key) for key in self.keys] for record in self.records]

    @property
    def numeric(self) -> list[bool]:
        return [any(isinstance(cell, Number | Range) for cell in column) for column in zip(*self.rows, strict=True)]

    @property
    def notes(self) -> list[str]:
        """Its remarks, and why its dashes are dashes."""
        cells = (cell for row in self.rows for cell in row if isinstance(cell, Number | Range))
        reasons = (f"{DASH} {cell.reason}" for cell in cells if cell.reason and not cell.is_defined)
        return [*filter(None, self.remarks), *dict.fromkeys(reasons)]


Look = Literal[
    "line", "area", "gap", "peer", "faint", "thin", "strand", "track", "band", "piece",
    "dots", "ceiling", "star", "ring", "positive", "negative", "baseline", "guide"
]  # fmt: skip


@dataclass(eq=False)
class Series:
    """`look` is a row of the table in render/plotly.py. `model` picks the colour."""

    name: str
    x: Any
    y: Any
    look: Look = "line"
    model: int = 0
    thresholds: Sequence[float] | None = None
    intervals: Sequence[tuple[float, float] | None] | None = None  # of x where the points have `labels`, else of y
    labels: Sequence[tuple[str, ...]] = ()  # one name for each point, or two for their difference
    steps: Literal["vh", "hv"] | None = None

    def __post_init__(self) -> None:
        self.x = self.x if len(self.x) and isinstance(self.x[0], str) else for_chart(self.x)
        self.y = for_chart(self.y)

    @property
    def ends(self) -> list[list[float | None]]:
        pairs = [interval or (math.nan, math.nan) for interval in self.intervals or ()]
        return [for_chart(end) for end in zip(*pairs, strict=True)]


def band(name: str, x: Any, low: Any, high: Any, model: int) -> Series:
    """An outline: out along the upper edge, and back along the lower."""
    return Series(name, [*x, *x[::-1]], [*high, *low[::-1]], "band", model)


@dataclass(frozen=True)
class Axis:
    title: str
    kind: Literal["number", "share", "percent", "count", "names"] = "number"
    span: tuple[float, float] | None = None
    logarithmic: bool = False
    from_zero: bool = False
    clinical: str = ""  # its title in a medical paper


@dataclass(frozen=True, eq=False)
class Chart:
    """`follows` is a slider's name, then its stops' column for an upright line, or two for a marker."""

    title: str
    series: Sequence[Series]
    x: Axis
    y: Axis
    height: int = 380
    follows: tuple[str, ...] = ()
    is_half: bool = False  # two such stand side by side


# Columns of equal length. Numbers place markers; those named "…_text" are shown.
Stops = dict[str, list[Any]]


@dataclass(frozen=True)
class LiveTable:
    """The cell of a measure and a row is the stops' column "recall.0_text", and so on. "detail_text" goes above."""

    title: str
    corner: str
    rows: Sequence[str]
    keys: Sequence[str]


@dataclass(frozen=True)
class Slider:
    """Every number is worked out for every stop, so that a drag only looks them up."""

    name: str
    label: Measure
    note: str
    stops: Stops
    current: Stops  # the one in force
    charts: Sequence[Chart]
    caption: str  # for a medium whose tables cannot follow it
    tiles: Sequence[str] = ()  # the measures beside the confusion matrix, which is shown with them
    remarks: Sequence[str | None] = ()
    prefer_last: bool = False  # of the stops at a clicked point
    table: LiveTable | None = None  # in the place of charts

    def still(self, number: int = 0) -> Chart:
        """One of its charts, with the stop in force drawn in."""
        chart = self.charts[number]
        x, *y = (self.current[column] for column in chart.follows[1:])
        name, top = (
            f"{self.label} {self.current['value_text'][0]}",
            max(max(filter(None, each.y), default=0) for each in chart.series),
        )
        mark = Series(name, x, y[0], "ring", chart.series[0].model) if y else Series(name, x * 2, [0, top], "baseline")
        return replace(chart, series=[*chart.series, mark], follows=())


# A drawing is made only for a medium that shows it.
Drawing = Callable[[], Chart | Slider]
Block = str | Sentence | Table | Drawing
Blocks = Iterable[Block | None]


def heading(text: str) -> Sentence:
    return Sentence(text, "heading")


def caution(text: str | None) -> Sentence | None:
    return Sentence(text, "caution") if text else None


def fields(result: object, *keys: str) -> Record:
    return {key: getattr(result, key) for key in keys}


def records(columns: Mapping[str, Any]) -> list[Record]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


@dataclass(frozen=True)
class Section:
    """A part of a report. `model` is set where it is about one model."""

    title: str
    blocks: list[Block]
    model: str | None = None
