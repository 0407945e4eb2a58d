"""Mean AUCs against scikit-learn. `python -m tests.metrics.test_multiclass` prints how often their intervals cover."""

from itertools import permutations

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.metrics import confusion_matrix, roc_auc_score

from rocauc_core.metrics import multiclass
from rocauc_core.metrics.multiclass import Cases

# Rows, the classes' shares, their separation, the σ of lognormal weights, and the rows of a subject.
SETTINGS = [
    (150, (1, 1, 1), 3.0, 0, 1),
    (400, (12, 5, 2, 1), 1.5, 0, 1),
    (2000, (1,) * 10, 1.5, 0, 1),
    (1500, (6, 3, 1), 1.5, 1, 1),
    (1200, (3, 2, 1), 1.5, 0, 4),
]


def sample(generator, size, shares, gap, sigma=0, repeats=1):
    codes = generator.choice(len(shares), size // repeats, p=np.divide(shares, sum(shares)))
    codes[: 2 * len(shares)] = np.arange(2 * len(shares)) // 2
    logits = generator.normal(np.eye(len(shares))[codes] * gap * np.linspace(0.6, 1.2, len(shares)))
    scores = softmax(generator.normal(np.repeat(logits, repeats, 0), 0.3), axis=1)
    weights = generator.lognormal(0, sigma, size) if sigma else None
    subjects = np.arange(size) // repeats if repeats > 1 else None
    return Cases(np.repeat(codes, repeats), list(scores.T), len(shares), None, weights, subjects)


def values(cases):
    return [each.auc for each in multiclass.averages(cases).values()]


@pytest.mark.parametrize("seed", range(20))
def test_means_and_matrix_under_ties_counts_and_weights(seed):
    generator = np.random.default_rng(seed)
    classes = int(generator.integers(3, 7))
    codes = sample(generator, 200, generator.integers(1, 6, classes), 1).codes
    votes = generator.multinomial(
        generator.choice([4, 1000]), softmax(generator.normal(np.eye(classes)[codes]), axis=1)
    )
    scores, counts = votes / votes.sum(axis=1, keepdims=True), generator.integers(1, 4, 200).astype(float)
    weights = generator.lognormal(size=200) if seed % 2 else None
    cases, mass = (
        Cases(codes, list(scores.T.copy()), classes, counts, weights),
        counts * (1 if weights is None else weights),
    )

    def of_pair(a, b):
        rows = np.isin(codes, (a, b))
        return roc_auc_score(codes[rows] == a, scores[rows, a], sample_weight=mass[rows])

    expected = [
        roc_auc_score(codes, scores, multi_class="ovr", average=kind, sample_weight=mass)
        for kind in ("macro", "weighted")
    ]
    assert values(cases) == pytest.approx(
        [*expected, np.mean([of_pair(*pair) for pair in permutations(range(classes), 2)])]
    )
    assert multiclass.matrix(cases) == pytest.approx(confusion_matrix(codes, scores.argmax(axis=1), sample_weight=mass))
    if weights is None:
        rows = np.repeat(np.arange(200), counts.astype(int))
        assert values(cases)[2] == pytest.approx(roc_auc_score(codes[rows], scores[rows], multi_class="ovo"))
        repeated = multiclass.averages(Cases(codes[rows], list(scores[rows].T.copy()), classes))
        assert [each.ci for each in multiclass.averages(cases).values()] == [
            pytest.approx(each.ci) for each in repeated.values()
        ]


def test_variances_are_the_jackknifes():
    cases = sample(np.random.default_rng(0), 480, (5, 4, 3), 1)
    left_out = [
        values(Cases(np.delete(cases.codes, row), [np.delete(each, row) for each in cases.scores], 3))
        for row in range(480)
    ]
    variances = [each.variance for each in multiclass.averages(cases).values()]
    assert variances == pytest.approx(479 * np.var(left_out, axis=0), rel=0.02)


def coverage(setting, runs):
    generator = np.random.default_rng(0)
    truth = values(sample(generator, 200_000, *setting[1:3]))
    found = (multiclass.averages(sample(generator, *setting)).values() for _run in range(runs))
    return np.mean(
        [[each.ci[0] <= true <= each.ci[1] for each, true in zip(run, truth, strict=True)] for run in found], axis=0
    )


@pytest.mark.slow
@pytest.mark.parametrize("setting", SETTINGS)
def test_intervals_cover(setting):
    assert coverage(setting, 400).min() >= 0.93


if __name__ == "__main__":
    for setting in SETTINGS:
        print(*setting, *(f"{share:.1%}" for share in coverage(setting, 2000)), sep=" | ")
