"""Data: what was understood, the choices that correct it, and an account of every row."""

import numpy as np
import streamlit as st

from rocauc_core.errors import listed, quoted
from rocauc_core.exports.rows import as_csv, excluded_rows, rows_with_lines
from rocauc_core.i18n import _
from rocauc_core.ingest.readers.files import File
from rocauc_core.present import grids
from rocauc_core.present.figures import count
from rocauc_core.review import Review
from rocauc_core.settings import Layout
from rocauc_core.ui import controls, data_forms, shell, show
from rocauc_core.ui.workspace import UPLOAD, workspace

space = workspace()
intake = space.intake
dataset, table = intake.dataset, intake.table
review = None if dataset is None else Review(dataset) if space.pending else space.review
name = quoted(" + ".join(file.name for file in intake.files))


def status() -> None:
    if intake.error:
        show.lead(_("{file} cannot be used yet.", file=name), _("The other pages still show the previous data."))
        show.alert("error", str(intake.error))
    elif space.pending:
        show.lead(_("Check the columns of {file}.", file=name), _("They were not obvious, so these are suggestions."))
    elif review:
        model = min(review.models, key=lambda each: -each.model.excluded_count)
        used, left_out = count(model.rows_used), count(model.model.excluded_count)
        differ = len({each.model.excluded_count for each in review.models}) > 1
        show.lead(
            _("{file}: {used} rows are used and {excluded} left out.", file=name, used=used, excluded=left_out),
            _("That is for {model}. The account below has every model.", model=quoted(model.name)) if differ else None,
        )


def decision() -> None:
    with st.container(horizontal=True):
        if st.button(_("Show the result"), type="primary", disabled=dataset is None):
            space.confirm()
            shell.go_to("roc")
        if intake.error and intake.must_fit:
            afresh = intake.with_files(intake.files, (Layout(),) * len(intake.files))
            st.button(_("Continue without the settings"), on_click=space.revise, args=(afresh,))
        if space.pending:
            st.button(_("Discard"), on_click=space.discard_pending)


def account(review: Review) -> None:
    show.grid(grids.account(review))
    lacking, rows = {each.name: each.model for each in review.models if each.model.excluded}, review.dataset.table
    if lacking:
        model = lacking[controls.view_choice(_("Rows left out for"), "left_out_for", {name: name for name in lacking})]
        show.preview(excluded_rows(rows, model, most=20))
        show.download(_("Download the rows left out"), "excluded_rows.csv", lambda: as_csv(excluded_rows(rows, model)))


def add_files(files: list[File]) -> None:
    space.revise(intake.with_files((*intake.files, *files), (*intake.layouts, *[Layout()] * len(files))))
    space.pending_source = UPLOAD


def paste() -> None:
    if text := st.session_state.pasted:
        space.receive([File(_("pasted cells"), text.encode())], Layout(encoding="utf-8"))


with st.container():
    status()
with st.container():
    if len(intake.files) > 1 and intake.tables:
        data_forms.combination(space)
    if table:
        data_forms.roles(space, table)
    decision()

st.subheader(_("What was read"), anchor=False)
with st.container():
    for number in range(len(intake.files)):
        data_forms.layout(space, number)
    if table:
        show.preview(rows_with_lines(table, np.arange(min(table.height, 100))))
with st.container():
    if review:
        st.subheader(_("Account of rows"), anchor=False)
        account(review)

with st.expander(_("Add another file to these")):
    show.note(
        _(
            "Another model's scores, or the labels for these scores. It is added to {files}.",
            files=listed(quoted(file.name) for file in intake.files),
        )
    )
    controls.uploader(_("File to add"), "add", add_files)
with st.expander(_("Paste cells from a spreadsheet")), st.form("paste", clear_on_submit=True, border=False):
    st.text_area(_("Copy the cells with their column names, and paste them here"), key="pasted", height=160)
    st.form_submit_button(_("Use these cells"), on_click=controls.guarded(paste))
