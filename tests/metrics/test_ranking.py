import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.stats import ks_2samp
from sklearn import metrics as oracle

from rocauc_core import (
    InputError,
    Rule,
    auc,
    auc_estimate,
    average_precision,
    best_cutoff,
    compare,
    confusion,
    ks,
    partial_auc,
    rank,
)
from rocauc_core.metrics.arrays import sorted_with_order
from rocauc_core.metrics.proportions import rates
from rocauc_core.metrics.thresholds import landmarks
from tests.samples import scored

each_seed = pytest.mark.parametrize("seed", range(40))


@each_seed
@pytest.mark.parametrize("amount", [None, "counts", "weights"])
def test_curve_and_summaries_agree_with_scikit_learn(seed, amount):
    labels, scores, counts = scored(seed)
    mass = {None: None, "counts": counts, "weights": counts / 3}[amount]
    order = np.random.default_rng(seed).permutation(len(labels))
    ranking = rank(labels[order], scores[order], **({amount: mass[order]} if amount else {}))

    fpr, tpr, thresholds = oracle.roc_curve(labels, scores, sample_weight=mass, drop_intermediate=False)
    points = confusion(ranking, landmarks(ranking))
    assert points.threshold.tolist() == thresholds[1:].tolist()
    assert points.fpr == pytest.approx(fpr[1:])
    assert points.recall == pytest.approx(tpr[1:])
    assert auc(ranking) == pytest.approx(oracle.roc_auc_score(labels, scores, sample_weight=mass))
    assert average_precision(ranking) == pytest.approx(
        oracle.average_precision_score(labels, scores, sample_weight=mass)
    )
    for limit in (0.05, 0.25, 0.8):
        expected = oracle.roc_auc_score(labels, scores, sample_weight=mass, max_fpr=limit)
        assert partial_auc(ranking, limit).standardized == pytest.approx(expected)


@each_seed
def test_matrix_and_rates_agree_with_scikit_learn(seed):
    labels, scores, counts = scored(seed)
    called = scores >= scores[0]
    at = confusion(rank(labels, scores, counts=counts), scores[0])
    given = {"y_true": labels, "y_pred": called, "sample_weight": counts}
    assert [at.tn, at.fp, at.fn, at.tp] == oracle.confusion_matrix(**given).ravel().tolist()
    assert (at.precision, at.recall, at.f1) == pytest.approx(
        oracle.precision_recall_fscore_support(**given, average="binary")[:3]
    )
    assert at.accuracy == pytest.approx(oracle.accuracy_score(**given))
    assert np.isnan(at.mcc) if called.all() else at.mcc == pytest.approx(oracle.matthews_corrcoef(**given))


@each_seed
def test_lower_is_positive_mirrors_the_scores(seed):
    labels, scores, _counts = scored(seed)
    lower, mirrored = rank(labels, scores, lower_is_positive=True), rank(labels, -scores)
    assert auc(lower) == auc(mirrored)
    assert confusion(lower, scores[1]).tp == (labels & (scores <= scores[1])).sum()
    assert ks(lower) == pytest.approx(ks_2samp(scores[labels], scores[~labels], method="asymp").statistic)


@pytest.mark.parametrize("digits", [2, 5, 15])
def test_large_inputs_take_the_threaded_path_to_the_same_answer(digits):
    generator = np.random.default_rng(digits)
    labels = generator.random(400_000) < 0.5
    scores = np.round(generator.normal(size=len(labels)) + labels, digits)
    ranking = rank(labels, scores)
    fpr, tpr, thresholds = oracle.roc_curve(labels, scores, drop_intermediate=False)
    assert auc(ranking) == pytest.approx(oracle.auc(fpr, tpr), abs=1e-13)
    assert ks(ranking) == pytest.approx((tpr - fpr).max(), abs=1e-13)
    assert best_cutoff(ranking, Rule("youden")).at.threshold == thresholds[(tpr - fpr).round(13).argmax()]
    assert average_precision(ranking) == pytest.approx(oracle.average_precision_score(labels, scores), abs=1e-12)
    assert partial_auc(ranking, 0.4).standardized == pytest.approx(
        oracle.roc_auc_score(labels, scores, max_fpr=0.4), abs=1e-12
    )
    against_a_constant = compare(labels, scores, np.zeros(len(scores)))
    assert auc_estimate(ranking).variance == pytest.approx((against_a_constant.difference / against_a_constant.z) ** 2)


