"""The folder of saved reviews: one SQLite database, and beside it the files that it names.

A file is written and flushed before the row that names it is committed, and removed after that row has gone. So a
crash can leave a file too many, which `remove_stray_files` finds, but never a review without its files.
"""

import io
import os
import secrets
import sqlite3
import sys
import tarfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from mmap import mmap
from pathlib import Path
from typing import BinaryIO

from rocauc_core.errors import InputError
from rocauc_core.hosting import hosting
from rocauc_core.i18n import _

DATABASE, FILES = "reviews.sqlite3", "files"

# Step n leads to format version n. A released step never changes.
_MIGRATIONS = [
    [
        "CREATE TABLE owners (id TEXT PRIMARY KEY, recovery TEXT NOT NULL UNIQUE)",
        "CREATE TABLE holders (holder TEXT NOT NULL, owner TEXT NOT NULL REFERENCES owners, UNIQUE (holder, owner))",
        """CREATE TABLE reviews (id TEXT PRIMARY KEY, owner TEXT NOT NULL REFERENCES owners, name TEXT NOT NULL,
            saved_at REAL NOT NULL, version INTEGER NOT NULL, model TEXT NOT NULL, auc REAL NOT NULL,
            size INTEGER NOT NULL, choices BLOB NOT NULL)""",
        "CREATE INDEX reviews_by_owner ON reviews (owner, saved_at)",
        """CREATE TABLE files (review TEXT NOT NULL REFERENCES reviews ON DELETE CASCADE, position INTEGER NOT NULL,
            name TEXT NOT NULL, sha256 TEXT NOT NULL, stored_as TEXT NOT NULL, PRIMARY KEY (review, position))""",
        """CREATE TABLE links (token TEXT PRIMARY KEY, review TEXT NOT NULL REFERENCES reviews ON DELETE CASCADE,
            kind TEXT NOT NULL, UNIQUE (review, kind))""",
    ],
]
FORMAT_VERSION = len(_MIGRATIONS)
_WAIT_SECONDS = 120  # for another's save


@contextmanager
def transaction(*, writes: bool = False, creates: bool = False) -> Iterator[sqlite3.Connection]:
    """One writer at a time, in any process. Until something is saved there is no folder, and the store is empty."""
    folder = hosting().data_dir
    try:
        if creates and not (folder / DATABASE).exists():
            _create(folder)
        place = folder / DATABASE if (folder / DATABASE).exists() else ":memory:"
        with closing(sqlite3.connect(place, timeout=_WAIT_SECONDS, isolation_level=None)) as database:
            database.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = EXTRA")
            _migrate(database, folder)
            database.execute("BEGIN IMMEDIATE" if writes or creates else "BEGIN")
            yield database
            database.execute("COMMIT")
    except (sqlite3.Error, OSError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            _("The saved reviews could not be read or written: {cause}. Nothing was changed.", cause=cause)
        ) from error


def _create(folder: Path) -> None:
    folder.mkdir(0o700, parents=True, exist_ok=True)
    (folder / FILES).mkdir(0o700, exist_ok=True)
    (folder / DATABASE).touch(0o600)


def _migrate(database: sqlite3.Connection, folder: Path) -> None:
    def version() -> int:
        return int(database.execute("PRAGMA user_version").fetchone()[0])

    if version() == FORMAT_VERSION:
        return
    has_files = any((folder / FILES).glob("*"))
    database.execute("BEGIN IMMEDIATE")
    if (found := version()) > FORMAT_VERSION:
        raise InputError(
            _("The saved reviews have format version {version}, which needs a newer rocauc.", version=found)
        )
    if not found and has_files:  # with a new database, they would all be removed as strays
        raise InputError(_("The folder of saved reviews has files but no database. Restore it from a backup."))
    for statement in (statement for step in _MIGRATIONS[found:] for statement in step):
        database.execute(statement)
    database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    database.execute("COMMIT")


def path_of(stored_as: str) -> Path:
    return hosting().data_dir / FILES / stored_as


def write_file(data: bytes | mmap) -> str:
    """Within a transaction that writes."""
    path = path_of(secrets.token_hex(16))
    with path.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if sys.platform != "win32":
        os.fsync(folder := os.open(path.parent, os.O_RDONLY))
        os.close(folder)
    return path.name


def remove_stray_files() -> None:
    with transaction(writes=True) as database:
        named = {name for (name,) in database.execute("SELECT stored_as FROM files")}
        for path in path_of("").glob("[0-9a-f]" * 32) if (hosting().data_dir / DATABASE).exists() else ():
            if path.name not in named:
                path.unlink()


def back_up(target: BinaryIO) -> None:
    """A tar of the folder at one moment. Saves wait meanwhile."""
    if not (hosting().data_dir / DATABASE).exists():
        raise InputError(_("Nothing is saved in {folder}.", folder=hosting().data_dir))
    with transaction() as database, tarfile.open(fileobj=target, mode="w|") as archive:
        names = [name for (name,) in database.execute("SELECT DISTINCT stored_as FROM files")]
        entry, content = tarfile.TarInfo(DATABASE), database.serialize()
        entry.size, entry.mode, entry.mtime = len(content), 0o600, time.time()
        archive.add(path_of(""), FILES, recursive=False)
        for name in names:
            archive.add(path_of(name), f"{FILES}/{name}")
        archive.addfile(entry, io.BytesIO(content))  # last, so that a restore that is cut short is noticed
