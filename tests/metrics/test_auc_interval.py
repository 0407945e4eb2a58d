"""Coverage by seeded simulation. `python -m tests.metrics.test_auc_interval` prints the table of docs/methods.md."""

import numpy as np
import pytest
from scipy.stats import norm

from rocauc_core import auc_estimate, compare, compare_unpaired, rank

SHAPES = ("normal", "wide", "narrow", "exponential", "mixed")
# Positives, negatives, the true AUC, and the σ of lognormal weights.
SETTINGS = [(50, 5000, 0.99, 0), (30, 1000, 0.95, 0), (60, 600, 0.8, 1.5)]


def sample(generator, shape, positives, negatives, auc, sigma):
    """Labels, scores and weights. In "mixed", some positives stand far out and the rest look like negatives."""
    labels = np.arange(positives + negatives) < positives
    if shape == "exponential":
        scores = generator.exponential(np.where(labels, auc / (1 - auc), 1))
    elif shape == "mixed":
        scores = generator.normal(20 * (labels & (generator.random(len(labels)) < 2 * auc - 1)))
    else:
        spread = {"normal": 1, "wide": 2, "narrow": 0.5}[shape]
        scores = generator.normal(labels * np.hypot(1, spread) * norm.ppf(auc), np.where(labels, spread, 1))
    return labels, scores, generator.lognormal(0, sigma, len(labels)) if sigma else None


def estimate(*about):
    labels, scores, weights = sample(*about)
    return auc_estimate(rank(labels, scores, weights=weights))


def coverage(shape, setting, runs):
    """Of the default interval, and of DeLong's."""
    generator = np.random.default_rng(0)
    found = (estimate(generator, shape, *setting) for _run in range(runs))
    return np.mean([[low <= setting[2] <= high for low, high in (each.ci, each.delong_ci)] for each in found], axis=0)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.slow
def test_the_interval_covers_in_hard_settings(shape, setting):
    assert coverage(shape, setting, 400)[0] >= 0.93


def test_delongs_interval_is_kept_where_it_is_sound():
    sound, scarce = (estimate(np.random.default_rng(0), "normal", size, 500, 0.8, 0) for size in (80, 30))
    assert (sound.ci_method, sound.ci) == ("delong", sound.delong_ci)
    assert scarce.ci_method == "logit_score"
    assert scarce.ci[0] < scarce.delong_ci[0]


def test_a_perfect_sample_is_not_a_certain_one():
    perfect, mirrored = (auc_estimate(rank([0] * 20 + [1] * 10, sign * np.arange(30))) for sign in (1, -1))
    assert perfect.delong_ci == (1, 1)
    assert 0.8 < perfect.ci[0] < 0.9 and perfect.ci[1] == 1
    assert mirrored.ci == pytest.approx((0, 1 - perfect.ci[0]))


def test_uneven_weights_make_a_sample_small():
    assert [estimate(np.random.default_rng(0), "normal", 60, 600, 0.8, sigma).is_small for sigma in (0, 1.5)] == [
        False,
        True,
    ]


@pytest.mark.parametrize("setting", [(60, 600, 0.7, 1.5), (5, 100, 0.8, 0)])
@pytest.mark.slow
def test_equal_models_are_told_apart_about_one_time_in_twenty(setting):
    generator, verdicts = np.random.default_rng(2), []
    for _run in range(1500):
        (labels, a, weights), (_labels, b, _weights) = (sample(generator, "normal", *setting) for _model in "ab")
        verdicts.append(compare(labels, a, b, weights=weights).verdict)
    assert verdicts.count("different") / 1500 <= 0.07


def test_a_small_segment_is_not_called_different_by_chance():
    generator = np.random.default_rng(1)
    pairs = ([estimate(generator, "normal", size, 300, 0.85, 0) for size in (6, 300)] for _run in range(500))
    verdicts = [compare_unpaired(*pair).verdict for pair in pairs]
    assert verdicts.count("different") / 500 <= 0.05 < verdicts.count("fragile") / 500


if __name__ == "__main__":
    for each in [*SETTINGS, (20, 20, 0.8, 0), (110, 1000, 0.9, 0), (300, 1000, 0.8, 0), (600, 3000, 0.8, 1.5)]:
        shares = np.array([coverage(shape, each, 2000) for shape in SHAPES])
        print(each, *(f"{column.min():.1%} to {column.max():.1%}" for column in shares.T), sep=" | ")
