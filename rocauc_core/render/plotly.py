"""A chart as plain dictionaries in Plotly's schema: `plotly.graph_objects` would validate each on every rerun."""

import html
import math
from typing import Any

import numpy as np

from rocauc_core.blocks import Axis, Chart, Series
from rocauc_core.formatting import exact, for_chart, printable, width
from rocauc_core.i18n import _

Spec = dict[str, Any]

# After Okabe and Ito's palette for colour-blind readers. Dashes and hatching repeat it for greyscale.
_FIXED_COLOURS = {"positive": "#D55E00", "negative": "#3B8FCB", "baseline": "#8A8F98", "guide": "#8A8F98"}
_MODEL_COLOURS = ("#7B68D9", "#009E73", "#CC79A7", "#B98A00", "#3AA6B9", "#A0714F")
_MODEL_DASHES = ("solid", "dash", "dashdot", "longdash", "longdashdot", "dot")
_FORMATS = {
    "share": (".0%", ".2%"),
    "percent": ("~%", ".3~p"),
    "count": (",~f", ",.2~f"),
    "number": ("", ".4~g"),
    "names": ("", ""),
}


def figure(chart: Chart) -> Spec:
    layout = {
        "xaxis": _axis(chart.x),
        "yaxis": _axis(chart.y),
        "height": chart.height,
        "margin": {"l": 10, "r": 14, "t": 8, "b": 10},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 12}},
        "showlegend": True,
        "hovermode": "x unified" if any(series.look == "gap" for series in chart.series) else "closest",
        "hoverlabel": {"namelength": -1},
        "dragmode": False,
        "annotations": [_label(each) for each in chart.series if each.look == "piece" and np.ptp(each.x) > 0.09],
    }
    if labels := chart.series[0].labels:
        layout["yaxis"] = _axis(chart.y) | {"tickvals": chart.series[0].y, "ticktext": list(map(_tick, labels))}
    return {"data": [_trace(series, chart) for series in chart.series], "layout": layout}


