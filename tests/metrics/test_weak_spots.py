"""Planted weak spots are found, and noise is not. `python -m tests.metrics.test_weak_spots` prints the rates."""

import numpy as np
import polars as pl
import pytest
from scipy.special import expit
from scipy.stats import norm

from rocauc_core import evaluate

# Each has about 4% of the rows.
PLANTINGS = {
    "a value and a range": (["c0", "x0"], lambda rows: (rows["c0"] == "b") & (rows["x0"] > 0.84)),
    "two values": (["c1", "c2"], lambda rows: (rows["c1"] == "a") & (rows["c2"] == "e")),
    "two ranges": (["x1", "x2"], lambda rows: (rows["x1"] < -0.7) & (rows["x2"] > 0.95)),
    "a middle range": (["c3", "age"], lambda rows: (rows["c3"] == "c") & (rows["age"] > 40) & (rows["age"] <= 52)),
    "a numbered store": (["store"], lambda rows: rows["store"] == 17),
    "a tail": (["x3"], lambda rows: rows["x3"] > 1.75),
    "empty cells": (["x4"], lambda rows: np.isnan(rows["x4"])),
}
NOISE = {
    "plain": {},
    "rare, and a high AUC": {"share": 0.03, "auc": 0.95},
    "uneven weights": {"weighted": True},
    "ten rows a subject": {"repeats": 10},
    "a column drives the score": {"driven": True},
}


def customers(seed, is_weak=None, size=20_000, share=0.2, auc=0.8, weighted=False, repeats=1, driven=False):
    """Twenty columns."""
    generator, people = np.random.default_rng(seed), size // repeats
    rows = {f"c{number}": generator.choice(list("abcde"), people) for number in range(8)}
    rows |= {f"x{number}": generator.normal(size=people) for number in range(10)}
    rows |= {"age": generator.integers(18, 80, people), "store": generator.integers(1, 26, people)}
    rows["x4"][generator.random(people) < 0.04] = np.nan
    rows["label"] = generator.random(people) < share
    gap = 2**0.5 * norm.ppf(np.where(is_weak(rows), 0.56, auc) if is_weak else auc)
    rows["score"] = generator.normal(gap * (rows["label"] - share))
    if driven:
        rows["score"] = expit(1.3 * rows["x0"] + 0.8 * (rows["c0"] == "a") + generator.normal(size=people) - 2)
        rows["label"] = generator.random(people) < rows["score"]
    rows = {name: np.repeat(values, repeats) for name, values in rows.items()}
    if repeats > 1:
        rows |= {"patient": np.arange(size) // repeats, "score": generator.normal(rows["score"], 0.3)}
    return pl.DataFrame(rows | ({"sample_weight": generator.lognormal(0, 1, size)} if weighted else {}))


def spots(frame, **options):
    return evaluate(frame, label="label", score="score", **options).weak_spots.frame()


def comes_first(planting, runs, **options):
    """And how often nothing else is reported."""
    columns, is_weak = PLANTINGS[planting]
    found = [spots(customers(seed, is_weak, **options)).description.tolist() for seed in range(runs)]
    names = [[name for name in customers(0, size=9).columns if f"“{name}”" in "".join(each[:1])] for each in found]
    return np.mean([sorted(each) == sorted(columns) for each in names]), np.mean([len(each) == 1 for each in found])


def cries_wolf(noise, runs):
    return np.mean([len(spots(customers(seed, **NOISE[noise]))) > 0 for seed in range(runs)])


@pytest.mark.slow
@pytest.mark.parametrize("planting", PLANTINGS)
def test_a_planted_spot_comes_first_and_has_no_echo(planting):
    assert comes_first(planting, 2) == (1, 1)


@pytest.mark.slow
@pytest.mark.parametrize("noise", NOISE)
def test_noise_is_no_finding(noise):
    assert cries_wolf(noise, 4) == 0


if __name__ == "__main__":
    for name in PLANTINGS:
        print(name, *(f"{rate:.0%}" for rate in comes_first(name, 50)), sep=" | ")
    for name in NOISE:
        print(name, f"{cries_wolf(name, 100):.1%}", sep=" | ")
