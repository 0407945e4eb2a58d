from fractions import Fraction

import numpy as np
import pytest

from rocauc_core import Rule, best_cutoff, confusion, rank
from rocauc_core.metrics.thresholds import flag_nobody, landmarks, shortened, stops
from tests.samples import matrix, scored

RULES = [
    Rule("youden"),
    Rule("top_left"),
    Rule("f1"),
    Rule("min_cost", false_alarm=0.1, miss=0.3),
    Rule("min_cost", false_alarm=7, miss=1),
    Rule("min_cost", false_alarm=0, miss=1),
    Rule("min_recall", 0.7),
    Rule("min_specificity", 0.9),
    Rule("min_precision", 0.6),
    Rule("max_flagged", 12),
]


def merit(rule, tp, fp, tn, fn):
    """In exact fractions; None where the constraint fails."""
    recall, fpr, limit = tp / (tp + fn), fp / (fp + tn), Fraction(str(rule.limit))
    return {
        "youden": recall - fpr,
        "top_left": -((1 - recall) ** 2) - fpr**2,
        "f1": 2 * tp / (2 * tp + fp + fn),
        "min_cost": -fp * Fraction(str(rule.false_alarm)) - fn * Fraction(str(rule.miss)),
        "min_recall": -fpr if recall >= limit else None,
        "min_specificity": recall if 1 - fpr >= limit else None,
        "min_precision": recall if tp + fp and tp / (tp + fp) >= limit else None,
        "max_flagged": recall if tp + fp <= limit else None,
    }[rule.goal]


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.parametrize("prevalence", [None, 0.05])
def test_every_optimum_matches_brute_force(seed, prevalence):
    labels, scores, counts = scored(seed)
    ranking = rank(labels, scores, counts=counts).in_population(prevalence=prevalence)
    total, positives = Fraction(counts.sum()), Fraction(counts[labels].sum())
    share = Fraction(str(prevalence)) if prevalence else positives / total
    up, down = share * total / positives, (1 - share) * total / (total - positives)
    thresholds = [np.inf, *np.unique(scores)[::-1]]
    cells = [
        [Fraction(n) * s for n, s in zip(matrix(labels, scores, t, counts), (up, down, down, up), strict=True)]
        for t in thresholds
    ]
    for rule in RULES:
        allowed = [
            (value, t) for t, four in zip(thresholds, cells, strict=True) if (value := merit(rule, *four)) is not None
        ]
        found = best_cutoff(ranking, rule)
        assert (found and found.at.threshold) == (max(allowed)[1] if allowed else None), rule


def test_equal_optima_are_mentioned():
    found = best_cutoff(rank([1, 0, 1, 0], [0.9, 0.6, 0.4, 0.1]), Rule("youden"))
    assert (found.at.threshold, found.equally_good.tolist()) == (0.9, [0.4])


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("spread", [1e-12, 1e-3, 1, 1e9])
def test_a_threshold_as_displayed_gives_the_same_counts(lower, spread):
    generator = np.random.default_rng(1)
    ranking = rank(generator.random(5000) < 0.3, 0.3 + spread * generator.normal(size=5000), lower_is_positive=lower)
    exact = landmarks(ranking)
    before, after = confusion(ranking, exact), confusion(ranking, shortened(ranking, exact))
    assert (before.tp.tolist(), before.fp.tolist()) == (after.tp.tolist(), after.fp.tolist())
    assert confusion(ranking, flag_nobody(ranking)).flagged == 0


def test_stops_resolve_a_rare_event_model_and_do_not_grow_with_rows():
    generator = np.random.default_rng(2)
    labels = generator.random(300_000) < 0.002
    ranking = rank(labels, 1 / (1 + np.exp(9 - generator.normal(size=len(labels)) - 2 * labels)))
    at = confusion(ranking, stops(ranking, shortened(ranking, landmarks(ranking))))
    assert len(at.threshold) < 2200
    assert (at.recall[0], at.fpr[0], at.flagged[-1]) == (1, 1, 0)
    assert max(np.abs(np.diff(at.recall)).max(), np.abs(np.diff(at.fpr)).max()) < 0.005
