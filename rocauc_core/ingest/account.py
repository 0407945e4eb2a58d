"""The account of rows."""

import numpy as np

from rocauc_core.ingest.table import Table
from rocauc_core.predictions import Bools, Indices, Reason


class Account:
    """The rows that are still in use, and why the others are not."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.kept = table.usable.copy()
        self.excluded: dict[Reason, Indices] = dict(table.set_aside)

    def drop(self, rows: Bools, reason: Reason) -> None:
        if not rows.any():
            return
        found = np.flatnonzero(rows & self.kept)
        self.kept[found] = False
        if reason == Reason.MISSING_LABEL:
            found = self.table.not_blank(found)
        if len(found):
            self.excluded[reason] = np.union1d(self.excluded.get(reason, found), found)

    def drop_missing(self, rows: Bools, column: int, reason: Reason) -> None:
        if column in self.table.unmatched:
            self.drop(self.table.unmatched[column], Reason.UNMATCHED_ID)
        self.drop(rows, reason)

    def fork(self, own_rows: Bools | None) -> "Account":
        """A copy for one model, which in a stacked table answers only for its own rows."""
        copy = Account(self.table)
        copy.kept, copy.excluded = self.kept.copy(), dict(self.excluded)
        if own_rows is not None:
            copy.kept &= own_rows
            within = {reason: rows[own_rows[rows]] for reason, rows in self.excluded.items()}
            copy.excluded = {reason: rows for reason, rows in within.items() if len(rows)}
        return copy
