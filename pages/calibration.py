"""Calibration: can the probabilities be taken at their word?"""

import streamlit as st

from rocauc_core.charts.evidence import decision_chart, reliability_chart
from rocauc_core.errors import quoted
from rocauc_core.i18n import _
from rocauc_core.present import findings, grids
from rocauc_core.present.figures import exact
from rocauc_core.present.terms import terms
from rocauc_core.ui import component, controls, show
from rocauc_core.ui.session import workspace

model = workspace().model
with st.container(), st.spinner(_("Fitting the calibration…")):
    fit = model.calibration

if fit is None:
    low, high = map(exact, model.sample.score_range)
    show.lead(
        _("Calibration needs probabilities: scores from 0 to 1, where higher means positive."),
        _("In {model}, lower scores mean positive.", model=quoted(model.name))
        if model.lower
        else _(
            "The scores of {model} run from {low} to {high}. Choose a column of probabilities on the Data page.",
            model=quoted(model.name),
            low=low,
            high=high,
        ),
    )
else:
    show.lead(
        findings.calibration_headline(model, fit),
        _("Points on the diagonal mean that a probability of 30% comes true 30% of the time."),
    )
    show.alert("info", findings.correction(model.review))
    component.chart(reliability_chart(model, fit), "reliability")
    show.grid(grids.calibration_measures(model, fit))
    with controls.section(_("The groups as a table"), "groups"):
        show.grid(grids.reliability(fit))
    st.subheader(_("Is it worth acting on?"), anchor=False)
    show.note(_("The model helps wherever its line is above both “treat all” and “treat none”."))
    component.chart(decision_chart(model), "decision")
    show.note(f"{terms()['net_benefit'].name}: {terms()['net_benefit'].meaning}")
