"""Verdicts about change, by seeded simulation. `python -m tests.metrics.test_stability` prints their rates."""

import numpy as np
import pytest
from scipy.stats import norm

from rocauc_core import auc_estimate, evaluate, rank
from rocauc_core.metrics import stability

# Rows a month, and the share of positives.
UNCHANGING = [(150, 0.3), (600, 0.1), (5000, 0.2)]


def rows(generator, size, share, auc):
    labels = generator.random(size) < share
    return labels, generator.normal(2**0.5 * norm.ppf(auc) * (labels - share))


def shifts(generator, size, share, aucs):
    months = [rank(*rows(generator, size, share, auc)) for auc in aucs]
    scored = [stability.Scored([each.positive, each.negative]) for each in months]
    return stability.ranking_shift(list(map(auc_estimate, months))), stability.score_shift(scored)


def false_alarms(size, share, runs):
    generator = np.random.default_rng(0)
    found = (shifts(generator, size, share, [0.8] * 24) for _run in range(runs))
    return np.mean([ranking.start is not None or bool(scores.moved) for ranking, scores in found])


def dated(runs):
    generator = np.random.default_rng(0)
    starts = generator.integers(1, 24, runs)
    found = (shifts(generator, 5000, 0.1, [0.8] * start + [0.72] * (24 - start))[0] for start in starts)
    return np.mean(
        [each.start is not None and abs(each.start - start) <= 1 for each, start in zip(found, starts, strict=True)]
    )


@pytest.mark.slow
@pytest.mark.parametrize("setting", UNCHANGING)
def test_unchanging_months_seldom_drift(setting):
    assert false_alarms(*setting, 100) <= 0.05


@pytest.mark.slow
def test_a_fall_is_dated_to_within_a_month():
    assert dated(50) >= 0.9


def test_a_passing_fall_has_an_end():
    found = shifts(np.random.default_rng(0), 3000, 0.3, [0.8] * 5 + [0.7] * 2 + [0.8] * 5)[0]
    assert (found.start, found.end) == (5, 6)


@pytest.mark.parametrize(
    ("size", "on_training", "verdict"), [(8000, 0.8, "none"), (8000, 0.86, "overfitted"), (40, 0.82, "unclear")]
)
def test_the_verdict_on_overfitting(size, on_training, verdict):
    generator = np.random.default_rng(0)
    labels, scores = np.hstack([rows(generator, size, 0.4, auc) for auc in (on_training, 0.8)])
    review = evaluate(label=labels, score=scores, split=np.repeat(["train", "test"], size))
    assert review.results()["models"][0]["overfitting"]["verdict"] == verdict


if __name__ == "__main__":
    print("False alarms:", {setting: false_alarms(*setting, 1000) for setting in UNCHANGING}, "Dated:", dated(500))
