"""Who is asking: a browser, known by a random cookie, and the person signed in to it."""

import hashlib
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import streamlit as st

from rocauc_core.hosting import hosting
from rocauc_core.server import internals

BROWSER_COOKIE = "rocauc_browser"


@dataclass(frozen=True)
class Visitor:
    browser: str | None
    person: tuple[str, str] | None  # the provider, and its name for them; None unless they are let in

    @classmethod
    def sending(cls, cookies: Mapping[str, str]) -> "Visitor":
        claims = internals.sign_in_claims(cookies)
        is_recent = time.time() < _time(claims, "iat") + 3600 * hosting().session_hours
        person = (str(claims.get("iss")), str(claims.get("sub"))) if is_recent and _is_allowed(claims) else None
        return cls(str(cookies.get(BROWSER_COOKIE, "")) or None, person)

    def sent(self, cookies: Mapping[str, str]) -> bool:
        """Browsers without the cookie cannot be told apart, so none of them counts as this one."""
        return bool(self.browser) and self == Visitor.sending(cookies)

    @property
    def holder(self) -> str | None:
        """Their name in the store. It is a hash, so that a backup holds no cookie."""
        who = ("person", *self.person) if self.person else ("browser", self.browser) if self.browser else None
        return hashlib.sha256("\n".join(who).encode()).hexdigest() if who else None


def sign_in_is_set_up() -> bool:
    if st.secrets.load_if_toml_exists():
        return "auth" in st.secrets
    # Streamlit treats a secrets file that it cannot read like none at all. A typing slip must not open the app.
    return any(Path(path).exists() for path in st.get_option("secrets.files"))


def may_enter(cookies: Mapping[str, str]) -> bool:
    """Streamlit's cookie lasts 30 days, whatever the provider said."""
    if not sign_in_is_set_up():
        return True
    return bool(Visitor.sending(cookies).person) and time.time() < _time(internals.sign_in_claims(cookies), "exp")


def is_turned_away(cookies: Mapping[str, str]) -> bool:
    """Signed in, but not on the list."""
    claims = internals.sign_in_claims(cookies)
    return bool(claims) and not _is_allowed(claims)


def _is_allowed(claims: Mapping[str, Any]) -> bool:
    allowed, address = hosting().allowed, str(claims.get("email"))
    if allowed is None or not claims.get("is_logged_in"):
        return bool(claims.get("is_logged_in"))
    # In lower case, the Kelvin sign would pass for a k.
    address = "".join(letter.lower() if letter.isascii() else letter for letter in address)
    is_listed = "@" in address and not allowed.isdisjoint({address, address[address.rindex("@") :]})
    return is_listed and claims.get("email_verified") in (True, "true")


def _time(claims: Mapping[str, Any], name: str) -> float:
    return value if isinstance(value := claims.get(name), int | float) else 0
