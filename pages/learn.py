"""Learn: a curve built by hand from a few rows."""

import math

import streamlit as st

from rocauc_core.analyses import lesson
from rocauc_core.demos import TEACHING
from rocauc_core.errors import InputError
from rocauc_core.formatting import exact
from rocauc_core.i18n import _, language
from rocauc_core.metrics.lesson import random_model, walk
from rocauc_core.metrics.ranking import rank
from rocauc_core.ui import controls, show
from rocauc_core.ui.session import workspace
from rocauc_core.ui.typed import typed_number

MOST_ROWS = 30

state = workspace().lesson


def editable_rows() -> tuple[list[int], list[float]]:
    key = f"lesson.{language.get()}.{state.get('resets', 0)}"
    if key not in st.session_state or "start" not in state:  # back from another page: carry on from the last edit
        labels, scores = TEACHING["Model 1"]
        state["start"] = state.get("rows") or {"label": labels, "score": list(map(exact, scores))}
    columns = {
        "label": st.column_config.SelectboxColumn(_("Label (1 is positive)"), options=[0, 1], default=0),
        "score": st.column_config.TextColumn(_("Score"), default="0.5", alignment="right"),
    }
    edited = st.data_editor(state["start"], column_config=columns, num_rows="dynamic", key=key)
    state["rows"] = edited if edited["label"] else None
    show.note(_("To add a row, click the empty one at the bottom. To delete one, tick it at the left."))
    controls.button(_("Back to the six rows"), lambda: state.update(rows=None, resets=state.get("resets", 0) + 1))
    cells = zip(edited["label"], map(score_in, edited["score"]), strict=True)
    rows = [(int(label), score) for label, score in cells if label in (0, 1) and score is not None]
    if len(rows) < len(edited["label"]):
        show.note(_("Rows without a label or a score are left out."))
    if len(rows) > MOST_ROWS:
        show.alert(
            "info", _("Only the first {most} rows are used here. Upload larger tables in the sidebar.", most=MOST_ROWS)
        )
    return [label for label, _score in rows[:MOST_ROWS]], [score for _label, score in rows[:MOST_ROWS]]


def score_in(cell: object) -> float | None:
    try:
        return typed_number(cell, st.context.locale) if isinstance(cell, str) else None
    except InputError as error:
        show.alert("warning", str(error))
        return None


def build_curve(labels: list[int], scores: list[float]) -> None:
    if not labels:
        raise InputError(_("The table is empty. Add a positive and a negative row, or go back to the six rows."))
    steps = walk(rank(labels, scores))
    thresholds, chosen = steps.points.threshold.tolist(), state.get("threshold", 0.7)
    # The chosen threshold stays when rows are edited. If its own row goes, the step that flags the same rows follows.
    step = sum(threshold >= chosen for threshold in thresholds[1:])
    st.subheader(_("2. Lower the threshold, one score at a time"), anchor=False)
    names = {step: exact(threshold) if step else _("Flag nobody") for step, threshold in enumerate(thresholds)}
    controls.choice(
        _("Threshold"),
        "lesson_step",
        names,
        step,
        lambda step: state.update(threshold=thresholds[step] if step else math.inf),
        widget=st.segmented_control,
        required=True,
    )
    left, right = st.columns(2, gap="large")
    with left:
        show.table(lesson.verdicts(labels, scores, thresholds[step]))
        st.text(lesson.point_sentence(steps, step))
    with right:
        show.draw(lesson.progress_chart(steps, step))

    st.subheader(_("3. Add up the area"), anchor=False)
    show.note(_("Each step to the right adds a piece: its width times its mean height. The pieces add up to the AUC."))
    left, right = st.columns(2, gap="large")
    with left:
        show.table(lesson.pieces(steps))
    with right:
        show.draw(lesson.pieces_chart(steps))


def other_models() -> None:
    st.subheader(_("4. Good, random and reversed"), anchor=False)
    show.note(
        _(
            "A good model reaches the top left corner. A random one wanders about the diagonal. A reversed one sags "
            "below it."
        )
    )
    models = {
        _("Model 2 (good)"): rank(*TEACHING["Model 2"]),
        _("Model 3 (random)"): rank(*TEACHING["Model 3"]),
        _("Model 1, reversed"): rank(*TEACHING["Model 1"], lower_is_positive=True),
    }
    for index, (column, (title, ranking)) in enumerate(zip(st.columns(3), models.items(), strict=True)):
        with column:
            show.draw(lesson.small_chart(title, ranking, (index + 1) % 3))

    st.subheader(_("5. Chance evens out"), anchor=False)
    show.note(
        _("With six rows, random scores can land far from 0.5. Add rows, and their curve settles on the diagonal.")
    )
    sizes = {size: f"{size:,}" for size in (6, 20, 100, 1000, 10_000)}
    size = controls.choice(
        _("Rows"),
        "lesson_size",
        sizes,
        state.get("size", 20),
        lambda size: state.update(size=size),
        widget=st.segmented_control,
        required=True,
    )
    with st.container(width=520):
        show.draw(lesson.small_chart(_("Random scores"), random_model(size), 2, height=360))


show.lead(_("A ROC curve is what you get by trying every threshold and plotting two fractions for each."))
st.subheader(_("1. Start with a few rows"), anchor=False)
table, words = st.columns(2, gap="large")
with table:
    own_labels, own_scores = editable_rows()
with words:
    st.markdown(
        _(
            "Each row has a label, which is what really happened, and a score from the model. Edit any cell: "
            "everything below follows."
        )
    )
    st.markdown(_("A row is called positive when its score is at or above the threshold."))
    st.markdown(_("**TPR**, the true positive rate, is the share of the positives that are called positive."))
    st.markdown(_("**FPR**, the false positive rate, is the share of the negatives that are called positive."))
with st.container():
    try:
        build_curve(own_labels, own_scores)
    except InputError as error:
        show.alert("info", str(error))
other_models()
st.subheader(_("6. The same in scikit-learn"), anchor=False)
st.code(lesson.code(own_labels, own_scores), language="python")
