"""What was read, and what became of every row."""

import numpy as np

from rocauc_core.blocks import Blocks, Record, Table, fields
from rocauc_core.errors import quoted
from rocauc_core.i18n import _
from rocauc_core.predictions import Reason
from rocauc_core.review import Review
from rocauc_core.settings import DESIGN_ROLES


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


def results(review: Review) -> Record:
    columns, parts = review.dataset.columns, review.predictions.parts
    inferences = [
        fields(each, "kind", "columns", "values") | {"text": each.sentence()} for each in review.dataset.inferences
    ]
    return {
        "label": review.predictions.label,
        "positive": review.predictions.positive or None,
        "control": columns.control,
        "count": columns.count or None,
        "weight": columns.weight or None,
        **{str(role): getattr(columns, role) or None for role in DESIGN_ROLES},
        "evaluated_on": parts and parts.values[parts.evaluated],
        "chosen_on": parts and parts.values[parts.chosen],
        "prevalence": review.settings.prevalence,
        "inferences": inferences,
    }


def blocks(review: Review) -> Blocks:
    models, sheet = review.models if review.has_rivals else review.detailed, review.dataset.table.reading.sheet
    rows: list[Record] = [{"": _("Used")} | {model.name: model.rows_used for model in models}]
    if review.predictions.parts:
        others = {each.name: np.count_nonzero(~np.isnan(each.model.all_scores)) - each.rows_used for each in models}
        rows.append({"": _("In other parts"), **others})
    if models[0].has_control:
        rows.append({"": _("In the control group")} | {model.name: model.model.controls for model in models})
    for reason in dict.fromkeys(reason for model in models for reason in model.model.excluded):
        rows.append(
            {"": reason_text(reason)} | {each.name: len(each.model.excluded.get(reason, ())) for each in models}
        )
    names = {"": _("Rows")} | {
        model.name: _("Number") if review.predictions.classes else model.name for model in models
    }
    yield Table(_("Account of rows"), list(names), rows, names, [sheet and _("Sheet: {name}", name=quoted(sheet))])
