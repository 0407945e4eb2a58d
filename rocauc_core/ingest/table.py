"""A file as named columns of untouched cells. Cells are parsed only when a column is asked for."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from rocauc_core.errors import Choice, InputError, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest.words import fold, name_parts
from rocauc_core.predictions import Bools, Indices, Reason
from rocauc_core.settings import DecimalMark, Layout

SAMPLE_ROWS = 300  # from each end
# Stands for a workbook's formula that was saved without its result, which would otherwise read as 0 or empty.
UNCALCULATED = "#FORMULA WITHOUT A STORED VALUE"

# Gives the file name and line number of some rows.
Origin = Callable[[Indices], tuple[Sequence[str], Indices]]


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    headers: tuple[str, ...]
    cells: pl.LazyFrame  # columns are named "0", "1" and so on, so that no header can be taken for a pattern
    height: int
    origin: Origin
    reading: Layout = field(default_factory=Layout)  # what was understood
    last_rows: pl.LazyFrame | None = None  # a short cut to the end of a long file
    sheets: tuple[str, ...] = ()
    decimal: DecimalMark | None = None
    set_aside: dict[Reason, Indices] = field(default_factory=dict)
    spans: dict[int, range] = field(default_factory=dict)  # columns that cover only some rows of a stacked table
    column_origins: dict[int, Origin] = field(default_factory=dict)  # where columns come from different files
    unmatched: dict[int, Bools] = field(default_factory=dict)  # in a joined table: rows absent from a column's file
    lines_above_header: tuple[int, ...] = ()  # lines that look like data, above a header row that the user chose

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The headers as names: a blank or repeated one gets its position."""
        names = [" ".join(header.split()) for header in self.headers]
        times = Counter(names)
        return tuple(
            name if name and times[name] == 1 else f"{name} [{number}]".lstrip() for number, name in enumerate(names, 1)
        )

    def find(self, name: str, choice: Choice | None = None) -> int:
        """The position of a column, ignoring case, width and spaces unless they tell two columns apart."""
        column = self._position(name, choice)
        if choice in ("label", "score"):
            self.require_values(column)
        return column

    def _position(self, name: str, choice: Choice | None) -> int:
        if name in self.columns:
            return self.columns.index(name)
        for key in (fold, name_parts):
            found = [index for index, header in enumerate(self.headers) if key(header) and key(header) == key(name)]
            if len(found) == 1:
                return found[0]
            if found:
                names = listed(quoted(self.columns[index]) for index in found)
                raise InputError(
                    _("More than one column is named {name}. Choose one of {names}.", name=quoted(name), names=names),
                    choice,
                )
        names = listed(map(quoted, self.columns), 30)
        raise InputError(
            _("There is no column {name}. The columns are {names}.", name=quoted(name), names=names), choice
        )

    def kind(self, column: int) -> pl.DataType:
        return self._kinds[column]

    @cached_property
    def _kinds(self) -> list[pl.DataType]:
        return self.cells.collect_schema().dtypes()

    def text(self, column: int) -> pl.Expr:
        return pl.col(str(column)).cast(pl.String)

    @property
    def all_text(self) -> list[pl.Expr]:
        return [self.text(column) for column in range(len(self.headers))]

    def read(self, *columns: pl.Expr) -> pl.DataFrame:
        return self.cells.select(column.alias(str(index)) for index, column in enumerate(columns)).collect()

    def read_rows(self, rows: Indices, *columns: pl.Expr) -> pl.DataFrame:
        """Some rows, in the order given, without holding the other rows in memory."""
        ascending, order = np.unique(rows, return_inverse=True)
        first, last = (int(ascending[0]), int(ascending[-1])) if len(rows) else (0, -1)
        wanted = pl.col("row").is_in(pl.Series(ascending - first, dtype=pl.get_index_type()).implode())
        chosen = self.cells.slice(first, last + 1 - first).with_row_index("row").filter(wanted)
        return chosen.select(column.alias(str(index)) for index, column in enumerate(columns)).collect()[order]

    @cached_property
    def ends(self) -> tuple[Indices, list[tuple[str, ...]]]:
        """The numbers and stripped cells of the first and last rows that are not blank."""
        last = max(self.height - SAMPLE_ROWS, SAMPLE_ROWS)
        top = self.cells.head(SAMPLE_ROWS)
        bottom = self.cells.slice(last) if self.last_rows is None else self.last_rows.tail(max(self.height - last, 0))
        text = pl.concat([top, bottom]).select(pl.all().cast(pl.String)).collect()
        rows = text.select(pl.all().fill_null("").str.strip_chars().str.head(200)).rows()
        numbers = np.concatenate([np.arange(min(SAMPLE_ROWS, self.height)), np.arange(last, self.height)])
        return numbers[[any(row) for row in rows]], [row for row in rows if any(row)]

    @cached_property
    def sample(self) -> list[list[str]]:
        """For each column, its cells in the data rows at both ends: a sorted file still shows both classes."""
        numbers, rows = self.ends
        usable = self.usable[numbers]
        kept = [row for row, keep in zip(rows, usable, strict=True) if keep]
        return list(map(list, zip(*kept, strict=True))) if kept else [[] for _header in self.headers]

    @cached_property
    def marks(self) -> dict[int, DecimalMark | None]:
        """The decimal marks that the sample shows, as far as they have been looked for."""
        return {}

    @cached_property
    def usable(self) -> Bools:
        usable = np.ones(self.height, dtype=np.bool_)
        for rows in self.set_aside.values():
            usable[rows] = False
        return usable

    def not_blank(self, rows: Indices) -> Indices:
        if not len(rows):
            return rows
        filled = pl.any_horizontal(map(is_filled, self.all_text))
        return rows.compress(self.read_rows(rows, filled).to_series().to_numpy())

    def with_rows(self) -> "Table":
        if not len(self.ends[0]) and not len(self.not_blank(np.arange(self.height))):
            raise InputError(_("The file has no data rows."), "header")
        return self

    def require_values(self, *columns: int) -> None:
        """Refuse to use a column of formulas that were never calculated."""
        for column in columns:
            cells = [cell for cell in self.sample[column] if cell]
            if cells.count(UNCALCULATED) > len(cells) / 2:
                raise InputError(
                    _(
                        "Column {column} holds formulas without stored values. "
                        "Open the workbook in Excel, let it calculate, and save it again.",
                        column=quoted(self.columns[column]),
                    )
                )

    def place(self, row: int | np.intp, column: int) -> str:
        files, lines = self.column_origins.get(column, self.origin)(np.array([row]))
        if files[0] == self.name:
            return _("line {line}", line=lines[0])
        return _("line {line} of {file}", line=lines[0], file=quoted(files[0]))


def is_filled(cell: pl.Expr) -> pl.Expr:
    return cell.str.strip_chars().fill_null("") != ""


def lines_from(name: str, first_line: int, breaks: Indices | None = None) -> Origin:
    """`breaks` has a row's number once for each line break inside its cells."""

    def origin(rows: Indices) -> tuple[Sequence[str], Indices]:
        return [name] * len(rows), rows + first_line + (0 if breaks is None else np.searchsorted(breaks, rows))

    return origin
