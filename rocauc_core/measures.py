"""Each measure once: its key in the JSON and in data frames, its name, its format and its meaning."""

from dataclasses import dataclass, replace
from functools import cache

from rocauc_core.formatting import Kind
from rocauc_core.i18n import _, language


@dataclass(frozen=True)
class Measure:
    name: str
    kind: Kind = "count"
    meaning: str = ""
    undefined: str = ""  # why it can be a dash
    is_interval: bool = False

    def __str__(self) -> str:
        return self.name


def measure(key: str) -> Measure:
    """A key that ends in `_ci` is the interval of the measure before it."""
    if not key.endswith("_ci"):
        return _measures(language.get())[key]
    meaning = _("The values that the data leave plausible. More rows make it narrower.")
    return replace(measure(key.removesuffix("_ci")), name=_("95% interval"), meaning=meaning, is_interval=True)


@cache
def _measures(_language: str) -> dict[str, Measure]:
    empty_cell = _("Undefined: a cell of the matrix that it needs is empty.")
    one_class = _("Undefined: these rows hold only one class, or have no labels yet.")
    separated = _("Undefined: the two classes' scores do not overlap.")
    untestable = _("These rows are too few or too alike for a test.")
    one_group = _("Undefined: these rows are all mailed, or all held out.")
    M = Measure
    return {
        # At a threshold
        "threshold": M(_("Threshold"), "exact", _("The score at which a row starts to be called positive.")),
        "tp": M(_("True positives"), "count", _("Positives that were flagged.")),
        "fn": M(_("False negatives"), "count", _("Misses: positives that were not flagged.")),
        "fp": M(_("False positives"), "count", _("False alarms: negatives that were flagged.")),
        "tn": M(_("True negatives"), "count", _("Negatives that were not flagged.")),
        "flagged": M(_("Flagged"), "count", _("How many rows the threshold calls positive.")),
        "cost": M(_("Cost"), "money", _("The total cost of false alarms and misses.")),
        "precision": M(
            _("Precision"),
            "percent",
            _("Of the rows flagged, the share that are positive (PPV)."),
            _("Undefined: no row is flagged."),
        ),
        "recall": M(
            _("Recall"),
            "percent",
            _("Of the positives, the share that are flagged (sensitivity, or true positive rate)."),
            one_class,
        ),
        "f1": M(_("F1"), "decimal", _("The harmonic mean of precision and recall: high only when both are.")),
        "fpr": M(
            _("False positive rate"),
            "percent",
            _("Of the negatives, the share that are flagged (false positive rate)."),
            one_class,
        ),
        "specificity": M(_("Specificity"), "percent", _("Of the negatives, the share that are not flagged.")),
        "npv": M(
            _("NPV"),
            "percent",
            _("Negative predictive value: of the rows not flagged, the share that are negative."),
            _("Undefined: every row is flagged."),
        ),
        "accuracy": M(_("Accuracy"), "percent", _("The share of all rows that are called correctly.")),
        "balanced_accuracy": M(_("Balanced accuracy"), "percent", _("The mean of recall and specificity.")),
        "mcc": M(
            _("MCC"),
            "decimal",
            _("Matthews correlation between verdict and label: 1 is perfect, and 0 is guessing."),
            empty_cell,
        ),
        "positive_likelihood": M(
            _("Positive likelihood ratio"),
            "times",
            _("What being flagged multiplies the odds of being positive by."),
            empty_cell,
        ),
        "negative_likelihood": M(
            _("Negative likelihood ratio"),
            "times",
            _("What not being flagged multiplies the odds of being positive by."),
            empty_cell,
        ),
        "net_benefit": M(
            _("Net benefit"),
            "decimal",
            _("True positives per head, less false positives weighted by the threshold's odds."),
        ),
        "youden": M(_("Youden index"), "decimal"),
        # Over all thresholds
        "n": M(_("Cases")),
        "positives": M(_("Positives")),
        "auc": M(
            _("AUC"),
            "decimal",
            _("The area under the ROC curve: 1 is a perfect ranking, and 0.5 is guessing."),
            one_class,
        ),
        "auc_elsewhere": M(_("AUC elsewhere"), "decimal"),
        "average_precision": M(
            _("Average precision"),
            "decimal",
            _("Precision averaged over all positives. Guessing scores the share of positives."),
        ),
        "gini": M(_("Gini"), "decimal", _("Twice the AUC, less one: 1 is perfect, and 0 is guessing."), one_class),
        "ks": M(_("KS"), "decimal", _("The widest gap between the true and the false positive rate."), one_class),
        "partial_raw": M(
            _("Partial AUC"), "decimal", _("The area under the curve up to a chosen false positive rate.")
        ),
        "partial_standardized": M(
            _("Partial AUC, McClish"),
            "decimal",
            _("The partial AUC rescaled so that 1 is perfect and 0.5 is guessing."),
        ),
        "difference": M(_("Difference in AUC"), "decimal", "", untestable),
        "p": M(_("p-value"), "p", _("How often chance alone would give a difference this large."), untestable),
        "p_holm": M(_("p-value, Holm"), "p", _("The p-value corrected for making several comparisons."), untestable),
        # Several classes
        "macro": M(_("Macro"), "decimal", _("The mean of the classes' AUCs, each against the rest.")),
        "weighted": M(_("Weighted"), "decimal", _("The same mean, with larger classes counting for more.")),
        "hand_till": M(_("Hand–Till"), "decimal", _("The mean AUC of all pairs of classes, whatever their sizes.")),
        # Over time
        "psi": M(
            _("PSI"),
            "decimal",
            _(
                "Population stability index: how far the scores' distribution has moved. From 0.1 on, it is a clear "
                "shift."
            ),
        ),
        "positive_rate": M(_("Share of positives"), "percent", "", one_class),
        "mean_score": M(_("Mean score"), "decimal"),
        "flagged_share": M(
            _("Share flagged"), "percent", _("Of all rows, the share that the threshold calls positive.")
        ),
        # Mailing
        "decile": M(_("Decile")),
        "mailed": M(_("Mailed")),
        "scored": M(_("In score order")),
        "random": M(_("At random")),
        "responses": M(_("Responses")),
        "rate": M(_("Response rate"), "percent"),
        "lift": M(_("Lift"), "times", _("Responses as a multiple of what random mailing brings.")),
        "captured": M(_("Share of responses so far"), "percent"),
        "cumulative_lift": M(_("Lift so far"), "times"),
        "per_person": M(
            _("Extra per person"), "percent", _("The mailed rows' response rate, less the controls'."), one_group
        ),
        "extra": M(
            _("Extra responses"), "count", _("Responses that would not have come without the mailing."), one_group
        ),
        "extra_random": M(_("At random")),
        "spend": M(_("Spend"), "money"),
        "profit": M(_("Profit"), "money"),
        "random_profit": M(_("Profit at random"), "money"),
        "roi": M(
            _("ROI"),
            "percent",
            _("Return on investment: profit as a share of what is spent."),
            _("Undefined: nothing is spent."),
        ),
        # Calibration
        "predicted": M(_("Predicted probability"), "percent"),
        "observed": M(_("Observed share"), "percent"),
        "brier": M(
            _("Brier score"), "decimal", _("The mean squared gap between probability and outcome. Lower is better.")
        ),
        "log_loss": M(_("Log loss"), "decimal", _("A penalty that grows with confident mistakes. Lower is better.")),
        "slope": M(
            _("Calibration slope"),
            "decimal",
            _("Ideally 1. Below 1 the probabilities are too extreme, above 1 too timid."),
            separated,
        ),
        "intercept": M(
            _("Calibration intercept"),
            "decimal",
            _("Ideally 0. It is fitted together with the slope, on the logit scale."),
            separated,
        ),
    }
