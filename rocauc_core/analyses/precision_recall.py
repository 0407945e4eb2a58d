"""Measures over all thresholds, and the precision-recall curve."""

from dataclasses import asdict
from functools import partial

import numpy as np

from rocauc_core.analyses import roc
from rocauc_core.analyses.basics import auc_record, no_variation
from rocauc_core.blocks import Axis, Blocks, Chart, Look, Record, Series, Table
from rocauc_core.formatting import decimal, percent
from rocauc_core.i18n import _
from rocauc_core.memo import remembered
from rocauc_core.metrics import area
from rocauc_core.metrics.confusion import confusion
from rocauc_core.review import ModelReview

_RESAMPLED = ("average_precision", "partial_raw", "partial_standardized")


@remembered()
def summaries(model: ModelReview) -> Record:
    precision = area.average_precision(model.ranking)
    return {"gini": 2 * model.estimate.auc - 1, "ks": area.ks(model.sample), "average_precision": precision}


@remembered()
def _partial_auc(model: ModelReview) -> area.PartialAuc:
    return area.partial_auc(model.sample, model.settings.partial_auc_limit)


def results(model: ModelReview) -> Record:
    found = summaries(model) | {"partial_auc": asdict(_partial_auc(model))}
    if bands := model.bands:
        band = [
            {"fpr": fpr, "tpr_ci": ends} for fpr, *ends in zip(bands.fpr, bands.tpr_low, bands.tpr_high, strict=True)
        ]
        intervals = {f"{key}_ci": getattr(bands, key) for key in ("auc", *_RESAMPLED)}
        found["bootstrap"] = {"replicates": bands.replicates, **intervals, "band": band}
    return found


def table(model: ModelReview) -> Table:
    part = _partial_auc(model)
    values = summaries(model) | {"partial_raw": part.raw, "partial_standardized": part.standardized}
    record = auc_record(model.estimate) | values
    for key in _RESAMPLED if model.bands else ():
        ends = record[f"{key}_ci"] = getattr(model.bands, key)
        record[f"{key}_ci_note"] = (
            no_variation() if ends else _("Too few cases lie behind this for a bootstrap interval.")
        )
    title = _("Over all thresholds (partial AUC up to a false positive rate of {limit})", limit=percent(part.max_fpr))
    return Table(title, ["auc", *values], [record], upright=True)


def _curve(model: ModelReview, look: Look) -> Series:
    at = confusion(model.ranking, np.append(model.landmarks[0], model.landmarks))
    value = decimal(summaries(model)["average_precision"])
    name = _("{model}: average precision {value}", model=model.name, value=value)
    # Each precision holds back to the recall before it, so the area drawn is the average precision.
    return Series(name, np.append(0, at.recall[1:]), at.precision, look, model.index, at.threshold.tolist(), steps="vh")


def chart(model: ModelReview) -> Chart:
    share = model.ranking.prevalence
    series = [_curve(model, "line"), *(_curve(other, "faint") for other in roc.companions(model))]
    series.append(Series(_("Guessing: {share}", share=percent(share)), [0, 1], [share, share], "guide"))
    axes = Axis(_("Recall"), "share"), Axis(_("Precision"), "share")
    return Chart(_("Precision–recall curve"), series, *axes, follows=("threshold", "recall", "precision"))


def blocks(model: ModelReview) -> Blocks:
    return table(model), partial(chart, model)
