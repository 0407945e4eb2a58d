"""The extra responses from a mailing, against a control group."""

import math
from functools import partial

import numpy as np

from rocauc_core.analyses import gain
from rocauc_core.blocks import Axis, Blocks, Chart, Record, Series, Slider, Stops, Table, band, caution, fields, records
from rocauc_core.errors import quoted
from rocauc_core.formatting import Range, count, for_chart
from rocauc_core.i18n import _
from rocauc_core.memo import remembered
from rocauc_core.metrics import subjects, uplift
from rocauc_core.metrics.delong import SMALL_CLASS
from rocauc_core.metrics.thresholds import mailing_stops
from rocauc_core.metrics.uplift import Experiment, Uplift
from rocauc_core.predictions import Bools, Floats
from rocauc_core.review import ModelReview

_KEYS = ("mailed", "per_person", "extra", "extra_ci")


def in_both_groups(model: ModelReview) -> Bools:
    assert model.model.of_controls is not None
    return model.used | ~np.isnan(model.model.of_controls)


def experiment(model: ModelReview, outcomes: Floats | Bools) -> Experiment:
    """`outcomes` has one for every row of the table."""
    assert model.model.of_controls is not None
    model.review.require_memory()
    rows, sample = in_both_groups(model), model.sample
    labels, counts, weights = model.predictions.take(rows)
    unit = np.where(labels, *model.ranking.scale) * (1 if weights is None else weights)
    mass = unit if counts is None else unit * counts
    scores = np.fmax(model.model.scores, model.model.of_controls)[rows]
    squares = mass * unit * subjects.discount((sample.positive, sample.negative))
    return uplift.experiment(sample.sign * scores, ~model.used[rows], outcomes[rows].astype(np.float64), mass, squares)


@remembered()
def responses(model: ModelReview) -> Experiment:
    return experiment(model, model.predictions.labels)


def _at(model: ModelReview, mailed: float | Floats) -> Uplift:
    return uplift.uplift(responses(model), model.mailing.population, mailed)


def _record(at: Uplift) -> Record:
    return fields(at, *_KEYS) | {
        "extra_ci": at.extra_ci if math.isfinite(at.extra) else None,
        "extra_random": at.random,
    }


def results(model: ModelReview) -> Record:
    if not model.has_control:
        return {}
    return {"uplift": _record(_at(model, gain.mailed(model).mailed)) | {"groups_differ": responses(model).is_uneven}}


def table(model: ModelReview) -> Table:
    at = _at(model, mailing_stops(model.mailing.population))
    columns = fields(at, *_KEYS[:3]) | {"extra_ci": list(zip(*at.extra_ci, strict=True)), "extra_random": at.random}
    return Table(_("Extra responses"), list(columns), records(columns))


def _sentence(at: Uplift) -> str:
    if not at.mailed:
        return _("Mailing nobody brings no responses.")
    if not at.cases >= SMALL_CLASS:
        return _(
            "Among the best {mailed}, one of the groups is too small to tell what mailing adds.",
            mailed=count(at.mailed),
        )
    return _(
        "Mailing {mailed} brings {extra} extra responses in score order (95% interval {interval}), and {random} at "
        "random.",
        mailed=count(at.mailed),
        extra=count(float(at.extra)),
        interval=Range(at.extra_ci, "count"),
        random=count(float(at.random)),
    )


def sentence(model: ModelReview) -> str:
    return _sentence(_at(model, gain.mailed(model).mailed))


def about(model: ModelReview) -> str:
    columns = model.review.dataset.columns
    return _(
        "Extra responses are those beyond the control group's, where {column} is {value}. The other pages are about "
        "the mailed rows.",
        column=quoted(columns.treatment or ""),
        value=quoted(columns.control or ""),
    )


def not_random(model: ModelReview) -> str | None:
    if not (model.has_control and responses(model).is_uneven):
        return None
    return _(
        "The mailed and the held-out rows have clearly different scores, so they were not assigned at random. The "
        "extra responses, and any profit from them, may be wrong."
    )


def judged(model: ModelReview, *extra: float) -> Floats:
    """The numbers to draw. The very first hold too few of a group."""
    sizes = np.unique(np.append(mailing_stops(model.mailing.population), extra))
    return np.compress((_at(model, sizes).cases >= SMALL_CLASS) | (sizes == 0) | (sizes == sizes[-1]), sizes)


def _chart(model: ModelReview) -> Chart:
    at = _at(model, judged(model))
    series = [
        Series(_("In score order"), at.mailed, at.extra, "line", model.index),
        band(_("95% band"), at.mailed, *at.extra_ci, model.index),
        Series(_("At random"), at.mailed, at.random, "baseline"),
    ]
    people = at.mailed[-1]
    axes = (
        Axis(_("Number mailed"), "count", (-0.01 * people, 1.01 * people)),
        Axis(_("Extra responses"), "count", from_zero=True),
    )
    return Chart(_("Extra responses"), series, *axes, 400, ("mailed", "value", "extra"))


def _stops(model: ModelReview, sizes: Floats) -> Stops:
    at = _at(model, sizes)
    return gain.stop_values(model, sizes) | {
        "extra": for_chart(np.where((at.cases >= SMALL_CLASS) | (sizes == 0), at.extra, np.nan)),
        "sentence_text": [_sentence(Uplift(*row)) for row in zip(*vars(at).values(), strict=True)],
    }


@remembered(worded=True)
def _drawn(model: ModelReview) -> tuple[Stops, Chart]:
    return _stops(model, mailing_stops(model.mailing.population)), _chart(model)


def slider(model: ModelReview) -> Slider:
    stops, chart = _drawn(model)
    return gain.mailing_slider(model, stops, partial(_stops, model), chart)


def blocks(model: ModelReview) -> Blocks:
    if model.has_control:
        yield caution(not_random(model))
        yield partial(slider, model)
        yield Table(
            _("Extra responses"),
            [*_KEYS, "extra_random"],
            [results(model)["uplift"]],
            remarks=[sentence(model), about(model)],
        )
