"""Whether there is room for more data. One visitor's upload must not end the others' work."""

import ctypes
import gc
import platform
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import psutil

from rocauc_core.errors import InputError
from rocauc_core.i18n import _
from rocauc_core.ingest.limits import MB, most_memory_mb

# Kept free for the visitors who are already here.
RESERVE = 200 * MB
# Limit and usage files of control groups, versions 2 and 1: a container's limit is invisible to psutil.
_GROUPS = [
    ("memory.max", "memory.stat", ("anon", "shmem")),
    ("memory/memory.limit_in_bytes", "memory/memory.stat", ("total_rss", "total_shmem")),
]


@dataclass(frozen=True)
class Spare:
    """Memory that may be given up: about how much, and a way to release the next part of it."""

    size: Callable[[], int]
    release: Callable[[], bool]


spare = Spare(lambda: 0, lambda: False)  # the server puts its own here


def room(groups: Path = Path("/sys/fs/cgroup")) -> int:
    """Bytes that may still be used: the least that the machine, the container and the operator allow."""
    free = [psutil.virtual_memory().available]
    if (allowed := most_memory_mb()) is not None:
        free.append(allowed * MB - psutil.Process().memory_info().rss)
    for limit_file, usage_file, held in _GROUPS:
        if (groups / limit_file).exists() and (limit := (groups / limit_file).read_text().strip()).isdigit():
            usage = dict(line.split() for line in (groups / usage_file).read_text().splitlines())
            free.append(int(limit) - sum(int(usage.get(kind, 0)) for kind in held))
    return max(min(free) - RESERVE, 0)


def make_room(size: float) -> bool:
    """Whether there is room now. Nothing is given up for work that would not fit anyway."""
    if size > room():
        give_back()
    while size > (free := room()):
        if size > free + spare.size() or not spare.release():
            return False
        give_back()
    return True


def require(size: float, *, promised: int = 0) -> None:
    """Refuse work that needs more bytes than are free. Small files fit in the reserve."""
    if size > 4 * MB and not make_room(size + promised):
        raise InputError(
            _(
                "There is not enough free memory for this file just now: it needs about {size} MB. "
                "Try again later, or use a file with fewer rows or columns.",
                size=f"{size / MB:,.0f}",
            )
        )


def give_back() -> None:
    """Return freed memory to the system; glibc would otherwise keep it for reuse."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL("libc.so.6").malloc_trim(0)
