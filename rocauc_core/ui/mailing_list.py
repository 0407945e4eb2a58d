"""The part of the Gain page that turns a file of scores into the list to mail."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from rocauc_core.analyses import campaign
from rocauc_core.analyses.basics import threshold_text
from rocauc_core.errors import InputError, quoted
from rocauc_core.formatting import count
from rocauc_core.i18n import _
from rocauc_core.ingest.prospects import Prospects, prospects_of
from rocauc_core.ingest.readers.files import File, open_table
from rocauc_core.ingest.table import Table
from rocauc_core.loading.prospects import read_customers
from rocauc_core.mailing import control, notes
from rocauc_core.mailing.rows import Rows, as_csv, as_xlsx, formula_note
from rocauc_core.mailing.selection import Selection, passing, select
from rocauc_core.memo import remembered
from rocauc_core.render.sheets import SHEET_ROWS
from rocauc_core.review import ModelReview, Review
from rocauc_core.settings import Columns, Layout
from rocauc_core.ui import controls, downloads, show
from rocauc_core.ui.customers import Customers, opened
from rocauc_core.ui.layout_form import decimal_choice, layout_form, sheet_choice
from rocauc_core.ui.question import ask
from rocauc_core.ui.workspace import Workspace


def mailing_list(space: Workspace) -> None:
    model, is_new = space.model, space.source.customers.file is not None
    label = _("New customers: a file with scores, and no labels yet")
    controls.uploader(label, "prospects", partial(_receive, space), several=False)
    with st.container(), st.spinner(_("Reading the file…")):
        prospects = _prospects(space)
    if prospects is None:
        return
    source = quoted(prospects.table.name)
    show.note(_("The list is drawn from the {size} scored rows of {file}.", size=count(prospects.size), file=source))
    with st.container():
        show.note(" ".join(inference.sentence() for inference in prospects.inferences))
        for warning in _warnings(model, prospects, is_new):
            show.alert("warning", warning)

    size = _size(space, prospects)
    share = _share_held_out(space)
    best, rows, held_out, formulas = _selected(model, prospects, size, share)
    outlook, over_budget = notes.list_outlook(model, prospects.size, size, share)
    with st.container():
        show.note(outlook)
        show.alert("warning", over_budget)
        show.note(notes.tie_sentence(prospects, best))
        show.note(control.held_out_sentence(rows, held_out))
    with st.container():
        show.preview(rows, most=50)
    _files(rows, held_out)
    show.alert("info", formulas)


@remembered(worded=True)
def _warnings(model: ModelReview, prospects: Prospects, is_new: bool) -> list[str]:
    return notes.list_warnings(prospects, model if is_new else None)


@remembered(worded=True)
def _selected(
    model: ModelReview, prospects: Prospects, size: int, share: float | None
) -> tuple[Selection, Rows, Rows | None, str | None]:
    best = select(prospects, size, lower=model.lower)
    rows, held_out = control.split_list(prospects, best.rows, share)
    return best, rows, held_out, formula_note(rows)


def _share_held_out(space: Workspace) -> float | None:
    def hold_out(share: float | None) -> None:
        control.require_share(share)
        _change(space, hold_out=share)

    about = _("They get nothing, so that next time's review can tell what the mailing adds. 10 is usual.")
    share = space.source.customers.hold_out
    controls.share(
        _("Hold out as a control (%)"), "hold_out", share, hold_out, placeholder=_("None"), help=about, width=260
    )
    return share


def _change(space: Workspace, **changes: Any) -> None:
    space.source.customers = replace(space.source.customers, **changes)


def _receive(space: Workspace, files: list[File]) -> None:
    table = opened(files[0], Layout())
    if isinstance(table, InputError) and not table.choice:
        raise table  # no choice would mend it, so the file before it stays
    space.source.customers = Customers(files[0], Layout(), table, hold_out=space.source.customers.hold_out)


def _size(space: Workspace, prospects: Prospects) -> int:
    model, typed = space.model, space.source.customers.top
    top = min(campaign.suggested_top(model, prospects.size) if typed is None else typed, prospects.size)
    over_threshold = passing(prospects, model.threshold, lower=model.lower)
    ways = {"top": _("The top N"), "threshold": _("The same threshold")}
    threshold = threshold_text(model)
    captions = [
        _("Rows: {count}", count=count(top)),
        _("Rows: {count}, at {threshold}", count=count(over_threshold), threshold=threshold),
    ]

    def set_top(number: int | None) -> None:
        if number is not None and not 0 <= number <= prospects.size:
            size = count(prospects.size)
            raise InputError(
                _("A list of {top} is not possible: only {size} rows have a score.", top=count(number), size=size)
            )
        _change(space, top=number)

    left, right = st.columns(2)
    with left:
        way = controls.view_choice(
            _("Choose rows by"), "list_way", ways, widget=st.radio, captions=captions, horizontal=True
        )
    with right:
        about = _(
            "It starts at the best number for this file under your costs or, without costs, at the share on the slider."
        )
        controls.number(
            _("N, the number to list"), "list_top", top, set_top, whole=True, disabled=way != "top", help=about
        )
    return top if way == "top" else over_threshold


def _files(rows: Rows, held_out: Rows | None) -> None:
    with st.container(horizontal=True):
        downloads.button(_("Download the list (Excel)"), "mailing_list.xlsx", partial(as_xlsx, rows), type="primary")
        downloads.button(_("Download the list (CSV)"), "mailing_list.csv", lambda: as_csv(rows))
        if held_out:
            label = _("Download the control group (do not mail)")
            downloads.button(label, "control_do_not_mail.xlsx", partial(as_xlsx, held_out))
    show.note(_("To open the list in Excel, take the Excel file: Excel drops leading zeros when it opens a CSV."))
    if len(rows.numbers) >= SHEET_ROWS:
        show.alert(
            "warning",
            _(
                "The list is longer than an Excel sheet. The workbook continues on further sheets; Excel would cut "
                "the CSV short."
            ),
        )


@remembered(worded=True)
def _read(
    review: Review, model: str, file: File | None, layout: Layout, table: Table | InputError | None, chosen: Columns
) -> Prospects | InputError:
    try:
        if file is None:
            return prospects_of(review.dataset, model)
        # A file that did not open is tried again, so that its error is in the language in use.
        reviewed, column = review.dataset.columns, model
        if review.predictions.classes:
            column = review.dataset.sources[model].column.title
            reviewed = replace(reviewed, scores=(column,), positive=(model,))
        return read_customers(table if isinstance(table, Table) else open_table(file, layout), chosen, reviewed, column)
    except InputError as error:
        return error.with_traceback(None)


def _prospects(space: Workspace) -> Prospects | None:
    customers = space.source.customers
    if customers.file is None and space.review.dataset.columns.count:
        show.note(_("The data in use holds counts, not people. Upload a file with one row for each person."))
        return None
    found = _read(space.review, space.model.name, customers.file, customers.layout, customers.table, customers.columns)
    if customers.file:
        _file_form(space, customers.file, found)
    elif isinstance(found, InputError):
        raise found
    return found if isinstance(found, Prospects) else None


def _file_form(space: Workspace, file: File, found: Prospects | InputError) -> None:
    customers = space.source.customers
    table, chosen = customers.table, customers.columns

    def choose(**columns: Any) -> None:
        _change(space, columns=replace(space.source.customers.columns, **columns))

    def choose_layout(layout: Layout) -> None:
        if layout.sheet != customers.layout.sheet:
            layout = replace(layout, header_row=None)
        _change(space, layout=layout, table=opened(file, layout))

    if isinstance(found, InputError):
        ask(found, "list", lambda answer: choose(**answer.columns))
    with st.container(horizontal=True):
        if isinstance(table, Table):
            names = {column: column for column in table.columns}
            score = (
                table.columns[found.score_column] if isinstance(found, Prospects) else next(iter(chosen.scores), None)
            )
            controls.choice(_("Score"), "list_score", names, score, lambda column: choose(scores=(column,)))
            decimal_choice("list", chosen.decimal, lambda mark: choose(decimal=mark))
        sheet_choice("list", customers.layout, table, choose_layout)
        layout_form("list", customers.layout, table, choose_layout)
    controls.button(
        _("Remove the new file"), lambda: setattr(space.source, "customers", Customers(hold_out=customers.hold_out))
    )
