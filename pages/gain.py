"""Gain and mailing."""

import streamlit as st

from rocauc_core.analyses import campaign, gain, uplift
from rocauc_core.analyses.basics import correction
from rocauc_core.formatting import count
from rocauc_core.i18n import _
from rocauc_core.ui import controls, show
from rocauc_core.ui.mailing_list import mailing_list
from rocauc_core.ui.question import ask
from rocauc_core.ui.session import workspace

space = workspace()
review, model = space.review, space.model


def set_mailed(mailed: float | None) -> None:
    space.change(mailed=mailed)


def move_to_best() -> None:
    if plan := campaign.plan(space.model):
        set_mailed(plan.mailed)


def best_number() -> None:
    if campaign.plan(model):
        with st.container(key="best", horizontal=True, vertical_alignment="center"):
            whom = _(
                "That is for a list of {size}. The number for your new file is under “Who gets it?”.",
                size=count(model.mailing.population),
            )
            show.lead(campaign.plan_sentence(model), whom if space.source.customers.file else None)
            controls.button(_("Move the slider to the best number"), move_to_best)


def explorer() -> None:
    show.alert("info", correction(review))
    show.alert("warning", uplift.not_random(model))
    with st.container(key="led_explorer"):
        controls.number(_("Exact number"), "mailed", gain.mailed(model).mailed, set_mailed, whole=True)
        in_percent = space.source.view.get("in_percent", False)
        show.draw(uplift.slider(model) if model.has_control else gain.slider(model, in_percent=in_percent), set_mailed)
    if model.has_control:
        show.note(uplift.about(model))
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        controls.switch(_("Show in percent"), "in_percent")
        show.note(gain.not_uplift())


def earnings() -> None:
    settings = review.settings
    if question := review.dataset.questions.get("treatment"):
        ask(question, "treatment", lambda answer: space.choose_columns(**answer.columns))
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
            placeholder=f"{model.list_size or model.ranking.population:.0f}",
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
    if campaign.plan(model):
        show.note(f"{campaign.plan_sentence(model)} {campaign.on_slider(model)}")
        show.blocks(list(campaign.blocks(model))[1:])
    elif campaign.open_question(model):
        show.alert("info", _("Answer the question above to see the profit."))
    else:
        show.note(_("Enter a cost per item and a value per response to see the most profitable number to mail."))
        show.note(campaign.over_budget(model, gain.mailed(model).mailed))


with st.container():
    best_number()
with st.container(key="under_best" if campaign.plan(model) else None):
    explorer()
if (part := controls.section(_("Lift curve and deciles"), "lift")).open:
    with part:
        show.blocks(gain.decile_blocks(model), titled=True)
st.subheader(_("What will it earn?"), anchor=False)
earnings()
st.subheader(_("Who gets it?"), anchor=False)
if (part := controls.section(_("Make the mailing list"), "list")).open:
    with part:
        mailing_list(space)
