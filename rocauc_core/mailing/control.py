"""Holding some of a list back, as the control group of next time's review."""

from hashlib import blake2b

import numpy as np

from rocauc_core.errors import InputError
from rocauc_core.formatting import count
from rocauc_core.i18n import _
from rocauc_core.ingest.prospects import Prospects
from rocauc_core.mailing.rows import Rows, ranked_rows
from rocauc_core.predictions import Indices

LARGEST_SHARE = 0.5


def require_share(share: float | None) -> None:
    if share is not None and not 0 <= share <= LARGEST_SHARE:
        raise InputError(_("The share to hold out must be from 0 to a half."))


def split_list(prospects: Prospects, rows: Indices, share: float | None) -> tuple[Rows, Rows | None]:
    """Those to mail, and those held out. A hash of the id draws them, so the rows of one id stay together."""
    if not share:
        return ranked_rows(prospects.table, rows), None
    # Rows without an id are not one person. The draw must also be unlike that which orders ties.
    lots = (lot or f"\0{row}" for lot, row in zip(prospects.lots(rows), rows.tolist(), strict=True))
    draws = np.frombuffer(
        b"".join(blake2b(lot.encode(), digest_size=8, person=b"control").digest() for lot in lots), ">u8"
    )
    is_held = np.isin(draws, np.sort(draws)[: round(share * len(rows))])

    def marked(places: Indices, group: str) -> Rows:
        return Rows(prospects.table, rows[places], {"rank": places + 1, "group": [group] * len(places)})

    return marked(np.flatnonzero(~is_held), "mailed"), marked(np.flatnonzero(is_held), "control")


def held_out_sentence(to_mail: Rows, held_out: Rows | None) -> str | None:
    if held_out is None:
        return None
    if not len(held_out.numbers):
        return _("The list is too short to hold anybody out, so there is no control group.")
    return _(
        "Of the list, {held} are held out at random, in a file of their own, which leaves {mailed} to mail. Keep both "
        "files: with their responses, they show what the mailing adds.",
        held=count(len(held_out.numbers)),
        mailed=count(len(to_mail.numbers)),
    )
