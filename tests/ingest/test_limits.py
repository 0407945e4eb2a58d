"""Hostile sizes are refused, by a process whose memory and time are capped."""

import io
import random
import subprocess
import sys
import time
import zipfile

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from isal import igzip as gzip

from rocauc_core import InputError
from rocauc_core.ingest import memory
from rocauc_core.ingest.limits import MB, Limit, check_environment, most_memory_mb
from tests.ingest.test_dialects import workbook
from tests.ingest.test_formats import FORMS, zipped
from tests.samples import MODEL_1, load

CELLS = {"A1": "label", "B1": "score", "A2": 1, "B2": 0.9, "A3": 0, "B3": 0.1}


def rezipped(change):
    source, target = zipfile.ZipFile(io.BytesIO(workbook(Data=CELLS))), io.BytesIO()
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name in source.namelist():
            with packed.open(name, "w") as member:
                member.writelines(change(source.read(name)) if name.endswith("sheet1.xml") else [source.read(name)])
    return target.getvalue()


def parquet(column, repeats):
    target, table = io.BytesIO(), pa.table({"label": column})
    with pq.ParquetWriter(target, table.schema, store_schema=False, dictionary_pagesize_limit=8 * MB) as writer:
        for _repeat in range(repeats):
            writer.write_table(table)
    return target.getvalue()


def restated(size, members):
    """A zip whose directory gives each member this size."""
    first, *entries = zipped(members).split(b"PK\x01\x02")
    return b"PK\x01\x02".join([first, *(entry[:20] + size.to_bytes(4, "little") + entry[24:] for entry in entries)])


def repeated_ods():
    source = zipfile.ZipFile(io.BytesIO(FORMS[".ods"]))
    members = {name: source.read(name) for name in source.namelist()}
    row = b'<table:table-row table:number-rows-repeated="1000000">'
    members["content.xml"] = (
        members["content.xml"]
        .replace(b"<table:table-row>", row, 1)
        .replace(b'office:value-type="string"', b'office:value-type="string" table:number-columns-repeated="1000"', 1)
    )
    return zipped(members)


