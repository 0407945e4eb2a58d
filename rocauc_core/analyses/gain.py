"""Responses against the number mailed: the gain chart, lift and deciles."""

from collections.abc import Callable
from functools import partial

import numpy as np

from rocauc_core.blocks import Axis, Blocks, Chart, Record, Series, Slider, Stops, Table, fields, records
from rocauc_core.formatting import count, for_chart, percent, times
from rocauc_core.i18n import _
from rocauc_core.measures import Measure
from rocauc_core.memo import remembered
from rocauc_core.metrics.confusion import confusion
from rocauc_core.metrics.gain import Gain, deciles, gain
from rocauc_core.metrics.thresholds import mailing_stops
from rocauc_core.predictions import Floats
from rocauc_core.review import ModelReview

_KEYS = ("mailed", "scored", "random", "lift")


def mailed(model: ModelReview) -> Gain:
    """At the number on the slider."""
    number = model.settings.mailed
    return gain(model.mailing, model.mailing.population // 2 if number is None else number)


def points(model: ModelReview, *extra: float) -> Gain:
    ranking = model.mailing
    corners = confusion(ranking, model.landmarks[:: len(model.landmarks) // 300 + 1]).flagged
    return gain(ranking, np.unique(np.concatenate([mailing_stops(ranking.population), corners, extra])))


def results(model: ModelReview) -> Record:
    return {"gain": fields(mailed(model), *_KEYS)}


def table(model: ModelReview) -> Table:
    return Table(_("Gain chart"), _KEYS, records(fields(points(model), *_KEYS)))


def sentence(at: Gain) -> str:
    if not at.mailed:
        return _("Mailing nobody brings no responses.")
    numbers = {key: count(getattr(at, key)) for key in ("mailed", "scored", "random")}
    numbers |= {"gap": count(abs(at.extra)), "lift": times(at.lift)}
    if numbers["scored"] == numbers["random"]:
        return _("Mailing {mailed} brings {scored} responses, in score order and at random alike.", **numbers)
    if at.extra > 0:
        return _(
            "Mailing {mailed} brings {scored} responses in score order and {random} at random: {gap} more, {lift} "
            "times as many.",
            **numbers,
        )
    return _(
        "Mailing {mailed} brings {scored} responses in score order and {random} at random: {gap} fewer, {lift} times "
        "as many.",
        **numbers,
    )


def not_uplift() -> str:
    return _("Response is not uplift: some of these people would have responded without being mailed.")


@remembered(worded=True)
def _chart(model: ModelReview, in_percent: bool) -> Chart:
    at = points(model)
    people, responders = at.mailed[-1], at.scored[-1]
    x, y = (people, responders) if in_percent else (1, 1)
    series = [
        Series(_("At random"), at.mailed / x, at.random / y, "baseline"),
        Series(_("In score order"), at.mailed / x, at.scored / y, "gap", model.index),
        Series(
            _("Perfect order"), np.array([0, responders, people]) / x, np.array([0, 1, 1]) * responders / y, "guide"
        ),
    ]
    if in_percent:
        axes = Axis(_("Share mailed"), "share"), Axis(_("Share of responses"), "share")
        return Chart(_("Gain chart"), series, *axes, 400, ("mailed", "share", "captured"))
    axes = Axis(_("Number mailed"), "count", (-0.01 * people, 1.01 * people)), Axis(_("Responses"), "count")
    return Chart(_("Gain chart"), series, *axes, 400, ("mailed", "value", "scored"))


def _stops(model: ModelReview, sizes: Floats) -> Stops:
    at, everybody = gain(model.mailing, sizes), gain(model.mailing, model.mailing.population)
    places = fields(at, "scored", "lift") | {
        "share": sizes / everybody.mailed,
        "captured": at.scored / everybody.scored,
    }
    rows = zip(at.mailed.tolist(), at.scored.tolist(), at.random.tolist(), strict=True)
    stops = {key: for_chart(values) for key, values in places.items()} | stop_values(model, sizes)
    return stops | {"sentence_text": [sentence(Gain(*row)) for row in rows]}


def stop_values(model: ModelReview, sizes: Floats) -> Stops:
    everybody = model.mailing.population
    texts = [f"{count(size)} ({percent(size / everybody)})" for size in sizes.tolist()]
    return {"value": sizes.tolist(), "value_text": texts}


@remembered(worded=True)
def _every_stop(model: ModelReview) -> Stops:
    return _stops(model, mailing_stops(model.mailing.population))


def slider(model: ModelReview, *, in_percent: bool = False) -> Slider:
    return mailing_slider(model, _every_stop(model), partial(_stops, model), _chart(model, in_percent))


def mailing_slider(model: ModelReview, stops: Stops, stops_at: Callable[[Floats], Stops], chart: Chart) -> Slider:
    number = float(mailed(model).mailed)
    return Slider(
        "mailed",
        Measure(_("Number mailed"), meaning=_("How many people get the mailing, best scores first.")),
        _("Out of a list of {size}.", size=count(model.mailing.population)),
        stops,
        stops_at(np.array([number])),
        [chart],
        _("The next table is for mailing {mailed}. It does not follow the slider.", mailed=count(number)),
    )


def blocks(model: ModelReview) -> Blocks:
    yield None if model.has_control else partial(slider, model)  # the extra responses have it
    yield Table(_("Responses"), _KEYS, [results(model)["gain"]], remarks=[sentence(mailed(model)), not_uplift()])


def decile_results(model: ModelReview) -> Record:
    tenths = deciles(model.mailing)
    columns = {"decile": range(1, 11), "mailed": tenths.size, **fields(tenths, "responses", "rate", "lift", "captured")}
    return {"deciles": records(columns | {"cumulative_lift": tenths.cumulative.lift})}


def _lift_chart(model: ModelReview) -> Chart:
    at = points(model)
    series = [
        Series(_("In score order"), at.mailed, at.lift, "line", model.index),
        Series(_("At random"), at.mailed[[0, -1]], [1, 1], "baseline"),
    ]
    axes = Axis(_("Number mailed"), "count"), Axis(_("Lift"), from_zero=True)
    return Chart(_("Lift curve"), series, *axes, 320, ("mailed", "value", "lift"))


def decile_blocks(model: ModelReview) -> Blocks:
    rows = decile_results(model)["deciles"]
    return partial(_lift_chart, model), Table(_("Deciles"), list(rows[0]), rows)
