"""The vocabulary, explained once."""

from rocauc_core.i18n import _
from rocauc_core.metrics.cutoffs import Rule
from rocauc_core.predictions import Reason
from rocauc_core.present.figures import Term, count, percent


def terms() -> dict[str, Term]:
    return {
        "auc": Term(_("AUC"), _("The area under the ROC curve: 1 is a perfect ranking, and 0.5 is guessing.")),
        "threshold": Term(_("Threshold"), _("The score at which a row starts to be called positive.")),
        "tp": Term(_("True positives"), _("Positives that were flagged.")),
        "fn": Term(_("False negatives"), _("Misses: positives that were not flagged.")),
        "fp": Term(_("False positives"), _("False alarms: negatives that were flagged.")),
        "tn": Term(_("True negatives"), _("Negatives that were not flagged.")),
        "flagged": Term(_("Flagged"), _("How many rows the threshold calls positive.")),
        "cost": Term(_("Cost"), _("The total cost of false alarms and misses.")),
        "precision": Term(_("Precision"), _("Of the rows flagged, the share that are positive (PPV).")),
        "recall": Term(
            _("Recall"), _("Of the positives, the share that are flagged (sensitivity, or true positive rate).")
        ),
        "f1": Term(_("F1"), _("The harmonic mean of precision and recall: high only when both are.")),
        "fpr": Term(_("False positive rate"), _("Of the negatives, the share that are flagged (false positive rate).")),
        "specificity": Term(_("Specificity"), _("Of the negatives, the share that are not flagged.")),
        "npv": Term(_("NPV"), _("Negative predictive value: of the rows not flagged, the share that are negative.")),
        "accuracy": Term(_("Accuracy"), _("The share of all rows that are called correctly.")),
        "mcc": Term(_("MCC"), _("Matthews correlation between verdict and label: 1 is perfect, and 0 is guessing.")),
        "lr+": Term(_("Positive likelihood ratio"), _("What being flagged multiplies the odds of being positive by.")),
        "lr-": Term(
            _("Negative likelihood ratio"), _("What not being flagged multiplies the odds of being positive by.")
        ),
        "interval": Term(_("95% interval"), _("The values that the data leave plausible. More rows make it narrower.")),
        "ap": Term(
            _("Average precision"), _("Precision averaged over all positives. Guessing scores the share of positives.")
        ),
        "gini": Term(_("Gini"), _("Twice the AUC, less one: 1 is perfect, and 0 is guessing.")),
        "ks": Term(_("KS"), _("The widest gap between the true and the false positive rate.")),
        "pauc": Term(_("Partial AUC"), _("The area under the curve up to a chosen false positive rate.")),
        "mcclish": Term(
            _("Partial AUC, McClish"), _("The partial AUC rescaled so that 1 is perfect and 0.5 is guessing.")
        ),
        "lift": Term(_("Lift"), _("Responses as a multiple of what random mailing brings.")),
        "roi": Term(_("ROI"), _("Return on investment: profit as a share of what is spent.")),
        "p": Term(_("p-value"), _("How often chance alone would give a difference this large.")),
        "holm": Term(_("p-value, Holm"), _("The p-value corrected for making several comparisons.")),
        "brier": Term(_("Brier score"), _("The mean squared gap between probability and outcome. Lower is better.")),
        "log_loss": Term(_("Log loss"), _("A penalty that grows with confident mistakes. Lower is better.")),
        "slope": Term(
            _("Calibration slope"), _("Ideally 1. Below 1 the probabilities are too extreme, above 1 too timid.")
        ),
        "intercept": Term(
            _("Calibration intercept"), _("Ideally 0. It is fitted together with the slope, on the logit scale.")
        ),
        "net_benefit": Term(
            _("Net benefit"), _("True positives per head, less false positives weighted by the threshold's odds.")
        ),
    }


def rule_term(rule: Rule) -> Term:
    share, most_recall = percent(rule.limit), _("The highest recall within this limit.")
    return {
        "youden": Term(_("Youden"), _("The highest sum of recall and specificity.")),
        "top_left": Term(_("Nearest top left"), _("The point of the curve closest to a perfect model.")),
        "f1": Term(_("Best F1"), _("The best balance of precision and recall.")),
        "min_cost": Term(_("Lowest cost"), _("The lowest total cost of false alarms and misses.")),
        "min_recall": Term(
            _("Recall at least {share}", share=share), _("The fewest rows flagged that reach this recall.")
        ),
        "min_specificity": Term(_("Specificity at least {share}", share=share), most_recall),
        "min_precision": Term(_("Precision at least {share}", share=share), most_recall),
        "max_flagged": Term(_("At most {count} flagged", count=count(rule.limit)), most_recall),
    }[rule.goal]


def reason_text(reason: Reason) -> str:
    return {
        Reason.TOTAL: _("Totals row"),
        Reason.HEADER: _("Repeated header"),
        Reason.DUPLICATE_ID: _("Id occurs more than once"),
        Reason.MISSING_ID: _("No id"),
        Reason.UNMATCHED_ID: _("Id is not matched in the other file"),
        Reason.MISSING_LABEL: _("No label"),
        Reason.LEFT_OUT: _("Label value left out"),
        Reason.MISSING_SCORE: _("No score"),
        Reason.MISSING_WEIGHT: _("No count or weight"),
        Reason.ZERO_WEIGHT: _("Count or weight is zero"),
    }[reason]
