"""What a mailing earns, and the best number to mail."""

from dataclasses import asdict, replace
from functools import partial
from typing import Any

import numpy as np

from rocauc_core.analyses import gain, uplift
from rocauc_core.blocks import Axis, Blocks, Chart, Record, Sentence, Series, Table, band
from rocauc_core.errors import InputError, Question, quoted
from rocauc_core.formatting import Range, count, money
from rocauc_core.i18n import _
from rocauc_core.ingest.numbers import read_numbers
from rocauc_core.measures import measure
from rocauc_core.memo import remembered
from rocauc_core.metrics import campaign
from rocauc_core.metrics import uplift as experiments
from rocauc_core.metrics.campaign import Economics, Plan, Profit
from rocauc_core.metrics.uplift import Experiment, TestedPlan
from rocauc_core.predictions import Bools, Floats
from rocauc_core.review import ModelReview


def _values(model: ModelReview, name: str, responders: Bools) -> Floats:
    table = model.review.dataset.table
    values = read_numbers(table, column := table.find(name), responders)
    if (lacking := responders & np.isnan(values)).any():
        place = table.place(lacking.argmax(), column)
        raise InputError(_("Column {column} has no value for a response ({place}).", column=quoted(name), place=place))
    return np.nan_to_num(values)


@remembered()
def _running_value(model: ModelReview, name: str) -> campaign.RunningValue:
    responders = model.used & model.predictions.labels
    earned = _values(model, name, responders)[responders] * model.predictions.mass(responders)
    return campaign.running_value(model.sample, model.scores_of(responders), earned)


@remembered()
def _earnings(model: ModelReview) -> Experiment:
    labels, settings = model.predictions.labels, model.settings
    if settings.value_column:
        return uplift.experiment(model, _values(model, settings.value_column, labels & uplift.in_both_groups(model)))
    return uplift.experiment(model, np.where(labels, settings.value_per_response or 0, 0.0))


def open_question(model: ModelReview) -> Question | None:
    """No profit is given past a column that may mark a control group."""
    settings = model.settings
    is_priced = settings.cost_per_item is not None and (
        settings.value_column or settings.value_per_response is not None
    )
    return model.review.dataset.questions.get("treatment") if is_priced else None


def costs(model: ModelReview) -> Economics | None:
    """What a mailing costs and may cost. That is known before what it earns is."""
    settings = model.settings
    if settings.cost_per_item is None:
        return None
    return Economics(settings.cost_per_item, 0.0, settings.fixed_cost or 0.0, settings.budget)


def over_budget(model: ModelReview, mailed: float) -> str | None:
    if (prices := costs(model)) is None or mailed <= prices.affordable:
        return None
    return _(
        "Mailing {mailed} costs {spend}, which is over the budget of {budget}.",
        mailed=count(mailed),
        spend=money(float(prices.spend(mailed))),
        budget=money(prices.budget or 0),
    )


def economics(model: ModelReview) -> Economics | None:
    settings = model.settings
    value = _running_value(model, settings.value_column) if settings.value_column else settings.value_per_response
    if model.has_control and settings.value_column:
        _earnings(model)  # which refuses a control's response without a value
    if (prices := costs(model)) is None or value is None or open_question(model):
        return None
    return replace(prices, value=value)


def profit(model: ModelReview, prices: Economics, mailed: Any, size: float | None = None) -> Profit:
    """For a list of `size`, by default the review's."""
    population = model.mailing.in_population(size=size)
    if model.has_control:
        return experiments.profit(_earnings(model), population.population, prices, mailed)
    return campaign.profit(population, prices, mailed)


@remembered(keep=2)
def plan(model: ModelReview, size: int | None = None) -> Plan | None:
    if not (prices := economics(model)):
        return None
    population = model.mailing if size is None else model.ranking.in_population(size=size)
    if model.has_control:
        return experiments.plan(uplift.responses(model), _earnings(model), population.population, prices)
    return campaign.plan(population, prices)


def suggested_top(model: ModelReview, size: int) -> int:
    """How many of a list of `size` to mail: the best number, else the share now mailed, as far as the budget goes."""
    if best := plan(model, size):
        return best.mailed
    top, prices = round(float(gain.mailed(model).mailed) / model.mailing.population * size), costs(model)
    return int(min(top, prices.affordable)) if prices else top


