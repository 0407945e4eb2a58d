"""Choosing the rows of a mailing list."""

from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

from rocauc_core.errors import InputError
from rocauc_core.i18n import _
from rocauc_core.ingest.prospects import Prospects
from rocauc_core.predictions import Indices


@dataclass(frozen=True, eq=False)
class Selection:
    rows: Indices  # best first
    tied_at_cut: int  # rows that share the last score, where not all of them fit
    taken_from_tie: int


def passing(prospects: Prospects, threshold: float, *, lower: bool) -> int:
    return int(np.count_nonzero(prospects.scores <= threshold if lower else prospects.scores >= threshold))


def select(prospects: Prospects, top: int, *, lower: bool) -> Selection:
    """The best `top` rows. Equal scores are ordered by a hash of the id, which no label and no sorting can sway."""
    if top > prospects.size:
        raise InputError(
            _(
                "A list of {top} is not possible: only {size} rows have a score.",
                top=f"{top:,}",
                size=f"{prospects.size:,}",
            )
        )
    if not top:
        return Selection(np.empty(0, np.intp), 0, 0)
    keys = prospects.scores if lower else -prospects.scores
    cut = np.partition(keys, top - 1)[top - 1]
    rows = np.flatnonzero(keys <= cut)
    keys = keys[rows]
    _distinct, tie, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    draws, is_tied = np.zeros(len(rows), dtype=np.uint64), sizes[tie] > 1
    digests = b"".join([blake2b(lot.encode(), digest_size=8).digest() for lot in prospects.lots(rows[is_tied])])
    draws[is_tied] = np.frombuffer(digests, dtype=">u8")
    surplus, tied = len(rows) - top, int(sizes[-1])
    return Selection(rows[np.lexsort((draws, tie))[:top]], tied if surplus else 0, tied - surplus if surplus else 0)
