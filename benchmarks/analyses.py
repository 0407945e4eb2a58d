"""Periods, weak spots and groups from a pandas frame, against the libraries that do the same."""

import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from benchmarks import data
from benchmarks.measure import duration, ratio, reported, row, table, timed
from rocauc_core import evaluate

PEERS = Path(__file__).with_name("peers")
# They would pull the project's own pins about, so they get an environment of their own.
ENVIRONMENT = Path(sys.prefix) / "peers"
PACKAGES = "nannyml", "statsmodels", "sliceline", "fairlearn", "pyarrow"
SHAPE = data.Shape("uneven", share=0.2)


def run() -> None:
    if not ENVIRONMENT.exists():
        subprocess.run([sys.executable, "-m", "venv", ENVIRONMENT], check=True)
        subprocess.run([ENVIRONMENT / "bin/pip", "install", "--quiet", *PACKAGES], check=True)
    table("Analyses with `evaluate()`, from a pandas frame", "Work", "Rows", "rocauc", "Peer", "Ratio")
    for size in data.SIZES[1:]:
        _against("nannyml", "24 months", _dated(size), "periods", size <= 10**6)
    for size in (100_000, 1_000_000):
        _against("sliceline", "Weak spots in 20 columns", _with_features(size), "weak_spots", size <= 10**5)
    for size in data.SIZES[1:]:
        rows = data.rows(size, SHAPE).select("label", "score", "region")
        _against("fairlearn", "Rates of four groups", rows, "segments", size <= 10**6, segment="region")


def _against(peer: str, work: str, rows: pl.DataFrame, analysis: str, has_peer: bool, **options: Any) -> None:
    frame = rows.to_pandas()
    ours = timed(lambda: getattr(evaluate(frame, **options), analysis).frame())
    if not has_peer:
        row(work, len(rows), duration(ours), "not run", "")
        return
    data.FOLDER.mkdir(exist_ok=True)
    rows.write_parquet(path := data.FOLDER / "frame.parquet")
    theirs = reported(ENVIRONMENT / "bin/python", PEERS / f"{peer}_script.py", path)
    row(work, len(rows), duration(ours), f"{peer} {duration(theirs)}", ratio(theirs, ours))


def _dated(size: int) -> pl.DataFrame:
    days = np.datetime64("2025-01-01") + np.random.default_rng(0).integers(730, size=size)
    return data.rows(size, SHAPE).select("label", "score", date=pl.Series(days).cast(pl.Datetime))


def _with_features(size: int) -> pl.DataFrame:
    """Ten columns of words and ten of numbers. In 4% of the rows, the score is mostly noise."""
    generator, rows = np.random.default_rng(0), data.rows(size, SHAPE).select("label", "score")
    words = {
        f"kind_{number}": pl.Series(list("abcde")).gather(generator.integers(5, size=size)) for number in range(10)
    }
    rows = rows.with_columns(**words, **{f"x_{number}": generator.normal(size=size) for number in range(10)})
    is_weak = (pl.col("kind_0") == "a") & (pl.col("x_0") > 0.84)
    return rows.with_columns(score=pl.when(is_weak).then(pl.col("score").shuffle(0)).otherwise("score"))
