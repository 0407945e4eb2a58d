"""Timing calls and processes, and printing what was found as Markdown."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

# A small process in between reports its child's peak memory; this process's own size would otherwise be the floor.
_WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
assert subprocess.call(sys.argv[2:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) == int(sys.argv[1])
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{duration(self.seconds)}, {self.megabytes:,.0f} MB"


def once(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def timed(work: Callable[[], object]) -> float:
    first = once(work)
    return statistics.median([first, *(once(work) for _run in _further_runs(first))])


def _further_runs(seconds: float) -> range:
    """Medians are of five runs; of three beyond 1 s, and of one beyond 6 s."""
    return range(0 if seconds > 6 else 2 if seconds > 1 else 4)


def reported(*command: object) -> float:
    """The median of the times that a script prints."""

    def run() -> float:
        return float(subprocess.check_output(list(map(str, command)), stderr=subprocess.DEVNULL))

    first = run()
    return statistics.median([first, *(run() for _run in _further_runs(first))])


def process(*command: object, status: int = 0) -> Run:
    """Whole-process time and peak memory of the median run."""

    def run() -> Run:
        return Run(
            *map(
                float, subprocess.check_output([sys.executable, "-c", _WATCHER, *map(str, (status, *command))]).split()
            )
        )

    first = run()
    runs = sorted([first, *(run() for _run in _further_runs(first.seconds))], key=lambda each: each.seconds)
    return runs[len(runs) // 2]


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def ratio(theirs: float, ours: float) -> str:
    return f"{theirs / ours:.1f}×"


def table(title: str, *headers: str) -> None:
    print(f"\n### {title}\n")
    row(*headers)
    row(*["---"] * len(headers))


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells), "|", flush=True)
