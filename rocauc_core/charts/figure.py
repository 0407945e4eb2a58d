"""The parts that figures are built from.

Figures are plain dictionaries in Plotly's schema: `plotly.graph_objects` would validate each on every rerun.
"""

import html
import math
from typing import Any

import numpy as np

from rocauc_core.i18n import _
from rocauc_core.present.figures import printable, width

Spec = dict[str, Any]

# After Okabe and Ito's palette for colour-blind readers. Dashes and hatching repeat it for greyscale.
POSITIVE, NEGATIVE, REFERENCE = "#D55E00", "#3B8FCB", "#8A8F98"
_MODEL_COLOURS = ("#7B68D9", "#009E73", "#CC79A7", "#B98A00", "#3AA6B9", "#A0714F")
_MODEL_DASHES = ("solid", "dash", "dashdot", "longdash", "longdashdot", "dot")


def literal(text: str) -> str:
    """A user's text as Plotly should show it: no tags, no `%{x}` templates, no formulas."""
    return html.escape(printable(text), quote=False).replace("%", "&#37;").replace("$", "&#36;")


def short(text: str, most: int = 60) -> str:
    """At most so many columns wide. Its two ends are what tells a name from its siblings."""
    if width(text[: most + 1]) <= most:
        return text
    head, tail = text[: most // 2], text[1 - most // 2 :]
    while width(head) > most // 2:
        head = head[:-1]
    while width(tail) >= most // 2:
        tail = tail[1:]
    return f"{head}…{tail}"


def named(name: str) -> Spec:
    """A trace's name on screen, and under `meta` the whole of it for saved figures and tables."""
    return {"name": literal(short(name)), "meta": literal(short(name, 400))}


def model_line(index: int, width: float = 2.5, *, dashed: bool = False) -> Spec:
    """`dashed` is for a model drawn beside others."""
    dash = _MODEL_DASHES[(index + index // 6) % 6] if dashed else "solid"
    return {"color": _MODEL_COLOURS[index % 6], "dash": dash, "width": width}


def translucent(colour: str, opacity: float) -> str:
    return "rgba({},{},{},{})".format(*bytes.fromhex(colour[1:]), opacity)


def numbers(values: Any) -> list[float | None]:
    """Ten digits are plenty for a chart and its table, and halve what is sent."""
    return [
        # Rounding the largest float would overflow.
        None if not math.isfinite(value) else value if abs(value) > 1e308 else float(f"{value:.10g}")
        for value in np.asarray(values, dtype=np.float64).tolist()
    ]


def line(name: str, x: Any, y: Any, style: Spec, **options: Any) -> Spec:
    return {
        "type": "scatter",
        "mode": "lines",
        **named(name),
        "x": numbers(x),
        "y": numbers(y),
        "line": style,
        **options,
    }


def reference(name: str, x: Any, y: Any, dash: str = "dot", **options: Any) -> Spec:
    return line(name, x, y, {"color": REFERENCE, "dash": dash, "width": 1.5}, **options)


def error_bars(values: Any, lows: Any, highs: Any) -> Spec:
    above, below = np.subtract(highs, values), np.subtract(values, lows)
    return {"type": "data", "array": numbers(above), "arrayminus": numbers(below), "thickness": 1.5, "width": 4}


def axis(title: str, **options: Any) -> Spec:
    return {
        "title": {"text": title, "standoff": 8},
        "fixedrange": True,
        "zeroline": False,
        "automargin": True,
        **options,
    }


def share_axis(title: str) -> Spec:
    return axis(title, range=[-0.02, 1.02], tickformat=".0%", hoverformat=".2%")


def chart(
    title: str, traces: list[Spec], x: Spec, y: Spec, *, height: int = 380, follow: Spec | None = None, **layout: Any
) -> Spec:
    """`follow` names a slider and which of its numbers place a marker (x and y) or an upright line (x alone)."""
    return {
        "title": title,
        "data": traces,
        "layout": {
            "xaxis": x,
            "yaxis": y,
            "height": height,
            "margin": {"l": 10, "r": 14, "t": 8, "b": 10},
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 12}},
            "showlegend": True,
            "hovermode": "closest",
            "hoverlabel": {"namelength": -1},
            "dragmode": False,
            **layout,
        },
        "follow": follow,
        "words": {
            "download": _("Download"),
            "series": _("Series"),
            "threshold": _("Threshold"),
            "low": _("Lower end"),
            "high": _("Upper end"),
        },
    }
