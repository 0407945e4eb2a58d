"""Finding the column names and the first data row among titles, notes and units."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from rocauc_core.errors import InputError
from rocauc_core.i18n import _
from rocauc_core.ingest.numbers import looks_numeric
from rocauc_core.ingest.words import ID, NO_NUMBER, fold, names_a_role, value_key

Rows = list[list[str]]

_UNIT = re.compile(r"[(\[].*[)\]]|[-:%=]+|[^/]{1,6}/[^/]{1,6}|units?|単位")
_EDGE = 30  # of a wide table, this many columns at each side are enough to tell names from data


@dataclass(frozen=True)
class Header:
    row: int | None  # index of the row of names
    first_data_row: int
    names: list[str]
    data_above: tuple[int, ...] = ()  # rows that look like data, above a header that the user chose
    is_misplaced: bool = False  # the user chose a row in the midst of the data


@dataclass(frozen=True)
class _Column:
    """What a column holds in the lower rows, which are surely data."""

    numeric: bool
    fractional: bool
    values: Counter[str]  # over all rows
    repeats: bool

    def fits(self, cell: str) -> bool:
        if self.numeric:
            return looks_numeric(cell) and not (self.fractional and _is_whole(cell))
        return self.repeats and bool(cell) and self.values[value_key(cell)] > 1

    def clashes(self, cell: str) -> bool:
        return self.numeric and _is_word(cell)


def _is_word(cell: str) -> bool:
    return fold(cell) not in NO_NUMBER and not looks_numeric(cell)


def _is_whole(cell: str) -> bool:
    return cell.removeprefix("-").isdigit()


def _is_fraction(cell: str) -> bool:
    return looks_numeric(cell) and not _is_whole(value_key(cell))


def _profile(rows: Rows, body: Rows) -> list[_Column]:
    columns = []
    for index in range(max(map(len, body))):
        cells = [row[index] for row in body if index < len(row) and fold(row[index]) not in NO_NUMBER]
        numbers = [cell for cell in cells if looks_numeric(cell)]
        values = Counter(value_key(row[index]) for row in rows if index < len(row))
        columns.append(
            _Column(
                numeric=len(numbers) > len(cells) / 2,
                fractional=sum(map(_is_whole, numbers)) <= len(numbers) / 10,
                values=values,
                repeats=sum(values[value_key(cell)] > 1 for cell in cells) > len(cells) / 2,
            )
        )
    return columns


def find_header(raw_rows: Rows, chosen: int | None, may_have_row_names: Callable[[int], bool]) -> Header:
    """`chosen` is the index of the header, -1 for none, or None to work it out."""
    rows = _telling_columns(raw_rows)
    filled = [index for index, row in enumerate(rows) if any(row)]
    if not filled:
        raise InputError(_("The file is empty."))
    # Titles and footnotes fill one cell; they say nothing about the columns.
    tabular = [index for index in filled if sum(map(bool, rows[index])) > 1] or filled
    below = [index for index in tabular if chosen is None or index > chosen] or tabular
    lower = below[len(below) // 2 :][:60]
    body = [rows[index] for index in lower]
    columns = _profile([rows[index] for index in filled[:400]], body)
    width = Counter(sum(map(bool, row)) for row in body).most_common(1)[0][0]
    telling = sum(column.numeric or column.repeats for column in columns)

    def fits(index: int) -> int:
        return sum(column.fits(cell) for column, cell in zip(columns, rows[index], strict=False))

    def clashes(index: int) -> int:
        return sum(column.clashes(cell) for column, cell in zip(columns, rows[index], strict=False))

    def roles(index: int) -> int:
        """Cells that name a role and, unlike the id "ID-7", do not look like the cells below them."""
        return sum(
            names_a_role(cell) and column.values[value_key(cell)] <= 1 + clashes(index) and _shape(cell) not in shapes
            for column, cell, shapes in zip(columns, rows[index], body_shapes, strict=False)
        )

    def is_wide(index: int) -> bool:
        return sum(map(bool, rows[index])) >= max(min(2, width), width / 2)

    def could_be_names(index: int) -> bool:
        if any(column.numeric and _is_fraction(cell) for column, cell in zip(columns, rows[index], strict=False)):
            return False
        has_gap = any(
            column.numeric and cell and fold(cell) in NO_NUMBER
            for column, cell in zip(columns, rows[index], strict=False)
        )
        plainly_words = not fits(index) and any(map(_is_word, rows[index])) and (clashes(index) or not has_gap)
        return is_wide(index) and bool(
            plainly_words or (roles(index) and (clashes(index) or roles(index) >= fits(index)))
        )

    def is_data(index: int) -> bool:
        return is_wide(index) and fits(index) >= min(2, telling) and not clashes(index) and not could_be_names(index)

    def merit(index: int) -> tuple[bool, bool, int, int, int]:
        cells = [fold(cell) for cell in rows[index] if cell]
        is_units = sum(bool(_UNIT.fullmatch(cell)) for cell in cells) >= len(cells) / 2
        is_note = cells[0].startswith("#") and len(cells[0]) > 1 and len(rows[index]) != len(body[0])
        return not (is_units or is_note), len(cells) >= width - 1, min(roles(index), 2), len(set(cells)), index

    body_shapes = [{_shape(row[index]) for row in body[1:] if index < len(row)} for index in range(len(columns))]
    has_numbers = any(column.numeric for column in columns)
    above = [index for index in filled if chosen is not None and index < chosen]
    if chosen is None:
        solid = next((index for index in filled if is_data(index)), filled[-1] + 1) if has_numbers else tabular[0] + 1
        candidates = [index for index in filled if index < solid and (could_be_names(index) or not has_numbers)]
        chosen = max(filter(is_wide, candidates), key=merit, default=None)
        if chosen is None:
            chosen = _numbered_header(raw_rows, tabular[0], columns)
    if chosen < 0:
        first = next((index for index in filled if is_wide(index) and fits(index)), tabular[0])
        return Header(None, first, [""] * Counter(len(raw_rows[index]) for index in lower).most_common(1)[0][0])

    first = chosen + 1
    for index in [index for index in filled if index > chosen][:2]:
        if fits(index) or not clashes(index) or not all(map(_is_unit_like, rows[index], columns)):
            break
        first = index + 1
    data = [raw_rows[index] for index in tabular if index >= first]
    names = _names(raw_rows[chosen], data, may_have_row_names(chosen))
    if not has_numbers or not above:
        return Header(chosen, first, names)
    data_above = tuple(filter(is_data, above))
    is_misplaced = is_data(chosen) and bool(data_above or any(map(could_be_names, above)))
    return Header(chosen, first, names, data_above, is_misplaced)


def _telling_columns(rows: Rows) -> Rows:
    """The rows' stripped cells. Of a wide table: its two sides, and the columns whose first cell names a role."""
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    if width <= 3 * _EDGE:
        return [[cell.strip() for cell in row] for row in rows]
    top = next(row for row in rows if len(row) == width)
    middle = range(_EDGE, width - _EDGE)
    named = [column for column in middle if top[column][:1].isalpha() and names_a_role(top[column])][:_EDGE]
    kept = [*range(_EDGE), *named, *range(width - _EDGE, width)]
    return [[row[column].strip() for column in kept if column < len(row)] for row in rows]


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "0", fold(cell))


