"""The charts of the Learn page."""

from rocauc_core.charts.figure import Spec, line, model_line, translucent
from rocauc_core.charts.roc import curve, roc_figure
from rocauc_core.i18n import _
from rocauc_core.metrics.area import auc
from rocauc_core.metrics.confusion import Confusion
from rocauc_core.metrics.lesson import Walk, walk
from rocauc_core.metrics.ranking import Ranking
from rocauc_core.present.figures import decimal


def progress_chart(steps: Walk, step: int) -> Spec:
    """The curve up to one of its points."""
    at = steps.points
    so_far = Confusion(*(values[: step + 1] for values in (at.threshold, at.tp, at.fp, at.tn, at.fn)))
    here = line(_("This threshold"), at.fpr[[step]], at.recall[[step]], model_line(0), hoverinfo="skip")
    here |= {
        "mode": "markers",
        "marker": {"size": 18, "symbol": "circle-open", "line": {"width": 3}},
        "cliponaxis": False,
    }
    return roc_figure(_("The curve so far"), [curve(_("Points so far"), so_far, 0, shaded=False), here], height=360)


def pieces_chart(steps: Walk) -> Spec:
    at, style = steps.points, model_line(0, width=1)
    traces, labels = [], []
    for number, step in enumerate(steps.widths.nonzero()[0]):
        left, right = at.fpr[step - 1], at.fpr[step]
        outline = [left, left, right, right], [0, at.recall[step - 1], at.recall[step], 0]
        shade = translucent(style["color"], 0.3 if number % 2 else 0.15)
        traces.append(
            line(str(number + 1), *outline, style, fill="toself", fillcolor=shade, showlegend=False, hoverinfo="skip")
        )
        if right - left > 0.09:
            text = decimal(steps.pieces[step])
            labels.append(
                {"x": (left + right) / 2, "y": max(steps.heights[step] / 5, 0.04), "text": text, "showarrow": False}
            )
    traces.append(curve(_("AUC {auc}", auc=decimal(steps.area_so_far[-1])), at, 0, shaded=False))
    return roc_figure(_("The area, piece by piece"), traces, height=360, annotations=labels)


def small_chart(title: str, ranking: Ranking, index: int, height: int = 280) -> Spec:
    trace = curve(_("AUC {auc}", auc=decimal(auc(ranking))), walk(ranking).points, index, shaded=True)
    return roc_figure(title, [trace], height=height)
