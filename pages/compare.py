"""Compare: models against each other."""

import streamlit as st

from rocauc_core.analyses import compare, overlap
from rocauc_core.analyses.basics import correction
from rocauc_core.i18n import _
from rocauc_core.ui import controls, show
from rocauc_core.ui.navigation import link
from rocauc_core.ui.session import workspace

space = workspace()
review, model = space.review, space.model


def models() -> None:
    with st.container(), st.spinner(_("Comparing the models…")):
        show.blocks(compare.verdict(review))
    show.alert("info", correction(review))
    for column, chart in zip(
        st.columns(2, gap="large"), (compare.overlay_chart, compare.difference_chart), strict=True
    ):
        with column:
            show.draw(chart(review))
    show.table(compare.models(review), titled=True)
    if any(each.estimate.is_below_half for each in review.models):
        link("data", _("Set each model's direction on the Data page"))
    show.table(compare.differences(review), titled=True)
    if (part := controls.section(_("What each catches that the other misses"), "catches")).open:
        with part:
            others = {other.name: other.name for other in review.models if other.name != model.name}
            show.blocks(overlap.blocks(model, controls.view_choice(_("Against"), "against", others)))


if review.has_rivals:
    models()
elif review.predictions.classes:
    show.lead(_("Classes are not rival models, so they are not tested against each other."))
    link("classes", _("Classes"))
else:
    show.lead(
        _("There is only one model, so there is nothing to compare it with."),
        _("Choose a second score column or add another file on the Data page, or try the direct mail demo."),
    )
    link("data", _("Data"))
