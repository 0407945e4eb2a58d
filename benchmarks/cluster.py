"""Counting 100 million rows where they lie. Each engine runs in a process of its own, for its peak memory."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import duckdb
import polars as pl
import psutil

from benchmarks import data
from benchmarks.measure import duration, once, row, table
from rocauc_core import auc, binning_error, count_scores, rank

FOLDER = data.FOLDER / "hundred-million"
RARE = data.SHAPES[1]


def run() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    for seed in range(10):
        if not (path := FOLDER / f"{seed}.parquet").exists():
            data.rows(10_000_000, RARE, seed).select("label", "score").write_parquet(path)
    rows = pl.read_parquet(FOLDER)
    exact = auc(rank(rows["label"], rows["score"]))
    del rows
    table(
        "100,000,000 rare-event rows in Parquet",
        "Engine",
        "Time",
        "Peak memory",
        "Rows returned",
        "AUC error",
        "Stated bound",
    )
    for engine in ("polars", "duckdb", *["spark"] * bool(find_spec("pyspark"))):
        subprocess.run(
            [sys.executable, "-m", "benchmarks.cluster", engine, repr(exact)], check=True, stderr=subprocess.DEVNULL
        )


def _frame(engine: str) -> Any:
    if engine == "spark":
        from pyspark.sql import SparkSession

        local = {"spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1", "spark.ui.enabled": "false"}
        return SparkSession.builder.master("local[*]").config(map=dict(local)).getOrCreate().read.parquet(str(FOLDER))
    return pl.scan_parquet(FOLDER) if engine == "polars" else duckdb.read_parquet(f"{FOLDER}/*.parquet")


def _count(engine: str, exact: float) -> None:
    frame, found = _frame(engine), []
    seconds = once(lambda: found.append(count_scores(frame, label="label", score="score")))
    counts = found[0]
    ranking = rank(counts["label"], counts["score"], counts=counts["count"])
    bound = binning_error(ranking, counts["score"][counts["score_bin_top"] > counts["score"]])
    statuses = (
        Path(f"/proc/{each.pid}/status").read_text() for each in [psutil.Process(), *psutil.Process().children(True)]
    )
    peak = sum(int(status.split("VmHWM:")[1].split()[0]) for status in statuses if "VmHWM" in status) / 1024
    row(engine, duration(seconds), f"{peak:,.0f} MB", len(counts), f"{abs(auc(ranking) - exact):.1e}", f"{bound:.1e}")


if __name__ == "__main__":
    _count(sys.argv[1], float(sys.argv[2]))
