"""Rows that belong to one subject. `python -m tests.metrics.test_subjects` prints the table of docs/methods.md."""

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.metrics import average_precision_score

from rocauc_core import auc_estimate, bands, compare, rank
from rocauc_core.metrics.proportions import rates
from tests.samples import scored

GAP = 1.2
AUC, RECALL = norm.cdf(GAP / 2**0.5), norm.cdf(GAP / 2)
# Subjects, their most rows, and whether a subject keeps its label.
SETTINGS = [(40, 6, False), (110, 4, False), (110, 8, True), (400, 12, True)]


def obuchowski(labels, subjects, *models):
    """The variance of one AUC, or of the difference of two, from every pair of rows."""
    wins = [np.sign(np.subtract.outer(scores[labels], scores[~labels])) / 2 for scores in models]
    pairs = wins[0] - sum(wins[1:])
    sums = [
        np.array([(pairs.mean(axis=axis) - pairs.mean())[subjects[side] == each].sum() for each in set(subjects)])
        / side.sum()
        for axis, side in ((1, labels), (0, ~labels))
    ]
    sizes = [len(set(each)) for each in (subjects[labels], subjects[~labels], subjects)]
    terms = sums[0] @ sums[0], sums[1] @ sums[1], 2 * sums[0] @ sums[1]
    return sum(term * size / (size - 1) for term, size in zip(terms, sizes, strict=True))


@pytest.mark.parametrize("seed", range(12))
def test_variances_are_obuchowskis(seed):
    (labels, a, counts), b = scored(seed, 150), scored(seed + 99, 150)[1]
    subjects, times = np.random.default_rng(seed).integers(40, size=150), counts.astype(int)
    rows = [np.repeat(each, times) for each in (labels, subjects, a, b)]
    assert auc_estimate(rank(labels, a, subjects=subjects, counts=counts)).variance == pytest.approx(
        obuchowski(*rows[:3])
    )
    test = compare(labels, a, b, subjects=subjects, counts=counts)
    assert (test.difference / test.z) ** 2 == pytest.approx(obuchowski(*rows))


def test_the_bootstrap_draws_whole_subjects():
    generator, subjects = np.random.default_rng(0), np.repeat(np.arange(200), 4)
    labels = (subjects % 2 == 0) ^ ((subjects < 60) & (np.arange(800) % 4 == 0))
    scores = (labels + generator.normal(size=200)[subjects] + 0.3 * generator.normal(size=800)).round(2)
    weights, strata = generator.uniform(1, 2, 800), (np.arange(60), np.arange(60, 200, 2), np.arange(61, 200, 2))
    precisions = []
    for _draw in range(400):
        times = np.bincount(np.concatenate([generator.choice(each, len(each)) for each in strata]), minlength=200)
        precisions.append(average_precision_score(labels, scores, sample_weight=weights * times[subjects]))
    expected = np.quantile(precisions, [0.025, 0.975])
    found = bands(rank(labels, scores, weights=weights, subjects=subjects), 0.1).average_precision
    assert found == pytest.approx(tuple(expected), abs=0.1 * np.ptp(expected))


def test_copies_of_a_row_add_nothing():
    labels, scores, _counts = scored(1, 400)
    plain, copied = rank(labels, scores), rank(np.tile(labels, 4), np.tile(scores, 4), subjects=np.arange(1600) % 400)
    assert auc_estimate(copied).ci == pytest.approx(auc_estimate(plain).ci)
    for name, rate in vars(rates(plain, 0.5)).items():
        assert getattr(rates(copied, 0.5), name).interval == pytest.approx(rate.interval, rel=0.03)
    assert np.ptp(bands(copied, 0.1).average_precision) == pytest.approx(
        np.ptp(bands(plain, 0.1).average_precision), rel=0.1
    )


def coverage(setting, runs):
    """Of the AUC, recall, precision and a paired difference; and of the AUC where the subjects are ignored."""
    count, most, keeps_label = setting
    generator, hits = np.random.default_rng(0), []
    for _run in range(runs):
        subjects = np.repeat(np.arange(count), generator.integers(1, most + 1, count))

        def noise(shared, subjects=subjects):
            own = generator.normal(size=len(subjects))
            return shared**0.5 * generator.normal(size=count)[subjects] + (1 - shared) ** 0.5 * own

        labels = noise(1 if keeps_label else 0.6) > 0
        a, b = (GAP * labels + noise(0.7) for _model in "ab")
        ranking = rank(labels, a, subjects=subjects)
        at = rates(ranking, GAP / 2)
        intervals = [auc_estimate(ranking).ci, at.recall.interval, at.precision.interval]
        intervals += [compare(labels, a, b, subjects=subjects).ci, auc_estimate(rank(labels, a)).ci]
        hits.append(
            [low <= true <= high for (low, high), true in zip(intervals, (AUC, RECALL, RECALL, 0, AUC), strict=True)]
        )
    return np.mean(hits, axis=0)


@pytest.mark.slow
@pytest.mark.parametrize("setting", SETTINGS[:3])
def test_intervals_cover_with_clustered_rows(setting):
    *counted, ignored = coverage(setting, 600)
    assert min(counted) >= 0.93 > ignored


if __name__ == "__main__":
    for setting in SETTINGS:
        print("", *setting, *(f"{share:.1%}" for share in coverage(setting, 2000)), "", sep=" | ")
