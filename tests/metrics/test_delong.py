import math

import numpy as np
import pytest
from scipy import special, stats

from rocauc_core import auc_estimate, compare, compare_unpaired, rank
from rocauc_core.metrics.delong import holm
from rocauc_core.metrics.proportions import rates, wilson
from tests.samples import matrix, scored


def wins(labels, scores):
    """DeLong's kernel for every pair of a positive and a negative."""
    return (np.sign(scores[labels][:, None] - scores[~labels]) + 1) / 2


def variance_of(kernel):
    return kernel.mean(1).var(ddof=1) / kernel.shape[0] + kernel.mean(0).var(ddof=1) / kernel.shape[1]


@pytest.mark.parametrize("seed", range(40))
def test_variance_and_paired_test_match_the_definition(seed):
    labels, a, counts = scored(seed)
    b = np.round(a + np.random.default_rng(seed).normal(0, 0.3, len(a)), 1)
    rows = np.repeat(np.arange(len(a)), counts.astype(int))
    of_a, of_b = wins(labels[rows], a[rows]), wins(labels[rows], b[rows])
    assert auc_estimate(rank(labels, a, counts=counts)).variance == pytest.approx(variance_of(of_a))
    z = (of_a - of_b).mean() / math.sqrt(variance_of(of_a - of_b))
    for test in (
        compare(labels, a, -b, counts=counts, lower_is_positive=(False, True)),
        compare(labels[rows], a[rows], b[rows]),
    ):
        assert (test.n, test.z, test.p) == pytest.approx((len(rows), z, 2 * stats.norm.sf(abs(z))))


def test_the_table_of_hanley_and_mcneil():
    """Radiology 143:29 (1982), table 1: 58 normal and 51 abnormal CT images, rated 1 to 5."""
    estimate = auc_estimate(rank([0] * 5 + [1] * 5, [1, 2, 3, 4, 5] * 2, counts=[33, 6, 6, 11, 2, 3, 2, 2, 11, 33]))
    assert (estimate.n, round(estimate.auc, 3), round(math.sqrt(estimate.variance), 4)) == (109, 0.893, 0.0307)


def test_the_unpaired_test_is_welchs():
    a, b = (auc_estimate(rank(*scored(seed, 80)[:2])) for seed in (1, 2))
    expected = stats.ttest_ind_from_stats(
        a.auc, math.sqrt(a.variance * 80), 80, b.auc, math.sqrt(b.variance * 80), 80, equal_var=False
    )
    test = compare_unpaired(a, b)
    assert (test.z, test.p) == pytest.approx(tuple(expected))


def test_degenerate_samples_claim_nothing():
    assert auc_estimate(rank([1, 0, 0], [3, 2, 1])).ci is None
    assert compare([1, 1, 0, 0], [4, 2, 3, 1], [4, 2, 3, 1]).p == 1
    assert math.isnan(compare([1, 1, 0, 0], [4, 3, 2, 1], [1, 1, 1, 1]).p)


def test_weights_and_prevalence_do_not_enlarge_the_sample():
    labels, scores, _counts = scored(3, 100)
    plain, heavy = rank(labels, scores), rank(labels, scores, weights=np.full(100, 50.0))
    assert auc_estimate(heavy).ci == pytest.approx(auc_estimate(plain).ci)
    assert auc_estimate(plain.in_population(prevalence=0.01, size=1e6)).ci == auc_estimate(plain).ci
    assert rates(heavy, 0.5).precision.interval == pytest.approx(rates(plain, 0.5).precision.interval)
    assert auc_estimate(rank(labels, scores, counts=np.full(100, 50))).variance < auc_estimate(plain).variance / 49


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.slow
def test_intervals_cover_near_95_percent(weighted):
    """Binormal scores. Weighted, high scores are over-sampled four to one and weighted back."""
    generator, runs = np.random.default_rng(7), 1000
    recall, fpr = stats.norm.sf(-0.5), stats.norm.sf(0.5)
    truth = {
        "auc": stats.norm.cdf(1 / math.sqrt(2)),
        "difference": stats.norm.cdf(1 / math.sqrt(2)) - stats.norm.cdf(0.5),
        "recall": recall,
        "specificity": 1 - fpr,
        "precision": recall * 0.3 / (recall * 0.3 + fpr * 0.7),
        "positive_likelihood": recall / fpr,
        "negative_likelihood": (1 - recall) / (1 - fpr),
    }
    covered = dict.fromkeys(truth, 0)
    for _run in range(runs):
        labels = generator.random(1200) < 0.3
        scores = generator.normal(size=1200) + labels
        chance = np.where(scores > 0.8, 1, 0.25) if weighted else np.full(1200, 0.4)
        kept = generator.random(1200) < chance
        labels, scores, weights = labels[kept], scores[kept], 1 / chance[kept] if weighted else None
        ranking = rank(labels, scores, weights=weights)
        intervals = {name: estimate.interval for name, estimate in vars(rates(ranking, 0.5)).items()}
        intervals["auc"] = auc_estimate(ranking).ci
        intervals["difference"] = compare(
            labels, scores, scores + generator.normal(size=len(scores)), weights=weights
        ).ci
        for name, value in truth.items():
            covered[name] += intervals[name][0] <= value <= intervals[name][1]
    most = dict.fromkeys(truth, 0.975) | ({"auc": 0.99} if weighted else {})  # with weights it errs on the safe side
    assert {name: hits for name, hits in covered.items() if not 0.93 <= hits / runs <= most[name]} == {}


@pytest.mark.parametrize(("hits", "total"), [(0, 5), (3, 7), (41, 41), (800, 900)])
def test_wilson_agrees_with_scipy(hits, total):
    assert wilson(hits, total) == pytest.approx(tuple(stats.binomtest(hits, total).proportion_ci(method="wilson")))


@pytest.mark.parametrize("threshold", [-9, 0.5, 1.5, 2.6, 9])
def test_a_true_share_gives_mercaldos_intervals(threshold):
    labels = np.arange(400) < 200
    scores = np.random.default_rng(0).normal(size=400) + labels
    cells = np.array(matrix(labels, scores, threshold))
    found = rates(rank(labels, scores).in_population(prevalence=0.01, size=1e6), threshold)
    tp, fp, tn, fn = cells if cells.all() else cells + stats.norm.ppf(0.975) ** 2 / 2
    se, sp, ones, zeros = tp / (tp + fn), tn / (tn + fp), tp + fn, tn + fp
    for estimate, odds, variance in (
        (found.precision, se * 0.01 / ((1 - sp) * 0.99), (1 - se) / se / ones + sp / (1 - sp) / zeros),
        (found.npv, sp * 0.99 / ((1 - se) * 0.01), se / (1 - se) / ones + (1 - sp) / sp / zeros),
    ):
        low, high = special.expit(stats.norm.interval(0.95, math.log(odds), math.sqrt(variance)))
        expected = (min(low, estimate.value), max(high, estimate.value))
        assert estimate.interval == (None if math.isnan(estimate.value) else pytest.approx(expected))


def test_holm():
    assert holm([0.01, 0.04, math.nan, 0.03, 0.9]) == pytest.approx([0.04, 0.09, math.nan, 0.09, 0.9], nan_ok=True)
