"""Whether probabilities can be taken at their word, and whether they are worth acting on."""

import statistics
from dataclasses import asdict
from functools import partial

from rocauc_core.blocks import Axis, Blocks, Chart, Record, Sentence, Series, Table, fields, records
from rocauc_core.formatting import percent, times
from rocauc_core.i18n import _
from rocauc_core.measures import measure
from rocauc_core.memo import remembered
from rocauc_core.metrics import calibration
from rocauc_core.review import ModelReview


@remembered()
def losses(model: ModelReview) -> Record:
    if not model.is_probability:
        return {"brier": None, "log_loss": None}
    return asdict(calibration.losses(model.ranking))


@remembered()
def _fit(model: ModelReview) -> calibration.Calibration:
    return calibration.calibration(model.ranking, model.estimate)


def groups(model: ModelReview) -> Table:
    rows = [
        {
            "n": each.size,
            "predicted": each.predicted,
            "observed": each.observed.value,
            "observed_ci": each.observed.interval,
        }
        for each in _fit(model).bins
    ]
    return Table(_("Reliability"), list(rows[0]), rows)


def results(model: ModelReview) -> Record:
    if not model.is_probability:
        return losses(model) | {"calibration": None}
    fit = fields(_fit(model), "predicted", "observed", "slope", "intercept", "certain", "level", "spread")
    return losses(model) | {"calibration": fit | {"groups": groups(model).records}}


def _verdict(fit: calibration.Calibration) -> str:
    means = _(
        "The model predicts {predicted} positives on average, and {observed} are.",
        predicted=percent(fit.predicted),
        observed=percent(fit.observed),
    )
    level = {
        "too_high": _(
            "Its probabilities are too high: do not take them at face value. Training on down-sampled data is a common "
            "cause."
        ),
        "too_low": _("Its probabilities are too low: do not take them at face value."),
    }.get(fit.level)
    slope = times(fit.slope)
    spread = {
        "backwards": _("Its probabilities run backwards: the higher they are, the fewer are positive."),
        "too_certain": _("It is too sure: rows that it scores exactly 0 or 1 often turn out otherwise."),
        "too_extreme": _("Its probabilities look too extreme (slope {slope}).", slope=slope),
        "too_timid": _("Its probabilities look too timid (slope {slope}).", slope=slope),
        "about_right": _("Their spread is about right (slope {slope}).", slope=slope),
        "unclear": _("Their spread could be right (slope {slope}).", slope=slope),
        "not_judged": _("These rows are too few, or too cleanly split, to judge the spread of its probabilities."),
    }[fit.spread]
    if fit.spread == "backwards":
        return f"{means} {spread}"
    # Beside a wrong level, a spread without fault would read as approval.
    if level and fit.spread in ("about_right", "unclear", "not_judged"):
        return f"{means} {level}"
    return " ".join(filter(None, (means, level, spread)))


@remembered(worded=True)
def _chart(model: ModelReview) -> Chart:
    model.review.require_memory()
    rows, fit = groups(model).records, calibration.isotonic_fit(model.ranking)
    predicted = [row["predicted"] for row in rows]
    top = min(1.3 * max(*predicted, *(row["observed_ci"][1] for row in rows)), 1)
    # On linear axes, the groups of a rare event would lie in a heap at the origin.
    is_logarithmic = predicted[0] > 1e-300 and statistics.median(predicted) < top / 15
    unseen = [row for row in rows if is_logarithmic and not row["observed"]]
    x, y, ends = ([row[key] for row in rows if row not in unseen] for key in ("predicted", "observed", "observed_ci"))
    span, diagonal = (-0.02 * top, 1.02 * top), (0.0, 1.0)
    if is_logarithmic:
        span = diagonal = min([predicted[0], *y]) / 2, min(1.5 * max(top, model.score_range[1]), 1.1)
    series = [
        Series(_("Groups of rows, with 95% intervals"), x, y, "dots", model.index, intervals=ends),
        Series(_("Isotonic fit"), *fit, "thin", model.index),
        Series(_("Perfect calibration"), diagonal, diagonal, "guide"),
    ]
    if unseen:
        places = [row["predicted"] for row in unseen], [row["observed_ci"][1] for row in unseen]
        series.insert(1, Series(_("No positives: upper end of the interval"), *places, "ceiling", model.index))
    across, up = (Axis(measure(key).name, "percent", span, is_logarithmic) for key in ("predicted", "observed"))
    return Chart(_("Reliability diagram"), series, across, up, 420)


def overview(model: ModelReview) -> Blocks:
    fit, keys = _fit(model), ["brier", "log_loss", "slope", "intercept"]
    reading = _("Points on the diagonal mean that a probability of 30% comes true 30% of the time.")
    left_out = _(
        "The slope and intercept leave out scores of exactly 0 or 1: {share} of the cases.", share=percent(fit.certain)
    )
    yield Sentence(_verdict(fit), "lead", reading)
    yield partial(_chart, model)
    yield Table(_("Calibration"), keys, [losses(model) | vars(fit)], remarks=[left_out] * bool(fit.certain))


def blocks(model: ModelReview) -> Blocks:
    return [*overview(model), groups(model)] if model.is_probability else []


def decision_table(model: ModelReview) -> Table:
    curve = calibration.decision_curve(model.ranking)
    columns = {"threshold": curve.thresholds, "net_benefit": curve.model, "treat_all": curve.treat_all}
    return Table(_("Decision curve"), list(columns), records(columns), {"treat_all": _("Treat all")})


def _decision_chart(model: ModelReview) -> Chart:
    curve, share = calibration.decision_curve(model.ranking), model.ranking.prevalence
    series = [
        Series(model.name, curve.thresholds, curve.model, "line", model.index),
        Series(_("Treat all"), curve.thresholds, curve.treat_all, "baseline"),
        Series(_("Treat none"), curve.thresholds[[0, -1]], [0, 0], "guide"),
    ]
    axes = Axis(_("Threshold probability"), "percent"), Axis(_("Net benefit"), span=(-0.25 * share, 1.1 * share))
    return Chart(_("Decision curve"), series, *axes, 340)


def decision_blocks(model: ModelReview) -> Blocks:
    return [partial(_decision_chart, model)] if model.is_probability else []
