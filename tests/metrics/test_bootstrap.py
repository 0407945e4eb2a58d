import numpy as np
import pytest
from scipy.stats import norm
from sklearn.metrics import average_precision_score, roc_curve

from rocauc_core import InputError, Rule, auc, auc_estimate, bands, best_cutoff, rank
from rocauc_core.metrics import resampling
from rocauc_core.metrics.bootstrap import bands_and_checks, check_cutoff
from rocauc_core.progress import reporting_to


def binormal(seed, size, share=0.4):
    generator = np.random.default_rng(seed)
    labels = generator.random(size) < share
    return labels, generator.normal(size=size) + labels, generator.integers(1, 6, size)


@pytest.mark.parametrize("kind", ["rows", "ties", "rare", "counts", "weights", "both"])
def test_the_spread_of_resampled_aucs_is_delongs(kind):
    labels, scores, amounts = binormal(1, 2000, 0.03 if kind == "rare" else 0.4)
    ranking = rank(
        labels,
        np.round(scores) if kind == "ties" else scores,
        counts=amounts if kind in ("counts", "both") else None,
        weights=amounts[::-1] if kind in ("weights", "both") else None,
    )
    (areas,) = resampling.resampled(ranking, [lambda curve, _rest: [auc(curve)]], replicates=1000)
    estimate = auc_estimate(ranking)
    assert areas.std() == pytest.approx(estimate.variance**0.5, rel=0.08)
    assert areas.mean() == pytest.approx(estimate.auc, abs=areas.std() / 8)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["rows", "rare", "ties", "both", "subjects"])
def test_resampling_neighbours_together_changes_little(kind, monkeypatch):
    labels, scores, amounts = binormal(4, 12_000, 0.02 if kind == "rare" else 0.4)
    more = {"counts": amounts, "weights": amounts[::-1] ** 2} if kind in ("both", "ties") else {}
    more |= {"subjects": np.argsort(np.argsort(scores + amounts)) // 4} if kind == "subjects" else {}
    ranking, rule = rank(labels, scores.round(1) if kind == "ties" else scores, **more), Rule("youden")
    monkeypatch.setattr(resampling, "default_replicates", lambda _ranking: 600)
    together, (check,) = bands_and_checks(ranking, 0.1, [rule])
    assert check == check_cutoff(ranking, rule)
    monkeypatch.setattr(resampling, "MOST_DRAWN_SINGLY", 10**6)
    singly, (exact,) = bands_and_checks(ranking, 0.1, [rule])
    for name in ("auc", "average_precision", "partial_raw"):
        assert getattr(together, name) == pytest.approx(getattr(singly, name), abs=0.13 * np.ptp(getattr(singly, name)))
    assert np.abs(together.tpr_low - singly.tpr_low).max() < 0.2 * (singly.tpr_high - singly.tpr_low).max()
    assert check.recall + check.specificity == pytest.approx(exact.recall + exact.specificity, abs=0.005)
    assert check.threshold == pytest.approx(exact.threshold, abs=0.11)


@pytest.mark.slow
def test_bands_agree_with_resampling_rows():
    labels, scores, _amounts = binormal(2, 300)
    generator, classes = np.random.default_rng(0), (np.flatnonzero(labels), np.flatnonzero(~labels))
    draws = [np.concatenate([generator.choice(rows, len(rows)) for rows in classes]) for _draw in range(600)]
    precisions = [average_precision_score(labels[rows], scores[rows]) for rows in draws]
    found = bands(rank(labels, scores), 0.2)
    curves = [np.interp(found.fpr + 1e-12, *roc_curve(labels[rows], scores[rows])[:2]) for rows in draws]
    assert found.average_precision == pytest.approx(np.quantile(precisions, [0.025, 0.975]), abs=0.012)
    assert np.array([found.tpr_low, found.tpr_high]) == pytest.approx(
        np.quantile(curves, [0.025, 0.975], axis=0), abs=0.04
    )


def test_there_is_no_band_where_too_few_cases_lie_behind_it():
    labels, scores = np.arange(600) < 100, np.random.default_rng(0).normal(size=600) + (np.arange(600) < 100)
    found = bands(rank(labels, scores), 0.005)
    assert (found.fpr[0], found.fpr[-1], found.partial_raw) == (0.01, 0.99, None)
    assert found.auc and found.average_precision
    assert found.tpr_low[-1] < 0.97  # although every resample has a TPR of 1 there

    uneven = bands(rank(labels, scores, weights=np.random.default_rng(0).lognormal(0, 2, 600)), 0.1)
    assert uneven.fpr[0] > 0.03
    assert (uneven.auc, uneven.average_precision) == (None, None)
    assert len(bands(rank([0, 0, 1, 1], [1, 3, 2, 4]), 0.1).fpr) == 0


def band_coverage(positives, negatives, shift, runs, sigma=0):
    """At the band's first, middle and last point."""
    generator, labels, covered = np.random.default_rng(5), np.arange(positives + negatives) < positives, []
    for _run in range(runs):
        weights = generator.lognormal(0, sigma, len(labels)) if sigma else None
        found = bands(rank(labels, generator.normal(size=len(labels)) + shift * labels, weights=weights), 0.1)
        truth = norm.sf(norm.isf(found.fpr) - shift)
        covered.append(((found.tpr_low <= truth) & (truth <= found.tpr_high))[[0, len(truth) // 2, -1]])
    return np.mean(covered, axis=0)


@pytest.mark.slow
def test_the_band_covers_from_end_to_end(monkeypatch):
    monkeypatch.setattr("rocauc_core.metrics.resampling.default_replicates", lambda _ranking: 120)
    assert band_coverage(100, 500, 1.8, 100).min() >= 0.9


def test_huge_counts_are_resampled_or_refused():
    assert bands(rank([0, 1, 0, 1], [1, 2, 3, 4], counts=[1e15] * 4), 0.1).auc == pytest.approx((0.75, 0.75))
    with pytest.raises(InputError, match="counts add up to 2e"):
        bands(rank(np.arange(40_000) % 2, np.arange(40_000), counts=[1e15] * 40_000), 0.1)


def test_the_seed_and_not_the_row_order_decides():
    labels, scores, weights = binormal(3, 200)
    scores, seen = np.round(scores), []
    with reporting_to(seen.append):
        first = bands(rank(labels, scores, weights=weights), 0.1)
    second = bands(rank(labels[::-1], scores[::-1], weights=weights[::-1]), 0.1)
    assert (first.auc, first.tpr_low.tolist()) == (second.auc, second.tpr_low.tolist())
    assert seen == sorted(seen) and seen[-1] == 1


@pytest.mark.slow
def test_out_of_bag_performance_removes_the_optimism():
    inside, outside, true = [], [], []
    for seed in range(25):
        ranking = rank(*binormal(seed, 110)[:2])
        at, check = best_cutoff(ranking, Rule("youden")).at, check_cutoff(ranking, Rule("youden"))
        assert check.threshold[0] <= at.threshold <= check.threshold[1]
        inside.append(at.recall - at.fpr)
        outside.append(check.recall + check.specificity - 1)
        true.append(norm.sf(at.threshold - 1) - norm.sf(at.threshold))
    assert np.mean(inside) - np.mean(true) > 0.05
    assert np.mean(outside) == pytest.approx(np.mean(true), abs=0.04)
