"""The charts of one model's thresholds."""

from typing import Any

import numpy as np

from rocauc_core.charts.figure import (
    NEGATIVE,
    POSITIVE,
    Spec,
    axis,
    chart,
    line,
    model_line,
    numbers,
    reference,
    share_axis,
    translucent,
)
from rocauc_core.i18n import _
from rocauc_core.metrics.bootstrap import Bands
from rocauc_core.metrics.confusion import Confusion, confusion
from rocauc_core.metrics.cutoffs import Rule
from rocauc_core.metrics.distribution import Histogram, histogram
from rocauc_core.metrics.thresholds import LARGEST, flag_nobody
from rocauc_core.present.figures import decimal, exact, percent
from rocauc_core.present.findings import auc_range
from rocauc_core.review import ModelReview, Review

_FAINT = {"opacity": 0.65}


def points(model: ModelReview) -> Confusion:
    """The thinned curve, from "flag nobody" to "flag everybody"."""
    return confusion(model.ranking, np.append(flag_nobody(model.sample), model.landmarks))


def with_thresholds(at: Confusion, x: str, y: str) -> Spec:
    hover = f"{_('Threshold')} %{{customdata}}<br>{y} %{{y}}<br>{x} %{{x}}<extra></extra>"
    return {"customdata": list(map(exact, at.threshold.tolist())), "hovertemplate": hover}


def curve(name: str, at: Confusion, index: int, *, shaded: bool) -> Spec:
    style = model_line(index, dashed=not shaded)
    trace = line(name, at.fpr, at.recall, style, **with_thresholds(at, _("FPR"), _("TPR")))
    if len(at.threshold) <= 30:
        trace |= {"mode": "lines+markers", "marker": {"size": 7}}
    return trace | {"fill": "tozeroy", "fillcolor": translucent(style["color"], 0.16)} if shaded else trace


def _curve_name(model: ModelReview) -> str:
    return _("{model}: AUC {auc}", model=model.name, auc=decimal(model.estimate.auc))


def model_curve(model: ModelReview, *, shaded: bool) -> Spec:
    return curve(_curve_name(model), points(model), model.index, shaded=shaded)


def roc_figure(title: str, traces: list[Spec], *, lowest_fpr: float | None = None, **options: Any) -> Spec:
    """With `lowest_fpr`, the horizontal axis is logarithmic and starts there."""
    x, diagonal = share_axis(_("False positive rate (FPR)")), np.array([0.0, 1.0])
    if lowest_fpr:
        x |= {
            "type": "log",
            "range": [np.log10(lowest_fpr), 0.02],
            "dtick": 1,
            "tickformat": "~%",
            "hoverformat": ".3~p",
        }
        diagonal = np.geomspace(lowest_fpr, 1, 60)
    chance = reference(_("Guessing"), diagonal, diagonal, hoverinfo="skip")
    return chart(title, [*traces, chance], x, share_axis(_("True positive rate (TPR)")), **options)


def _companions(model: ModelReview) -> list[ModelReview]:
    """The other models, while they are few enough to draw beside this one."""
    others = [other for other in model.review.models if other.name != model.name]
    return others if len(others) <= 2 else []


def roc_chart(model: ModelReview, *, logarithmic: bool = False, bands: Bands | None = None) -> Spec:
    traces = [model_curve(model, shaded=True)]
    traces += [model_curve(other, shaded=False) | _FAINT for other in _companions(model)]
    if bands and len(bands.fpr):
        outline = np.append(bands.fpr, bands.fpr[::-1]), np.append(bands.tpr_high, bands.tpr_low[::-1])
        shade = translucent(model_line(model.index)["color"], 0.3)
        traces.append(line(_("95% band"), *outline, {"width": 0}, fill="toself", fillcolor=shade, hoverinfo="skip"))
    lowest = min(0.5 / model.sample.negative.size, 0.01) if logarithmic else None
    follow = {"slider": "threshold", "x": "fpr", "y": "recall"}
    return roc_figure(_("ROC curve"), traces, lowest_fpr=lowest, height=470, follow=follow)


