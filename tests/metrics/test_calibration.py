import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit, logit
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import brier_score_loss, log_loss

from rocauc_core import rank
from rocauc_core.metrics.calibration import calibration, decision_curve, losses
from rocauc_core.metrics.distribution import drift, histogram
from tests.samples import matrix, scored


@pytest.mark.parametrize("seed", range(20))
def test_fits_from_the_ranking_equal_fits_from_the_rows(seed):
    labels, scores, counts = scored(seed, 200)
    ranking = rank(labels, scores, counts=counts)
    fit, loss = calibration(ranking), losses(ranking)
    assert loss.brier == pytest.approx(brier_score_loss(labels, scores, sample_weight=counts))
    assert loss.log_loss == pytest.approx(log_loss(labels, scores, sample_weight=counts))
    assert fit.isotonic_fit == pytest.approx(
        IsotonicRegression().fit(scores, labels, counts).predict(fit.isotonic_scores)
    )
    assert fit.predicted == pytest.approx(np.average(scores, weights=counts))
    assert sum(group.size * group.observed.value for group in fit.bins) == pytest.approx(counts[labels].sum())

    x = logit(np.clip(scores, 2.0**-52, 1 - 2.0**-52))
    best = minimize(
        lambda v: np.average(np.logaddexp(0, v[0] * x + v[1]) - labels * (v[0] * x + v[1]), weights=counts),
        [0, 0],
        tol=1e-10,
    )
    assert (fit.slope, fit.intercept) == pytest.approx(best.x, abs=1e-3)


def test_overconfidence_shows_in_the_slope_and_separation_has_none():
    generator = np.random.default_rng(0)
    truth = generator.normal(size=20_000)
    assert calibration(rank(generator.random(20_000) < expit(truth), expit(2 * truth))).slope == pytest.approx(
        0.5, abs=0.03
    )
    assert np.isnan(calibration(rank([0, 0, 1, 1], [0.1, 0.2, 0.8, 0.9])).slope)


def test_net_benefit():
    labels, scores, _counts = scored(5, 100)
    curve = decision_curve(rank(labels, scores))
    for threshold, model, everybody in zip(curve.thresholds, curve.model, curve.treat_all, strict=True):
        tp, fp, _tn, _fn = matrix(labels, scores, threshold)
        odds = threshold / (1 - threshold)
        assert (model, everybody) == pytest.approx(((tp - fp * odds) / 100, labels.mean() - (1 - labels.mean()) * odds))


@pytest.mark.parametrize("seed", range(10))
def test_the_histogram_agrees_with_numpy(seed):
    labels, scores, _counts = scored(seed)
    bins = histogram(rank(labels, scores))
    assert bins.positives == pytest.approx(np.histogram(scores[labels], bins.edges)[0] / labels.sum())


def test_drift_tells_a_shift_from_chance():
    generator = np.random.default_rng(0)
    ranking = rank(generator.random(3000) < 0.2, generator.random(3000))
    assert not drift(ranking, generator.random(3000)).is_large
    assert not drift(ranking, generator.random(10)).is_large
    assert drift(ranking, generator.random(3000) * 0.7).distance == pytest.approx(0.3, abs=0.03)
    assert drift(ranking, generator.random(3000) * 100).is_large
