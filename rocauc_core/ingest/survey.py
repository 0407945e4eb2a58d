"""One quick pass over a text file's structure.

Polars reads only the columns in use, and then neither notices surplus cells nor knows line numbers.
"""

from dataclasses import dataclass
from mmap import mmap

import numpy as np

from rocauc_core.errors import InputError
from rocauc_core.i18n import _
from rocauc_core.ingest.limits import MB, Limit
from rocauc_core.predictions import Indices

LONGEST_ROW = 4 * MB
_CHUNK = 2**19
_LF, _CR, _QUOTE = b'\n\r"'


@dataclass(frozen=True)
class Survey:
    rows: int
    long_rows: Indices  # rows with more cells than expected
    long_widths: Indices
    breaks: Indices  # a row's number, once for each line break inside its quotes


def row_too_long() -> InputError:
    return InputError(
        _(
            "A line is longer than {size} MB, or a quote is never closed. This does not look like a table.",
            size=LONGEST_ROW // MB,
        )
    )


def survey(data: bytes | mmap, start: int, separator: str, width: int) -> Survey | None:
    """None where the text is not standard CSV: it has a lone carriage return, or a quote in the middle of a cell."""
    octets = np.frombuffer(data, dtype=np.uint8)
    mark = ord(separator)
    borders = np.isin(np.arange(256), [mark, _LF, _CR, _QUOTE])
    rows, size = 0, _CHUNK
    found: list[tuple[Indices, Indices, Indices]] = [(np.empty(0, np.intp),) * 3]
    while start < len(octets):
        stop = min(start + size, len(octets))
        chunk = octets[start:stop]
        if stop == len(octets) and chunk[-1] != _LF:
            chunk = np.append(chunk, np.uint8(_LF))
        ends, separators, breaks = np.flatnonzero(chunk == _LF), chunk == mark, np.empty(0, np.intp)
        if data.find(b'"', start, stop) >= 0:
            is_quote = chunk == _QUOTE
            quotes = np.flatnonzero(is_quote)
            opening, closing = quotes[::2], quotes[1::2]
            if not (
                borders[chunk[opening[opening > 0] - 1]].all() and borders[chunk.take(closing + 1, mode="clip")].all()
            ):
                return None
            quoted = np.logical_xor.accumulate(is_quote)
            separators &= ~quoted
            ends, breaks = ends[~quoted[ends]], ends[quoted[ends]]
        if data.find(b"\r", start, stop) >= 0:
            lone = np.flatnonzero((chunk[:-1] == _CR) & (chunk[1:] != _LF))
            if len(lone) and not (np.searchsorted(np.flatnonzero(chunk == _QUOTE), lone) % 2).all():
                return None
        if not len(ends):  # no row ends in this chunk
            if stop == len(octets):
                return None
            if size >= LONGEST_ROW:
                raise row_too_long()
            size *= 2
            continue
        widths = np.diff(_set_before(separators, ends), prepend=0) + 1
        long = np.flatnonzero(widths > width)
        found.append((rows + long, widths[long], rows + np.searchsorted(ends, breaks[breaks < ends[-1]])))
        rows += len(ends)
        Limit.ROWS.check(rows)
        start, size = start + int(ends[-1]) + 1, _CHUNK
    return Survey(rows, *(np.concatenate(part) for part in zip(*found, strict=True)))


def _set_before(flags: np.typing.NDArray[np.bool_], positions: Indices) -> Indices:
    """How many flags are set before each position. Counting 64 at a time is ten times as fast as `cumsum`."""
    packed = np.packbits(flags, bitorder="little")
    words = np.append(packed, np.zeros(8 - len(packed) % 8, np.uint8)).view("<u8")
    word, bit = positions >> 6, (positions & 63).astype(np.uint64)
    counts: Indices = np.cumsum(np.bitwise_count(words), dtype=np.intp)[word] - np.bitwise_count(words[word] >> bit)
    return counts
