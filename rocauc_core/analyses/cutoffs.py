"""The threshold that each rule would choose, and whether it would hold up on other rows."""

from dataclasses import replace
from functools import partial

import numpy as np

from rocauc_core.analyses import roc
from rocauc_core.analyses.basics import CELLS, population, too_small
from rocauc_core.analyses.threshold import counted
from rocauc_core.blocks import Axis, Blocks, Chart, Record, Series, Table, caution, fields
from rocauc_core.errors import listed, quoted
from rocauc_core.formatting import Number, count, exact, percent
from rocauc_core.i18n import _
from rocauc_core.measures import Measure, measure
from rocauc_core.metrics.confusion import confusion
from rocauc_core.metrics.cutoffs import Cutoff, Rule
from rocauc_core.metrics.distribution import histogram
from rocauc_core.review import ModelReview

_RATES = ("recall", "specificity", "precision", "f1")


def described(rule: Rule) -> Measure:
    share, most_recall = percent(rule.limit), _("The highest recall within this limit.")
    name, meaning = {
        "youden": (_("Youden"), _("The highest sum of recall and specificity.")),
        "top_left": (_("Nearest top left"), _("The point of the curve closest to a perfect model.")),
        "f1": (_("Best F1"), _("The best balance of precision and recall.")),
        "min_cost": (_("Lowest cost"), _("The lowest total cost of false alarms and misses.")),
        "min_recall": (_("Recall at least {share}", share=share), _("The fewest rows flagged that reach this recall.")),
        "min_specificity": (_("Specificity at least {share}", share=share), most_recall),
        "min_precision": (_("Precision at least {share}", share=share), most_recall),
        "max_flagged": (_("At most {count} flagged", count=count(rule.limit)), most_recall),
    }[rule.goal]
    return Measure(name, meaning=meaning)


def is_in_force(model: ModelReview, cutoff: Cutoff) -> bool:
    """Whether the threshold flags the very rows that the cut-off does."""
    sample = model.sample
    own, other = sample.sign * cutoff.at.threshold, sample.sign * model.threshold
    return all(side.reached(own) == side.reached(other) for side in (sample.positive, sample.negative))


def _record(model: ModelReview, cutoff: Cutoff) -> Record:
    more = {"equal_optima": len(cutoff.equally_good), "in_force": is_in_force(model, cutoff)}
    return counted(model, cutoff.at) | fields(cutoff.at, *_RATES) | more


def results(model: ModelReview) -> Record:
    found: Record = dict.fromkeys(model.settings.rules)
    for goal, rule in model.settings.rules.items():
        if cutoff := model.cutoff(rule):
            found[goal] = _record(model, cutoff)
            if model.chooses_elsewhere:
                found[goal]["when_chosen"] = fields(confusion(model.choosing, cutoff.at.threshold), *CELLS, *_RATES)
            if model.settings.bootstrap and (check := model.cutoff_check(rule)):
                found[goal] |= {"threshold_ci": check.threshold, "out_of_bag": fields(check, "recall", "specificity")}
    return {"cutoffs": found}


def _row(model: ModelReview, rule: Rule) -> Record:
    if (cutoff := model.cutoff(rule)) is None:
        return {"rule": described(rule), "note": _("No threshold reaches this.")}
    record, others = _record(model, cutoff), cutoff.equally_good
    notes = [_("In force.")] * record["in_force"]
    if len(others):
        shown = [*(exact(model.shown(other)) for other in others[:3]), *[""] * (len(others) - 3)]
        notes.append(_("Equally good, but flagging more: {thresholds}.", thresholds=listed(shown, 3)))
    return record | {"rule": described(rule), "threshold": model.shown(cutoff.at.threshold), "note": " ".join(notes)}


def where_chosen(model: ModelReview) -> str | None:
    if not (model.chooses_elsewhere and (parts := model.predictions.parts)):
        return None
    chosen, evaluated = (quoted(parts.values[at]) for at in (parts.chosen, parts.evaluated))
    return _(
        "The cut-offs were chosen on {chosen}, and are measured on {evaluated}.", chosen=chosen, evaluated=evaluated
    )


def side_by_side(model: ModelReview) -> Table | None:
    if not (model.chooses_elsewhere and (parts := model.predictions.parts)):
        return None
    places = {"chosen_": parts.values[parts.chosen], "": parts.values[parts.evaluated]}
    names = {
        prefix + key: replace(measure(key), name=f"{measure(key)}: {part}")
        for key in _RATES[:3]
        for prefix, part in places.items()
    }
    rows = [
        {"rule": described(rule), "threshold": model.shown(cutoff.at.threshold), **fields(cutoff.at, *_RATES)}
        | {
            f"chosen_{key}": value
            for key, value in fields(confusion(model.choosing, cutoff.at.threshold), *_RATES).items()
        }
        for rule in model.settings.rules.values()
        if (cutoff := model.cutoff(rule))
    ]
    title = _("Cut-offs where they were chosen, and where they are measured")
    return Table(title, ["rule", "threshold", *names], rows, {"rule": _("Rule"), **names})


def table(model: ModelReview) -> Table:
    rules = model.settings.rules
    rows = [_row(model, rule) for rule in rules.values()]
    keys = ["rule", "threshold", "flagged", *_RATES, *["cost"] * ("min_cost" in rules)]
    keys += ["note"] * any(row["note"] for row in rows)
    return Table(
        _("Suggested cut-offs"),
        keys,
        rows,
        {"rule": _("Rule"), "note": _("Note")},
        [population(model), where_chosen(model)],
    )


def cost_chart(model: ModelReview) -> Chart:
    rule = model.settings.rules["min_cost"]
    best = model.cutoff(rule)
    extra = [] if best is None or best.flags_nobody else [best.at.threshold]
    at = confusion(model.mailing, np.unique(np.append(roc.points(model).threshold, extra)))
    costs = at.cost(rule.false_alarm, rule.miss)
    line = Series(model.name, at.threshold, costs, "line", model.index, steps="hv" if model.lower else "vh")
    axes = roc.score_axis(histogram(model.sample), _("Threshold")), Axis(_("Cost"), "count", from_zero=True)
    return Chart(_("Cost against threshold"), [line], *axes, 300, ("threshold", "value"))


def holding_up(model: ModelReview, rule: Rule) -> Blocks:
    if not ((cutoff := model.cutoff(rule)) and (check := model.cutoff_check(rule))):
        yield caution(_("No threshold reaches this."))
        return
    low, high = (Number(model.shown(end), "exact") for end in check.threshold)
    spread = _(
        "In 95% of {replicates} resamples, this rule chose a threshold from {low} to {high}.",
        replicates=count(check.replicates),
        low=low,
        high=high,
    )
    rows = [
        {"rows": name, **fields(result, "recall", "specificity"), "youden": result.recall + result.specificity - 1}
        for name, result in (
            (_("The rows that chose it"), confusion(model.choosing, cutoff.at.threshold)),
            (_("Other rows (out of bag)"), check),
        )
    ]
    title = f"{_('How well the cut-off holds up')}: {described(rule)}"
    yield Table(title, list(rows[0]), rows, {"rows": _("Measured on")}, [spread, too_small(model.estimate)])


def blocks(model: ModelReview) -> Blocks:
    rules = model.settings.rules
    yield table(model)
    yield side_by_side(model)
    yield partial(cost_chart, model) if "min_cost" in rules else None
    for rule in rules.values():
        if model.settings.bootstrap and model.cutoff(rule):
            yield from holding_up(model, rule)
