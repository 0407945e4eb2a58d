"""ROC and threshold."""

from functools import partial

import streamlit as st

from rocauc_core.analyses import cutoffs, precision_recall, roc, summary, threshold
from rocauc_core.analyses.basics import CELLS, correction
from rocauc_core.formatting import count
from rocauc_core.i18n import _
from rocauc_core.mailing.rows import as_csv, rows_with_lines
from rocauc_core.measures import measure
from rocauc_core.metrics.cutoffs import Constraint, Goal
from rocauc_core.metrics.thresholds import usable
from rocauc_core.ui import controls, downloads, show
from rocauc_core.ui.row_notes import formulas_in_cell
from rocauc_core.ui.session import workspace

space = workspace()
review, model, rules = space.review, space.model, space.review.settings.rules
advice = summary.useless_start(model)


def answer() -> None:
    show.blocks([summary.headline(model)])
    show.alert("info", summary.odd_scores(model))
    show.alert("info", correction(review))
    if warning := summary.below_chance(model):
        with st.container(horizontal=True, vertical_alignment="center"):
            show.note(warning)
            label = _("Treat higher scores as positive") if model.lower else _("Treat lower scores as positive")
            controls.button(label, space.reverse)


def explorer() -> None:
    with st.container(), show.progress(_("Resampling…")):
        slider = roc.slider(model, logarithmic=space.source.view.get("logarithmic", False))
    with st.container(key="explorer"):
        controls.number(_("Exact threshold"), "threshold", model.shown(model.threshold), space.set_threshold)
        show.draw(slider, space.set_threshold)


def set_constraint(goal: Constraint, limit: float | None) -> None:
    others = {other: value for other, value in space.review.settings.constraints.items() if other != goal}
    space.change(constraints=others if limit is None else others | {goal: limit})


def move_to(goal: Goal) -> None:
    """By the rule as it stands now, which may have been typed just before the click."""
    if (rule := space.review.settings.rules.get(goal)) and (cutoff := space.model.cutoff(rule)):
        space.set_threshold(usable(space.model.sample, cutoff))


def rule_buttons() -> None:
    """Beside the slider that they move."""
    with st.container(key="rules", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(_("Move the threshold to:"), width="content")
        for goal, rule in rules.items():
            cutoff, term = model.cutoff(rule), cutoffs.described(rule)
            controls.button(
                term.name,
                partial(move_to, goal),
                icon=":material/check:" if cutoff and cutoffs.is_in_force(model, cutoff) else None,
                key=f"cutoff.{goal}",
                help=term.meaning if cutoff else _("No threshold reaches this."),
                disabled=cutoff is None,
            )
        if advice:
            show.note(advice)


def suggested_cutoffs() -> None:
    show.table(cutoffs.table(model))
    with controls.section(_("Add costs or a requirement"), "costs"):
        with st.container(horizontal=True):
            controls.amount(_("Cost of a false alarm"), "cost_fp")
            controls.amount(
                _("Cost of a miss"),
                "cost_fn",
                help=_("Where a miss is the worse error, the best threshold flags more."),
            )
        if (review.settings.cost_fp is None) != (review.settings.cost_fn is None):
            show.alert("info", _("Enter the other cost too: the best threshold depends on how the two compare."))
        limits = review.settings.constraints
        shares: dict[Constraint, str] = {
            "min_recall": _("Recall at least (%)"),
            "min_specificity": _("Specificity at least (%)"),
            "min_precision": _("Precision at least (%)"),
        }
        with st.container(horizontal=True):
            for constraint, label in shares.items():
                controls.share(label, constraint, limits.get(constraint), partial(set_constraint, constraint))
            controls.number(
                _("Flag at most"),
                "max_flagged",
                limits.get("max_flagged"),
                partial(set_constraint, "max_flagged"),
                whole=True,
            )
        show.note(_("Each rule gets a row in the table, and a button above the slider."))
        if "min_cost" in rules:
            show.draw(cutoffs.cost_chart(model))


def honest_cutoff() -> None:
    show.note(
        _("A cut-off looks better on the rows that chose it than it will on new ones. Resampling shows by how much.")
    )
    goal = controls.view_choice(_("Rule"), "rule", {goal: cutoffs.described(rule).name for goal, rule in rules.items()})
    with show.progress(_("Resampling…")):
        show.blocks(cutoffs.holding_up(model, rules[goal]))


def rare_events() -> None:
    left, right = st.columns(2, gap="large")
    with left:
        show.draw(precision_recall.chart(model))
    with right:
        show.table(precision_recall.table(model), titled=True)
        label, limit = _("Partial AUC up to a false positive rate of (%)"), review.settings.partial_auc_limit
        controls.share(label, "max_fpr", limit, lambda share: space.change(max_fpr=share))
        controls.switch(_("Logarithmic false positive axis on the ROC curve"), "logarithmic")
        controls.bootstrap_switch()


def rows_behind_matrix() -> None:
    names = {key: measure(key).name for key in CELLS}
    cell = controls.view_choice(_("Cell of the matrix"), "cell", names, widget=st.radio, horizontal=True)
    rows = rows_with_lines(review.dataset.table, threshold.rows_in_cell(model, cell))
    show.preview(rows)
    label = _("Download these rows ({count})", count=count(len(rows.numbers)))
    downloads.button(label, f"{cell}.csv", partial(as_csv, rows))
    show.note(formulas_in_cell(model, cell))


with st.container():
    answer()
rule_buttons()
explorer()
if (part := controls.section(_("Specificity, accuracy, NPV, MCC and intervals"), "measures")).open:
    with part:
        show.table(threshold.table_beside_matrix(model))
st.subheader(_("Where to cut"), anchor=False)
suggested_cutoffs()
if (part := controls.section(_("Will the cut-off hold up?"), "honest")).open:
    with part:
        honest_cutoff()
if (part := controls.section(_("Precision–recall curve and rare events"), "rare")).open:
    with part:
        rare_events()
if (part := controls.section(_("The rows behind the matrix"), "rows")).open:
    with part:
        rows_behind_matrix()
