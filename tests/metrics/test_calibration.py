import numpy as np
import pytest
from scipy.special import expit, logit
from scipy.stats import norm
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, log_loss

from rocauc_core import rank
from rocauc_core.metrics.calibration import calibration, decision_curve, isotonic_fit, losses
from rocauc_core.metrics.distribution import drift, histogram
from tests.samples import matrix, scored


@pytest.mark.parametrize("seed", range(20))
def test_fits_from_the_ranking_equal_fits_from_the_rows(seed):
    labels, scores, counts = scored(seed, 200)
    ranking = rank(labels, scores, counts=counts)
    fit, loss = calibration(ranking), losses(ranking)
    assert loss.brier == pytest.approx(brier_score_loss(labels, scores, sample_weight=counts))
    assert loss.log_loss == pytest.approx(log_loss(labels, scores, sample_weight=counts))
    at, fitted = isotonic_fit(ranking)
    assert fitted == pytest.approx(IsotonicRegression().fit(scores, labels, counts).predict(at))
    assert fit.predicted == pytest.approx(np.average(scores, weights=counts))
    assert sum(group.size * group.observed.value for group in fit.bins) == pytest.approx(counts[labels].sum())
    assert (fit.slope, fit.intercept) == pytest.approx(logistic_line(labels, scores, counts), abs=1e-7)


def logistic_line(labels, scores, weights):
    inside = (scores > 0) & (scores < 1)
    fit = LogisticRegression(C=1e30, solver="newton-cholesky", tol=1e-12)
    fit.fit(logit(scores[inside])[:, None], labels[inside], weights[inside])
    return fit.coef_[0, 0], fit.intercept_[0]


@pytest.mark.parametrize(("centre", "steepness"), [(0, 1), (-7, 0.5), (2, 30), (0, -1)])
def test_the_line_through_many_rows_is_still_exact(centre, steepness):
    generator = np.random.default_rng(1)
    x, weights = generator.normal(size=120_000), generator.lognormal(size=120_000)
    labels, scores = generator.random(len(x)) < expit(centre + steepness * x), expit(x - 3)
    fit = calibration(rank(labels, scores, weights=weights))
    assert (fit.slope, fit.intercept) == pytest.approx(logistic_line(labels, scores, weights), rel=1e-7)


def judged(predict, *, centre=0.0, size=20_000, seed=0):
    generator = np.random.default_rng(seed)
    truth = centre + 1.5 * generator.normal(size=size)
    return calibration(rank(generator.random(size) < expit(truth), predict(truth)))


@pytest.mark.parametrize(
    ("predict", "centre", "level", "spread"),
    [
        (expit, 0, "about_right", "about_right"),
        (lambda truth: expit(truth + 1.2), 1.4, "too_high", "about_right"),
        (lambda truth: expit(truth - 0.6), 0, "too_low", "about_right"),
        (lambda truth: expit(2 * truth), 0, "about_right", "too_extreme"),
        (lambda truth: expit(truth / 2), 0, "about_right", "too_timid"),
        (lambda truth: expit(-truth), 0, "about_right", "backwards"),
        (lambda truth: np.where(abs(truth) > 1, truth > 0, expit(truth)), 0, "about_right", "too_certain"),
    ],
)
def test_each_fault_gets_its_own_verdict(predict, centre, level, spread):
    fit = judged(predict, centre=centre)
    assert (fit.level, fit.spread) == (level, spread)


@pytest.mark.parametrize("centre", [-5, -6, -7, 6])
def test_rounding_rare_probabilities_is_no_fault(centre):
    fit = judged(lambda truth: expit(truth).round(2), centre=centre, size=200_000)
    assert fit.slope == pytest.approx(1, abs=0.15)
    assert fit.certain > 0.3
    assert {fit.level, fit.spread} <= {"about_right", "unclear"}


def false_verdicts(size, centre, design, runs):
    generator, faults = np.random.default_rng(3), 0
    for _run in range(runs):
        scores = expit(centre + 1.5 * generator.normal(size=size))
        labels = generator.random(size) < scores
        if design == "true share":
            kept = labels | (generator.random(size) < 0.2)
            share = expit(centre + 1.5 * norm.ppf(np.arange(0.5, 4000) / 4000)).mean()
            ranking = rank(labels[kept], scores[kept]).in_population(prevalence=share)
        else:
            weights = generator.lognormal(size=size) if design == "weights" else None
            ranking = rank(labels, scores.round(2) if design == "rounded" else scores, weights=weights)
        fit = calibration(ranking)
        faults += not {fit.level, fit.spread} <= {"about_right", "unclear", "not_judged"}
    return faults / runs


@pytest.mark.parametrize(
    ("size", "centre", "design"),
    [(40, 0, "plain"), (120, 0, "plain"), (2000, -4.5, "rounded"), (400, 0, "weights"), (1500, -3.5, "true share")],
)
@pytest.mark.slow
def test_a_calibrated_model_is_faulted_at_most_one_time_in_twenty(size, centre, design):
    assert false_verdicts(size, centre, design, 400) <= 0.05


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
