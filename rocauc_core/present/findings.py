"""Results as sentences. They are plain text: whoever shows them escapes them."""

import re
from collections.abc import Iterable

import numpy as np

from rocauc_core.errors import listed, quoted
from rocauc_core.i18n import _
from rocauc_core.metrics.bootstrap import Bands
from rocauc_core.metrics.calibration import Calibration
from rocauc_core.metrics.cutoffs import Cutoff
from rocauc_core.metrics.delong import SMALL_CLASS, AucEstimate, Comparison, Verdict
from rocauc_core.metrics.overlap import Overlap
from rocauc_core.metrics.thresholds import shortened
from rocauc_core.present.figures import Range, count, decimal, exact, p_value, percent, times
from rocauc_core.review import ModelReview, Review


def auc_range(estimate: AucEstimate) -> Range:
    if estimate.ci is None:
        return Range(None, "decimal", _("An interval needs at least two rows in each class."))
    return Range(estimate.ci, "decimal", no_variation())


def no_variation() -> str:
    return _("These rows show no variation to measure. That does not make the result certain.")


def too_small(*estimates: AucEstimate) -> str | None:
    if not any(estimate.is_small for estimate in estimates):
        return None
    if all(min(estimate.positives, estimate.n - estimate.positives) >= SMALL_CLASS for estimate in estimates):
        return _(
            "Uneven weights make a class count for fewer than {least} cases, so this is only a rough guide.",
            least=SMALL_CLASS,
        )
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
        if (
            re.fullmatch(r"-?9{2,}", exact(code))
            and len(others) > 2
            and np.abs(others - code).min() / 2 > np.ptp(others / 2)
        ):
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
    if not model.estimate.is_below_half:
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


def population(model: ModelReview) -> str | None:
    """Whom "flagged" and cost are about, where that is not the rows of the matrix."""
    size = count(model.mailing.population)
    if model.settings.list_size is not None:
        return _("The number flagged and any cost are for a list of {size}.", size=size)
    if model.settings.prevalence is not None:
        return _("The number flagged and any cost are for {size} cases at the true share of positives.", size=size)
    return None


def missing_band(bands: Bands | None) -> str | None:
    if bands is None or len(bands.fpr):
        return None
    return _("These rows are too few for a band around the curve.")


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


def threshold_text(model: ModelReview) -> str:
    return exact(shown_threshold(model, model.threshold))


def equal_optima(model: ModelReview, cutoff: Cutoff) -> str:
    if not len(cutoff.equally_good):
        return ""
    shown = [exact(value) for value in shortened(model.sample, cutoff.equally_good[:3])]
    others = listed([*shown, *[""] * (len(cutoff.equally_good) - len(shown))], 3)
    return _("Equally good, but flagging more: {thresholds}.", thresholds=others)


def verdict(a: str, b: str, test: Comparison) -> str:
    return _verdict(a, b, test.verdict, test.difference, _p_text(test.p))


def _p_text(p: float) -> str:
    return (f"p {p_value(p)}" if p < 0.001 else f"p = {p_value(p)}").replace(" ", "\N{NO-BREAK SPACE}")


def _verdict(a: str, b: str, found: Verdict, difference: float, p: str) -> str:
    """Plain words for a test. "Not significant" is never "equal"."""
    better, worse = (quoted(name) for name in ((a, b) if difference >= 0 else (b, a)))
    values = {"better": better, "worse": worse, "gap": decimal(abs(difference)), "p": p}
    return {
        "no_shared_class": _(
            "{better} and {worse} cannot be compared: the rows that both scored lack a class.", **values
        ),
        "untestable": _(
            "The AUCs of {better} and {worse} differ by {gap}, but these rows are too few or too alike to test that.",
            **values,
        ),
        "identical": _(
            "{better} and {worse} rank these rows equally well. Other rows might still tell them apart.", **values
        ),
        "different": _(
            "{better} ranks better than {worse}: its AUC is {gap} higher, more than chance explains ({p}).", **values
        ),
        "fragile": _(
            "These data cannot tell {better} from {worse}: their AUCs differ by {gap}, but the test ({p}) rests on too "
            "few cases to be trusted.",
            **values,
        ),
        "unclear": _(
            "These data cannot tell {better} from {worse}: a gap in AUC of {gap} could be chance ({p}). That does not "
            "show that they are equal.",
            **values,
        ),
    }[found]


def direction_first(models: Iterable[ModelReview]) -> str:
    return _(
        "No model is named better while an AUC is below 0.5: {models}. Such a score may run the other way, so settle "
        "its direction first.",
        models=listed(f"{quoted(model.name)} ({decimal(model.estimate.auc)})" for model in models),
    )


def comparison_headline(review: Review) -> str:
    pair = review.leading_pair
    if pair.verdict == "backwards":
        return direction_first(pair.backwards)
    p = _p_text(pair.p_holm)
    p = _("{p} after Holm's correction", p=p) if len(review.models) > 2 else p
    return _verdict(pair.a.name, pair.b.name, pair.verdict, pair.test.difference, p)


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
