"""Hostile sizes are refused, by a process whose memory and time are capped."""

import gzip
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

from rocauc_core import InputError
from rocauc_core.ingest import memory
from rocauc_core.ingest.limits import MB
from tests.ingest.test_dialects import workbook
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


FILES = {
    "empty": (lambda: b"", "empty"),
    "binary": (lambda: random.Random(0).randbytes(100_000), "binary"),
    "truncated xlsx": (lambda: workbook(Data=CELLS)[:2000], "damaged"),
    "truncated gzip": (lambda: gzip.compress(MODEL_1.encode())[:30], "damaged"),
    "truncated parquet": (lambda: parquet([1, 0], 1)[:-20], "damaged"),
    "broken sheet": (lambda: rezipped(lambda xml: [xml[: xml.index(b'<row r="3"') + 20], b"<<"]), "damaged"),
    "giant line": (lambda: b"a" * 100 * MB, "longer than"),
    "giant late line": (lambda: b"label,score\n" + b"1,0.5\n" * 1000 + b"a" * 50 * MB, "longer than"),
    "50,000 columns": (lambda: (b"1," * 50_000 + b"\n") * 20, "more columns"),
    "gzip of rows": (lambda: gzip.compress(b"1,0.5\n" * 10**6) * 60, "more rows"),
    "gzip of gigabytes": (lambda: gzip.compress(b"0" * 64 * MB) * 80, "Unpacked"),
    "gzip in gzip": (lambda: gzip.compress(gzip.compress(b"0" * 64 * MB) * 80), "binary"),
    "far cell": (lambda: workbook(Data=CELLS | {"XFD1048576": 1}), "sheet is larger"),
    "fairly far cell": (lambda: workbook(Data=CELLS | {"Z1000000": 1}), "sheet is larger"),
    "xlsx of padding": (lambda: rezipped(lambda xml: [*[b" " * 64 * MB] * 17, xml]), "sheet is larger"),
    "parquet of rows": (lambda: parquet(pa.nulls(10**6, pa.int8()), 51), "more rows"),
    "parquet of one long text": (
        lambda: parquet(pa.DictionaryArray.from_arrays([0] * 100_000, ["x" * MB]), 1),
        "Unpacked",
    ),
}


@pytest.mark.parametrize("kind", FILES)
def test_refused_within_bounds(kind, write):
    make, cause = FILES[kind]
    command = [sys.executable, "-c", "from rocauc_core.cli import main; main()", "report", write(make())]
    process, deadline = psutil.Popen(command, stderr=subprocess.PIPE, encoding="utf-8"), time.monotonic() + 120
    try:
        while process.poll() is None:
            assert time.monotonic() < deadline, "it hangs"
            assert resident(process) < 1500 * MB
            time.sleep(0.01)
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


def test_short_memory_refuses_large_files_only(monkeypatch):
    monkeypatch.setenv("ROCAUC_MAX_MEMORY_MB", "1")
    assert load(MODEL_1).columns.label == "label"
    with pytest.raises(InputError, match="not enough free memory"):
        load(MODEL_1 + "1,0.5\n" * 100_000)


def test_a_containers_limit_counts_but_its_file_cache_does_not(tmp_path):
    (tmp_path / "memory.max").write_text(f"{500 * MB}\n")
    (tmp_path / "memory.stat").write_text(f"anon {200 * MB}\nfile {250 * MB}\nshmem {50 * MB}\n")
    assert memory.room(tmp_path) == 250 * MB - memory.RESERVE