FILES = {
    "empty": (lambda: b"", "empty"),
    "binary": (lambda: random.Random(0).randbytes(100_000), "binary"),
    "truncated xlsx": (lambda: workbook(Data=CELLS)[:2000], "damaged"),
    "truncated gzip": (lambda: gzip.compress(MODEL_1.encode())[:30], "damaged"),
    "corrupt gzip": (lambda: gzip.compress(MODEL_1.encode())[:10] + b"\xff" * 60, "damaged"),
    "truncated parquet": (lambda: parquet([1, 0], 1)[:-20], "damaged"),
    "broken sheet": (lambda: rezipped(lambda xml: [xml[: xml.index(b'<row r="3"') + 20], b"<<"]), "damaged"),
    "giant line": (lambda: b"a" * 100 * MB, "longer than"),
    "giant late line": (lambda: b"label,score\n" + b"1,0.5\n" * 1000 + b"a" * 50 * MB, "longer than"),
    "50,000 columns": (lambda: (b"1," * 50_000 + b"\n") * 20, "more columns"),
    "gzip of rows": (lambda: gzip.compress(b"1,0.5\n" * 10**6) * 60, "more rows"),
    "gzip of gigabytes": (lambda: gzip.compress(b"0" * 64 * MB) * 80, "Unpacked"),
    "gzip in gzip": (lambda: gzip.compress(gzip.compress(b"0" * 64 * MB) * 80), "binary"),
    "zip of gzip of gigabytes": (lambda: zipped({"a.gz": gzip.compress(b"0" * 64 * MB) * 80}), "Unpacked"),
    "zip that states gigabytes": (lambda: restated(4095 * MB, {"part-0": "0", "part-1": "0"}), "Unpacked"),
    "zip that understates": (lambda: restated(100, {"a.csv": b"0" * 200 * MB}), "damaged"),
    "zip of many files": (lambda: zipped(dict.fromkeys(map(str, range(100_001)), ""), 0), "more than 100,000"),
    "gzip of JSON lines": (lambda: gzip.compress(b"{}\n" * 10**6) * 60, "more rows"),
    "gzip of JSON records": (lambda: gzip.compress(b"[" + b"{}," * 51 * 10**6 + b"{}]", 1), "more rows"),
    "JSON of many keys": (lambda: b"".join(b'{"%d": 1}\n' % key for key in range(10**6)), "more columns"),
    "giant JSON line": (lambda: b'{}\n{"a": [' + b"1," * 25 * MB + b"1]}", "longer than"),
    "ods of repeats": (repeated_ods, "sheet is larger"),
    "far cell": (lambda: workbook(Data=CELLS | {"XFD1048576": 1}), "sheet is larger"),
    "fairly far cell": (lambda: workbook(Data=CELLS | {"Z1000000": 1}), "sheet is larger"),
    "xlsx of padding": (lambda: rezipped(lambda xml: [*[b" " * 64 * MB] * 17, xml]), "sheet is larger"),
    "parquet of rows": (lambda: parquet(pa.nulls(10**6, pa.int8()), 51), "more rows"),
    "parquet of one long text": (
        lambda: parquet(pa.DictionaryArray.from_arrays([0] * 100_000, ["x" * MB]), 1),
        "Unpacked",
    ),
    "parquet of one long nested text": (
        lambda: parquet(
            pa.ListArray.from_arrays(range(100_001), pa.DictionaryArray.from_arrays([0] * 100_000, [b"x" * MB])), 1
        ),
        "Unpacked",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", FILES)
def test_refused_within_bounds(kind, write):
    make, cause = FILES[kind]
    command = [sys.executable, "-c", "from rocauc_core.cli import main; main()", "report", write(make())]
    process, deadline = psutil.Popen(command, stderr=subprocess.PIPE, encoding="utf-8"), time.monotonic() + 120
    try:
        while process.poll() is None:
            assert time.monotonic() < deadline, "it hangs"
            assert resident(process) < 1500 * MB
            time.sleep(0.05)
    finally:
        if process.poll() is None:
            process.kill()
    message = process.communicate()[1]
    assert process.returncode == 2, message
    assert cause in message


def resident(process):
    try:
        return sum(each.memory_info().rss for each in [process, *process.children()])
    except psutil.NoSuchProcess:
        return 0


@pytest.mark.parametrize(
    ("name", "most", "cause"), [("ROWS", 5, "rows"), ("COLUMNS", 1, "columns"), ("UPLOAD_MB", 0, "larger")]
)
def test_the_operator_sets_the_limits(monkeypatch, name, most, cause):
    monkeypatch.setenv(f"ROCAUC_MAX_{name}", str(most))
    with pytest.raises(InputError, match=cause):
        load(MODEL_1)


@pytest.mark.parametrize("form", ["JSON Lines", "records", "lists", "zip", "Parquet parts", ".xls", ".xlsb", ".ods"])
@pytest.mark.parametrize(("name", "most", "cause"), [("ROWS", 4, "more rows"), ("COLUMNS", 1, "more columns")])
def test_the_limits_hold_in_every_format(monkeypatch, form, name, most, cause):
    monkeypatch.setenv(f"ROCAUC_MAX_{name}", str(most))
    with pytest.raises(InputError, match=cause):
        load(FORMS[form])


@pytest.mark.parametrize("form", ["JSON Lines", "records", "indented records"])
def test_json_may_reach_the_limit(monkeypatch, form):
    monkeypatch.setenv("ROCAUC_MAX_ROWS", "5")
    assert load(FORMS[form]).table.height == 5


@pytest.mark.parametrize("text", ["1e6", "1,000,000", "1_000_000", " 1000000 ", "1.0E+06"])
def test_ways_to_write_a_limit(monkeypatch, text):
    monkeypatch.setenv("ROCAUC_MAX_ROWS", text)
    assert Limit.ROWS.most == 1_000_000


@pytest.mark.parametrize(("text", "size"), [("4G", 4096), ("1.5 GiB", 1536), ("512mb", 512), ("900", 900), ("", None)])
def test_ways_to_write_a_size(monkeypatch, text, size):
    monkeypatch.setenv("ROCAUC_MAX_MEMORY_MB", text)
    check_environment()
    assert most_memory_mb() == size


@pytest.mark.parametrize("name", [*(limit.name for limit in Limit), "MEMORY_MB"])
@pytest.mark.parametrize("text", ["lots", "-1", "1,5", "1.5", "1.000", "inf", "1e400", "4X"])
def test_a_limit_that_is_no_number_is_named(monkeypatch, name, text):
    monkeypatch.setenv(f"ROCAUC_MAX_{name}", text)
    with pytest.raises(InputError, match=f"^ROCAUC_MAX_{name} is “{text}”"):
        check_environment()


def test_a_bad_limit_is_not_blamed_on_the_file(monkeypatch):
    monkeypatch.setenv("ROCAUC_MAX_ROWS", "4G")
    with pytest.raises(InputError, match=r"^ROCAUC_MAX_ROWS"):
        load(MODEL_1)


def test_limits_may_be_huge(monkeypatch):
    for name in [*(limit.name for limit in Limit), "MEMORY_MB"]:
        monkeypatch.setenv(f"ROCAUC_MAX_{name}", "1e30")
    assert load(workbook(Data=CELLS)).table.height == 2


def test_short_memory_refuses_large_files_only(monkeypatch):
    monkeypatch.setenv("ROCAUC_MAX_MEMORY_MB", "1")
    assert load(MODEL_1).columns.label == "label"
    with pytest.raises(InputError, match="not enough free memory"):
        load(MODEL_1 + "1,0.5\n" * 100_000)


def test_a_containers_limit_counts_but_its_file_cache_does_not(tmp_path):
    (tmp_path / "memory.max").write_text(f"{500 * MB}\n")
    (tmp_path / "memory.stat").write_text(f"anon {200 * MB}\nfile {250 * MB}\nshmem {50 * MB}\n")
    assert memory.room(tmp_path) == 250 * MB - memory.RESERVE
