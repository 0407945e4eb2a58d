"""The most confident false alarms and misses. They are rows, so no report holds them."""

import numpy as np

from rocauc_core.analyses.threshold import rows_in_cell
from rocauc_core.i18n import _
from rocauc_core.mailing.rows import Rows, rows_with_lines
from rocauc_core.memo import remembered
from rocauc_core.predictions import Indices
from rocauc_core.review import ModelReview

MOST_MISTAKES = 1000  # of each kind


def kinds() -> dict[str, str]:
    return {"fp": _("False alarm"), "fn": _("Miss")}


@remembered(keep=3)
def worst(model: ModelReview, cell: str, most: int = MOST_MISTAKES) -> Indices:
    """Worst first. Equal scores keep the file's order."""
    rows = rows_in_cell(model, cell)
    keys = model.model.scores[rows] * model.sign * (1 if cell == "fp" else -1)
    if len(rows) > most:
        is_near = keys <= np.partition(keys, most)[most]
        rows, keys = rows[is_near], keys[is_near]
    return rows[np.argsort(keys, kind="stable")[:most]]


def worst_mistakes(model: ModelReview, most: int = MOST_MISTAKES) -> Rows:
    found = {name: worst(model, cell, most) for cell, name in kinds().items()}
    names = [name for name, rows in found.items() for _row in rows]
    return rows_with_lines(model.review.dataset.table, np.concatenate(list(found.values())), **{_("Mistake"): names})
