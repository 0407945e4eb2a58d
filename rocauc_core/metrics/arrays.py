"""Fast passes over long arrays, and sharing them between two threads."""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from typing import Any, TypeVar

import numpy as np

from rocauc_core.predictions import Bools, Floats, Indices

A = TypeVar("A")
B = TypeVar("B")

THREADS_PAY_FROM = 100_000
_BLOCK = 32_768
LARGEST = sys.float_info.max


def blocks(stop: int, start: int = 0) -> list[slice]:
    """Long passes go block by block: fresh memory for a large temporary costs more than the arithmetic in it."""
    return [slice(first, min(first + _BLOCK, stop)) for first in range(start, stop, _BLOCK)]


def near_lowest(loss: Callable[[slice], Floats], size: int, tolerance: float) -> Indices:
    """The positions whose loss is within `tolerance` of the lowest."""
    parts = blocks(size)
    lows = [loss(part).min() for part in parts]
    enough = min(lows) + tolerance
    near = (part for part, low in zip(parts, lows, strict=True) if low <= enough)
    return np.concatenate([part.start + np.flatnonzero(loss(part) <= enough) for part in near])


def dot(a: Floats, b: Floats) -> float:
    # Not `a @ b`: BLAS starts threads of its own, which fight with ours.
    return float(np.einsum("i,i", a, b))


def select_where(values: Floats, members: Bools) -> Floats:
    """`values[members]`, several times as fast."""
    result, filled = np.empty(np.count_nonzero(members)), 0
    for block in blocks(len(values)):
        part = values[block].compress(members[block])
        result[filled : (filled := filled + len(part))] = part
    return result


def gathered(values: Floats, order: Indices) -> Floats:
    """`values[order]`. It mostly waits for memory, so two threads halve its time."""
    result, half = np.empty(len(order)), len(order) // 2
    jobs = (
        partial(values.take, order[part], out=result[part], mode="clip") for part in (slice(half), slice(half, None))
    )
    run_in_parallel(*jobs, size=len(order) // 10)
    return result


def sorted_with_order(values: Floats, members: Bools | None = None, sign: int = 1) -> tuple[Floats, Indices]:
    """`sign` times the members' values, ascending, and their positions. What is not finite ends up at either end.

    NumPy sorts values several times as fast as it finds an order, so each key carries its position in its lowest bits.
    """
    position = (1 << len(values).bit_length()) - 1
    packed = np.empty(len(values) if members is None else np.count_nonzero(members), np.int64)
    filled = 0
    for block in blocks(len(values)):
        rows = np.arange(block.stop - block.start) if members is None else np.flatnonzero(members[block])
        keys = np.fmax(np.fmin(sign * values[block].take(rows), LARGEST), -LARGEST)  # or a sort would lose the bits
        packed[filled : (filled := filled + len(rows))] = keys.view(np.int64) & ~position | (rows + block.start)
    packed.view(np.float64).sort()
    alike = np.zeros(len(packed) + 1, dtype=np.bool_)
    for block in blocks(len(packed) - 1):
        alike[1:][block] = (packed[block] ^ packed[1:][block]).view(np.uint64) <= position
    order = np.bitwise_and(packed, position, out=packed)
    result = gathered(values, order)
    result *= sign
    if not (result[1:] >= result[:-1]).all():  # keys that differ only in the bits that were borrowed
        unsure = np.flatnonzero(alike[1:] | alike[:-1])
        mended = unsure[np.argsort(result[unsure])]
        result[unsure], order[unsure] = result[mended], order[mended]
    return result, order


def run_in_parallel(first: Callable[[], A], second: Callable[[], B], *, size: int) -> tuple[A, B]:
    """Run two jobs, at once when they are large: NumPy's sorts and searches release the GIL."""
    if size < THREADS_PAY_FROM:
        return first(), second()
    with ThreadPoolExecutor(1) as pool:
        context = copy_context()
        pending = pool.submit(lambda: context.run(second))
        return first(), pending.result()


def map_in_parallel(work: Callable[[A], B], items: Sequence[A], *, size: int) -> list[B]:
    half = len(items) // 2
    first, second = run_in_parallel(lambda: [*map(work, items[:half])], lambda: [*map(work, items[half:])], size=size)
    return first + second


def ratio(numerator: Any, denominator: Any) -> Any:
    """Divide numbers or arrays, giving NaN where the denominator is zero."""
    return np.divide(numerator, np.where(denominator == 0, np.nan, denominator))


def mass_of(counts: Floats | None, weights: Floats | None) -> Floats | None:
    """Each row's count times its weight. None where it has neither."""
    return counts if weights is None else weights if counts is None else counts * weights


def running_total(values: Any) -> Floats:
    """Cumulative sums that start with a zero."""
    totals = np.zeros(len(values) + 1)
    np.cumsum(values, out=totals[1:])
    return totals
