"""Classes: all of them at a glance, and the way into the review of one."""

import streamlit as st

from rocauc_core.analyses import classes
from rocauc_core.i18n import _
from rocauc_core.ui import controls, show
from rocauc_core.ui.navigation import go_to
from rocauc_core.ui.session import workspace

space = workspace()
review = space.review


def open_class(name: str) -> None:
    space.choose_model(name)
    st.session_state.opens_class = True


if st.session_state.pop("opens_class", False):
    go_to("roc")
with st.spinner(_("Working out the classes…")):
    found = classes.overview(review)
assert found is not None  # the shell leaves this page where there are two classes
show.blocks(classes.headline(review, found))
left, right = st.columns([3, 2], gap="large")
with left:
    show.draw(classes.chart(review))
with right:
    show.table(classes.averages(found), titled=True)
    names = {model.name: model.name for model in review.models}
    controls.choice(_("Review one class against the rest"), "open_class", names, None, open_class)
    show.note(_("It has its own curve and threshold, on all the other pages."))
show.table(classes.table(review), titled=True)
if len(found.names) <= classes.MOST_IN_MATRIX:
    show.table(classes.matrix(found), titled=True)
else:
    show.blocks([classes.confusions(found) if found.confusions else None], titled=True)
    if (part := controls.section(_("The whole confusion matrix"), "matrix")).open:
        with part:
            show.table(classes.matrix(found))
