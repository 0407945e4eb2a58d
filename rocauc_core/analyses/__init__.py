"""The one list of analyses. The navigation, the reports and `evaluate()` are made from it, in this order."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rocauc_core.analyses import (
    account,
    calibration,
    campaign,
    classes,
    compare,
    cutoffs,
    folds,
    gain,
    methods,
    periods,
    precision_recall,
    roc,
    segments,
    splits,
    summary,
    threshold,
    uplift,
    weak_spots,
)
from rocauc_core.blocks import Blocks, Record, Table
from rocauc_core.i18n import _


@dataclass(frozen=True)
class Analysis:
    """Its functions take one model or, where it is `of_review`, the whole review."""

    section: str
    blocks: Callable[[Any], Blocks]
    results: Callable[[Any], Record] = lambda _subject: {}  # what it adds to the JSON
    table: Callable[[Any], Table] | None = None  # its data frame, where that is not its first table
    needs: str = ""  # what it takes to apply
    of_review: bool = False
    page: str | None = None  # its file in pages/


def analyses() -> dict[str, Analysis]:
    A, thresholds, mailing, calibrating = Analysis, _("ROC and threshold"), _("Gain and mailing"), _("Calibration")
    costs, column = _("a cost per item and a value per response"), _("a segment column")
    rival, probabilities = _("a second model"), _("probabilities as scores")
    stability = _("Stability")
    return {
        "classes": A(
            _("Classes"),
            classes.blocks,
            classes.results,
            classes.table,
            _("more than two classes"),
            of_review=True,
            page="classes",
        ),
        "summary": A(_("Conclusion"), summary.blocks, summary.results, summary.table),
        "roc": A(thresholds, roc.blocks, table=roc.table, page="roc"),
        "threshold": A(thresholds, threshold.blocks, threshold.results),
        "cutoffs": A(thresholds, cutoffs.blocks, cutoffs.results),
        "precision_recall": A(thresholds, precision_recall.blocks, precision_recall.results),
        "uplift": A(mailing, uplift.blocks, uplift.results, uplift.table, _("a control group")),
        "gain": A(mailing, gain.blocks, gain.results, gain.table, page="gain"),
        "deciles": A(mailing, gain.decile_blocks, gain.decile_results),
        "campaign": A(mailing, campaign.blocks, campaign.results, needs=costs),
        "compare": A(
            _("Compare"), compare.blocks, compare.results, compare.differences, rival, of_review=True, page="compare"
        ),
        "calibration": A(
            calibrating, calibration.blocks, calibration.results, calibration.groups, probabilities, page="calibration"
        ),
        "decision_curve": A(
            calibrating, calibration.decision_blocks, table=calibration.decision_table, needs=probabilities
        ),
        "periods": A(
            stability, periods.blocks, periods.results, periods.table, _("a column of dates"), page="stability"
        ),
        "splits": A(stability, splits.blocks, splits.results, splits.table, _("a split column")),
        "folds": A(stability, folds.blocks, folds.results, folds.table, _("a fold column")),
        "weak_spots": A(_("Weak spots"), weak_spots.blocks, weak_spots.results, weak_spots.table, page="weak_spots"),
        "segments": A(_("Segments"), segments.blocks, segments.results, segments.table, column),
        "account": A(_("Account of rows"), account.blocks, account.results, of_review=True),
        "methods": A(_("Methods"), methods.blocks, methods.results, of_review=True),
    }
