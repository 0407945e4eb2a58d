"""The ROC curve and the scores' distributions, under the live threshold."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from rocauc_core.analyses.basics import CELLS, population, rule_of_threshold, threshold_text
from rocauc_core.analyses.threshold import counted
from rocauc_core.blocks import Axis, Blocks, Chart, Look, Series, Slider, Stops, Table, band, fields, records
from rocauc_core.formatting import WRITERS, decimal, for_chart
from rocauc_core.i18n import _
from rocauc_core.measures import measure
from rocauc_core.memo import remembered
from rocauc_core.metrics.area import auc
from rocauc_core.metrics.arrays import LARGEST
from rocauc_core.metrics.confusion import Confusion, confusion
from rocauc_core.metrics.distribution import Histogram, histogram
from rocauc_core.metrics.ranking import Ranking
from rocauc_core.metrics.thresholds import flag_nobody, landmarks, stops
from rocauc_core.predictions import Floats
from rocauc_core.review import ModelReview

_TILES = ("precision", "recall", "f1", "fpr")


def points(model: ModelReview) -> Confusion:
    """The thinned curve, from "flag nobody" to "flag everybody"."""
    return confusion(model.ranking, np.append(flag_nobody(model.sample), model.landmarks))


def table(model: ModelReview) -> Table:
    keys = "threshold", *CELLS, "recall", "fpr", "precision"
    title = _("Points of the curve (thinned where there are more than 2,000 scores)")
    return Table(title, keys, records(fields(points(model), *keys)))


def curve(name: str, at: Confusion, look: Look, colour: int) -> Series:
    return Series(name, at.fpr, at.recall, look, colour, at.threshold.tolist())


def model_curve(model: ModelReview, look: Look, suffix: str = "") -> Series:
    name = _("{model}: AUC {auc}", model=model.name, auc=decimal(model.estimate.auc))
    return curve(name + suffix, points(model), look, model.index)


def coarse_curve(name: str, ranking: Ranking | None, look: Look, colour: int) -> Series:
    """For a chart of several groups."""
    assert ranking is not None
    at = confusion(ranking, np.append(flag_nobody(ranking), landmarks(ranking, 400)))
    return curve(_("{model}: AUC {auc}", model=name, auc=decimal(auc(ranking))), at, look, colour)


def on_roc_axes(
    title: str, series: Sequence[Series], height: int, follows: tuple[str, ...] = (), lowest_fpr: float = 0
) -> Chart:
    """With `lowest_fpr`, the horizontal axis is logarithmic and starts there."""
    x = Axis(_("False positive rate (FPR)"), "share", clinical=_("1 − specificity"))
    if lowest_fpr:
        x = replace(x, kind="percent", span=(lowest_fpr, 1.05), logarithmic=True)
    diagonal = np.geomspace(lowest_fpr, 1, 60) if lowest_fpr else [0, 1]
    every = [*series, Series(_("Guessing"), diagonal, diagonal, "guide")]
    return Chart(
        title, every, x, Axis(_("True positive rate (TPR)"), "share", clinical=_("Sensitivity")), height, follows
    )


def companions(model: ModelReview) -> list[ModelReview]:
    """The other models, while they are few enough to draw beside this one."""
    others = [other for other in model.review.models if other.name != model.name and model.review.has_rivals]
    return others if len(others) <= 2 else []


def score_axis(bins: Histogram, title: str) -> Axis:
    low, high = bins.edges[[0, -1]].tolist()
    margin = 0 if bins.logarithmic else high / 50 - low / 50
    return Axis(title, "number", (max(low - margin, -LARGEST), min(high + margin, LARGEST)), bins.logarithmic)


@remembered(worded=True)
def _charts(model: ModelReview, logarithmic: bool) -> list[Chart]:
    curves = [model_curve(model, "area"), *(model_curve(other, "faint") for other in companions(model))]
    if (bands := model.bands) and len(bands.fpr):
        curves.append(band(_("95% band"), bands.fpr, bands.tpr_low, bands.tpr_high, model.index))
    lowest = min(0.5 / model.sample.negative.size, 0.01) if logarithmic else 0
    bins, predictions = histogram(model.sample), model.predictions

    def bars(name: str, shares: Floats, look: Look) -> Series:
        return Series(name, np.repeat(bins.edges, 2), np.concatenate([[0], np.repeat(shares, 2), [0]]), look)

    classes = [
        bars(_("Negative: {value}", value=predictions.negative), bins.negatives, "negative"),
        bars(_("Positive: {value}", value=predictions.positive), bins.positives, "positive"),
    ]
    axes = score_axis(bins, _("Score")), Axis(_("Share of class"), "percent", from_zero=True)
    return [
        on_roc_axes(_("ROC curve"), curves, 470, ("threshold", "fpr", "recall"), lowest),
        Chart(_("Score distributions"), classes, *axes, 200, ("threshold", "value")),
    ]


def _stops(model: ModelReview, thresholds: Floats) -> Stops:
    at = confusion(model.mailing, thresholds)
    shown = counted(model, at) | fields(at, *_TILES)
    texts = {f"{key}_text": list(map(WRITERS[measure(key).kind], values.tolist())) for key, values in shown.items()}
    places = {key: for_chart(shown[key]) for key in ("fpr", "recall", "precision")}
    return {"value": thresholds.tolist(), "value_text": texts.pop("threshold_text")} | places | texts


@remembered()
def _every_stop(model: ModelReview) -> Stops:
    return _stops(model, stops(model.sample, model.landmarks))


def slider(model: ModelReview, *, logarithmic: bool = False) -> Slider:
    whom, threshold, has_costs = population(model), threshold_text(model), "min_cost" in model.settings.rules
    has_no_band = model.bands and not len(model.bands.fpr)
    return Slider(
        "threshold",
        measure("threshold"),
        rule_of_threshold(model),
        _every_stop(model),
        _stops(model, np.array([model.threshold])) | {"value_text": [threshold]},
        _charts(model, logarithmic),
        _("The tables below are for a threshold of {threshold}. They do not follow the slider.", threshold=threshold),
        tiles=[*_TILES, *["flagged"] * bool(whom or has_costs), *["cost"] * has_costs],
        remarks=[whom, _("These rows are too few for a band around the curve.") if has_no_band else None],
        prefer_last=not model.lower,
    )


def blocks(model: ModelReview) -> Blocks:
    yield partial(slider, model)
