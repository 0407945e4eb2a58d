"""The Python API against rapidstats, scikit-learn and pROC."""

import math
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

import rapidstats
from sklearn import metrics

from benchmarks import data
from benchmarks.measure import duration, ratio, row, table, timed
from rocauc_core import (
    Economics,
    Rule,
    auc,
    auc_estimate,
    average_precision,
    best_cutoff,
    compare,
    evaluate,
    plan,
    rank,
)
from rocauc_core.metrics.bootstrap import bootstrap
from rocauc_core.metrics.calibration import calibration, losses
from rocauc_core.metrics.gain import deciles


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
    table("Other functions, balanced and continuous", "Function", *(f"{size:,} rows" for size in data.SIZES))
    timings = [_functions(size) for size in data.SIZES]
    for name in timings[0]:
        row(name, *(duration(each[name]) for each in timings))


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

    labels, a = labels[:100_000].astype(bool), a[:100_000]
    ours = timed(lambda: bootstrap(rank(labels, a), lambda curve, _rest: [auc(curve)], replicates=1000))
    theirs = timed(lambda: rapidstats.Bootstrap(iterations=1000, seed=1).roc_auc(labels, a))
    row("1,000 bootstrap AUCs, 100,000 rows", duration(ours), f"rapidstats {duration(theirs)}", ratio(theirs, ours))


def _functions(size: int) -> dict[str, float]:
    labels, a, b = (column.to_numpy() for column in data.rows(size).select("label", "score", "other"))
    ranking = rank(labels, a)
    work: dict[str, Callable[[], object]] = {
        "DeLong interval": lambda: auc_estimate(ranking),
        "Average precision": lambda: average_precision(ranking),
        "Three suggested cut-offs": lambda: [best_cutoff(ranking, Rule(goal)) for goal in ("youden", "top_left", "f1")],
        "Deciles": lambda: deciles(ranking),
        "Campaign plan": lambda: plan(ranking, Economics(80, 200, 5000, size * 10)),
        "Brier score and log loss": lambda: losses(ranking),
        "Calibration fits": lambda: calibration(ranking),
        "Paired DeLong, from arrays": lambda: compare(labels, a, b),
    }
    return {name: timed(each) for name, each in work.items()}
