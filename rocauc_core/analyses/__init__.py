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
from rocauc_core.settings import SectionName


@dataclass(frozen=True)
class Analysis:
    """Its functions take one model or, where it is `of_review`, the whole review."""

    section: SectionName
    blocks: Callable[[Any], Blocks]
    results: Callable[[Any], Record] = lambda _subject: {}  # what it adds to the JSON
    table: Callable[[Any], Table] | None = None  # its data frame, where that is not its first table
    needs: str = ""  # what it takes to apply
    of_review: bool = False
    page: str | None = None  # its file in pages/


def section_titles() -> dict[SectionName, str]:
    return {
        "summary": _("Conclusion"),
        "classes": _("Classes"),
        "threshold": _("ROC and threshold"),
        "mailing": _("Gain and mailing"),
        "compare": _("Compare"),
        "calibration": _("Calibration"),
        "stability": _("Stability"),
        "weak_spots": _("Weak spots"),
        "segments": _("Segments"),
        "account": _("Account of rows"),
        "methods": _("Methods"),
    }


def analyses() -> dict[str, Analysis]:
    A, costs, rival = Analysis, _("a cost per item and a value per response"), _("a second model")
    probabilities, many, dates = _("probabilities as scores"), _("more than two classes"), _("a column of dates")
    return {
        "summary": A("summary", summary.blocks, summary.results, summary.table),
        "classes": A("classes", classes.blocks, classes.results, classes.table, many, of_review=True, page="classes"),
        "roc": A("threshold", roc.blocks, table=roc.table, page="roc"),
        "threshold": A("threshold", threshold.blocks, threshold.results),
        "cutoffs": A("threshold", cutoffs.blocks, cutoffs.results),
        "precision_recall": A("threshold", precision_recall.blocks, precision_recall.results),
        "uplift": A("mailing", uplift.blocks, uplift.results, uplift.table, _("a control group")),
        "gain": A("mailing", gain.blocks, gain.results, gain.table, page="gain"),
        "deciles": A("mailing", gain.decile_blocks, gain.decile_results),
        "campaign": A("mailing", campaign.blocks, campaign.results, campaign.table, costs),
        "compare": A(
            "compare", compare.blocks, compare.results, compare.differences, rival, of_review=True, page="compare"
        ),
        "calibration": A(
            "calibration",
            calibration.blocks,
            calibration.results,
            calibration.groups,
            probabilities,
            page="calibration",
        ),
        "decision_curve": A(
            "calibration", calibration.decision_blocks, table=calibration.decision_table, needs=probabilities
        ),
        "periods": A("stability", periods.blocks, periods.results, periods.table, dates, page="stability"),
        "splits": A("stability", splits.blocks, splits.results, splits.table, _("a split column")),
        "folds": A("stability", folds.blocks, folds.results, folds.table, _("a fold column")),
        "weak_spots": A("weak_spots", weak_spots.blocks, weak_spots.results, weak_spots.table, page="weak_spots"),
        "segments": A("segments", segments.blocks, segments.results, segments.table, _("a segment column")),
        "account": A("account", account.blocks, account.results, of_review=True),
        "methods": A("methods", methods.blocks, methods.results, of_review=True),
    }
