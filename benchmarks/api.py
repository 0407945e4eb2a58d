"""The Python API against rapidstats, scikit-learn and pROC."""

import math
import shutil
import subprocess
from pathlib import Path

import rapidstats
from sklearn import metrics

from benchmarks import data
from benchmarks.measure import duration, ratio, row, table, timed
from rocauc_core import (
    auc,
    compare,
    evaluate,
    rank,
)


def run() -> None:
    table("AUC from arrays", "Rows", "Shape", "rocauc", "rapidstats", "Ratio", "scikit-learn", "Ratio")
    for size in data.SIZES:
        for shape in data.SHAPES:
            _auc(size, shape)
    table("`evaluate(label=y, score=p).metrics()`", "Rows", "Shape", "rocauc", "`roc_auc_score` alone", "Ratio")
    for size in data.SIZES:
        for shape in data.SHAPES:
            _evaluate(size, shape)
    _evidence()


def _auc(size: int, shape: data.Shape) -> None:
    rows = data.rows(size, shape)
    labels, scores = rows["label"].to_numpy().astype(bool), rows["score"].to_numpy()
    weights = rows["weight"].to_numpy() if shape.is_weighted else None
    assert math.isclose(auc(rank(labels, scores, weights=weights)), rapidstats.metrics.roc_auc(labels, scores, weights))
    ours = timed(lambda: auc(rank(labels, scores, weights=weights)))
    rapid = timed(lambda: rapidstats.metrics.roc_auc(labels, scores, weights))
    learn = timed(lambda: metrics.roc_auc_score(labels, scores, sample_weight=weights))
    row(size, shape.name, duration(ours), duration(rapid), ratio(rapid, ours), duration(learn), ratio(learn, ours))


def _evaluate(size: int, shape: data.Shape) -> None:
    rows = data.rows(size, shape)
    labels, scores = rows["label"].to_numpy().astype(int), rows["score"].to_numpy()
    weights = rows["weight"].to_numpy() if shape.is_weighted else None
    ours = timed(lambda: evaluate(label=labels, score=scores, weight=weights).metrics())
    theirs = timed(lambda: metrics.roc_auc_score(labels, scores, sample_weight=weights))
    row(size, shape.name, duration(ours), duration(theirs), ratio(theirs, ours))


def _evidence() -> None:
    table("Evidence", "Work", "rocauc", "Peer", "Ratio")
    labels, a, b = (column.to_numpy() for column in data.rows(1_000_000).select("label", "score", "other"))
    ours, name = timed(lambda: compare(labels, a, b)), "Paired DeLong, 1,000,000 rows"
    if shutil.which("Rscript"):
        script = Path(__file__).with_name("peers") / "paired.R"
        theirs, z = map(float, subprocess.check_output(["Rscript", script, data.csv(1_000_000)]).split())
        assert math.isclose(z, compare(labels, a, b).z, rel_tol=1e-7)
        row(name, duration(ours), f"pROC {duration(theirs)}", ratio(theirs, ours))
    else:
        row(name, duration(ours), "not measured: install R and pROC", "")
