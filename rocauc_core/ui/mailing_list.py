"""The part of the Gain page that turns a file of scores into the list to mail."""

from dataclasses import replace

import streamlit as st

from rocauc_core.errors import InputError, quoted
from rocauc_core.exports.rows import as_csv, as_xlsx, ranked_rows
from rocauc_core.exports.sheets import SHEET_ROWS
from rocauc_core.i18n import _
from rocauc_core.ingest.files import File, open_table
from rocauc_core.ingest.prospects import Prospects, read_prospects
from rocauc_core.ingest.table import Table
from rocauc_core.present import findings, mailing
from rocauc_core.present.figures import count, exact
from rocauc_core.selection import passing, select
from rocauc_core.settings import Layout
from rocauc_core.ui import controls, show
from rocauc_core.ui.workspace import Workspace


def mailing_list(space: Workspace) -> None:
    view, model = space.desk.view, space.model

    def receive(files: list[File]) -> None:
        view.update(new_table=open_table(files[0], Layout()), list_score=None, list_top=None, list_decimal=None)

    controls.uploader(_("New customers: a file with scores, and no labels yet"), "prospects", receive, several=False)
    if (prospects := _prospects(space)) is None:
        return
    is_new = "new_table" in view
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


def _prospects(space: Workspace) -> Prospects | None:
    """From the new file if there is one, else from the data in use."""
    view, review = space.desk.view, space.review
    table: Table = view.get("new_table") or review.dataset.table
    score: str | None = space.model.name
    if "new_table" in view:
        st.button(_("Remove the new file"), on_click=view.pop, args=("new_table", None), type="tertiary")
        score = view.get("list_score") or (score if score in table.columns else None)
    elif review.dataset.columns.count:
        show.note(_("The data in use holds counts, not people. Upload a file with one row for each person."))
        return None

    def read() -> Prospects | InputError:
        try:
            return read_prospects(replace(table, decimal=view.get("list_decimal") or table.decimal), score)
        except InputError as error:
            return error.with_traceback(None)

    found = review.remember("prospects", (table, score, view.get("list_decimal")), read)
    if "new_table" in view:
        current = table.columns[found.score_column] if isinstance(found, Prospects) else score
        names = {name: name for name in table.columns}
        controls.choice(
            _("Score column of the new file"), "list_score", names, current, lambda name: view.update(list_score=name)
        )
    if view.get("list_decimal") or (isinstance(found, InputError) and found.choice == "decimal"):
        marks = {".": _("Point (1.5)"), ",": _("Comma (1,5)")}
        controls.choice(
            _("Decimal mark"),
            "list_decimal",
            marks,
            view.get("list_decimal"),
            lambda mark: view.update(list_decimal=mark),
        )
    if isinstance(found, InputError):
        show.alert("error", str(found))
        return None
    show.note(
        _("The list is drawn from the {size} scored rows of {file}.", size=count(found.size), file=quoted(table.name))
    )
    return found
