"""Cross-validation. Folds differ by chance alone, so they are described and never ranked."""

from dataclasses import asdict
from functools import partial

import numpy as np

from rocauc_core.analyses import roc
from rocauc_core.analyses.basics import too_small
from rocauc_core.blocks import Blocks, Chart, Record, Sentence, Series, Table, band, caution, fields
from rocauc_core.errors import quoted
from rocauc_core.formatting import Range, decimal
from rocauc_core.i18n import _
from rocauc_core.ingest.columns.profile import Profile
from rocauc_core.ingest.features import names_people
from rocauc_core.memo import remembered
from rocauc_core.metrics import folds
from rocauc_core.metrics.groups import Group, groups, rows_by_code
from rocauc_core.review import ModelReview

_MOST_CURVES = 50


@remembered()
def found(model: ModelReview) -> dict[str, Group]:
    if not (given := model.predictions.folds):
        return {}
    model.review.require_memory()
    members = rows_by_code(given.codes, len(given.values), model.used)
    every = groups(model.predictions, model.model.scores, model.sign, members)
    table, values = model.review.dataset.table, list(given.values)
    # Where one subject is left out at a time, a fold's name is a person's.
    is_one_subject = any(fold.subjects is not None and len(fold.subjects) == 1 for fold in every)
    if is_one_subject or names_people(Profile(table, table.find(given.column))):
        values = [f"#{number}" for number in range(1, len(values) + 1)]
    return {value: fold for value, fold in zip(values, every, strict=True) if fold.rows}


def _with_auc(model: ModelReview) -> dict[str, Group]:
    return {value: fold for value, fold in found(model).items() if fold.ranking}


@remembered()
def _mean(model: ModelReview) -> folds.FoldMean | None:
    return folds.fold_mean(list(every.values())) if len(every := _with_auc(model)) > 1 else None


def _records(model: ModelReview) -> list[Record]:
    return [{"value": value} | fields(fold.estimate, "n", "positives", "auc") for value, fold in found(model).items()]


def results(model: ModelReview) -> Record:
    if not found(model):
        return {}
    mean = asdict(summary) if (summary := _mean(model)) else dict.fromkeys(("mean", "sd", "mean_ci"))
    return {"folds": mean | {"each": _records(model)}}


def table(model: ModelReview) -> Table:
    remark = _("Folds differ by chance, so none is better or worse than another.")
    return Table(_("Folds"), ["value", "n", "positives", "auc"], _records(model), {"value": _("Fold")}, [remark])


def method(model: ModelReview) -> str | None:
    """A sentence for a paper."""
    if not (mean := _mean(model)):
        return None
    sentence = _(
        "Over {folds} cross-validation folds, the mean AUC was {mean} (SD {sd}; 95% CI {interval}, from the folds' "
        "DeLong variances), and the AUC of the pooled out-of-fold scores was {pooled}.",
        folds=len(_with_auc(model)),
        mean=decimal(mean.mean),
        sd=decimal(mean.sd),
        interval=Range(mean.mean_ci, "decimal"),
        pooled=decimal(model.estimate.auc),
    )
    if subject := model.review.dataset.columns.subject:
        return (
            sentence
            + " "
            + _("Rows with the same {column} were counted as one case, also across folds.", column=quoted(subject))
        )
    return sentence


def _chart(model: ModelReview, mean: folds.FoldMean) -> Chart:
    every = _with_auc(model)
    tpr = np.pad(folds.curves(list(every.values())), ((0, 0), (1, 0)))
    fpr, centre, spread = np.append(0, folds.FPR), tpr.mean(axis=0), tpr.std(axis=0, ddof=1)
    low, high = np.clip([centre - spread, centre + spread], 0, 1)
    series = [
        Series(value, fpr, each, "strand", model.index) for value, each in zip(every, tpr[:_MOST_CURVES], strict=False)
    ]
    series.append(band(_("± 1 SD"), fpr, low, high, model.index))
    series.append(Series(_("Mean of the folds: AUC {auc}", auc=decimal(mean.mean)), fpr, centre, "line", model.index))
    return roc.on_roc_axes(_("ROC curve of each fold"), series, 420)


def blocks(model: ModelReview) -> Blocks:
    if not (every := found(model)):
        return
    if not (mean := _mean(model)):
        yield _("Fewer than two folds hold both classes, so there is no mean over folds. The review is of all rows.")
        return
    lead = _(
        "Over {folds} folds, the AUC is {mean} ± {sd} (mean ± SD). 95% interval of the mean: {interval}.",
        folds=len(_with_auc(model)),
        mean=decimal(mean.mean),
        sd=decimal(mean.sd),
        interval=Range(mean.mean_ci, "decimal"),
    )
    yield Sentence(lead, "lead", too_small(model.estimate))
    if lacking := len(every) - len(_with_auc(model)):
        yield caution(_("Folds that hold only one class, and are left out of the mean: {count}.", count=lacking))
    yield from (partial(_chart, model, mean), table(model), method(model))