def _look(series: Series) -> Spec:
    colour = _FIXED_COLOURS.get(series.look, _MODEL_COLOURS[series.model % 6])
    dash = _MODEL_DASHES[(series.model + series.model // 6) % 6]

    def line(width: float = 2.5, **style: str) -> Spec:
        return {"line": {"color": colour, "width": width, "shape": series.steps or "linear", **style}}

    def shade(opacity: float) -> str:
        return "rgba({},{},{},{})".format(*bytes.fromhex(colour[1:]), opacity)

    hatching = {"shape": "/", "fgcolor": shade(0.6), "bgcolor": shade(0.2), "size": 5, "solidity": 0.2}
    silent, points = {"hoverinfo": "skip"}, line() | {"mode": "markers", "cliponaxis": False}
    return {
        "line": line(),
        "area": line() | {"fill": "tozeroy", "fillcolor": shade(0.16)},
        "gap": line() | {"fill": "tonexty", "fillcolor": shade(0.14)},  # down to the series before it
        "peer": line(dash=dash),
        "faint": line(dash=dash) | {"opacity": 0.85},
        "thin": line(1.5) | {"opacity": 0.6},
        "strand": line(1) | {"opacity": 0.35, "showlegend": False},
        "track": line(2, dash=dash)
        | {"mode": "lines+markers" if len(series.x) <= 60 else "lines", "cliponaxis": False},
        "band": line(0) | silent | {"fill": "toself", "fillcolor": shade(0.3)},
        "piece": line(1) | silent | {"fill": "toself", "fillcolor": shade(0.2), "showlegend": False},
        "dots": points | {"marker": {"size": 10}},
        "ceiling": points | {"marker": {"size": 11, "symbol": "triangle-down-open"}},
        "star": points | {"marker": {"size": 16, "symbol": "star"}},
        "ring": points | silent | {"marker": {"size": 18, "symbol": "circle-open", "line": {"width": 3}}},
        "positive": line(1.5) | {"fill": "tozeroy", "fillcolor": shade(0.25), "fillpattern": hatching},
        "negative": line(1.5) | {"fill": "tozeroy", "fillcolor": shade(0.25)},
        "baseline": line(1.5, dash="dash"),
        "guide": line(1.5, dash="dot") | silent,
    }[series.look]


def _trace(series: Series, chart: Chart) -> Spec:
    """`meta` and `text` hold whole names, for saved figures."""
    trace = {"type": "scatter", "mode": "lines", "x": series.x, "y": series.y} | _look(series)
    trace |= {"name": literal(series.name, 60), "meta": literal(series.name, 400)}
    if series.thresholds:
        hover = f"{_('Threshold')} %{{customdata}}<br>{chart.y.title} %{{y}}<br>{chart.x.title} %{{x}}<extra></extra>"
        trace |= {"customdata": list(map(exact, series.thresholds)), "hovertemplate": hover}
        if len(series.thresholds) <= 30 and not series.steps:
            trace |= {"mode": "lines+markers", "marker": {"size": 7}}
    if series.intervals:
        values, low, high = np.array([series.x if series.labels else series.y, *series.ends], dtype=np.float64)
        bars = {"array": for_chart(high - values), "arrayminus": for_chart(values - low), "thickness": 1.5, "width": 4}
        trace["error_x" if series.labels else "error_y"] = {"type": "data"} | bars
    if series.labels:
        trace["text"] = [" − ".join(literal(name, 200) for name in names) for names in series.labels]
        trace["hovertemplate"] = "%{text}<br>%{x:.3f}<extra></extra>"
    return trace


def _axis(axis: Axis) -> Spec:
    ticks, hover = _FORMATS[axis.kind]
    spec = {"title": {"text": axis.title, "standoff": 8}, "fixedrange": True, "automargin": True}
    spec |= {"tickformat": ticks, "hoverformat": hover, "zeroline": axis.from_zero}
    if span := (-0.02, 1.02) if axis.kind == "share" else axis.span:
        spec["range"] = [math.log10(end) if axis.logarithmic else float(end) for end in span]
    if axis.kind == "names":
        spec |= {"type": "category", "tickangle": 0}
    if axis.logarithmic:
        low, high = span or (1, 1)
        spec |= {"type": "log", "ticklabelstandoff": 5}
        spec |= {"title": {"text": _("{title}, log scale", title=axis.title), "standoff": 8}}
        # Long rows of zeros give way to powers of ten.
        spec |= (
            {"tickformat": ticks or "~g"}
            if low >= 1e-6 and high <= 1e6
            else {"tickformat": "", "exponentformat": "power"}
        )
        # Over a few decades, Plotly would also label 2 and 5, which collide in a narrow chart.
        spec |= {"dtick": 1} if 1e2 <= high / low <= 1e6 else {}
    return spec | ({"rangemode": "tozero"} if axis.from_zero else {})


def _label(piece: Series) -> Spec:
    return {"x": sum(piece.x) / 4, "y": max(sum(piece.y) / 10, 0.04), "text": piece.name, "showarrow": False}


def _tick(names: tuple[str, ...]) -> str:
    """Each name is shortened by itself, so that the sign between them stays."""
    return (" − " if sum(map(width, names)) <= 26 else "<br>− ").join(literal(name, 28) for name in names)


def literal(text: str, most: int) -> str:
    """A user's text with no tags, templates or formulas. A long one keeps its ends, which tell it from its siblings."""
    if width(text[: most + 1]) > most:
        head, tail = text[: most // 2], text[1 - most // 2 :]
        while width(head) > most // 2:
            head = head[:-1]
        while width(tail) >= most // 2:
            tail = tail[1:]
        text = f"{head}…{tail}"
    return html.escape(printable(text), quote=False).replace("%", "&#37;").replace("$", "&#36;")
