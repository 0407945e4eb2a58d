"""Results as sentences. They are plain text: whoever shows them escapes them."""

import math
import re

import numpy as np

from rocauc_core.errors import listed, quoted
from rocauc_core.i18n import _
from rocauc_core.metrics.calibration import Calibration
from rocauc_core.metrics.cutoffs import Cutoff
from rocauc_core.metrics.delong import SMALL_CLASS, AucEstimate, Comparison
from rocauc_core.metrics.overlap import Overlap
from rocauc_core.metrics.thresholds import shortened
from rocauc_core.present.figures import Range, count, decimal, exact, p_value, percent, times
from rocauc_core.review import ModelReview, Pair, Review


def auc_range(estimate: AucEstimate) -> Range:
    if estimate.ci is None:
        return Range(None, "decimal", _("An interval needs at least two rows in each class."))
    return Range(
        estimate.ci, "decimal", _("These rows show no variation to measure. That does not make the result certain.")
    )


def too_small(*estimates: AucEstimate) -> str | None:
    if not any(estimate.is_small for estimate in estimates):
        return None
    return _("With fewer than {least} cases in a class, this is only a rough guide.", least=SMALL_CLASS)


def headline(model: ModelReview) -> str:
    area = model.estimate.auc
    result = _("AUC {auc}: a positive outranks a negative {share} of the time.", auc=decimal(area), share=percent(area))
    return f"{quoted(model.name)} · {result}" if len(model.review.models) > 1 else result


def basis(model: ModelReview) -> str:
    """What the headline rests on."""
    estimate, interval = model.estimate, auc_range(model.estimate)
    parts = [
        _(
            "{n} cases, {positives} of them positive ({label} is {positive}).",
            n=count(estimate.n),
            positives=count(estimate.positives),
            label=quoted(model.review.predictions.label),
            positive=quoted(model.review.predictions.positive),
        ),
        _("95% interval of the AUC: {interval}.", interval=interval) if interval.is_defined else interval.reason,
    ]
    if caution := too_small(estimate):
        parts.append(caution)
    if column := model.review.dataset.columns.count:
        parts.append(_("Each row stands for as many cases as column {column} says.", column=quoted(column)))
    if excluded := model.model.excluded_count:
        parts.append(_("Rows left out: {count}.", count=count(excluded)))
    if (error := model.binning_error) is not None:
        parts.append(_("The scores were binned, so the AUC is off by at most {error}.", error=f"{error * 1.05:.2g}"))
    return " ".join(parts)


def few_scores(model: ModelReview) -> str | None:
    match len(model.landmarks):
        case 1:
            return _("Every row has the same score, so the model cannot rank them and its curve is the diagonal.")
        case 2:
            return _(
                "This score has only two values, like a predicted class, so the curve has one corner: there is only "
                "one place to cut. For a full curve, use the probability or score behind the prediction."
            )
    return None


def missing_value_code(model: ModelReview) -> str | None:
    """A score like -999, far from all others, usually stands for "missing"."""
    scores = np.sort(model.landmarks)
    for code, others in ((scores[0], scores[1:]), (scores[-1], scores[:-1])):
        if re.fullmatch(r"-?9{2,}", exact(code)) and len(others) > 2 and np.abs(others - code).min() > np.ptp(others):
            return _(
                "Some scores are {code}, far from all others. If that means “missing”, empty those cells.",
                code=exact(code),
            )
    return None


def cautions(model: ModelReview) -> str | None:
    return " ".join(filter(None, (few_scores(model), missing_value_code(model)))) or None


def different_rows(review: Review) -> str | None:
    if all(pair.test.n == pair.a.estimate.n == pair.b.estimate.n for pair in review.pairs):
        return None
    return _(
        "The models did not score the same rows. Each one's own figures are for its own rows, so they are not directly "
        "comparable. A paired test uses only the rows that both scored."
    )


def below_chance(model: ModelReview) -> str | None:
    if model.estimate.auc >= 0.5 - 1e-12:
        return None
    return _(
        "An AUC below 0.5 ranks worse than guessing. The score may run the other way, or the positive class may be "
        "wrong."
    )


def correction(review: Review) -> str | None:
    """Says that numbers stand for a population, wherever they do."""
    parts = []
    if weight := review.dataset.columns.weight:
        parts.append(_("Every figure is weighted by the column {column}.", column=quoted(weight)))
    if (prevalence := review.settings.prevalence) is not None:
        parts.append(
            _(
                "Corrected to a true share of positives of {share}: precision, NPV, F1, the number flagged, lift, "
                "cost, profit and calibration. The matrix shows the sample's own counts.",
                share=percent(prevalence),
            )
        )
    return " ".join(parts) or None


