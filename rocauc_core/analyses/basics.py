"""What several analyses say: about an AUC's interval, and about whom the numbers stand for."""

from rocauc_core.blocks import Record, fields
from rocauc_core.errors import quoted
from rocauc_core.formatting import Range, count, exact, percent
from rocauc_core.i18n import _
from rocauc_core.metrics.delong import SMALL_CLASS, AucEstimate
from rocauc_core.review import ModelReview, Review

CELLS = ("tp", "fp", "fn", "tn")


def no_variation() -> str:
    return _("These rows show no variation to measure. That does not make the result certain.")


def auc_range(estimate: AucEstimate) -> Range:
    reason = no_variation() if estimate.ci else _("An interval needs at least two rows in each class.")
    return Range(estimate.ci, "decimal", reason)


def auc_record(estimate: AucEstimate) -> Record:
    interval = auc_range(estimate)
    return fields(estimate, "n", "positives", "auc") | {
        "auc_ci": estimate.ci,
        "auc_ci_method": estimate.ci_method,
        "delong_ci": estimate.delong_ci,
        "auc_ci_note": None if interval.is_defined else interval.reason,
        "small_sample": estimate.is_small,
    }


def too_small(*estimates: AucEstimate) -> str | None:
    if not any(estimate.is_small for estimate in estimates):
        return None
    if any(estimate.subjects for estimate in estimates):
        return _("With fewer than {least} subjects in a class, this is only a rough guide.", least=SMALL_CLASS)
    if all(min(estimate.positives, estimate.n - estimate.positives) >= SMALL_CLASS for estimate in estimates):
        return _(
            "Uneven weights make a class count for fewer than {least} cases, so this is only a rough guide.",
            least=SMALL_CLASS,
        )
    return _("With fewer than {least} cases in a class, this is only a rough guide.", least=SMALL_CLASS)


def correction(review: Review) -> str | None:
    """Says that numbers stand for a population, wherever they do."""
    parts = []
    if weight := review.dataset.columns.weight:
        parts.append(_("Every figure is weighted by the column {column}.", column=quoted(weight)))
    if (prevalence := review.settings.prevalence) is not None:
        parts.append(
            _(
                "Corrected to a true share of positives of {share}: precision, NPV, F1, the number flagged, lift, "
                "cost, profit and calibration. A confusion matrix keeps the sample's own counts.",
                share=percent(prevalence),
            )
        )
    return " ".join(parts) or None


def population(model: ModelReview) -> str | None:
    """Whom "flagged" and cost are about, where that is not the rows of the matrix."""
    size = count(model.mailing.population)
    if model.list_size is not None:
        return _("The number flagged and any cost are for a list of {size}.", size=size)
    if model.settings.prevalence is not None:
        return _("The number flagged and any cost are for {size} cases at the true share of positives.", size=size)
    return None


def rule_of_threshold(model: ModelReview) -> str:
    if model.lower:
        return _("A row is called positive when its score is at or below the threshold.")
    return _("A row is called positive when its score is at or above the threshold.")


def threshold_text(model: ModelReview) -> str:
    return exact(model.shown(model.threshold))
