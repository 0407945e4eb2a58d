"""Gain and mailing."""

import streamlit as st

from rocauc_core.charts.gain import lift_chart, profit_chart
from rocauc_core.charts.live import mailing_view
from rocauc_core.i18n import _
from rocauc_core.present import findings, grids, mailing
from rocauc_core.ui import component, controls, show
from rocauc_core.ui.mailing_list import mailing_list
from rocauc_core.ui.session import workspace

space = workspace()
review, model = space.review, space.model


def set_mailed(mailed: float | None) -> None:
    space.change(mailed=mailed)


def move_to_best() -> None:
    if plan := space.model.plan:
        set_mailed(plan.mailed)


def gain() -> None:
    show.alert("info", findings.correction(review))
    with st.container(key="explorer"):
        controls.number(_("Exact number"), "mailed", model.gain.mailed, set_mailed, whole=True)
        component.view(mailing_view(model, in_percent=space.source.view.get("in_percent", False)), "gain", set_mailed)
    with st.container(horizontal=True, vertical_alignment="center"):
        controls.switch(_("Show in percent"), "in_percent")
        show.note(mailing.not_uplift())


def campaign() -> None:
    settings = review.settings
    with st.container(horizontal=True):
        controls.amount(_("Cost per item"), "cost_per_item", help=_("The cost of mailing one person."))
        controls.amount(
            _("Value per response"),
            "value_per_response",
            disabled=bool(settings.value_column),
            help=_("What one response earns."),
        )
        controls.amount(_("Fixed cost"), "fixed_cost", placeholder="0", help=_("Paid once, unless nobody is mailed."))
        controls.amount(
            _("Budget"), "budget", placeholder=_("No limit"), help=_("The most to spend, fixed cost included.")
        )
    with (
        controls.section(_("Another list size, or a value for each person"), "campaign"),
        st.container(horizontal=True),
    ):
        controls.number(
            _("List size"),
            "list_size",
            settings.list_size,
            lambda size: space.change(list_size=size),
            whole=True,
            placeholder=f"{model.ranking.population:.0f}",
            help=_("How many people you can choose from, if that is not the size of the test set."),
        )
        names = {"": _("None")} | {name: name for name in review.dataset.table.columns}
        controls.choice(
            _("Column with the value of each response"),
            "value_column",
            names,
            settings.value_column or "",
            lambda name: space.change(value_column=name or None),
        )
    if (economics := model.economics) is None or (plan := model.plan) is None:
        show.note(_("Enter a cost per item and a value per response to see the most profitable number to mail."))
        return
    show.lead(mailing.plan_sentence(plan), mailing.profit_sentence(model, economics))
    show.grid(grids.campaign(plan))
    component.chart(profit_chart(model, economics, plan), "profit")
    controls.button(_("Move the slider to the best number"), move_to_best)


gain()
if (part := controls.section(_("Lift curve and deciles"), "lift")).open:
    with part:
        component.chart(lift_chart(model), "lift")
        show.grid(grids.decile_grid(model), titled=True)
st.subheader(_("What will it earn?"), anchor=False)
campaign()
st.subheader(_("Who gets it?"), anchor=False)
if (part := controls.section(_("Make the mailing list"), "list")).open:
    with part:
        mailing_list(space)
