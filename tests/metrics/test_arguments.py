import inspect
import re

import numpy as np
import pandas as pd
import polars as pl
import pytest

import rocauc_core
from rocauc_core import Economics, InputError, Rule, auc, auc_estimate, compare, confusion, gain, rank

LABELS, SCORES = [0, 0, 0, 1, 0, 1], [0.1, 0.2, 0.4, 0.7, 0.8, 0.9]
RANKING = rank(LABELS, SCORES)
ESTIMATE = auc_estimate(RANKING)
CALLS = {name: getattr(rocauc_core, name) for name in rocauc_core.__all__ if name != "InputError"} | {
    "in_population": RANKING.in_population,
    "cost": confusion(RANKING, 0.5).cost,
}
COLUMN = [["a"] * 6, [1, 2], [np.nan] * 6, [1j] * 6, [10**400] * 6, np.ma.masked_equal([1, 1, 2, 2, 3, 3], 3)]
AMOUNT = [-1, np.nan, np.inf, "80", True, [1, 2], np.ones(3)]

# For each argument: a value that works, and some that must not.
ARGUMENTS = {
    "labels": (LABELS, [None, [[0, 1]], [[0], [0, 1]], list("aabbab"), [0, 1, None], pd.Series([[0], [1]])]),
    "scores": (SCORES, COLUMN),
    "scores_a": (SCORES, COLUMN),
    "scores_b": (SCORES, COLUMN),
    "positive": (None, ["yes", [1], LABELS]),
    "counts": (None, [*COLUMN, [-1] * 6, [0.5] * 6, [1e200] * 6]),
    "weights": (None, [*COLUMN, [-1] * 6, [1e-170] * 6, [0, 1, 1, 1e-170, 1, 1]]),
    "subjects": (None, [[1, 2], [np.nan] * 6, [None, 1, 1, 2, 2, "a"], "abcdef"]),
    "lower_is_positive": (inspect.Parameter.empty, ["no", None, ("yes", "no"), (True,)]),
    "ranking": (RANKING, [LABELS, None]),
    "curve": (RANKING, [LABELS, None]),
    "a": (ESTIMATE, [RANKING, 0.8]),
    "b": (ESTIMATE, [RANKING, 0.8]),
    "threshold": (0.5, [None, np.nan, "0.5", [0.5, np.nan]]),
    "wide_bins": ([0.7], [None, "all"]),
    "mailed": (3, [-1, None, np.nan, [1, -2], "3"]),
    "max_fpr": (0.5, [0, 10, *AMOUNT]),
    "prevalence": (0.1, [0, 1, 5, *AMOUNT]),
    "size": (100, [0, *AMOUNT]),
    "rule": (Rule("f1"), ["f1"]),
    "goal": ("min_recall", ["recall", None]),
    "limit": (0.9, [90, *AMOUNT]),
    "false_alarm": (0, AMOUNT),
    "miss": (0, AMOUNT),
    "economics": (Economics(1, 5), [(1, 5)]),
    "cost_per_item": (1, [None, *AMOUNT]),
    "value": (5, [None, *AMOUNT]),
    "fixed_cost": (0, [None, *AMOUNT]),
    "budget": (None, AMOUNT),
    "frame": (pl.DataFrame({"y": LABELS, "p": SCORES}), [LABELS, None, pl.Series(LABELS)]),
    "label": ("y", ["q", None, ["y"]]),
    "score": ("p", ["q", 0]),
    "exact_up_to": (100, [-1, "many", None]),
}


@pytest.mark.parametrize("name", sorted(CALLS.keys() - {"evaluate"}))  # which tests/api covers
def test_every_argument_of_the_public_api_is_checked_and_named(name):
    call = CALLS[name]
    parameters = inspect.signature(call).parameters
    good = {each: ARGUMENTS[each][0] for each in parameters if ARGUMENTS[each][0] is not inspect.Parameter.empty}
    call(**good)
    for argument in parameters:
        for wrong in ARGUMENTS[argument][1]:
            with pytest.raises(InputError, match=f"`{argument}`"):
                call(**good | {argument: wrong})


def test_a_refusal_says_what_is_allowed_and_what_arrived():
    with pytest.raises(InputError, match=re.escape("`limit` must be a number in [0, 1], but is 90.")):
        Rule("min_recall", 90)
    with pytest.raises(InputError, match=re.escape("youden takes no `limit`, but it is 0.9")):
        Rule("youden", 0.9)


@pytest.mark.parametrize("container", [list, tuple, np.array, pd.Series, pl.Series])
def test_several_thresholds_give_several_matrices(container):
    at = confusion(RANKING, container([0.3, 0.75]))
    assert (at.tp.tolist(), at.fp.tolist()) == ([2, 1], [2, 1])
    assert gain(RANKING, container([1, 3])).scored.tolist() == [1, 2]


@pytest.mark.parametrize("container", [list, np.array, pd.Series, pl.Series])
@pytest.mark.parametrize("base", [2**53, -(2**62), 2**63 + 2])
def test_whole_scores_are_never_merged_into_a_tie(container, base):
    scores = container([base, base + 1])
    with pytest.raises(InputError, match="`scores` holds whole numbers"):
        rank([0, 1], scores)
    with pytest.raises(InputError, match="`scores_b` holds whole numbers"):
        compare([0, 1], [1, 2], scores)
    assert auc(rank([0, 1], container([base, base + 2**20]))) == 1


def test_large_whole_scores_among_fractions_are_not_merged_either():
    with pytest.raises(InputError, match="whole numbers"):
        rank([0, 0, 1], [0.5, 2**70, 2**70 + 1])
