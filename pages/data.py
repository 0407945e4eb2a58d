"""Data: what was understood, the choices that correct it, and an account of every row."""

import numpy as np
import streamlit as st

from rocauc_core.analyses import account
from rocauc_core.errors import Answer, Question, quoted
from rocauc_core.formatting import count
from rocauc_core.i18n import _
from rocauc_core.ingest.readers.files import File
from rocauc_core.mailing.rows import as_csv, excluded_rows, rows_with_lines
from rocauc_core.review import Review
from rocauc_core.settings import Layout
from rocauc_core.ui import controls, downloads, files_form, notices, show
from rocauc_core.ui.columns_form import columns_form
from rocauc_core.ui.navigation import go_to
from rocauc_core.ui.question import ask
from rocauc_core.ui.row_notes import formulas_left_out
from rocauc_core.ui.session import session, workspace

space = workspace()
reading = space.reading
review, table, files = reading.review, reading.table, reading.request.files
name = notices.files_name(reading.request)


def answer(chosen: Answer) -> None:
    space.choose_columns(**chosen.columns)
    session().wants_result = True


def status() -> None:
    if error := reading.error:
        is_question = isinstance(error, Question)
        lead = _("One question about {file}.", file=name) if is_question else _("{file} cannot be used yet.", file=name)
        show.lead(lead, _("The other pages still show the previous data."))
        show.alert("info", " ".join(note.say() for note in reading.request.notes))
        ask(error, "data", answer)
    elif review:
        model = min(review.models, key=lambda each: -each.model.excluded_count)
        used, left_out = count(model.rows_used), count(model.model.excluded_count)
        differ = len({each.model.excluded_count for each in review.models}) > 1
        show.lead(
            _("{file}: {used} rows are used and {excluded} left out.", file=name, used=used, excluded=left_out),
            _("That is for {model}. The account below has every model.", model=quoted(model.name)) if differ else None,
        )
        show.note(" ".join(inference.sentence() for inference in review.dataset.inferences))


def decision() -> None:
    with st.container(horizontal=True):
        if review and st.button(_("Show the result"), type="primary"):
            go_to("roc")
        if space.draft and space.saved:
            controls.button(_("Continue without the settings"), space.drop_settings)
        if space.draft:
            controls.button(_("Discard"), space.discard)


def rows_left_out(review: Review) -> None:
    if not (lacking := {each.name: each for each in review.detailed if each.model.excluded}):
        return
    model = lacking[controls.view_choice(_("Rows left out for"), "left_out_for", {name: name for name in lacking})]
    table = review.dataset.table
    show.preview(excluded_rows(table, model.model, most=20), of=model.model.excluded_count, most=200)
    label = _("Download the rows left out")
    downloads.button(label, "excluded_rows.csv", lambda: as_csv(excluded_rows(table, model.model)))
    show.note(formulas_left_out(model))


def paste() -> None:
    if text := st.session_state.pasted:
        space.receive([File(_("pasted cells"), text.encode())], Layout(encoding="utf-8"))


with st.container():
    status()
with st.container():
    if len(reading.parts) > 1:
        files_form.combination(space)
with st.container():
    if table:
        columns_form(space, table)
decision()

st.subheader(_("What was read"), anchor=False)
with st.container():
    files_form.files(space)
files_form.layouts(space)
with st.container():
    if table:
        show.preview(rows_with_lines(table, np.arange(min(table.height, 100))), of=table.height)
with st.container():
    if review:
        st.subheader(_("Account of rows"), anchor=False)
        show.blocks(account.blocks(review))
        rows_left_out(review)

with st.expander(_("Add another file to these")):
    show.note(_("Another model's scores, or the labels for these scores. It is added to {files}.", files=name))
    controls.uploader(_("File to add"), "add", lambda added: space.choose_files((*files, *added)))
with st.expander(_("Paste cells from a spreadsheet")), st.form("paste", clear_on_submit=True, border=False):
    st.text_area(_("Copy the cells with their column names, and paste them here"), key="pasted", height=160)
    st.form_submit_button(_("Use these cells"), on_click=controls.guarded(paste))
