"""How good a model is, in a few sentences."""

import re
from dataclasses import replace

import numpy as np

from rocauc_core.analyses import campaign, compare, cutoffs, gain, periods, splits, threshold, uplift, weak_spots
from rocauc_core.analyses.basics import auc_range, auc_record, correction, population, threshold_text, too_small
from rocauc_core.blocks import Blocks, Record, Sentence, Table, caution, heading
from rocauc_core.errors import quoted
from rocauc_core.formatting import Number, count, decimal, exact, money, percent
from rocauc_core.i18n import _
from rocauc_core.memo import remembered
from rocauc_core.metrics import area
from rocauc_core.metrics.confusion import Confusion
from rocauc_core.metrics.cutoffs import Rule
from rocauc_core.predictions import Parts, Stage
from rocauc_core.review import ModelReview

_FEW = 0.2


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


def useless_start(model: ModelReview) -> str | None:
    """Where nobody chose the threshold, it all but ignores a class, and a rule does much better."""
    rule, at = next(iter(model.settings.own_rules), Rule("youden")), threshold.confusion_of(model)
    if model.name in model.settings.thresholds or min(at.recall, at.specificity) >= _FEW:
        return None
    if not (best := model.cutoff(rule)) or best.at.balanced_accuracy - at.balanced_accuracy < 0.05:
        return None
    is_timid = at.recall < _FEW
    now, then = (percent(each.recall if is_timid else each.fpr) for each in (at, best.at))
    w = {"threshold": threshold_text(model), "rule": quoted(cutoffs.described(rule).name), "now": now, "then": then}
    if is_timid:
        return _(
            "The starting threshold of {threshold} catches only {now} of the positives. {rule} catches {then}.", **w
        )
    return _("The starting threshold of {threshold} also flags {now} of the negatives. {rule} flags {then}.", **w)


def verdict(model: ModelReview) -> Blocks:
    """What holds for all models is said with the one in use."""
    review = model.review
    is_first = model.name == review.active.name
    yield headline(model)
    yield compare.headline(review) if is_first and review.has_rivals else None
    yield " ".join(inference.sentence() for inference in review.dataset.inferences if is_first)
    yield correction(replace(review, settings=model.settings))


def _priced(model: ModelReview, at: Confusion) -> str:
    cost = threshold.counted(model, at).get("cost")
    return "" if cost is None else " " + _("Its false alarms and misses cost {cost}.", cost=money(float(cost)))


def decision(model: ModelReview) -> Blocks:
    def results_at(at: Confusion) -> dict[str, str]:
        return {"flagged": count(at.flagged), "recall": percent(at.recall), "precision": percent(at.precision)}

    at = threshold.confusion_of(model)
    yield heading(_("The decision"))
    yield campaign.plan_sentence(model)
    if model.settings.mailed is not None:
        yield uplift.sentence(model) if model.has_control else gain.sentence(gain.mailed(model))
    for rule in model.settings.own_rules[:2]:
        if (cutoff := model.cutoff(rule)) and not cutoffs.is_in_force(model, cutoff):
            yield _(
                "{rule} calls for a threshold of {threshold}: {flagged} flagged, recall {recall}, precision "
                "{precision}.",
                rule=quoted(cutoffs.described(rule).name),
                threshold=Number(model.shown(cutoff.at.threshold), "exact"),
                **results_at(cutoff.at),
            ) + _priced(model, cutoff.at)
    yield _(
        "At a threshold of {threshold} it flags {flagged}, with a recall of {recall} and a precision of {precision}.",
        threshold=threshold_text(model),
        **results_at(at),
    ) + _priced(model, at)
    yield population(model)


def attention(model: ModelReview) -> Blocks:
    overfit, timeline = splits.overfit(model), periods.timeline(model)
    spots = weak_spots.spots(model) if model.settings.weak_spots else []
    found = [
        below_chance(model),
        odd_scores(model),
        _("There are too few cases for firm conclusions.") if model.estimate.is_small else None,
        splits.headline(model) if overfit and overfit.verdict.startswith("overfitted") else None,
        splits.leak(model),
        periods.headline(timeline).text if timeline and timeline.verdict == "moved" else None,
        *map(weak_spots.sentence, spots[:2]),
        uplift.not_random(model),
        None if campaign.plan(model) else useless_start(model),  # a mailing needs no threshold
    ]
    if any(found):
        yield heading(_("Needs attention"))
        yield from map(caution, found)


def standing(model: ModelReview) -> Blocks:
    """What holds at any threshold."""
    return [
        *verdict(model),
        below_chance(model),
        odd_scores(model),
        campaign.plan_sentence(model),
        uplift.not_random(model),
    ]


def blocks(model: ModelReview) -> Blocks:
    return [*verdict(model), *decision(model), *attention(model)]
