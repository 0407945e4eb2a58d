"""How good a model is, in a few sentences."""

import re

import numpy as np

from rocauc_core.analyses import campaign, compare, gain, periods, splits, threshold, uplift, weak_spots
from rocauc_core.analyses.basics import auc_range, auc_record, correction, population, threshold_text, too_small
from rocauc_core.blocks import Blocks, Record, Sentence, Table
from rocauc_core.errors import quoted
from rocauc_core.formatting import count, decimal, exact, percent
from rocauc_core.i18n import _
from rocauc_core.memo import remembered
from rocauc_core.metrics import area
from rocauc_core.predictions import Parts, Stage
from rocauc_core.review import ModelReview


@remembered()
def binning_error(model: ModelReview) -> float | None:
    tops, scores = model.predictions.bin_tops, model.model.scores
    return None if tops is None else area.binning_error(model.sample, scores[tops > scores])


def results(model: ModelReview) -> Record:
    return {
        "name": model.name,
        "positive": model.predictions.positive,
        "lower_is_positive": model.lower,
        **auc_record(model.estimate),
        "subjects": model.estimate.subjects and model.estimate.subjects[2],
        "runs_backwards": model.estimate.runs_backwards,
        "population": model.mailing.population,
        "excluded": model.model.excluded_count,
        "excluded_by_reason": {reason.value: len(rows) for reason, rows in model.model.excluded.items()},
        "auc_error_bound": binning_error(model),
    }


def table(model: ModelReview) -> Table:
    return Table(_("Summary"), ["n", "auc", "auc_ci"], [results(model)])


def _left_out_of(model: ModelReview, parts: Parts) -> int:
    """The unlabelled rows of later parts are not missing from this one."""
    codes = [parts.codes[rows] for rows in model.model.excluded.values()]
    return sum(int(np.count_nonzero((each == parts.evaluated) | (each < 0))) for each in codes)


def headline(model: ModelReview) -> Sentence:
    estimate, interval, predictions = model.estimate, auc_range(model.estimate), model.predictions
    share = percent(estimate.auc)
    result = _("AUC {auc}: a positive outranks a negative {share} of the time.", auc=decimal(estimate.auc), share=share)
    basis = [
        _(
            "{n} cases, {positives} of them positive ({label} is {positive}).",
            n=count(estimate.n),
            positives=count(estimate.positives),
            label=quoted(predictions.label),
            positive=quoted(predictions.positive),
        ),
        _("95% interval of the AUC: {interval}.", interval=interval) if interval.is_defined else interval.reason,
        too_small(estimate),
    ]
    if model.has_control:
        basis.insert(1, _("These are the mailed rows."))
    if estimate.subjects:
        basis.insert(1, _("They come from {count} subjects.", count=count(estimate.subjects[2])))
    if (parts := predictions.parts) and parts.stages[parts.evaluated] == Stage.TRAINING:
        basis.append(_("These are training rows, which flatter a model."))
    if column := model.review.dataset.columns.count:
        basis.append(_("Each row stands for as many cases as column {column} says.", column=quoted(column)))
    if excluded := model.model.excluded_count if not parts else _left_out_of(model, parts):
        basis.append(_("Rows left out: {count}.", count=count(excluded)))
    if (error := binning_error(model)) is not None:
        basis.append(_("The scores were binned, so the AUC is off by at most {error}.", error=f"{error * 1.05:.2g}"))
    name = f"{quoted(model.name)} · " if len(predictions.models) > 1 else ""
    return Sentence(name + result, "lead", " ".join(filter(None, basis)))


def odd_scores(model: ModelReview) -> str | None:
    scores = np.sort(model.landmarks)
    if len(scores) == 1:
        return _("Every row has the same score, so the model cannot rank them and its curve is the diagonal.")
    if len(scores) == 2:
        return _(
            "This score has only two values, like a predicted class, so the curve has one corner: there is only "
            "one place to cut. For a full curve, use the probability or score behind the prediction."
        )
    for code, others in ((scores[0], scores[1:]), (scores[-1], scores[:-1])):
        is_code = re.fullmatch(r"-?9{2,}", exact(code)) and len(others) > 2
        if is_code and np.abs(others - code).min() / 2 > np.ptp(others / 2):
            return _(
                "Some scores are {code}, far from all others. If that means “missing”, empty those cells.",
                code=exact(code),
            )
    return None


def below_chance(model: ModelReview) -> str | None:
    if not model.estimate.is_below_half:
        return None
    return _(
        "An AUC below 0.5 ranks worse than guessing. The score may run the other way, or the positive class may be "
        "wrong."
    )


def standing(model: ModelReview) -> Blocks:
    """What holds at any threshold. What holds for all models is said with the one in use."""
    review = model.review
    is_first = model.name == review.active.name
    yield headline(model)
    yield from (inference.sentence() for inference in review.dataset.inferences if is_first)
    yield below_chance(model)
    yield odd_scores(model)
    yield compare.headline(review) if is_first and review.has_rivals else None
    yield campaign.plan_sentence(model)
    yield uplift.not_random(model)
    yield correction(review)


def blocks(model: ModelReview) -> Blocks:
    at = threshold.confusion_of(model)
    yield from standing(model)
    yield _(
        "At a threshold of {threshold} it flags {flagged}, with a recall of {recall} and a precision of {precision}.",
        threshold=threshold_text(model),
        flagged=count(at.flagged),
        recall=percent(at.recall),
        precision=percent(at.precision),
    )
    yield population(model)
    yield splits.headline(model) if splits.overfit(model) else None
    yield periods.headline(timeline).text if (timeline := periods.timeline(model)) else None
    yield from map(weak_spots.sentence, weak_spots.spots(model)[:1] if model.settings.weak_spots else ())
    if model.settings.mailed is not None:
        yield uplift.sentence(model) if model.has_control else gain.sentence(gain.mailed(model))
