"""What a mailing earns, and the best number to mail."""

from dataclasses import asdict
from functools import partial

import numpy as np

from rocauc_core.analyses import gain
from rocauc_core.blocks import Axis, Blocks, Chart, Record, Sentence, Series, Table
from rocauc_core.errors import InputError, quoted
from rocauc_core.formatting import count, money
from rocauc_core.i18n import _
from rocauc_core.ingest.numbers import read_numbers
from rocauc_core.memo import remembered
from rocauc_core.metrics import campaign
from rocauc_core.metrics.campaign import Economics, Plan, profit
from rocauc_core.review import ModelReview


@remembered()
def _running_value(model: ModelReview, name: str) -> campaign.RunningValue:
    table, predictions = model.review.dataset.table, model.review.predictions
    responders, column = model.used & predictions.labels, table.find(name)
    values = read_numbers(table, column, responders)
    if (lacking := responders & np.isnan(values)).any():
        place = table.place(lacking.argmax(), column)
        raise InputError(_("Column {column} has no value for a response ({place}).", column=quoted(name), place=place))
    earned = values[responders] * predictions.mass(responders)
    return campaign.running_value(model.sample, model.scores_of(responders), earned)


def economics(model: ModelReview) -> Economics | None:
    settings = model.settings
    value = _running_value(model, settings.value_column) if settings.value_column else settings.value_per_response
    if settings.cost_per_item is None or value is None:
        return None
    return Economics(settings.cost_per_item, value, settings.fixed_cost or 0.0, settings.budget)


@remembered()
def plan(model: ModelReview) -> Plan | None:
    return campaign.plan(model.mailing, prices) if (prices := economics(model)) else None


@remembered()
def suggested_top(model: ModelReview, size: int) -> int:
    """How many of a list of `size` to mail: the best number under the costs, else the share now mailed."""
    if prices := economics(model):
        return campaign.plan(model.ranking.in_population(size=size), prices).mailed
    return round(float(gain.mailed(model).mailed) / model.mailing.population * size)


def results(model: ModelReview) -> Record:
    if not ((prices := economics(model)) and (best := plan(model))):
        return {}
    at = gain.results(model)["gain"]
    earned = profit(model.mailing, prices, at["mailed"])
    return {"campaign": asdict(best), "gain": at | {"profit": earned.scored, "random_profit": earned.random}}


def plan_sentence(model: ModelReview) -> str:
    if (best := plan(model)) is None:
        return ""
    if not best.mailed:
        if best.set_by == "budget":
            return _("Mail nobody: no mailing that the budget covers makes a profit.")
        return _("Mail nobody: at these costs, no mailing makes a profit.")
    result = _("Mail {mailed} for a profit of {profit}.", mailed=count(best.mailed), profit=money(best.profit))
    if best.set_by == "budget":
        return result + " " + _("The budget sets this number: a larger one would earn more.")
    return result + " " + _("Profit sets this number: mailing more or fewer would not earn more.")


def _chart(model: ModelReview, prices: Economics, best: Plan) -> Chart:
    mailed = gain.points(model, 1, best.mailed).mailed
    earned = profit(model.mailing, prices, mailed)
    series = [
        Series(_("In score order"), mailed, earned.scored, "line", model.index),
        Series(_("At random"), mailed, earned.random, "baseline"),
        Series(_("Best number"), [best.mailed], [best.profit], "star", model.index),
    ]
    if prices.affordable < mailed[-1]:
        both = np.append(earned.scored, earned.random)
        series.append(Series(_("Budget"), [prices.affordable] * 2, [both.min(), both.max()], "guide"))
    axes = Axis(_("Number mailed"), "count"), Axis(_("Profit"), "count", from_zero=True)
    return Chart(_("Profit curve"), series, *axes, 340, ("mailed", "value"))


def blocks(model: ModelReview) -> Blocks:
    if not ((prices := economics(model)) and (best := plan(model))):
        return
    at = results(model)["gain"]
    on_slider = _(
        "Mailing {mailed}, the number on the slider, earns {scored} in score order against {random} at random.",
        mailed=count(at["mailed"]),
        scored=money(float(at["profit"])),
        random=money(float(at["random_profit"])),
    )
    yield Sentence(plan_sentence(model), "lead", on_slider)
    yield Table(_("Best campaign"), ["mailed", "responses", "spend", "profit", "roi", "random_profit"], [asdict(best)])
    yield partial(_chart, model, prices, best)
