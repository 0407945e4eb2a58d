"""The Learn page's tables and sentences."""

from rocauc_core.i18n import _
from rocauc_core.metrics.lesson import Walk
from rocauc_core.present.figures import Cell, Figure, Grid, decimal


def _fractions(steps: Walk, step: int) -> tuple[str, str]:
    """TPR and FPR, unreduced, so that the counts stay visible."""
    at = steps.points
    return f"{at.tp[step]:.0f}/{at.tp[-1]:.0f}", f"{at.fp[step]:.0f}/{at.fp[-1]:.0f}"


def verdicts(labels: list[int], scores: list[float], threshold: float) -> Grid:
    names = {
        (1, True): _("True positive"),
        (0, True): _("False positive"),
        (1, False): _("False negative"),
        (0, False): _("True negative"),
    }
    rows: list[list[Cell]] = [
        [
            Figure(score, "exact"),
            Figure(label, "count"),
            f"● {_('Positive')}" if score >= threshold else f"○ {_('Negative')}",
            names[label, bool(score >= threshold)],
        ]
        for score, label in sorted(zip(scores, labels, strict=True), reverse=True)
    ]
    return Grid(_("Verdict"), [_("Score"), _("Label"), _("Called"), _("Verdict")], rows)


def point_sentence(steps: Walk, step: int) -> str:
    tpr, fpr = _fractions(steps, step)
    return _("TPR is {tpr} and FPR is {fpr}. That is one point of the curve.", tpr=tpr, fpr=fpr)


def pieces(steps: Walk) -> Grid:
    rows: list[list[Cell]] = [
        [
            Figure(threshold, "exact") if step else _("Flag nobody"),
            *_fractions(steps, step),
            f"{steps.widths[step]:.3g} × {steps.heights[step]:.3g} = {decimal(steps.pieces[step])}"
            if steps.widths[step]
            else "",
            Figure(steps.area_so_far[step], "decimal"),
        ]
        for step, threshold in enumerate(steps.points.threshold)
    ]
    return Grid(_("The area, piece by piece"), [_("Threshold"), _("TPR"), _("FPR"), _("Piece"), _("Area so far")], rows)


def code(labels: list[int], scores: list[float]) -> str:
    return f"""from sklearn.metrics import roc_auc_score, roc_curve

labels = {labels}
scores = {scores}

fpr, tpr, thresholds = roc_curve(labels, scores, drop_intermediate=False)
print(thresholds, tpr, fpr)
print(roc_auc_score(labels, scores))"""
