import time

import pytest

from rocauc_core import InputError
from rocauc_core.hosting import check_hosting
from rocauc_core.ingest import memory
from rocauc_core.ingest.limits import MB
from rocauc_core.server import identity, internals, visits
from rocauc_core.server.identity import BROWSER_COOKIE, Visitor
from rocauc_core.server.visits import Visit


class Work:
    size = 100 * MB

    def copy(self):
        return Work()

    def clear(self):
        self.size = 0


@pytest.fixture
def left(monkeypatch):
    """Makes the visit of a browser that left some minutes ago. Only the session "here" is connected."""
    monkeypatch.setattr(visits, "by_id", {})
    monkeypatch.setattr(visits, "sessions", set())
    monkeypatch.setattr(internals, "is_connected", lambda session: session == "here")

    def left(browser, minutes, session="gone"):
        visit = Visit(Visitor(browser, None), Work(), session, last_seen=time.monotonic() - 60 * minutes)
        return visits.by_id.setdefault(visit.id, visit)

    return left


def test_work_is_kept_for_thirty_minutes_or_as_the_operator_says(left, monkeypatch):
    every = left("a", 29), left("b", 31), left("c", 500, "here"), left(None, 0)
    assert visits.sweep()
    assert [bool(visit.work.size) for visit in every] == [True, False, True, False]
    monkeypatch.setenv("ROCAUC_KEEP_MINUTES", "5")
    visits.sweep()
    assert list(visits.by_id.values()) == [every[2]]


def test_only_the_same_browser_and_person_resume(left):
    visit = left("a", 1)
    for other in (Visitor("b", None), Visitor(None, None), Visitor("a", ("provider", "1"))):
        assert visits.resume(visit.id, other, "here") is None
    assert visits.resume(left(None, 1).id, Visitor(None, None), "here") is None
    assert visits.resume(visit.id, visit.visitor, "here") is visit


def test_clearing_also_drops_the_copy_that_a_reconnection_left_behind(left):
    first, other_tab = left("a", 0, "here"), left("a", 0)
    second = visits.resume(first.id, first.visitor, "new")
    assert second.work is not first.work
    first.session = "gone"
    second.clear()
    assert [bool(visit.work.size) for visit in (first, second, other_tab)] == [False, False, True]


def test_when_memory_is_short_the_longest_departed_goes_first_but_never_in_vain(left, monkeypatch):
    every = left("a", 5), left("b", 20), left("c", 99, "here"), left("d", 10)
    monkeypatch.setattr(memory, "spare", memory.Spare(visits.spare_bytes, visits.drop_longest_departed))
    monkeypatch.setattr(memory, "room", lambda: 400 * MB - sum(visit.work.size for visit in every))
    with pytest.raises(InputError, match="not enough free memory"):
        memory.require(350 * MB)
    assert len(visits.by_id) == 4
    memory.require(150 * MB)
    assert [bool(visit.work.size) for visit in every] == [True, False, True, False]


def test_a_fault_in_one_clean_up_is_logged_and_the_sweep_goes_on(left, monkeypatch, caplog):
    every = [left(name, 99, name) for name in "abc"]
    visits.sessions.update("bc")

    def is_connected(session):
        if session == "a":
            raise AttributeError("renamed")
        return False

    monkeypatch.setattr(internals, "is_connected", is_connected)
    monkeypatch.setattr(internals, "close", lambda session: 1 / 0)
    assert visits.sweep()
    assert ([bool(visit.work.size) for visit in every], visits.sessions) == ([True, False, False], set())
    assert "renamed" in caplog.text


def test_a_visitor_is_a_browser_together_with_its_sign_in():
    own = {BROWSER_COOKIE: "one"}
    assert Visitor.sending(own).sent(own)
    assert not Visitor.sending(own).sent({BROWSER_COOKIE: "two"})
    assert not Visitor.sending({}).sent({})
    assert Visitor.sending({BROWSER_COOKIE: ""}).holder is None
    assert not Visitor("one", ("provider", "analyst")).sent(own)


@pytest.mark.parametrize(
    ("claims", "is_let_in"),
    [
        ({"email": "Anna@Example.org"}, True),
        ({"email": "kim@other.example", "email_verified": "true"}, True),
        ({"email": "lee@other.example"}, False),
        ({"email": "\N{KELVIN SIGN}im@other.example"}, False),
        ({"email": "a@sub.example.org"}, False),
        ({"email": "a@notexample.org"}, False),
        ({"email": "a@example.org@evil.example"}, False),
        ({"email": "example.org"}, False),
        ({"email": None}, False),
        ({"email_verified": False}, False),
        ({"email_verified": "false"}, False),
        ({"email_verified": None}, False),
        ({"iat": -11.9 * 3600}, True),
        ({"iat": -12.1 * 3600}, False),
        ({"exp": -1}, False),
    ],
)
def test_who_is_let_in(claims, is_let_in, monkeypatch):
    claims = {"is_logged_in": True, "email": "a@example.org", "email_verified": True, "iat": 0, "exp": 60} | claims
    claims |= {name: time.time() + claims[name] for name in ("iat", "exp")}
    monkeypatch.setenv("ROCAUC_ALLOWED_EMAILS", "EXAMPLE.org, kim@other.example")
    monkeypatch.setattr(identity, "sign_in_is_set_up", lambda: True)
    monkeypatch.setattr(internals, "sign_in_claims", lambda _cookies: claims)
    assert identity.may_enter({}) == is_let_in


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SAVING", "nope"),
        ("RETENTION_DAYS", "0"),
        ("QUOTA_MB", "lots"),
        ("ALLOWED_EMAILS", "everyone"),
        ("KEEP_MINUTES", "1h"),
    ],
)
def test_a_variable_in_doubt_stops_the_start(name, value, monkeypatch):
    monkeypatch.setenv(f"ROCAUC_{name}", value)
    with pytest.raises(InputError, match=name):
        check_hosting()
