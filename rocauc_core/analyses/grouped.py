"""What parts and periods share: a model's groups of rows, with the rows that have no label yet."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rocauc_core.analyses.basics import auc_record
from rocauc_core.blocks import Record
from rocauc_core.i18n import _
from rocauc_core.ingest.unlabelled import Unlabelled, read_unlabelled
from rocauc_core.memo import remembered
from rocauc_core.metrics import area, stability
from rocauc_core.metrics.groups import Group, groups, rows_by_code
from rocauc_core.metrics.ranking import sort_class
from rocauc_core.metrics.stability import Scored
from rocauc_core.review import ModelReview


@dataclass(frozen=True, eq=False)
class Slice:
    """A part or a period."""

    code: int
    value: str
    labelled: Group
    scored: Scored
    psi: float  # against the first

    @property
    def record(self) -> Record:
        estimate, ranking = self.labelled.estimate, self.labelled.ranking
        record = {"value": self.value} | auc_record(estimate)
        record |= {"auc_ci_note": record["auc_ci_note"] if ranking else None}
        return record | {"gini": 2 * estimate.auc - 1, "ks": area.ks(ranking) if ranking else np.nan, "psi": self.psi}


@remembered(worded=True)
def unlabelled(model: ModelReview) -> Unlabelled:
    return read_unlabelled(model.review.dataset, model.model)


def unread(model: ModelReview) -> str | None:
    fault = unlabelled(model).fault
    return fault and _("The rows without a label are left out here. {cause}", cause=fault)


def slices(model: ModelReview, codes: NDArray[np.signedinteger], values: Sequence[str]) -> list[Slice]:
    """`codes` has each row's place among the `values`, or -1. Those without a scored row are left out."""
    model.review.require_memory()
    predictions, scores, sign = model.predictions, model.model.all_scores, model.sign
    pending = unlabelled(model)
    with_label = groups(predictions, scores, sign, rows_by_code(codes, len(values), ~np.isnan(scores)))
    without = rows_by_code(codes[pending.rows], len(values), np.ones(len(pending.rows), np.bool_))
    found = []
    for code, (labelled, extra) in enumerate(zip(with_label, without, strict=True)):
        if labelled.rows or len(extra):
            counts, weights = (None if each is None else each[extra] for each in (pending.counts, pending.weights))
            rest = sort_class(np.ones(len(extra), np.bool_), pending.scores[extra], sign, counts, weights)
            found.append((code, values[code], labelled, Scored([*labelled.classes, rest])))
    indices = stability.psi(found[0][3], [each[3] for each in found]) if found else []
    return [Slice(*each, psi) for each, psi in zip(found, indices, strict=True)]
