"""The part of the Gain page that turns a file of scores into the list to mail."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from rocauc_core.errors import InputError, quoted
from rocauc_core.exports.rows import Rows, as_csv, as_xlsx, formula_note, ranked_rows
from rocauc_core.exports.sheets import SHEET_ROWS
from rocauc_core.i18n import _
from rocauc_core.ingest.prospects import Prospects, prospects_of
from rocauc_core.ingest.readers.files import File
from rocauc_core.ingest.table import Table
from rocauc_core.loading.customers import read_customers
from rocauc_core.present import findings, mailing
from rocauc_core.present.figures import count, exact
from rocauc_core.selection import passing, select
from rocauc_core.settings import Layout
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
        prospects = _from_new_file(space) if is_new else _from_data_in_use(space)
    if prospects is None:
        return
    source = quoted(prospects.table.name)
    show.note(_("The list is drawn from the {size} scored rows of {file}.", size=count(prospects.size), file=source))
    inputs = prospects, model.name, model.lower, model.settings.prevalence, space.language
    remember = space.review.remember
    with st.container():
        show.note(" ".join(inference.sentence() for inference in prospects.inferences))
        for warning in remember(
            "warnings", inputs, lambda: mailing.list_warnings(prospects, model if is_new else None)
        ):
            show.alert("warning", warning)

    size = _size(space, prospects)
    chosen = remember("selection", (*inputs, size), lambda: select(prospects, size, lower=model.lower))
    rows = ranked_rows(prospects.table, chosen.rows)
    outlook, over_budget = mailing.list_outlook(model, prospects.size, size)
    with st.container():
        show.note(outlook)
        show.alert("warning", over_budget)
        show.note(mailing.tie_sentence(prospects, chosen))
    with st.container():
        show.preview(rows, most=50)
    _files(rows)
    show.alert("info", remember("formulas", chosen, lambda: formula_note(rows)))


def _change(space: Workspace, **changes: Any) -> None:
    space.source.customers = replace(space.source.customers, **changes)


def _receive(space: Workspace, files: list[File]) -> None:
    table = opened(files[0], Layout())
    if isinstance(table, InputError) and not table.choice:
        raise table  # no choice would mend it, so the file before it stays
    space.source.customers = Customers(files[0], Layout(), table)


def _size(space: Workspace, prospects: Prospects) -> int:
    model, typed = space.model, space.source.customers.top
    top = min(model.suggested_top(prospects.size) if typed is None else typed, prospects.size)
    over_threshold = passing(prospects, model.threshold, lower=model.lower)
    ways = {"top": _("The top N"), "threshold": _("The same threshold")}
    threshold = exact(findings.shown_threshold(model, model.threshold))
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


def _files(rows: Rows) -> None:
    with st.container(horizontal=True):
        downloads.button(_("Download the list (Excel)"), "mailing_list.xlsx", partial(as_xlsx, rows), type="primary")
        downloads.button(_("Download the list (CSV)"), "mailing_list.csv", lambda _progress: as_csv(rows))
    show.note(_("To open the list in Excel, take the Excel file: Excel drops leading zeros when it opens a CSV."))
    if len(rows.numbers) >= SHEET_ROWS:
        show.alert(
            "warning",
            _(
                "The list is longer than an Excel sheet. The workbook continues on further sheets; Excel would cut "
                "the CSV short."
            ),
        )


def _attempt(read: Callable[[], Prospects]) -> Prospects | InputError:
    try:
        return read()
    except InputError as error:
        return error.with_traceback(None)


def _from_data_in_use(space: Workspace) -> Prospects | None:
    dataset, name = space.review.dataset, space.model.name
    if dataset.columns.count:
        show.note(_("The data in use holds counts, not people. Upload a file with one row for each person."))
        return None
    return space.review.remember("prospects", name, lambda: prospects_of(dataset, name))


def _from_new_file(space: Workspace) -> Prospects | None:
    customers, review, name = space.source.customers, space.review, space.model.name
    file, table, chosen = customers.file, customers.table, customers.columns
    assert file is not None and table is not None

    def read() -> Prospects:
        # A file that did not open is tried again, so that its error is in the language in use.
        if isinstance(cells := table if isinstance(table, Table) else opened(file, customers.layout), InputError):
            raise cells
        return read_customers(cells, chosen, review.dataset.columns, name)

    def choose(**columns: Any) -> None:
        _change(space, columns=replace(space.source.customers.columns, **columns))

    def choose_layout(layout: Layout) -> None:
        if layout.sheet != customers.layout.sheet:
            layout = replace(layout, header_row=None)
        _change(space, layout=layout, table=opened(file, layout))

    found = review.remember("prospects", (table, chosen, name, space.language), lambda: _attempt(read))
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
    controls.button(_("Remove the new file"), lambda: setattr(space.source, "customers", Customers()))
    return None if isinstance(found, InputError) else found
