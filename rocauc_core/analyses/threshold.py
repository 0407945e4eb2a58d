"""The confusion matrix at the threshold, and the measures read from it."""

from dataclasses import replace

import numpy as np

from rocauc_core.analyses.basics import CELLS, population
from rocauc_core.blocks import Blocks, Record, Table, fields
from rocauc_core.i18n import _
from rocauc_core.metrics.confusion import Confusion, confusion
from rocauc_core.metrics.proportions import rates
from rocauc_core.predictions import Indices
from rocauc_core.review import ModelReview

# Those without an interval, by their names in `Confusion`.
_PLAIN = ("f1", "accuracy", "balanced_accuracy", "mcc", "fpr")


def confusion_of(model: ModelReview) -> Confusion:
    return confusion(model.mailing, model.threshold)


def counted(model: ModelReview, at: Confusion) -> Record:
    """The matrix, how many it flags and, where both errors have a price, its cost."""
    costs = model.settings.rules.get("min_cost")
    return fields(at, "threshold", *CELLS, "flagged") | (
        {"cost": at.cost(costs.false_alarm, costs.miss)} if costs else {}
    )


def _record(model: ModelReview) -> Record:
    at, estimates = confusion_of(model), vars(rates(model.ranking, model.threshold))
    record = counted(model, at) | {key: getattr(at, key, estimate.value) for key, estimate in estimates.items()}
    return record | fields(at, *_PLAIN) | {f"{key}_ci": estimate.interval for key, estimate in estimates.items()}


def results(model: ModelReview) -> Record:
    benefit = confusion_of(model).net_benefit if model.is_probability else None
    return {"at_threshold": {"cost": None} | _record(model) | {"net_benefit": benefit}}


def table(model: ModelReview) -> Table:
    record = _record(model) | {"threshold": model.shown(model.threshold)}
    keys = [key for key in record if not key.endswith("_ci")]
    return Table(_("At the threshold"), keys, [record], remarks=[population(model)], upright=True)


def table_beside_matrix(model: ModelReview) -> Table:
    whole = table(model)
    return replace(whole, keys=[key for key in whole.keys if key not in ("threshold", *CELLS, "fpr")])


def blocks(model: ModelReview) -> Blocks:
    yield table(model)


def rows_in_cell(model: ModelReview, cell: str) -> Indices:
    """The rows behind one cell of the matrix, in file order."""
    sign, is_positive = model.sign, model.predictions.labels
    is_flagged = sign * model.model.scores <= sign * model.threshold
    return np.flatnonzero(model.used & (is_positive == (cell in ("tp", "fn"))) & (is_flagged == (cell in ("tp", "fp"))))