def overlay_chart(review: Review) -> Spec:
    traces = []
    for model in review.models:
        interval = auc_range(model.estimate)
        name = f"{_curve_name(model)} ({interval})" if interval.is_defined else _curve_name(model)
        traces.append(curve(name, points(model), model.index, shaded=False))
    return roc_figure(_("ROC curves"), traces, height=440)


def distribution_chart(model: ModelReview) -> Spec:
    bins, predictions = histogram(model.sample), model.review.predictions

    def steps(name: str, shares: Any, colour: str, hatching: str) -> Spec:
        pattern = {
            "shape": hatching,
            "fgcolor": translucent(colour, 0.6),
            "bgcolor": translucent(colour, 0.2),
            "size": 5,
            "solidity": 0.2,
        }
        outline = np.repeat(bins.edges, 2), np.concatenate([[0], np.repeat(shares, 2), [0]])
        fill = {"fill": "tozeroy", "fillcolor": translucent(colour, 0.25), "fillpattern": pattern}
        return line(name, *outline, {"color": colour, "width": 1.5}, **fill)

    traces = [
        steps(_("Negative: {value}", value=predictions.negative), bins.negatives, NEGATIVE, ""),
        steps(_("Positive: {value}", value=predictions.positive), bins.positives, POSITIVE, "/"),
    ]
    x, y = (
        score_axis(bins, _("Score")),
        axis(_("Share of class"), tickformat="~%", hoverformat=".1%", rangemode="tozero"),
    )
    return chart(_("Score distributions"), traces, x, y, height=200, follow={"slider": "threshold", "x": "value"})


def score_axis(bins: Histogram, title: str) -> Spec:
    if bins.logarithmic:
        return axis(title, type="log", range=numbers(np.log10(bins.edges[[0, -1]])), tickformat="~g")
    low, high = bins.edges[[0, -1]].tolist()
    margin = high / 50 - low / 50
    return axis(title, range=[max(low - margin, -LARGEST), min(high + margin, LARGEST)])


def _precision_curve(model: ModelReview, *, dashed: bool) -> Spec:
    at = confusion(model.ranking, np.append(model.landmarks[0], model.landmarks))
    name = _("{model}: average precision {value}", model=model.name, value=decimal(model.average_precision))
    # Each precision holds back to the recall before it, so the area drawn is the average precision.
    style, recall = model_line(model.index, dashed=dashed) | {"shape": "vh"}, np.append(0, at.recall[1:])
    return line(name, recall, at.precision, style, **with_thresholds(at, _("Recall"), _("Precision")))


def precision_recall_chart(model: ModelReview) -> Spec:
    share = model.ranking.prevalence
    traces = [
        _precision_curve(model, dashed=False),
        *(_precision_curve(other, dashed=True) | _FAINT for other in _companions(model)),
        reference(_("Guessing: {share}", share=percent(share)), [0, 1], [share, share], hoverinfo="skip"),
    ]
    follow = {"slider": "threshold", "x": "recall", "y": "precision"}
    return chart(
        _("Precision–recall curve"), traces, share_axis(_("Recall")), share_axis(_("Precision")), follow=follow
    )


def cost_chart(model: ModelReview, rule: Rule) -> Spec:
    best = model.cutoff(rule)
    extra = [] if best is None or best.flags_nobody else [best.at.threshold]
    at = confusion(model.mailing, np.unique(np.append(points(model).threshold, extra)))
    style = model_line(model.index) | {"shape": "hv" if model.lower else "vh"}
    trace = line(model.name, at.threshold, at.cost(rule.false_alarm, rule.miss), style)
    x, y = (
        score_axis(histogram(model.sample), _("Threshold")),
        axis(_("Cost"), rangemode="tozero", tickformat=",~f", hoverformat=",.2~f"),
    )
    return chart(_("Cost against threshold"), [trace], x, y, height=300, follow={"slider": "threshold", "x": "value"})
