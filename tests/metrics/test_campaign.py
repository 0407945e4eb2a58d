import numpy as np
import pytest

from rocauc_core import Economics, gain, plan, rank
from rocauc_core.metrics.campaign import profit, running_value
from rocauc_core.metrics.gain import deciles
from tests.samples import scored


def brought_in(scores, mass, amounts, mailed):
    """Go down the tied blocks, taking the last one pro rata."""
    total = 0.0
    for score in np.unique(scores)[::-1]:
        block = scores == score
        taken = min(mailed, mass[block].sum())
        total += (amounts * mass)[block].sum() * taken / mass[block].sum()
        mailed -= taken
    return total


@pytest.mark.parametrize("seed", range(30))
def test_gain_counts_a_cut_tie_pro_rata(seed):
    labels, scores, counts = scored(seed)
    ranking = rank(labels, scores, counts=counts)
    for mailed in (0, 1, 7, counts.sum() // 2, counts.sum()):
        result = gain(ranking, mailed)
        assert result.scored == pytest.approx(brought_in(scores, counts, labels, mailed))
        assert result.random == pytest.approx(mailed * np.average(labels, weights=counts))
    assert deciles(ranking).responses.sum() == pytest.approx(counts[labels].sum())


@pytest.mark.parametrize("seed", range(60))
def test_the_plan_matches_brute_force(seed):
    labels, scores, counts = scored(seed, 25)
    generator = np.random.default_rng(seed)
    size = generator.choice([counts.sum(), 41, 150])
    ranking = rank(labels, scores, counts=counts).in_population(size=size)
    values = generator.integers(0, 40, 25) if seed % 2 else np.full(25, 13)
    value = running_value(ranking, scores[labels], (values * counts)[labels]) if seed % 2 else 13
    cost, fixed, budget = generator.choice([0, 3, 7]), generator.choice([0, 20]), generator.choice([None, 10, 90])

    mass = counts * size / counts.sum()
    options = {0: 0.0} | {
        mailed: round(brought_in(scores, mass, labels * values, mailed) - cost * mailed - fixed, 8)
        for mailed in range(1, int(size) + 1)
        if budget is None or fixed + cost * mailed <= budget
    }
    found = plan(ranking, Economics(cost, value, fixed, budget))
    assert found.mailed == max(options, key=options.get)
    assert found.profit == pytest.approx(options[found.mailed], abs=1e-6)


def test_the_letters_example():
    ranking = rank([1, 0, 1, 0], [0.3, 0.3, 0.05, 0.05], counts=[2836, 12164, 846, 14154])
    earned = profit(ranking, Economics(80, 1000, 50_000), 15_000)
    assert (earned.scored, earned.random) == (1_586_000, 591_000)
    outcomes = [
        plan(ranking, Economics(80, value, 50_000, budget))
        for value, budget in ((1000, None), (1000, 450_000), (100, None))
    ]
    assert [(each.mailed, each.set_by) for each in outcomes] == [(15_000, "profit"), (5000, "budget"), (0, "profit")]
    assert plan(ranking, Economics(0.1, 1000, budget=0.3)).mailed == 3
