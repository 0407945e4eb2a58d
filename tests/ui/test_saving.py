"""A saved review comes back with every choice, also from the released format."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from rocauc_core.ingest.readers.files import File
from rocauc_core.report import render
from rocauc_core.settings import Columns, Layout
from rocauc_core.store import links, owners, reviews
from rocauc_core.store.database import DATABASE
from rocauc_core.ui import saving
from rocauc_core.ui.customers import Customers, opened
from rocauc_core.ui.workspace import UPLOAD, Workspace
from tests.samples import MODEL_1
from tests.ui.books import book_file, said, settled, uploaded
from tests.ui.test_choices import FEB, JAN, assert_kept, pair, with_choices

pytestmark = pytest.mark.usefixtures("store")
NEW = File("new.csv", b"id;p\n7;0,4\n8;0,6\n")


def reopened(review, holder="me", space=None):
    space = space or Workspace()
    saving.open_saved(space, holder, review)
    return settled(space)


def test_every_choice_comes_back():
    space = uploaded(book_file("book.xlsx", Jan=JAN, Feb=FEB))
    space.choose_layout(0, Layout(sheet="Feb"))
    with_choices(settled(space)).change(bootstrap=True)
    layout = Layout(separator=";")
    space.source.customers = Customers(NEW, layout, opened(NEW, layout), Columns(scores=("p",)), 1)
    space.source.view.update(in_percent=True, list_way="threshold")
    again = reopened(saving.save(space, "me", "Feb").id)
    assert_kept(again)
    assert render(again.review.changed(bootstrap=False), "json") == render(
        space.review.changed(bootstrap=False), "json"
    )
    customers = again.source.customers
    assert (customers.file.data, customers.table.height, customers.columns.scores, customers.top) == (
        NEW.data,
        2,
        ("p",),
        1,
    )
    assert (again.source.view, again.source.has_changes) == (space.source.view, False)


def test_opening_uploading_and_saving_lose_no_unsaved_work():
    space = uploaded(*pair("jan", JAN))
    first = saving.save(space, "me", "Jan")
    space.set_threshold(0.123)
    space.receive([File("next.csv", MODEL_1.encode())])
    assert settled(space).source.stored is None
    assert reopened(first.id, space=space).model.threshold == 0.123
    assert space.source.has_changes and UPLOAD in space.sources
    saving.open_saved(space, "me", first.id, discard=True)
    assert settled(space).model.threshold == 0.5


def test_a_review_of_format_1_opens_whole(store):
    (store / "files").mkdir(parents=True)
    with closing(sqlite3.connect(store / DATABASE)) as database:
        database.executescript(Path(__file__).with_name("store_format_1.sql").read_text(encoding="utf-8"))
        for name, stored_as in database.execute("SELECT name, stored_as FROM files"):
            (store / "files" / stored_as).write_bytes(NEW.data if name == NEW.name else MODEL_1.encode())
    (entry,), _total = reviews.listing("me")
    space = reopened(entry.id)
    settings, customers = space.review.settings, space.source.customers
    assert (entry.name, entry.auc, space.model.estimate.auc, space.model.threshold) == ("三月", 0.875, 0.875, 0.75)
    assert (settings.cost_per_item, settings.constraints, space.source.view) == (
        80,
        {"min_recall": 0.9},
        {"in_percent": True},
    )
    assert (customers.file.name, customers.layout.separator, customers.columns.scores, customers.top) == (
        "new.csv",
        ";",
        ("p",),
        1,
    )
    assert links.follow(links.tokens("me", entry.id)["open"], "open")[0] == entry
    assert len(owners.recovery_tokens("me")) == 1


def test_a_saved_demo_stays_a_demo():
    space = Workspace(shown="five_customers")
    assert reopened(saving.save(space, "me", "Ours").id).source.demo == "five_customers"


def test_the_address_and_a_note_tell_of_all_that_is_not_saved():
    space = uploaded(*pair("jan", JAN))
    assert (space.has_unsaved_data, space.saved_id) == (True, None)
    review = saving.save(space, "me", "Jan").id
    assert (space.has_unsaved_data, space.saved_id) == (False, review)
    space.receive([File("next.csv", MODEL_1.encode())])
    settled(space).receive([File("odd.csv", b"label,score\n1,0.9\n2,0.1\n3,0.5\n")])
    assert "“odd.csv” was still waiting" in said(reopened(review, space=settled(space)))
    assert (space.has_unsaved_data, space.saved_id) == (True, review)
