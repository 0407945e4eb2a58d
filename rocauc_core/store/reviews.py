"""Saved reviews. Whatever takes a `holder` finds only that holder's."""

import secrets
import sqlite3
import time
from contextlib import suppress
from dataclasses import dataclass

from rocauc_core.errors import InputError, quoted
from rocauc_core.formatting import printable
from rocauc_core.hosting import hosting
from rocauc_core.i18n import _
from rocauc_core.ingest import memory
from rocauc_core.ingest.limits import MB
from rocauc_core.ingest.readers.files import File
from rocauc_core.ingest.words import fold
from rocauc_core.store.database import path_of, remove_stray_files, transaction, write_file
from rocauc_core.store.owners import HELD, owner_for

LONGEST_NAME = 120


@dataclass(frozen=True)
class Entry:
    id: str
    name: str
    saved_at: float
    version: int  # counts its saves
    model: str
    auc: float
    is_shared: bool


@dataclass(frozen=True)
class Content:
    files: tuple[File, ...]
    choices: bytes  # as store/choices.py writes them


_ENTRIES = "SELECT id, name, saved_at, version, model, auc, id IN (SELECT review FROM links) FROM reviews"


def entry_in(database: sqlite3.Connection, review: str, holder: str | None) -> Entry | None:
    """With no holder, it is anybody's."""
    query = f"{_ENTRIES} WHERE id = :id AND (:holder IS NULL OR {HELD})"
    row = database.execute(query, {"id": review, "holder": holder}).fetchone()
    return Entry(*row) if row else None


def required(database: sqlite3.Connection, review: str, holder: str) -> Entry:
    if not (found := entry_in(database, review, holder)):
        raise InputError(_("This review is not among your saved reviews. It may have been deleted."))
    return found


def entry(holder: str, review: str) -> Entry | None:
    with transaction() as database:
        return entry_in(database, review, holder)


def listing(holder: str, search: str = "", start: int = 0, most: int = 10) -> tuple[list[Entry], int]:
    """Some entries, the latest first, and how many match in all."""
    where = f"WHERE {HELD} AND (:search = '' OR instr(fold(name || ' ' || model), :search))"
    given = {"holder": holder, "search": fold(search), "start": start, "most": most}
    with transaction() as database:
        database.create_function("fold", 1, fold)
        rows = database.execute(f"{_ENTRIES} {where} ORDER BY saved_at DESC LIMIT :most OFFSET :start", given)
        return [Entry(*row) for row in rows], database.execute(
            f"SELECT count(*) FROM reviews {where}", given
        ).fetchone()[0]


def save(holder: str, name: str, content: Content, model: str, auc: float, over: Entry | None = None) -> Entry:
    """Where `over` has been saved or deleted since it was read, this becomes a review of its own, and both stay."""
    name, size = _tidy(name), len(content.choices) + sum(len(file.data) for file in content.files)
    digests = [file.sha256 for file in content.files]
    try:
        with transaction(creates=True) as database:
            now = entry_in(database, over.id, holder) if over else None
            if over and now and now.version == over.version:
                review, name = now.id, now.name if name == over.name else name  # another tab may have renamed it
                update = "UPDATE reviews SET version = version + 1, (name, saved_at, model, auc, size, choices)"
                update += " = (?, ?, ?, ?, ?, ?) WHERE id = ?"
                database.execute(update, [name, time.time(), model, auc, size, content.choices, review])
            else:
                review, owner = secrets.token_hex(16), owner_for(database, holder)
                row = review, owner, _unused(database, owner, name), time.time(), model, auc, size, content.choices
                database.execute("INSERT INTO reviews VALUES (?, ?, ?, ?, 1, ?, ?, ?, ?)", row)
            _require_quota(database, review)
            stored = dict(database.execute("SELECT sha256, stored_as FROM files WHERE review = ?", [review]))
            database.execute("DELETE FROM files WHERE review = ?", [review])
            for position, (file, digest) in enumerate(zip(content.files, digests, strict=True)):
                if not (digest in stored and path_of(stored[digest]).exists()):
                    stored[digest] = write_file(file.data)
                database.execute(
                    "INSERT INTO files VALUES (?, ?, ?, ?, ?)", [review, position, file.name, digest, stored[digest]]
                )
            return required(database, review, holder)
    finally:
        with suppress(InputError):  # the next clean-up tries again
            remove_stray_files()


def _tidy(name: str) -> str:
    if not 0 < len(name := " ".join(printable(name).split())) <= LONGEST_NAME:
        raise InputError(_("Give the review a name, of 1 to {most} characters.", most=LONGEST_NAME))
    return name


def _unused(database: sqlite3.Connection, owner: str, name: str) -> str:
    taken = {each for (each,) in database.execute("SELECT name FROM reviews WHERE owner = ?", [owner])}
    numbered = (f"{name[: LONGEST_NAME - 10]} ({number})" for number in range(2, len(taken) + 2))
    return next(each for each in numbered if each not in taken) if name in taken else name


def _require_quota(database: sqlite3.Connection, review: str) -> None:
    own, total = hosting().quota_mb, hosting().total_quota_mb
    sizes = "SELECT total(size) FROM reviews"
    if (
        own
        and database.execute(f"{sizes} WHERE owner = (SELECT owner FROM reviews WHERE id = ?)", [review]).fetchone()[0]
        > own * MB
    ):
        raise InputError(
            _("Not saved: your reviews may take {most} MB in all. Delete some to make room.", most=f"{own:,}")
        )
    if total and database.execute(sizes).fetchone()[0] > total * MB:
        raise InputError(_("Not saved: this server's space for reviews is full. Delete some, or tell its operator."))


def read(holder: str, review: str) -> tuple[Entry, Content]:
    with transaction() as database:
        return required(database, review, holder), content_in(database, review)


def content_in(database: sqlite3.Connection, review: str) -> Content:
    choices, size = database.execute("SELECT choices, size FROM reviews WHERE id = ?", [review]).fetchone()
    memory.require(size)
    files = []
    for name, digest, stored_as in database.execute(
        "SELECT name, sha256, stored_as FROM files WHERE review = ? ORDER BY position", [review]
    ):
        files.append(File(name, path_of(stored_as).read_bytes()))
        if files[-1].sha256 != digest:
            raise InputError(
                _("The saved copy of {file} is damaged. It must be restored from a backup.", file=quoted(name))
            )
    return Content(tuple(files), choices)


def choices_of(holder: str, review: str) -> bytes:
    with transaction() as database:
        required(database, review, holder)
        return bytes(database.execute("SELECT choices FROM reviews WHERE id = ?", [review]).fetchone()[0])


def rename(holder: str, review: str, name: str) -> None:
    with transaction(writes=True) as database:
        if (name := _tidy(name)) != required(database, review, holder).name:
            (owner,) = database.execute("SELECT owner FROM reviews WHERE id = ?", [review]).fetchone()
            database.execute("UPDATE reviews SET name = ? WHERE id = ?", [_unused(database, owner, name), review])


def delete(holder: str, review: str) -> None:
    with transaction(writes=True) as database:
        database.execute("DELETE FROM reviews WHERE id = ?", [required(database, review, holder).id])
    remove_stray_files()


def clean_up() -> None:
    """Remove what is past the retention time, and what a crash has left behind."""
    if days := hosting().retention_days:
        with transaction(writes=True) as database:
            database.execute("DELETE FROM reviews WHERE saved_at < ?", [time.time() - days * 86_400])
    remove_stray_files()
