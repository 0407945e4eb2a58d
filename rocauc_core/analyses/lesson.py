"""The Learn page's tables and charts."""

from rocauc_core.analyses.roc import curve, on_roc_axes
from rocauc_core.blocks import Chart, Series, Table
from rocauc_core.formatting import decimal, exact
from rocauc_core.i18n import _
from rocauc_core.metrics.area import auc
from rocauc_core.metrics.confusion import Confusion
from rocauc_core.metrics.lesson import Walk, walk
from rocauc_core.metrics.ranking import Ranking


def _fractions(steps: Walk, step: int) -> dict[str, str]:
    """Unreduced, so that the counts stay visible."""
    at = steps.points
    return {"tpr": f"{at.tp[step]:.0f}/{at.tp[-1]:.0f}", "fpr": f"{at.fp[step]:.0f}/{at.fp[-1]:.0f}"}


def verdicts(labels: list[int], scores: list[float], threshold: float) -> Table:
    called = f"○ {_('Negative')}", f"● {_('Positive')}"
    names = (_("True negative"), _("False positive")), (_("False negative"), _("True positive"))
    rows = [
        {
            "score": exact(score),
            "label": label,
            "called": called[score >= threshold],
            "verdict": names[label][score >= threshold],
        }
        for score, label in sorted(zip(scores, labels, strict=True), reverse=True)
    ]
    headers = {"score": _("Score"), "label": _("Label"), "called": _("Called"), "verdict": _("Verdict")}
    return Table(_("Verdict"), list(headers), rows, headers)


def point_sentence(steps: Walk, step: int) -> str:
    return _("TPR is {tpr} and FPR is {fpr}. That is one point of the curve.", **_fractions(steps, step))


def pieces(steps: Walk) -> Table:
    rows = [
        _fractions(steps, step)
        | {"threshold": threshold if step else _("Flag nobody"), "area": decimal(steps.area_so_far[step])}
        | {"piece": f"{width:.3g} × {steps.heights[step]:.3g} = {decimal(steps.pieces[step])}" if width else ""}
        for step, (threshold, width) in enumerate(zip(steps.points.threshold, steps.widths, strict=True))
    ]
    headers = {"tpr": _("TPR"), "fpr": _("FPR"), "piece": _("Piece"), "area": _("Area so far")}
    return Table(_("The area, piece by piece"), ["threshold", *headers], rows, headers)


def progress_chart(steps: Walk, step: int) -> Chart:
    """The curve up to one of its points."""
    at = steps.points
    so_far = Confusion(*(values[: step + 1] for values in (at.threshold, at.tp, at.fp, at.tn, at.fn)))
    here = Series(_("This threshold"), at.fpr[[step]], at.recall[[step]], "ring")
    return on_roc_axes(_("The curve so far"), [curve(_("Points so far"), so_far, "line", 0), here], 360)


def pieces_chart(steps: Walk) -> Chart:
    at = steps.points
    series = [
        Series(
            decimal(steps.pieces[end]),
            at.fpr[[end - 1, end - 1, end, end]],
            [0, *at.recall[[end - 1, end]], 0],
            "piece",
        )
        for end in steps.widths.nonzero()[0]
    ]
    whole = curve(_("AUC {auc}", auc=decimal(steps.area_so_far[-1])), at, "line", 0)
    return on_roc_axes(_("The area, piece by piece"), [*series, whole], 360)


def small_chart(title: str, ranking: Ranking, colour: int, height: int = 280) -> Chart:
    name = _("AUC {auc}", auc=decimal(auc(ranking)))
    return on_roc_axes(title, [curve(name, walk(ranking).points, "area", colour)], height)


def code(labels: list[int], scores: list[float]) -> str:
    return f"""from sklearn.metrics import roc_auc_score, roc_curve

labels = {labels}
scores = {scores}

fpr, tpr, thresholds = roc_curve(labels, scores, drop_intermediate=False)
print(thresholds, tpr, fpr)
print(roc_auc_score(labels, scores))"""
