"""ROC and threshold."""

from functools import partial

import streamlit as st

from rocauc_core.charts.live import threshold_view
from rocauc_core.charts.roc import cost_chart, precision_recall_chart
from rocauc_core.exports.rows import as_csv, formula_note, rows_with_lines
from rocauc_core.i18n import _
from rocauc_core.metrics.bootstrap import Bands
from rocauc_core.metrics.cutoffs import Constraint, Goal
from rocauc_core.metrics.thresholds import usable
from rocauc_core.present import findings, grids
from rocauc_core.present.figures import Figure, count
from rocauc_core.present.terms import rule_term, terms
from rocauc_core.ui import component, controls, downloads, show
from rocauc_core.ui.session import workspace

space = workspace()
review, model, view = space.review, space.model, space.source.view


def answer() -> None:
    show.lead(findings.headline(model), findings.basis(model))
    show.alert("info", findings.cautions(model))
    show.alert("info", findings.correction(review))
    if warning := findings.below_chance(model):
        with st.container(horizontal=True, vertical_alignment="center"):
            show.note(warning)
            label = _("Treat higher scores as positive") if model.lower else _("Treat lower scores as positive")
            controls.button(label, space.reverse)


def explorer() -> Bands | None:
    with st.container(), show.progress(_("Resampling…")) as progress:
        bands = model.bands(progress) if review.settings.bootstrap else None
    with st.container(key="explorer"):
        controls.number(_("Exact threshold"), "threshold", model.threshold, space.set_threshold)
        component.view(
            threshold_view(model, logarithmic=view.get("logarithmic", False), bands=bands), "roc", space.set_threshold
        )
    return bands


def set_constraint(goal: Constraint, limit: float | None) -> None:
    others = {other: value for other, value in space.review.settings.constraints.items() if other != goal}
    space.change(constraints=others if limit is None else others | {goal: limit})


def move_to(goal: Goal) -> None:
    """By the rule as it stands now, which may have been typed just before the click."""
    if (rule := space.review.rules.get(goal)) and (cutoff := space.model.cutoff(rule)):
        space.set_threshold(usable(space.model.sample, cutoff))


def suggested_cutoffs() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(_("Move the threshold to:"), width="content")
        for goal, rule in review.rules.items():
            cutoff, term = model.cutoff(rule), rule_term(rule)
            controls.button(
                term.name,
                partial(move_to, goal),
                icon=":material/check:" if model.is_in_force(rule) else None,
                key=f"cutoff.{goal}",
                help=term.meaning if cutoff else _("No threshold reaches this."),
                disabled=cutoff is None,
            )
    show.grid(grids.cutoffs(model))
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
        if costs := review.rules.get("min_cost"):
            component.chart(cost_chart(model, costs), "cost")


def honest_cutoff() -> None:
    show.note(
        _("A cut-off looks better on the rows that chose it than it will on new ones. Resampling shows by how much.")
    )
    rule = review.rules[
        controls.view_choice(_("Rule"), "rule", {goal: rule_term(rule).name for goal, rule in review.rules.items()})
    ]
    with show.progress(_("Resampling…")) as progress:
        cutoff = model.cutoff(rule)
        check = cutoff and model.check_cutoff(rule, progress)
    if not (cutoff and check):
        show.alert("info", _("No threshold reaches this."))
        return
    low, high = (Figure(findings.shown_threshold(model, end), "exact") for end in check.threshold)
    show.note(
        _(
            "In 95% of {replicates} resamples, this rule chose a threshold from {low} to {high}.",
            replicates=count(check.replicates),
            low=low if low.is_defined else _("Flag nobody"),
            high=high if high.is_defined else _("Flag nobody"),
        )
    )
    show.grid(grids.cutoff_check(cutoff, check))
    show.note(findings.too_small(model.estimate))


def rare_events(bands: Bands | None) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        component.chart(precision_recall_chart(model), "precision_recall")
    with right:
        show.grid(grids.whole_curve(model, bands), titled=True)
        controls.share(
            _("Partial AUC up to a false positive rate of (%)"),
            "max_fpr",
            model.partial_auc.max_fpr,
            lambda share: space.change(max_fpr=share),
        )
        controls.switch(_("Logarithmic false positive axis on the ROC curve"), "logarithmic")
        controls.bootstrap_switch()


def rows_behind_matrix() -> None:
    names = {name: terms()[name].name for name in grids.CELLS}
    cell = controls.view_choice(_("Cell of the matrix"), "cell", names, widget=st.radio, horizontal=True)
    numbers, table = (
        model.rows_in_cell(positive=cell in ("tp", "fn"), flagged=cell in ("tp", "fp")),
        review.dataset.table,
    )
    rows = rows_with_lines(table, numbers)
    show.preview(rows)
    label = _("Download these rows ({count})", count=count(len(numbers)))
    downloads.button(label, f"{cell}.csv", lambda _progress: as_csv(rows))
    show.note(model.remember("formulas", lambda: formula_note(rows), cell, model.threshold, space.language))


answer()
shown_bands = explorer()
if (part := controls.section(_("Specificity, accuracy, NPV, MCC and intervals"), "measures")).open:
    with part:
        show.grid(grids.at_threshold(model))
st.subheader(_("Where to cut"), anchor=False)
suggested_cutoffs()
if (part := controls.section(_("Will the cut-off hold up?"), "honest")).open:
    with part:
        honest_cutoff()
if (part := controls.section(_("Precision–recall curve and rare events"), "rare")).open:
    with part:
        rare_events(shown_bands)
if (part := controls.section(_("The rows behind the matrix"), "rows")).open:
    with part:
        rows_behind_matrix()