@pytest.mark.parametrize("spread", [0, 1e-320, 1e-13, 1, 1e300])
@pytest.mark.parametrize("centre", [0, -0.5])
def test_the_packed_sort_is_a_true_sort(centre, spread):
    keys = centre + spread * np.random.default_rng(0).normal(size=70_000)
    ordered, order = sorted_with_order(keys)
    assert ordered.tolist() == np.sort(keys).tolist() == keys[order].tolist()
    assert np.sort(order).tolist() == list(range(len(keys)))


def test_prevalence_corrects_precision_and_leaves_recall():
    ranking = rank([1, 1, 0, 0], [0.9, 0.1, 0.9, 0.1], counts=[800, 200, 100, 9900])
    assert confusion(ranking, 0.5).precision == pytest.approx(8 / 9)
    at = confusion(ranking.in_population(prevalence=0.001), 0.5)
    assert at.recall == 0.8
    assert at.precision == pytest.approx(0.8 * 0.001 / (0.8 * 0.001 + 0.01 * 0.999))
    assert at.npv == pytest.approx(0.99 * 0.999 / (0.99 * 0.999 + 0.2 * 0.001))


@pytest.mark.parametrize("amount", [{"weights": [1e10, 1e10, 1e-10, 3e-10]}, {"counts": [1e17, 1e17, 1, 3]}])
def test_light_rows_count_beside_heavy_ones(amount):
    ranking = rank([1, 0, 1, 0], [0.9, 0.8, 0.2, 0.1], **amount)
    assert [confusion(ranking, 0.5).npv, rates(ranking, 0.5).npv.value] == pytest.approx([0.75, 0.75])


def test_undefined_is_not_zero():
    at = confusion(rank([0, 1], [0.1, 0.2]), 0.9)
    assert np.isnan(at.precision)
    assert (at.recall, at.f1) == (0, 0)


@pytest.mark.parametrize("container", [list, np.array, pd.Series, pl.Series])
def test_any_kind_of_column_will_do(container):
    scores = container([0.1, 0.2, 0.4, 0.7, 0.8, 0.9])
    assert auc(rank(container([0, 0, 0, 1, 0, 1]), scores)) == 0.875
    assert auc(rank(container(list("nnnyny")), scores, positive="y")) == 0.875
    assert list(scores) == [0.1, 0.2, 0.4, 0.7, 0.8, 0.9]


@pytest.mark.parametrize(
    ("labels", "scores", "options", "cause"),
    [
        ([1, 1], [1, 2], {}, "one class"),
        ([], [], {}, "one class"),
        ([1, 2], [1, 2], {}, "positive"),
        (["a", "b"], [1, 2], {}, "positive"),
        ([0, 1, None], [1, 2, 3], {}, "missing"),
        (pd.array([True, False, None]), [1, 2, 3], {}, "missing"),
        ([0, 1], [1, np.nan], {}, "finite"),
        ([0, 1], [1, np.inf], {}, "finite"),
        ([0, 1], [1], {}, "shape"),
        ([0, 1], ["a", "b"], {}, "numbers"),
        ([0, 1], [1, 2], {"weights": [1, -1]}, "negative"),
        ([0, 1], [1, 2], {"counts": [1, 0.5]}, "whole"),
    ],
)
def test_bad_arguments_are_named(labels, scores, options, cause):
    with pytest.raises(InputError, match=cause):
        rank(labels, scores, **options)


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, rocauc_core; print({'streamlit', 'plotly', 'polars', 'pandas', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
