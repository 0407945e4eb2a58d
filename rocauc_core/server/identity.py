"""Who is asking: a browser, known by a random cookie, and the person signed in to it."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from rocauc_core.server import internals

BROWSER_COOKIE = "rocauc_browser"


@dataclass(frozen=True)
class Visitor:
    browser: str | None
    person: tuple[str, str] | None  # the provider, and its name for them

    @classmethod
    def sending(cls, cookies: Mapping[str, str]) -> "Visitor":
        claims = internals.sign_in_claims(cookies)
        person = (str(claims.get("iss")), str(claims.get("sub"))) if claims.get("is_logged_in") else None
        return cls(cookies.get(BROWSER_COOKIE), person)

    def sent(self, cookies: Mapping[str, str]) -> bool:
        """Browsers without the cookie cannot be told apart, so none of them counts as this one."""
        return bool(self.browser) and self == Visitor.sending(cookies)


def sign_in_is_set_up() -> bool:
    if st.secrets.load_if_toml_exists():
        return "auth" in st.secrets
    # Streamlit treats a secrets file that it cannot read like none at all. A typing slip must not open the app.
    return any(Path(path).exists() for path in st.get_option("secrets.files"))


def may_enter() -> bool:
    """Streamlit's cookie lasts 30 days, whatever the provider said."""
    if not sign_in_is_set_up():
        return True
    expiry = st.user.get("exp")
    return bool(st.user.get("is_logged_in")) and isinstance(expiry, int | float) and time.time() < expiry
