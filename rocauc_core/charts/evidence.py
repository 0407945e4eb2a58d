"""The charts of comparisons, segments and calibration."""

import math
from collections.abc import Sequence

import numpy as np

from rocauc_core.charts.figure import (
    Spec,
    axis,
    chart,
    error_bars,
    line,
    literal,
    model_line,
    numbers,
    reference,
    short,
)
from rocauc_core.i18n import _
from rocauc_core.metrics.calibration import Calibration, decision_curve
from rocauc_core.metrics.proportions import Interval
from rocauc_core.metrics.segments import Segment
from rocauc_core.present.figures import width
from rocauc_core.present.grids import segment_name
from rocauc_core.review import ModelReview, Review

MOST_INTERVALS = 20


def _intervals(
    title: str,
    measure: str,
    rows: Sequence[tuple[tuple[str, ...], float, Interval | None]],
    mark: tuple[str, float],
    index: int,
) -> Spec:
    """A row is named by one name, or by two for their difference."""
    values = [value for _name, value, _interval in rows]
    ends = np.array([interval or (math.nan, math.nan) for _name, _value, interval in rows]).reshape(-1, 2)
    names = [literal(" − ".join(short(name, 200) for name in parts)) for parts, _value, _interval in rows]
    ticks, places = [_tick(parts) for parts, _value, _interval in rows], list(range(len(rows)))
    dots = line(
        _("With 95% interval"), values, places, model_line(index), error_x=error_bars(values, *ends.T), text=names
    )
    dots |= {"mode": "markers", "marker": {"size": 10}, "hovertemplate": "%{text}<br>%{x:.3f}<extra></extra>"}
    upright = reference(mark[0], [mark[1]] * 2, [-1, len(rows)], hoverinfo="skip")
    y = axis("", tickvals=places, ticktext=ticks, range=[len(rows) - 0.4, -0.6])
    low, high = np.nanmin([*values, *ends.flat, mark[1]]), np.nanmax([*values, *ends.flat, mark[1]])
    margin = max((high - low) / 12, 0.002)
    x = axis(measure, range=numbers([low - margin, high + margin]))
    return chart(title, [dots, upright], x, y, height=110 + (42 if "<br>" in "".join(ticks) else 34) * len(rows))


def _tick(names: tuple[str, ...]) -> str:
    """Each name is shortened by itself, so that the sign between them stays."""
    joint = " − " if sum(map(width, names)) <= 26 else "<br>− "
    return joint.join(literal(short(name, 28)) for name in names)


def difference_chart(review: Review) -> Spec:
    pairs = review.ranked_pairs[:MOST_INTERVALS]  # the table has them all
    rows = [((pair.a.name, pair.b.name), pair.test.difference, pair.test.ci) for pair in pairs]
    return _intervals(_("Differences in AUC"), _("Difference in AUC"), rows, (_("No difference"), 0), 0)


def segment_chart(model: ModelReview, segments: list[Segment]) -> Spec:
    defined = [segment for segment in segments if not math.isnan(segment.estimate.auc)]
    largest = sorted(defined, key=lambda segment: -segment.estimate.n)[:MOST_INTERVALS]
    rows = [
        ((segment_name(segment),), segment.estimate.auc, segment.estimate.ci)
        for segment in defined
        if segment in largest
    ]
    title = (
        _("AUC by segment") if len(defined) == len(rows) else _("AUC of the {count} largest segments", count=len(rows))
    )
    return _intervals(title, _("AUC"), rows, (_("All rows"), model.estimate.auc), model.index)


def reliability_chart(model: ModelReview, fit: Calibration) -> Spec:
    predicted, observed = [group.predicted for group in fit.bins], [group.observed.value for group in fit.bins]
    ends = np.array([group.observed.interval for group in fit.bins])
    top = min(1.3 * max(*predicted, ends.max()), 1)
    style = model_line(model.index)
    groups = line(
        _("Groups of rows, with 95% intervals"), predicted, observed, style, error_y=error_bars(observed, *ends.T)
    )
    traces = [
        groups | {"mode": "markers", "marker": {"size": 9}},
        line(_("Isotonic fit"), *model.isotonic_fit, style | {"width": 1.5}, opacity=0.6),
        reference(_("Perfect calibration"), [0, 1], [0, 1], hoverinfo="skip"),
    ]
    x, y = (
        axis(title, range=numbers([-0.02 * top, 1.02 * top]), tickformat="~%", hoverformat=".3~p")
        for title in (_("Predicted probability"), _("Observed share"))
    )
    return chart(_("Reliability diagram"), traces, x, y, height=420)


def decision_chart(model: ModelReview) -> Spec:
    curve, share = decision_curve(model.ranking), model.ranking.prevalence
    traces = [
        line(model.name, curve.thresholds, curve.model, model_line(model.index)),
        reference(_("Treat all"), curve.thresholds, curve.treat_all, "dash"),
        reference(_("Treat none"), curve.thresholds[[0, -1]], [0, 0]),
    ]
    x = axis(_("Threshold probability"), tickformat="~%", hoverformat=".3~p")
    y = axis(_("Net benefit"), range=[-0.25 * share, 1.1 * share], hoverformat=".3~g")
    return chart(_("Decision curve"), traces, x, y, height=340)
