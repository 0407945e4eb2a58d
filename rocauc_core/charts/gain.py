"""The charts of a mailing."""

import numpy as np

from rocauc_core.charts.figure import Spec, axis, chart, line, model_line, reference, share_axis, translucent
from rocauc_core.i18n import _
from rocauc_core.metrics.campaign import Economics, Plan, profit
from rocauc_core.metrics.confusion import confusion
from rocauc_core.metrics.gain import Gain, gain
from rocauc_core.metrics.thresholds import mailing_stops
from rocauc_core.review import ModelReview


def _points(model: ModelReview, *extra: float) -> Gain:
    ranking = model.mailing
    corners = confusion(ranking, model.landmarks[:: len(model.landmarks) // 300 + 1]).flagged
    return gain(ranking, np.unique(np.concatenate([mailing_stops(ranking.population), corners, extra])))


def _count_axis(title: str, **options: object) -> Spec:
    return axis(title, tickformat=",~f", hoverformat=",.1~f", **options)


def gain_chart(model: ModelReview, *, in_percent: bool) -> Spec:
    at = _points(model)
    people, responders = at.mailed[-1], at.scored[-1]
    x, y = (people, responders) if in_percent else (1, 1)
    style = model_line(model.index)
    traces = [
        reference(_("At random"), at.mailed / x, at.random / y, "dash"),
        line(
            _("In score order"),
            at.mailed / x,
            at.scored / y,
            style,
            fill="tonexty",
            fillcolor=translucent(style["color"], 0.14),
        ),
        reference(
            _("Perfect order"),
            np.array([0, responders, people]) / x,
            np.array([0, responders, responders]) / y,
            hoverinfo="skip",
        ),
    ]
    if in_percent:
        axes, follow = (share_axis(_("Share mailed")), share_axis(_("Share of responses"))), ("share", "captured")
    else:
        axes = _count_axis(_("Number mailed"), range=[-0.01 * people, 1.01 * people]), _count_axis(_("Responses"))
        follow = ("value", "scored")
    marker = {"slider": "mailed", "x": follow[0], "y": follow[1]}
    return chart(_("Gain chart"), traces, *axes, height=400, follow=marker, hovermode="x unified")


def lift_chart(model: ModelReview) -> Spec:
    at = _points(model)
    traces = [
        line(_("In score order"), at.mailed, at.lift, model_line(model.index)),
        reference(_("At random"), at.mailed[[0, -1]], [1, 1], "dash"),
    ]
    y, follow = axis(_("Lift"), rangemode="tozero", hoverformat=".2f"), {"slider": "mailed", "x": "value", "y": "lift"}
    return chart(_("Lift curve"), traces, _count_axis(_("Number mailed")), y, height=320, follow=follow)


def profit_chart(model: ModelReview, economics: Economics, plan: Plan) -> Spec:
    mailed = _points(model, 1, plan.mailed).mailed
    earned, style = profit(model.mailing, economics, mailed), model_line(model.index)
    star = {"mode": "markers", "marker": {"symbol": "star", "size": 16, "color": style["color"]}}
    traces = [
        line(_("In score order"), mailed, earned.scored, style),
        reference(_("At random"), mailed, earned.random, "dash"),
        line(_("Best number"), [plan.mailed], [plan.profit], style) | star,
    ]
    if economics.affordable < mailed[-1]:
        span = [min(earned.scored.min(), earned.random.min()), max(earned.scored.max(), earned.random.max())]
        traces.append(reference(_("Budget"), [economics.affordable] * 2, span, hoverinfo="skip"))
    axes = _count_axis(_("Number mailed")), _count_axis(_("Profit"), zeroline=True)
    return chart(_("Profit curve"), traces, *axes, height=340, follow={"slider": "mailed", "x": "value"})