def rule_of_threshold(model: ModelReview) -> str:
    if model.lower:
        return _("A row is called positive when its score is at or below the threshold.")
    return _("A row is called positive when its score is at or above the threshold.")


def shown_threshold(model: ModelReview, threshold: float) -> float:
    """An observed score loses the digits that change no count. A typed value stays as it was typed."""
    ranking = model.sample
    key = ranking.sign * threshold
    is_observed = any(side.keys[side.reached(key) - 1] == key for side in (ranking.positive, ranking.negative))
    return float(shortened(ranking, np.array([threshold]))[0]) if is_observed else threshold


def equal_optima(model: ModelReview, cutoff: Cutoff) -> str:
    if not len(cutoff.equally_good):
        return ""
    shown = [exact(value) for value in shortened(model.sample, cutoff.equally_good[:3])]
    others = listed([*shown, *[""] * (len(cutoff.equally_good) - len(shown))], 3)
    return _("Equally good, but flagging more: {thresholds}.", thresholds=others)


def verdict(a: str, b: str, test: Comparison, p_holm: float | None = None) -> str:
    """Plain words for a test. "Not significant" is never "equal"."""
    p = test.p if p_holm is None else p_holm
    better, worse = (quoted(name) for name in ((a, b) if test.difference >= 0 else (b, a)))
    names = {"better": better, "worse": worse, "gap": decimal(abs(test.difference))}
    if math.isnan(test.difference):
        return _("{better} and {worse} cannot be compared: the rows that both scored lack a class.", **names)
    if math.isnan(p):
        return _(
            "The AUCs of {better} and {worse} differ by {gap}, but these rows are too few or too alike to test that.",
            **names,
        )
    if test.ci == (0, 0):
        return _("{better} and {worse} rank these rows equally well. Other rows might still tell them apart.", **names)
    written = (f"p {p_value(p)}" if p < 0.001 else f"p = {p_value(p)}").replace(" ", "\N{NO-BREAK SPACE}")
    if p_holm is not None:
        written = _("{p} after Holm's correction", p=written)
    if p < 0.05:
        return _(
            "{better} ranks better than {worse}: its AUC is {gap} higher, more than chance explains ({p}).",
            p=written,
            **names,
        )
    return _(
        "These data cannot tell {better} from {worse}: a gap in AUC of {gap} could be chance ({p}). That does not "
        "show that they are equal.",
        p=written,
        **names,
    )


def ranked(review: Review) -> list[ModelReview]:
    return sorted(review.models, key=lambda model: -model.estimate.auc)


def ranked_pairs(review: Review) -> list[Pair]:
    """Each pair with its better model first, the two best models' pair before all others."""
    place = {model.name: index for index, model in enumerate(ranked(review))}
    pairs = [
        pair if place[pair.a.name] < place[pair.b.name] else Pair(pair.b, pair.a, pair.test.reversed(), pair.p_holm)
        for pair in review.pairs
    ]
    return sorted(pairs, key=lambda pair: (place[pair.a.name], place[pair.b.name]))


def comparison_headline(review: Review) -> str:
    best, *others = ranked_pairs(review)
    return verdict(best.a.name, best.b.name, best.test, best.p_holm if others else None)


def overlap_sentence(a: str, b: str, found: Overlap) -> str:
    return _(
        "When each flags {flagged}, both catch {both} positives and neither catches {neither}. "
        "Only {a} catches {only_a}, and only {b} catches {only_b}.",
        a=quoted(a),
        b=quoted(b),
        **{name: count(value) for name, value in vars(found).items()},
    )


def calibration_headline(model: ModelReview, fit: Calibration) -> str:
    means = _(
        "The model predicts {predicted} positives on average, and {observed} are.",
        predicted=percent(fit.predicted),
        observed=percent(fit.observed),
    )
    if model.estimate.is_small or math.isnan(fit.slope):
        shape = _("These rows are too few, or too cleanly split, to judge more than that.")
    elif abs(math.log(max(fit.predicted, 1e-300) / fit.observed)) > max(0.2, 2 / math.sqrt(model.estimate.positives)):
        shape = _("Do not take its probabilities at face value. Training on down-sampled data is a common cause.")
    elif fit.slope < 0.8:
        shape = _("Its probabilities look too extreme (slope {slope}).", slope=times(fit.slope))
    elif fit.slope > 1.25:
        shape = _("Its probabilities look too timid (slope {slope}).", slope=times(fit.slope))
    else:
        shape = _("Their spread is about right (slope {slope}).", slope=times(fit.slope))
    return f"{means} {shape}"
