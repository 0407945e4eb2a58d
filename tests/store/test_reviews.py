import io
import multiprocessing
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from rocauc_core import InputError
from rocauc_core.ingest.limits import MB
from rocauc_core.ingest.readers.files import File
from rocauc_core.store import links, owners, reviews
from rocauc_core.store.database import DATABASE
from rocauc_core.store.reviews import Content

pytestmark = pytest.mark.usefixtures("store")
needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="It forks")


def content(seed, size=100):
    data = random.Random(seed).randbytes(size)
    return Content((File("a.csv", data), File("b.csv", data[::-1])), str(seed).encode())


def save(name="March", seed=0, holder="me", size=100, over=None):
    return reviews.save(holder, name, content(seed, size), "score", 0.75, over)


def names(holder="me", search=""):
    return [entry.name for entry in reviews.listing(holder, search, most=1000)[0]]


def seed_of(entry, size=100):
    """Having checked that the review is whole."""
    found = reviews.read("me", entry.id)[1]
    seed = int(found.choices)
    assert [(file.name, file.data) for file in found.files] == [
        (file.name, file.data) for file in content(seed, size).files
    ]
    return seed


def test_nothing_reaches_the_disk_until_something_is_saved(store):
    reviews.clean_up()
    assert (names(), links.target("token", "report"), owners.is_recovery("token")) == ([], None, False)
    assert not store.exists()
    save()
    assert sys.platform == "win32" or store.stat().st_mode & 0o077 == 0


def test_anothers_id_gives_nothing():
    review = save().id
    links.create("me", review, "open")
    save(holder="other")
    for action, *more in [
        (reviews.read,),
        (reviews.choices_of,),
        (reviews.rename, "Theirs"),
        (reviews.delete,),
        (links.tokens,),
        (links.create, "report"),
        (links.revoke, "open"),
    ]:
        with pytest.raises(InputError, match="not among your saved reviews"):
            action("other", review, *more)
    assert save(seed=1, holder="other", over=reviews.entry("me", review)).id != review
    assert (names(), seed_of(reviews.entry("me", review)), list(links.tokens("me", review))) == (["March"], 0, ["open"])


def test_deleting_leaves_no_trace_of_files_name_or_links(store):
    entry = save("Telltale", seed=987654321)
    links.create("me", entry.id, "open")
    token = links.tokens("me", entry.id)["open"]
    entry = save("Telltale", seed=123456789, over=entry)
    assert len(list(store.glob("files/*"))) == 2
    reviews.delete("me", entry.id)
    assert [path.name for path in store.rglob("*") if path.is_file()] == [DATABASE]
    assert [
        text for text in ("Telltale", "123456789", "a.csv", token) if text.encode() in (store / DATABASE).read_bytes()
    ] == []


def test_tabs_that_save_at_once_lose_nothing():
    first = save()
    with ThreadPoolExecutor(8) as pool:
        saved = list(pool.map(lambda seed: save(seed=seed, over=first), range(1, 9)))
    assert list(map(seed_of, saved)) == list(range(1, 9))
    assert sorted(names()) == ["March", *(f"March ({number})" for number in range(2, 9))]


def test_the_first_saves_of_a_new_store_can_come_at_once():
    with ThreadPoolExecutor(8) as pool:
        assert list(map(seed_of, pool.map(lambda seed: save(seed=seed), range(8)))) == list(range(8))


def test_a_search_is_for_plain_text():
    for name in ("100% Straße", "ＡＢＣ", "'; DROP TABLE reviews; --"):
        save(name)
    assert [names(search=text) for text in ("%", "STRASSE", "abc", "_")] == [["100% Straße"]] * 2 + [["ＡＢＣ"], []]
    assert len(names()) == 3


