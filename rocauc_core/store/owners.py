"""Whose the saved reviews are. A holder is a browser or a signed-in person, and a recovery link adds another."""

import secrets
import sqlite3

from rocauc_core.store.database import transaction

# For a query with the parameter :holder.
HELD = "owner IN (SELECT owner FROM holders WHERE holder = :holder)"


def owner_for(database: sqlite3.Connection, holder: str) -> str:
    """Where a holder's new reviews go: to the first owner that it held.

    So somebody who has reviews of their own never saves under a recovery link that another person sent them.
    """
    if first := database.execute("SELECT owner FROM holders WHERE holder = ? ORDER BY rowid", [holder]).fetchone():
        return str(first[0])
    owner = secrets.token_hex(16)
    database.execute("INSERT INTO owners VALUES (?, ?)", [owner, secrets.token_urlsafe(32)])
    database.execute("INSERT INTO holders VALUES (?, ?)", [holder, owner])
    return owner


def recovery_tokens(holder: str) -> list[str]:
    query = f"SELECT recovery FROM owners WHERE id IN (SELECT owner FROM reviews WHERE {HELD}) ORDER BY rowid"
    with transaction() as database:
        return [token for (token,) in database.execute(query, {"holder": holder})]


def is_recovery(token: str) -> bool:
    with transaction() as database:
        return bool(database.execute("SELECT 1 FROM owners WHERE recovery = ?", [token]).fetchone())


def recover(holder: str, token: str, *, is_person: bool) -> None:
    with transaction(writes=True) as database:
        if is_person:  # who needs no link to find their own reviews again
            owner_for(database, holder)
        database.execute("INSERT OR IGNORE INTO holders SELECT ?, id FROM owners WHERE recovery = ?", [holder, token])


def replace_recovery(holder: str) -> None:
    """The old link stops working, and every other holder loses these reviews."""
    with transaction(writes=True) as database:
        for (owner,) in database.execute("SELECT owner FROM holders WHERE holder = ?", [holder]).fetchall():
            database.execute("UPDATE owners SET recovery = ? WHERE id = ?", [secrets.token_urlsafe(32), owner])
            database.execute("DELETE FROM holders WHERE owner = ? AND holder != ?", [owner, holder])
