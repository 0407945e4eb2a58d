"""What the live component is given: charts, and for a slider a table of stops with every number worked out."""

from bisect import bisect_left
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from rocauc_core.charts.figure import Spec, numbers
from rocauc_core.charts.gain import gain_chart
from rocauc_core.charts.roc import distribution_chart, roc_chart
from rocauc_core.i18n import _, language
from rocauc_core.metrics.bootstrap import Bands
from rocauc_core.metrics.confusion import confusion
from rocauc_core.metrics.gain import Gain, gain
from rocauc_core.metrics.thresholds import mailing_stops, stops
from rocauc_core.predictions import Floats
from rocauc_core.present import findings
from rocauc_core.present.figures import count, decimal, exact, money, percent
from rocauc_core.present.mailing import gain_sentence
from rocauc_core.present.terms import terms
from rocauc_core.review import ModelReview

# Columns of equal length. Numbers place markers; those named "…_text" are shown.
Stops = dict[str, list[Any]]


@cache
def web_asset(*names: str) -> str:
    return "\n".join((Path(__file__).with_name("web") / name).read_text(encoding="utf-8") for name in names)


def script() -> str:
    return web_asset("chart.js", "download.js", "slider.js")


def plotly_bundle() -> Path:
    """The Plotly package's own JavaScript, found without importing the package."""
    package = find_spec("plotly")
    assert package is not None and package.origin is not None
    return Path(package.origin).with_name("package_data") / "plotly.min.js"


def _with_stop(every: Stops, current: Stops) -> Spec:
    """The stops with the one in force among them, and its index."""
    index = bisect_left(every["value"], current["value"][0])
    after = index + (every["value"][index : index + 1] == current["value"])
    return {
        "stops": {name: values[:index] + current[name] + values[after:] for name, values in every.items()},
        "index": index,
    }


def _threshold_stops(model: ModelReview, thresholds: Floats) -> Stops:
    at = confusion(model.mailing, thresholds)
    written = {"value": (exact, thresholds), "f1": (decimal, at.f1)}
    written |= {name: (count, getattr(at, name)) for name in ("tp", "fp", "fn", "tn", "flagged")}
    written |= {name: (percent, getattr(at, name)) for name in ("precision", "recall", "fpr")}
    if costs := model.review.rules.get("min_cost"):
        written["cost"] = money, at.cost(costs.false_alarm, costs.miss)
    return (
        {"value": thresholds.tolist()}
        | {name: numbers(getattr(at, name)) for name in ("fpr", "recall", "precision")}
        | {f"{name}_text": list(map(write, values.tolist())) for name, (write, values) in written.items()}
    )


def threshold_view(model: ModelReview, *, logarithmic: bool = False, bands: Bands | None = None) -> Spec:
    term, costs, population = terms(), model.review.rules.get("min_cost"), findings.population(model)
    every = model.remember("stops", lambda: _threshold_stops(model, stops(model.sample)), model.mailing.scale, costs)
    charts = model.remember(
        "explorer",
        lambda: [roc_chart(model, logarithmic=logarithmic, bands=bands), distribution_chart(model)],
        language.get(),
        logarithmic,
        bands and bands.replicates,
        model.settings.lower_is_positive,
    )
    current = _threshold_stops(model, np.array([model.threshold]))
    current["value_text"] = [findings.threshold_text(model)]

    def field(name: str, /, **more: str) -> Spec:
        return {"field": f"{name}_text", "name": term[name].name, "meaning": term[name].meaning, **more}

    return {
        "charts": charts,
        "slider": {
            "name": "threshold",
            "label": field("threshold") | {"field": "value_text"},
            "note": findings.rule_of_threshold(model),
            "prefer_last": not model.lower,
            **_with_stop(every, current),
        },
        "matrix": {
            "title": _("Confusion matrix"),
            "columns": [_("Called positive"), _("Called negative")],
            "rows": [
                {
                    "name": _("Actually positive"),
                    "kind": "positive",
                    "cells": [field("tp", verdict="right"), field("fn")],
                },
                {
                    "name": _("Actually negative"),
                    "kind": "negative",
                    "cells": [field("fp"), field("tn", verdict="right")],
                },
            ],
        },
        "tiles": [
            field("precision", undefined=_("Nobody is flagged")),
            field("recall"),
            field("f1"),
            field("fpr", name=_("FPR")),
            *([field("flagged")] if population or costs else []),
            *([field("cost")] if costs else []),
        ],
        "notes": list(filter(None, (population, findings.missing_band(bands)))),
    }


def _mailing_stops(model: ModelReview, sizes: Floats) -> Stops:
    at, everybody = gain(model.mailing, sizes), gain(model.mailing, model.mailing.population)
    rows = zip(at.mailed.tolist(), at.scored.tolist(), at.random.tolist(), strict=True)
    return {
        "value": sizes.tolist(),
        "scored": numbers(at.scored),
        "lift": numbers(at.lift),
        "share": numbers(sizes / everybody.mailed),
        "captured": numbers(at.scored / everybody.scored),
        "value_text": [f"{count(size)} ({percent(size / everybody.mailed)})" for size in sizes.tolist()],
        "sentence_text": [gain_sentence(Gain(*row)) for row in rows],
    }


def mailing_view(model: ModelReview, *, in_percent: bool = False) -> Spec:
    inputs = language.get(), model.settings.prevalence, model.settings.list_size
    every = model.remember(
        "mailing stops", lambda: _mailing_stops(model, mailing_stops(model.mailing.population)), inputs
    )
    return {
        "sentence": "sentence_text",
        "charts": [model.remember("gain chart", lambda: gain_chart(model, in_percent=in_percent), inputs, in_percent)],
        "slider": {
            "name": "mailed",
            "label": {
                "field": "value_text",
                "name": _("Number mailed"),
                "meaning": _("How many people get the mailing, best scores first."),
            },
            "note": _("Out of a list of {size}.", size=count(model.mailing.population)),
            **_with_stop(every, _mailing_stops(model, np.array([float(model.gain.mailed)]))),
        },
    }


def chart_view(chart: Spec) -> Spec:
    return {"charts": [chart]}
