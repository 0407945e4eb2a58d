"""What the live component in web/ is given."""

from bisect import bisect_left
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from rocauc_core.blocks import Chart, Slider
from rocauc_core.formatting import printable
from rocauc_core.i18n import _
from rocauc_core.measures import Measure, measure
from rocauc_core.render.plotly import Spec, figure


@cache
def web_asset(*names: str) -> str:
    return "\n".join((Path(__file__).with_name("web") / name).read_text(encoding="utf-8") for name in names)


def script() -> str:
    return web_asset("chart.js", "download.js", "table.js", "slider.js")


def plotly_bundle() -> Path:
    """The Plotly package's own JavaScript, found without importing the package."""
    package = find_spec("plotly")
    assert package is not None and package.origin is not None
    return Path(package.origin).with_name("package_data") / "plotly.min.js"


def scroll_hint() -> str:
    return _("Scroll sideways for more columns.")


def view(drawing: Chart | Slider) -> Spec:
    if isinstance(drawing, Chart):
        return {"charts": [_chart(drawing)], "is_half": drawing.is_half}
    every, current = drawing.stops, drawing.current
    index = bisect_left(every["value"], current["value"][0])
    after = index + (every["value"][index : index + 1] == current["value"])
    slider = {
        "name": drawing.name,
        "label": _field("value", drawing.label),
        "note": drawing.note,
        "prefer_last": drawing.prefer_last,
        "stops": {name: values[:index] + current[name] + values[after:] for name, values in every.items()},
        "index": index,
    }
    spec: Spec = {"charts": list(map(_chart, drawing.charts)), "slider": slider, "caption": drawing.caption}
    spec |= {"notes": list(filter(None, drawing.remarks))}
    if table := drawing.table:
        rows, columns = list(map(printable, table.rows)), list(map(_field, table.keys))
        spec |= {
            "table": {
                "title": table.title,
                "corner": table.corner,
                "rows": rows,
                "columns": columns,
                "scroll_hint": scroll_hint(),
            }
        }
    return spec | (_panel(drawing) if drawing.tiles else {"sentence": "sentence_text"})


def _field(key: str, about: Measure | None = None, **more: str) -> Spec:
    about = about or measure(key)
    return {"field": f"{key}_text", "name": about.name, "meaning": about.meaning} | more


def _panel(slider: Slider) -> Spec:
    rows = [
        {"name": _("Actually positive"), "kind": "positive", "cells": [_field("tp", verdict="right"), _field("fn")]},
        {"name": _("Actually negative"), "kind": "negative", "cells": [_field("fp"), _field("tn", verdict="right")]},
    ]
    more = {"precision": {"undefined": _("Nobody is flagged")}, "fpr": {"name": _("FPR")}}
    return {
        "matrix": {
            "title": _("Confusion matrix"),
            "columns": [_("Called positive"), _("Called negative")],
            "rows": rows,
        },
        "tiles": [_field(key, None, **more.get(key, {})) for key in slider.tiles],
    }


def _chart(chart: Chart) -> Spec:
    follow = dict(zip(("slider", "x", "y"), chart.follows, strict=False)) or None
    formats = {"svg": _("Figure, scalable"), "png": _("Figure, for print"), "csv": _("Its numbers")}
    menu: Spec = {
        "label": _("Download"),
        "formats": formats,
        "is_square": chart.y.kind == "share" and chart.x.kind != "count",
    }
    if chart.x.clinical:
        menu["clinical"] = {
            "label": _("Sensitivity and 1\N{NO-BREAK SPACE}−\N{NO-BREAK SPACE}specificity on the axes"),
            "x": chart.x.clinical,
            "y": chart.y.clinical,
        }
    return figure(chart) | {"title": chart.title, "follow": follow, "table": _table(chart), "menu": menu}


def _table(chart: Chart) -> Spec:
    """The numbers to download: for each series that is the chart's own, its name and its columns."""
    own = [series for series in chart.series if series.look not in ("guide", "faint")]
    headers = [_("Series"), chart.x.title, chart.y.title]
    headers += [_("Threshold")] * any(series.thresholds for series in own)
    headers += [_("Lower end"), _("Upper end")] * any(series.intervals for series in own)
    parts = [
        [
            printable(each.name),
            each.x,
            [printable(" − ".join(names)) for names in each.labels] or each.y,
            *filter(None, [each.thresholds]),
            *each.ends,
        ]
        for each in own
    ]
    return {"headers": headers, "parts": parts}