@pytest.mark.parametrize(("variable", "holder"), [("ROCAUC_QUOTA_MB", "me"), ("ROCAUC_TOTAL_QUOTA_MB", "other")])
def test_a_quota_refuses_more_but_not_the_same_again(variable, holder, store, monkeypatch):
    monkeypatch.setenv(variable, "1")
    entry = save(size=MB // 3, over=save(size=MB // 3))
    with pytest.raises(InputError, match="Not saved"):
        save(seed=1, holder=holder, size=MB // 3)
    assert (seed_of(entry, MB // 3), len(list(store.glob("files/*")))) == (0, 2)


def test_nothing_expires_unless_the_operator_says_so(store, monkeypatch):
    now = time.time()
    for days in (5000, 31, 29):
        monkeypatch.setattr(time, "time", lambda days=days: now - days * 86_400)
        save(str(days), seed=days)
    monkeypatch.setattr(time, "time", lambda: now)
    reviews.clean_up()
    assert len(names()) == 3
    monkeypatch.setenv("ROCAUC_RETENTION_DAYS", "30")
    reviews.clean_up()
    assert (names(), len(list(store.glob("files/*")))) == (["29"], 2)


def test_a_recovery_link_adds_a_browser_until_it_is_replaced():
    save("Old")
    (token,) = owners.recovery_tokens("me")
    owners.recover("new", token, is_person=False)
    save("Later", holder="new")
    assert names("me") == names("new") == ["Later", "Old"]
    owners.replace_recovery("new")
    assert (names("me"), owners.is_recovery(token), len(names("new"))) == ([], False, 2)


@pytest.mark.parametrize("is_person", [False, True])
def test_following_anothers_recovery_link_gives_them_nothing_of_ones_own(is_person):
    save("Bait", holder="other")
    if not is_person:
        save("Earlier")
    owners.recover("me", owners.recovery_tokens("other")[0], is_person=is_person)
    save("Later")
    assert names("other") == ["Bait"]


def test_damage_and_a_newer_format_are_named_and_nothing_is_removed(store):
    entry = save()
    next(store.glob("files/*")).write_bytes(b"rot")
    with pytest.raises(InputError, match="is damaged"):
        reviews.read("me", entry.id)
    with closing(sqlite3.connect(store / DATABASE)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="needs a newer rocauc"):
        reviews.clean_up()
    (store / DATABASE).unlink()
    for action in (reviews.clean_up, save):
        with pytest.raises(InputError, match="no database"):
            action()
    assert len(list(store.glob("files/*"))) == 2


def test_a_backup_made_amid_saves_restores_whole(store):
    entry = save(size=MB)
    links.create("me", entry.id, "report")
    token = links.tokens("me", entry.id)["report"]
    command = [sys.executable, "-c", "from rocauc_core.cli import main; main()", "backup"]
    with ThreadPoolExecutor() as pool:
        backup = pool.submit(subprocess.check_output, command)
        while not backup.done():
            entry = save(seed=entry.version, size=MB, over=entry)
    shutil.rmtree(store)
    with tarfile.open(fileobj=io.BytesIO(backup.result())) as archive:
        archive.extractall(store, filter="data")
    restored = links.target(token, "report")
    assert seed_of(restored, MB) == restored.version - 1


def forked(work):
    process = multiprocessing.get_context("fork").Process(target=work)
    process.start()
    return process


@pytest.mark.slow
@needs_fork
def test_a_kill_at_any_moment_leaves_every_review_whole_or_absent(store):
    size, generator, outcomes = MB // 2, random.Random(0), set()
    kept, start = save("Kept", size=size), time.perf_counter()
    forked(lambda: save("Kept", size=size, seed=1, over=kept)).join()
    usual = time.perf_counter() - start
    for seed in range(2, 202):
        before = reviews.entry("me", kept.id)
        over = before if seed % 2 else None
        process = forked(lambda seed=seed, over=over: save(f"R{seed}", seed, size=size, over=over))
        time.sleep(generator.uniform(0, usual))
        process.kill()
        process.join()
        has_landed = reviews.listing("me")[0][0].name == f"R{seed}"
        outcomes.add(has_landed)
        usual *= 0.95 if has_landed else 1.05  # so that the kills keep falling on both sides of the commit
        for entry in reviews.listing("me", most=3)[0]:
            assert entry.name in (f"R{seed_of(entry, size)}", "Kept")
        assert (reviews.entry("me", kept.id).version > before.version) == (has_landed and bool(over))
    every = reviews.listing("me", most=1000)[0]
    assert len({seed_of(entry, size) for entry in every}) == len(every)
    reviews.clean_up()
    assert (outcomes, len(list(store.glob("files/*")))) == ({True, False}, 2 * len(every))


@needs_fork
@pytest.mark.parametrize("room", [0, 2000, 20_000, 40_000, 200_000])
def test_a_full_disk_leaves_the_earlier_state(room, store):
    import resource

    entry = save()

    def work():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        large = Content(content(1, room + 1 if room > 100_000 else 10).files, b"1" * 60_000)
        with pytest.raises(InputError, match="Nothing was changed"):
            reviews.save("me", "April", large, "score", 0.5, entry)
        os._exit(7)

    (process := forked(work)).join()
    assert (process.exitcode, names(), seed_of(entry)) == (7, ["March"], 0)
    reviews.clean_up()
    assert len(list(store.glob("files/*"))) == 2
