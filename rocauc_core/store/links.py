"""Links to a saved review. They only read it."""

import secrets
import sqlite3
from typing import Literal

from rocauc_core.store.database import transaction
from rocauc_core.store.reviews import Content, Entry, content_in, entry_in, required

# Also the parameter that carries the token: "report" holds no rows, and "open" gives a copy of everything.
Kind = Literal["report", "open"]


def tokens(holder: str, review: str) -> dict[Kind, str]:
    with transaction() as database:
        return dict(
            database.execute("SELECT kind, token FROM links WHERE review = ?", [required(database, review, holder).id])
        )


def create(holder: str, review: str, kind: Kind) -> None:
    with transaction(writes=True) as database:
        row = secrets.token_urlsafe(32), required(database, review, holder).id, kind
        database.execute("INSERT OR IGNORE INTO links VALUES (?, ?, ?)", row)


def revoke(holder: str, review: str, *kinds: Kind) -> None:
    with transaction(writes=True) as database:
        required(database, review, holder)
        database.executemany("DELETE FROM links WHERE review = ? AND kind = ?", [(review, kind) for kind in kinds])


def target(token: str, kind: Kind) -> Entry | None:
    with transaction() as database:
        return _target(database, token, kind)


def follow(token: str, kind: Kind) -> tuple[Entry, Content] | None:
    with transaction() as database:
        found = _target(database, token, kind)
        return (found, content_in(database, found.id)) if found else None


def _target(database: sqlite3.Connection, token: str, kind: Kind) -> Entry | None:
    row = database.execute("SELECT review FROM links WHERE token = ? AND kind = ?", [token, kind]).fetchone()
    return entry_in(database, row[0], None) if row else None
