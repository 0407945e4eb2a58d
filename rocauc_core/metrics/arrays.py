"""Fast passes over long arrays, and sharing them between two threads."""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from rocauc_core.predictions import Bools, Floats, Indices

A = TypeVar("A")
B = TypeVar("B")
Cell = TypeVar("Cell", bound=np.generic)

THREADS_PAY_FROM = 100_000
_BLOCK = 65_536
LARGEST = sys.float_info.max


def blocks(stop: int, start: int = 0) -> list[slice]:
    """Long passes go block by block: fresh memory for a large temporary costs more than the arithmetic in it."""
    return [slice(first, min(first + _BLOCK, stop)) for first in range(start, stop, _BLOCK)]


def over_blocks(work: Callable[[slice], A], size: int) -> list[A]:
    """Work on each block of a long array. Two threads share the blocks."""
    return map_in_parallel(work, blocks(size), size=size // 2)


def near_lowest(loss: Callable[[slice], Floats], size: int, tolerance: float) -> Indices:
    """The positions whose loss is within `tolerance` of the lowest."""
    parts = blocks(size)
    lows = over_blocks(lambda part: loss(part).min(), size)
    enough = min(lows) + tolerance
    near = (part for part, low in zip(parts, lows, strict=True) if low <= enough)
    return np.concatenate([part.start + np.flatnonzero(loss(part) <= enough) for part in near])


def extremes(values: Floats) -> tuple[float, float]:
    """The least and the greatest. NaN counts only where there is nothing else."""
    least, most = run_in_parallel(
        lambda: np.fmin.reduce(values, initial=np.nan),
        lambda: np.fmax.reduce(values, initial=np.nan),
        size=len(values) // 20,
    )
    return float(least), float(most)


def dot(a: Floats, b: Floats) -> float:
    # Not `a @ b`: BLAS starts threads of its own, which fight with ours.
    return float(np.einsum("i,i", a, b))


def filled(part: Callable[[slice], Any], size: int, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """An array that is made block by block."""
    result = np.empty(size, dtype)
    over_blocks(lambda block: np.copyto(result[block], part(block)), size)
    return result


def select_where(values: Floats, members: Bools) -> Floats:
    """`values[members]`, several times as fast."""
    result, done = np.empty(np.count_nonzero(members)), 0
    for block in blocks(len(values)):
        part = values[block].compress(members[block])
        result[done : (done := done + len(part))] = part
    return result


def gathered(values: NDArray[Cell], order: NDArray[np.integer]) -> NDArray[Cell]:
    """`values[order]`, where no position is negative. It mostly waits for memory, so two threads halve its time."""
    result = np.empty(len(order), values.dtype)
    over_blocks(lambda block: values.take(order[block], out=result[block], mode="clip"), len(order))
    return result


def sorted_with_order(values: Floats, members: Bools | None = None, sign: int = 1) -> tuple[Floats, Indices]:
    """`sign` times the members' values, ascending, and their positions. What is not finite ends up at either end.

    NumPy sorts values several times as fast as it finds an order, so each key carries its position in its lowest bits.
    """
    position = (1 << len(values).bit_length()) - 1
    packed = np.empty(len(values) if members is None else np.count_nonzero(members), np.int64)
    done = 0
    for block in blocks(len(values)):
        rows = np.arange(block.stop - block.start) if members is None else np.flatnonzero(members[block])
        keys = values[block].take(rows)
        keys *= sign
        if not np.isfinite(keys).all():  # a sort would lose the bits
            keys = np.fmax(np.fmin(keys, LARGEST), -LARGEST)
        own = np.bitwise_and(keys.view(np.int64), ~position, out=packed[done : (done := done + len(rows))])
        own += np.add(rows, block.start, out=rows)
    packed.view(np.float64).sort()
    alike, result = np.zeros(len(packed) + 1, dtype=np.bool_), np.empty(len(packed))

    def compare(block: slice) -> None:
        alike[1:][block] = (packed[block] ^ packed[1:][block]).view(np.uint64) <= position

    def unpack(block: slice) -> None:
        packed[block] &= position
        np.multiply(values.take(packed[block]), sign, out=result[block])

    over_blocks(compare, len(packed) - 1)
    over_blocks(unpack, len(packed))
    order = packed
    unsure = np.flatnonzero(alike[1:] | alike[:-1])  # keys that differ only in the borrowed bits, if at all
    if not ((near := result[unsure])[1:] >= near[:-1]).all():
        mended = unsure[np.argsort(near)]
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
    """Each thread takes the next item when it is free."""
    waiting = iter([*enumerate(items)])

    def take_turns() -> dict[int, B]:
        return {place: work(item) for place, item in waiting}

    first, second = run_in_parallel(take_turns, take_turns, size=size * (len(items) > 1))
    return [result for _place, result in sorted((first | second).items())]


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
