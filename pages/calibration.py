"""Calibration: can the probabilities be taken at their word?"""

import streamlit as st

from rocauc_core.analyses import calibration
from rocauc_core.analyses.basics import correction
from rocauc_core.errors import quoted
from rocauc_core.formatting import exact
from rocauc_core.i18n import _
from rocauc_core.measures import measure
from rocauc_core.ui import controls, show
from rocauc_core.ui.session import workspace

model = workspace().model

if model.is_probability:
    show.alert("info", correction(model.review))
    with st.container(), st.spinner(_("Fitting the calibration…")):
        show.blocks(calibration.overview(model))
    with controls.section(_("The groups as a table"), "groups"):
        show.table(calibration.groups(model))
    st.subheader(_("Is it worth acting on?"), anchor=False)
    show.note(_("The model helps wherever its line is above both “treat all” and “treat none”."))
    show.blocks(calibration.decision_blocks(model))
    show.note(f"{measure('net_benefit')}: {measure('net_benefit').meaning}")
else:
    low, high = map(exact, model.score_range)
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