def results(model: ModelReview) -> Record:
    if not ((prices := economics(model)) and (best := plan(model))):
        return {}
    at = gain.results(model)["gain"]
    earned = profit(model, prices, at["mailed"])
    return {"campaign": asdict(best), "gain": at | {"profit": earned.scored, "random_profit": earned.random}}


def _tested_sentence(best: TestedPlan) -> str:
    if best.verdict == "too_small":
        return _(
            "This experiment is too small to tell whether any mailing pays at these costs. A larger control group "
            "would help."
        )
    if best.verdict == "nobody":
        return _("Mail nobody: at these costs, the control group shows no mailing whose extra responses pay for it.")
    sentence = _(
        "Mail {mailed} for a profit of about {profit} from the extra responses. That is cautious: these rows show "
        "{observed} (95% interval {interval}), but the best point of a noisy curve flatters.",
        mailed=count(best.mailed),
        profit=money(best.profit),
        observed=money(best.observed_profit),
        interval=Range(best.profit_ci, "money"),
    )
    return sentence + (" " + _("The budget sets this number: a larger budget would earn more.")) * (
        best.set_by == "budget"
    )


def plan_sentence(model: ModelReview) -> str:
    if question := open_question(model):
        return _("No profit is given until this is answered. {question}", question=question)
    if (best := plan(model)) is None:
        return ""
    if not best.mailed and best.set_by == "budget":
        return _("Mail nobody: no mailing that the budget covers makes a profit.")
    if isinstance(best, TestedPlan):
        return _tested_sentence(best)
    if not best.mailed:
        return _("Mail nobody: at these costs, no mailing makes a profit.")
    result = _("Mail {mailed} for a profit of {profit}.", mailed=count(best.mailed), profit=money(best.profit))
    if best.set_by == "budget":
        return result + " " + _("The budget sets this number: a larger budget would earn more.")
    return result + " " + _("Profit sets this number: mailing more or fewer would not earn more.")


def chart(model: ModelReview) -> Chart:
    prices, best = economics(model), plan(model)
    assert prices and best
    mailed = uplift.judged(model, best.mailed) if model.has_control else gain.points(model, 1, best.mailed).mailed
    earned = profit(model, prices, mailed)
    series = [
        Series(_("In score order"), mailed, earned.scored, "line", model.index),
        Series(_("At random"), mailed, earned.random, "baseline"),
        Series(_("Best number"), [best.mailed], [profit(model, prices, best.mailed).scored], "star", model.index),
    ]
    if model.has_control:
        low, high = experiments.uplift(_earnings(model), model.mailing.population, mailed).extra_ci
        series.append(band(_("95% band"), mailed, low - prices.spend(mailed), high - prices.spend(mailed), model.index))
    if prices.affordable < mailed[-1]:
        both = np.append(earned.scored, earned.random)
        series.append(Series(_("Budget"), [prices.affordable] * 2, [both.min(), both.max()], "guide"))
    axes = Axis(_("Number mailed"), "count"), Axis(_("Profit"), "count", from_zero=True)
    return Chart(_("Profit curve"), series, *axes, 340, ("mailed", "value"))


def table(model: ModelReview) -> Table:
    keys, best = ["mailed", "responses", "spend", "profit", "roi", "random_profit"], plan(model)
    assert best is not None
    if not model.has_control:
        return Table(_("Best campaign"), keys, [asdict(best)])
    names = {
        "responses": measure("extra"),
        "observed_profit": replace(measure("profit"), name=_("Profit on these rows")),
        "profit": replace(measure("profit"), name=_("Profit to expect")),
    }
    keys = ["mailed", "responses", "spend", "observed_profit", "random_profit", "profit", "roi"]
    return Table(_("Best campaign"), keys, [asdict(best)], names)


def on_slider(model: ModelReview) -> str:
    at = results(model)["gain"]
    earned = _(
        "Mailing {mailed}, the number on the slider, earns {scored} in score order against {random} at random.",
        mailed=count(at["mailed"]),
        scored=money(float(at["profit"])),
        random=money(float(at["random_profit"])),
    )
    return f"{earned} {over_budget(model, at['mailed']) or ''}".strip()


def blocks(model: ModelReview) -> Blocks:
    if best := plan(model):
        yield Sentence(plan_sentence(model), "lead", on_slider(model))
        yield table(model) if best.mailed or not model.has_control else None
        yield partial(chart, model)
