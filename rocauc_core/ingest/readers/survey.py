"""One quick pass over a text file's structure.

Polars reads only the columns in use, and then neither notices surplus cells nor knows line numbers.
"""

from dataclasses import dataclass
from mmap import mmap

import numpy as np
from numpy.typing import NDArray

from rocauc_core.errors import InputError
from rocauc_core.i18n import _
from rocauc_core.ingest.limits import MB, Limit
from rocauc_core.metrics.arrays import run_in_parallel
from rocauc_core.predictions import Bools, Indices

LONGEST_ROW = 4 * MB
_CHUNK = 2 * MB
_LF, _CR, _QUOTE = b'\n\r"'
_NONE = np.empty(0, np.intp)

Octets = NDArray[np.uint8]


@dataclass(frozen=True)
class RowBlock:
    """Some whole rows. They are numbered from the block's first."""

    start: int
    stop: int
    rows: int
    long_rows: Indices  # rows with more cells than expected
    long_widths: Indices
    breaks: Indices  # a row's number, once for each line break inside its quotes


class _NotStandard(Exception):
    pass


class _OpenQuote(_NotStandard):
    pass


def row_too_long() -> InputError:
    return InputError(
        _(
            "A line is longer than {size} MB, or a quote is never closed. This does not look like a table.",
            size=LONGEST_ROW // MB,
        )
    )


def survey(data: bytes | mmap, start: int, separator: str, width: int) -> list[RowBlock] | None:
    """None where the text is not standard CSV: it has a lone carriage return, or a quote in the middle of a cell."""

    def walk(start: int, end: int) -> list[RowBlock]:
        blocks, size, rows = [], _CHUNK, 0
        while start < end:
            if block := _row_block(data, start, min(start + size, end), ord(separator), width):
                blocks.append(block)
                start, size, rows = block.stop, _CHUNK, rows + block.rows
                Limit.ROWS.check(rows)
            elif start + size >= end:
                raise _OpenQuote
            elif (size := 2 * size) > LONGEST_ROW:
                raise row_too_long()
        return blocks

    def in_halves() -> list[RowBlock]:
        middle = data.find(b"\n", (start + len(data)) // 2) + 1 or len(data)
        try:
            first, second = run_in_parallel(
                lambda: walk(start, middle), lambda: walk(middle, len(data)), size=len(data) // 100
            )
        except _OpenQuote:  # that line feed may lie inside a cell
            return walk(start, len(data))
        return first + second

    try:
        blocks = in_halves()
    except _NotStandard:
        return None
    Limit.ROWS.check(sum(block.rows for block in blocks))
    return blocks


def joined(blocks: list[RowBlock]) -> RowBlock:
    firsts = np.cumsum([0, *(block.rows for block in blocks)])
    placed = list(zip(firsts, blocks, strict=False))
    return RowBlock(
        blocks[0].start if blocks else 0,
        blocks[-1].stop if blocks else 0,
        int(firsts[-1]),
        np.concatenate([_NONE, *(first + block.long_rows for first, block in placed)]),
        np.concatenate([_NONE, *(block.long_widths for block in blocks)]),
        np.concatenate([_NONE, *(first + block.breaks for first, block in placed)]),
    )


def _row_block(data: bytes | mmap, start: int, stop: int, separator: int, width: int) -> RowBlock | None:
    """The rows that end before `stop`, if any does."""
    chunk: Octets = np.frombuffer(data, np.uint8, stop - start, start)
    if stop == len(data) and chunk[-1] != _LF:
        chunk = np.append(chunk, np.uint8(_LF))
    ends, separators, breaks = np.flatnonzero(chunk == _LF), chunk == separator, _NONE
    lone_returns = (
        np.flatnonzero((chunk[:-1] == _CR) & (chunk[1:] != _LF)) if data.find(b"\r", start, stop) >= 0 else _NONE
    )
    if data.find(b'"', start, stop) >= 0:
        quoted = _inside_quotes(chunk, separator)
        separators &= ~quoted
        ends, breaks, lone_returns = ends[~quoted[ends]], ends[quoted[ends]], lone_returns[~quoted[lone_returns]]
    if len(lone_returns):
        raise _NotStandard
    if not len(ends):
        return None
    if chunk.max() > 127:
        data[start : start + ends[-1] + 1].decode()  # Polars would find a fault too, but could not say where
    widths = np.diff(_set_before(separators, ends), prepend=0) + 1
    long = np.flatnonzero(widths > width)
    broken = np.searchsorted(ends, breaks[breaks < ends[-1]])
    return RowBlock(start, start + int(ends[-1]) + 1, len(ends), long, widths[long], broken)


def _inside_quotes(chunk: Octets, separator: int) -> Bools:
    is_quote = chunk == _QUOTE
    quotes = np.flatnonzero(is_quote)
    opening, closing = quotes[::2], quotes[1::2]
    neighbours = np.concatenate([chunk[opening[opening > 0] - 1], chunk.take(closing + 1, mode="clip")])
    if not np.isin(np.arange(256), [separator, _LF, _CR, _QUOTE])[neighbours].all():
        raise _NotStandard
    return np.logical_xor.accumulate(is_quote)


def _set_before(flags: Bools, positions: Indices) -> Indices:
    """How many flags are set before each position, counted 64 at a time."""
    packed = np.packbits(flags, bitorder="little")
    words = np.append(packed, np.zeros(8 - len(packed) % 8, np.uint8)).view("<u8")
    word, bit = positions >> 6, (positions & 63).astype(np.uint64)
    counts: Indices = np.cumsum(np.bitwise_count(words), dtype=np.intp)[word] - np.bitwise_count(words[word] >> bit)
    return counts
