import numpy as np
import pytest
from scipy.stats import norm
from sklearn.metrics import average_precision_score, roc_curve

from rocauc_core import Rule, auc, auc_estimate, bands, best_cutoff, rank
from rocauc_core.metrics.bootstrap import BAND_FPR, bootstrap, check_cutoff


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
    areas, estimate = bootstrap(ranking, lambda curve, _rest: [auc(curve)], replicates=1000), auc_estimate(ranking)
    assert areas.std() == pytest.approx(estimate.variance**0.5, rel=0.08)
    assert areas.mean() == pytest.approx(estimate.auc, abs=areas.std() / 8)


def test_bands_agree_with_resampling_rows():
    labels, scores, _amounts = binormal(2, 300)
    generator, classes = np.random.default_rng(0), (np.flatnonzero(labels), np.flatnonzero(~labels))
    draws = [np.concatenate([generator.choice(rows, len(rows)) for rows in classes]) for _draw in range(600)]
    precisions = [average_precision_score(labels[rows], scores[rows]) for rows in draws]
    curves = [np.interp(BAND_FPR + 1e-12, *roc_curve(labels[rows], scores[rows])[:2]) for rows in draws]
    found = bands(rank(labels, scores), 0.2)
    assert found.average_precision == pytest.approx(np.quantile(precisions, [0.025, 0.975]), abs=0.012)
    assert np.array([found.tpr_low, found.tpr_high]) == pytest.approx(
        np.quantile(curves, [0.025, 0.975], axis=0), abs=0.04
    )


def test_the_seed_and_not_the_row_order_decides():
    labels, scores, weights = binormal(3, 200)
    scores, seen = np.round(scores), []
    first = bands(rank(labels, scores, weights=weights), 0.1, progress=seen.append)
    second = bands(rank(labels[::-1], scores[::-1], weights=weights[::-1]), 0.1)
    assert (first.auc, first.tpr_low.tolist()) == (second.auc, second.tpr_low.tolist())
    assert seen == sorted(seen) and seen[-1] == 1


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