def _is_unit_like(cell: str, column: _Column) -> bool:
    return not looks_numeric(cell) or not column.numeric


def _numbered_header(rows: Rows, top: int, columns: list[_Column]) -> int:
    """pandas names unnamed columns 0, 1, 2. Without its index, that row could as well be data."""
    cells = [cell.strip() for cell in rows[top]]
    if len(cells) > 2 and cells == ["", *map(str, range(len(cells) - 1))]:
        return top
    if cells == list(map(str, range(max(len(cells), 2)))) and any(c.fractional or not c.numeric for c in columns):
        raise InputError(_("Line {line} could be column names or data. Choose the header row.", line=top + 1), "header")
    return -1


def _names(names: list[str], data: Rows, may_have_row_names: bool) -> list[str]:
    """Line the names up with data rows that are longer than the header."""
    extra = min(map(len, data), default=0) - len(names)
    if extra <= 0:
        return names
    if not any(cell.strip() for row in data for cell in row[len(names) :]):
        return names + [""] * extra  # the data rows end in a separator
    row_names = [row[0] for row in data]
    if extra == 1 and may_have_row_names and len(set(row_names)) == len(row_names):
        return ["", *names]  # R writes no name above its row names
    return names


def uncommented(rows: Rows, separator: str) -> Rows | None:
    """`numpy.savetxt` writes the names as the last line of a comment, with any separator. This makes them a row."""
    first = next((index for index, row in enumerate(rows) if row and not row[0].startswith("#")), 0)
    if not first or not all(row and re.match(r"#\s|#$", row[0]) for row in rows[:first]):
        return None
    # "# of visits" is the name of a column.
    comment = re.fullmatch(r"#\s+(?!of\s)(\S.*)", separator.join(rows[first - 1]).strip())
    cells = rows[first]
    if not comment or not any(map(looks_numeric, cells)) or (cells[0].isalpha() and names_a_role(cells[0])):
        return None
    for mark in (rf" *{re.escape(separator.strip() or ',')} *", r" *[,;\t] *", r"\s+"):
        if len(names := re.split(mark, comment[1])) == len(cells) and not any(map(_is_fraction, names)):
            return [*([] for _row in range(first - 1)), names, *rows[first:]]
    return None


def row_names_are_likely(header_line: str, separator: str) -> bool:
    """R quotes its names unless told not to. Unquoted, a surplus cell may be half of `0,53` or a nameless note."""
    return header_line.startswith('"') or (separator != "," and header_line.split(separator)[0] not in ID)
