"""The methods paragraph, written from the settings in force."""

from collections.abc import Iterator

from rocauc_core.analyses import campaign, cutoffs, folds
from rocauc_core.analyses.basics import correction, rule_of_threshold, threshold_text
from rocauc_core.blocks import Record
from rocauc_core.errors import quoted
from rocauc_core.formatting import count, exact
from rocauc_core.i18n import _
from rocauc_core.metrics.resampling import SEED
from rocauc_core.review import ModelReview, Review


def _of_model(model: ModelReview) -> Iterator[str]:
    yield _(
        "The score {score} was judged against the label {label}, with {positive} as the positive class.",
        score=quoted(model.name),
        label=quoted(model.predictions.label),
        positive=quoted(model.predictions.positive),
    )
    yield rule_of_threshold(model)
    yield _("The threshold is {threshold}.", threshold=threshold_text(model))
    if model.estimate.ci_method == "logit_score":
        yield _(
            "The AUC counts ties as half. DeLong's plain interval would cover too rarely here, so the 95% interval has "
            "the wider ends of DeLong's on the logit scale and a score interval with Hanley and McNeil's variance."
        )
    else:
        yield _("The AUC counts ties as half, and its 95% interval is DeLong's.")
    yield from filter(None, [folds.method(model)])
    if bands := model.bands:
        yield _(
            "The ROC band and the intervals of average precision and partial AUC are percentiles of {replicates} "
            "stratified bootstrap resamples (seed {seed}). The band is at least as wide as Wilson's interval, and "
            "none is given where the cases are too few.",
            replicates=count(bands.replicates),
            seed=SEED,
        )


def _of_all(review: Review) -> Iterator[str]:
    settings = review.settings
    yield _(
        "Rates have Wilson intervals and likelihood ratios log intervals. Average precision is step-wise. A cut "
        "through tied scores counts pro rata."
    )
    if settings.prevalence is not None:
        yield _("At the true share, precision and NPV have Mercaldo's logit intervals instead.")
    optimistic = _("Suggested cut-offs were chosen on these same rows, so their results are optimistic.")
    yield cutoffs.where_chosen(review.active) or optimistic
    if subject := review.dataset.columns.subject:
        yield _(
            "Rows with the same {column} are one subject: AUCs have Obuchowski's variance for clustered data, rates "
            "have intervals widened by their design effect, and the bootstrap draws whole subjects.",
            column=quoted(subject),
        )
    if review.predictions.dates is not None:
        yield _(
            "A change over time is named where it is beyond chance after Bonferroni's correction over all periods, and "
            "is at least 0.01 in AUC or 0.1 in PSI."
        )
    if settings.weak_spots:
        yield _(
            "A weak spot is a value or range of one or two columns whose AUC is at least 0.05 lower than elsewhere, "
            "and beyond chance after Bonferroni's correction for all places tried."
        )
    yield from filter(None, [correction(review)])
    if costs := settings.rules.get("min_cost"):
        yield _(
            "A false alarm costs {alarm} and a miss {miss}.", alarm=exact(costs.false_alarm), miss=exact(costs.miss)
        )
    if size := settings.list_size:
        yield _("The number flagged, cost and mailing figures are scaled to a list of {size}.", size=count(size))
    if prices := campaign.economics(review.active):
        yield _(
            "The campaign has a cost per item of {item}, a value per response of {value}, a fixed cost of {fixed} "
            "and a budget of {budget}.",
            item=exact(prices.cost_per_item),
            value=quoted(settings.value_column) if settings.value_column else exact(settings.value_per_response or 0),
            fixed=exact(prices.fixed_cost),
            budget=_("any size") if prices.budget is None else exact(prices.budget),
        )
    if review.predictions.classes:
        yield _(
            "Each class is judged against all others. The macro and weighted AUCs are the plain and the size-weighted "
            "mean of those, and Hand and Till's is the mean over pairs of classes. Their intervals come from each "
            "row's "
            "influence, as DeLong's does."
        )
    if review.active.has_control:
        yield _(
            "Extra responses are the number mailed times the gap in response rate between mailed and held-out rows "
            "among as many of the best of both. The plan is the best of 20 numbers whose profit is beyond chance, and "
            "its profit is given at least one standard error low."
        )
    if review.has_rivals:
        yield _(
            "Models were compared by DeLong's two-sided test: paired on the rows that both scored, unpaired where "
            "they share none, and with Holm's correction where there are more than two."
        )
    if any(model.is_probability for model in review.models):
        yield _("Calibration slope and intercept come from one logistic regression on the logit of the score.")


def blocks(review: Review) -> list[str]:
    return [*(" ".join(_of_model(model)) for model in review.detailed), " ".join(_of_all(review))]


def results(review: Review) -> Record:
    return {"methods": blocks(review)}
