"""The part of the Gain page that turns a file of scores into the list to mail."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import streamlit as st

from rocauc_core.errors import InputError, quoted
from rocauc_core.exports.rows import as_csv, as_xlsx, ranked_rows
from rocauc_core.exports.sheets import SHEET_ROWS
from rocauc_core.i18n import _
from rocauc_core.ingest.prospects import Prospects, read_prospects
from rocauc_core.ingest.readers.files import File, open_table
from rocauc_core.ingest.table import Table
from rocauc_core.ingest.words import fold
from rocauc_core.present import findings, mailing
from rocauc_core.present.figures import count, exact
from rocauc_core.selection import passing, select
from rocauc_core.settings import DecimalMark, Layout
from rocauc_core.ui import controls, show
from rocauc_core.ui.layout_form import decimal_choice, layout_form
from rocauc_core.ui.workspace import Workspace

T = TypeVar("T")


@dataclass(frozen=True)
class NewFile:
    file: File
    layout: Layout
    table: Table | InputError
    score: str | None = None
    decimal: DecimalMark | None = None


def mailing_list(space: Workspace) -> None:
    view, model = space.desk.view, space.model

    def receive(files: list[File]) -> None:
        new = _opened(files[0], Layout())
        if isinstance(new.table, InputError) and not new.table.choice:
            raise new.table  # no choice would mend it, so the file before it stays
        view.update(new_file=new, list_top=None)

    controls.uploader(_("New customers: a file with scores, and no labels yet"), "prospects", receive, several=False)
    is_new = "new_file" in view
    with st.container(), st.spinner(_("Reading the file…")):
        prospects = _from_new_file(space, view["new_file"]) if is_new else _from_data_in_use(space)
    if prospects is None:
        return
    source = quoted(prospects.table.name)
    show.note(_("The list is drawn from the {size} scored rows of {file}.", size=count(prospects.size), file=source))
    inputs = prospects, model.name, model.lower, model.settings.prevalence
    for warning in space.review.remember(
        "warnings", (*inputs, space.language), lambda: mailing.list_warnings(prospects, model if is_new else None)
    ):
        show.alert("warning", warning)

    top = min(
        model.suggested_top(prospects.size) if view.get("list_top") is None else int(view["list_top"]), prospects.size
    )
    over_threshold = passing(prospects, model.threshold, lower=model.lower)
    ways = {"top": _("The top N"), "threshold": _("The same threshold")}
    captions = [
        _("Rows: {count}", count=count(top)),
        _(
            "Rows: {count}, at {threshold}",
            count=count(over_threshold),
            threshold=exact(findings.shown_threshold(model, model.threshold)),
        ),
    ]
    left, right = st.columns(2)
    with left:
        way = controls.view_choice(
            _("Choose rows by"), "list_way", ways, widget=st.radio, captions=captions, horizontal=True
        )
    with right:
        controls.number(
            _("N, the number to list"),
            "list_top",
            top,
            lambda value: view.update(list_top=value),
            disabled=way != "top",
            help=_(
                "It starts at the best number for this file under your costs or, without costs, at the share on the "
                "slider."
            ),
        )

    size = top if way == "top" else over_threshold
    chosen = space.review.remember("selection", (*inputs, size), lambda: select(prospects, size, lower=model.lower))
    rows = ranked_rows(prospects.table, chosen.rows)
    outlook, over_budget = mailing.list_outlook(model, prospects.size, size)
    with st.container():
        show.note(outlook)
        show.alert("warning", over_budget)
        show.note(mailing.tie_sentence(prospects, chosen))
    show.preview(rows, most=50)
    with st.container(horizontal=True):
        show.download(_("Download the list (Excel)"), "mailing_list.xlsx", lambda: as_xlsx(rows), type="primary")
        show.download(_("Download the list (CSV)"), "mailing_list.csv", lambda: as_csv(rows))
    if size >= SHEET_ROWS:
        show.alert(
            "warning",
            _(
                "The list is longer than an Excel sheet. The workbook continues on further sheets; Excel would cut "
                "the CSV short."
            ),
        )
    show.note(_("To open the list in Excel, take the Excel file: Excel drops leading zeros when it opens a CSV."))


def _attempt(work: Callable[[], T]) -> T | InputError:
    try:
        return work()
    except InputError as error:
        return error.with_traceback(None)


def _opened(file: File, layout: Layout) -> NewFile:
    return NewFile(file, layout, _attempt(lambda: open_table(file, layout)))


def _from_data_in_use(space: Workspace) -> Prospects | None:
    dataset, name = space.review.dataset, space.model.name
    if dataset.columns.count:
        show.note(_("The data in use holds counts, not people. Upload a file with one row for each person."))
        return None
    return space.review.remember("prospects", name, lambda: read_prospects(dataset.table, name))


def _from_new_file(space: Workspace, new: NewFile) -> Prospects | None:
    view, table = space.desk.view, new.table
    found: Prospects | InputError
    if isinstance(table, InputError):
        found = table
    else:
        score = new.score or next((name for name in table.columns if fold(name) == fold(space.model.name)), None)
        read = partial(read_prospects, replace(table, decimal=new.decimal), score)
        found = space.review.remember("prospects", (table, score, new.decimal), lambda: _attempt(read))
    with st.container(horizontal=True):
        if isinstance(table, Table):
            controls.choice(
                _("Score"),
                "list_score",
                {name: name for name in table.columns},
                table.columns[found.score_column] if isinstance(found, Prospects) else score,
                lambda name: view.update(new_file=replace(new, score=name)),
            )
            decimal_choice("list", new.decimal, lambda mark: view.update(new_file=replace(new, decimal=mark)))
        layout_form("list", new.layout, table, lambda layout: view.update(new_file=_opened(new.file, layout)))
    st.button(_("Remove the new file"), on_click=view.pop, args=("new_file", None))
    if isinstance(found, InputError):
        show.alert("error", str(found))
        return None
    return found
