"""The methods paragraph of a shared review, written from the settings in force."""

import platform
from importlib.metadata import version

from rocauc_core import __version__
from rocauc_core.errors import quoted
from rocauc_core.i18n import _
from rocauc_core.metrics.bootstrap import SEED, Bands
from rocauc_core.present import findings
from rocauc_core.present.figures import count, exact
from rocauc_core.review import Review


def methods(review: Review, bands: Bands | None) -> list[str]:
    model, settings = review.active, review.settings
    sentences = [
        _(
            "The score {score} was judged against the label {label}, with {positive} as the positive class.",
            score=quoted(model.name),
            label=quoted(review.predictions.label),
            positive=quoted(review.predictions.positive),
        ),
        findings.rule_of_threshold(model),
        _("The threshold is {threshold}.", threshold=findings.threshold_text(model)),
        _("The AUC counts ties as half, and its 95% interval is DeLong's.")
        if model.estimate.ci_method != "logit_score"
        else _(
            "The AUC counts ties as half. DeLong's plain interval would cover too rarely here, so the 95% interval has "
            "the wider ends of DeLong's on the logit scale and a score interval with Hanley and McNeil's variance."
        ),
        _(
            "Rates have Wilson intervals and likelihood ratios log intervals. Average precision is step-wise. A cut "
            "through tied scores counts pro rata."
        ),
        None
        if settings.prevalence is None
        else _("At the true share, precision and NPV have Mercaldo's logit intervals instead."),
        _("Suggested cut-offs were chosen on these same rows, so their results are optimistic."),
        findings.correction(review),
    ]
    if bands:
        sentences.append(
            _(
                "The ROC band and the intervals of average precision and partial AUC are percentiles of {replicates} "
                "stratified bootstrap resamples (seed {seed}). The band is at least as wide as Wilson's interval, and "
                "none is given where the cases are too few.",
                replicates=count(bands.replicates),
                seed=SEED,
            )
        )
    else:
        sentences.append(_("No resampling was used (its seed would be {seed}).", seed=SEED))
    if costs := review.rules.get("min_cost"):
        sentences.append(
            _("A false alarm costs {alarm} and a miss {miss}.", alarm=exact(costs.false_alarm), miss=exact(costs.miss))
        )
    if settings.list_size:
        sentences.append(
            _(
                "The number flagged, cost and mailing figures are scaled to a list of {size}.",
                size=count(settings.list_size),
            )
        )
    if economics := model.economics:
        sentences.append(
            _(
                "The campaign has a cost per item of {item}, a value per response of {value}, a fixed cost of {fixed} "
                "and a budget of {budget}.",
                item=exact(economics.cost_per_item),
                value=quoted(settings.value_column)
                if settings.value_column
                else exact(settings.value_per_response or 0),
                fixed=exact(economics.fixed_cost),
                budget=_("any size") if economics.budget is None else exact(economics.budget),
            )
        )
    if len(review.models) > 1:
        sentences.append(
            _(
                "Models were compared by DeLong's two-sided test: paired on the rows that both scored, unpaired where "
                "they share none, and with Holm's correction where there are more than two."
            )
        )
    if model.sample.is_probability:
        sentences.append(
            _("Calibration slope and intercept come from one logistic regression on the logit of the score.")
        )
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "polars"))
    return [
        " ".join(filter(None, sentences)),
        _("Software: {versions}.", versions=f"rocauc {__version__}, Python {platform.python_version()}, {libraries}"),
        *(
            _("SHA-256 of {file}: {digest}", file=quoted(file.name), digest=file.sha256)
            for file in review.dataset.files
        ),
    ]
