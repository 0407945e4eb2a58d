"""Plans from experiments, tried on the truth. `python -m tests.metrics.test_uplift` prints the rates."""

import numpy as np
import pytest

from rocauc_core.metrics import uplift
from rocauc_core.metrics.campaign import Economics

VALUE = 20
# Rows, the share held out, and the extra response of the best and of the worst. Mailing pays from 1 / VALUE.
SETTINGS = {
    "pays for the best half": (40_000, 0.5, 0.1, 0.0),
    "a small control group": (40_000, 0.1, 0.14, -0.02),
    "a faint gain": (15_000, 0.5, 0.08, 0.02),
    "breaks even everywhere": (20_000, 0.3, 0.05, 0.05),
    "loses everywhere": (20_000, 0.5, 0.02, 0.02),
    "tiny": (600, 0.5, 0.07, 0.03),
}


def experiments(generator, size, held_out, best, worst):
    ranks, is_held_out, ones = generator.random(size), generator.random(size) < held_out, np.ones(size)
    responded = generator.random(size) < 0.2 - 0.15 * ranks + ~is_held_out * (best + (worst - best) * ranks)
    return [uplift.experiment(ranks, is_held_out, responded * value, ones, ones) for value in (1.0, VALUE)]


def true_extra(mailed, size, _held_out, best, worst):
    return mailed * (best + (worst - best) * mailed / size / 2)


def trial(name, runs):
    """The verdicts' shares, the mean promised and true profit of a mailing, and the coverage at a third of the list."""
    generator, setting, plans, hits = np.random.default_rng(0), SETTINGS[name], [], []
    for _run in range(runs):
        responses, earnings = experiments(generator, *setting)
        plans.append(uplift.plan(responses, earnings, setting[0], Economics(1, VALUE)))
        low, high = uplift.uplift(responses, setting[0], setting[0] / 3).extra_ci
        hits.append(low <= true_extra(setting[0] / 3, *setting) <= high)
    mailings = [(each.profit, VALUE * true_extra(each.mailed, *setting) - each.mailed) for each in plans if each.mailed]
    verdicts = {kind: np.mean([each.verdict == kind for each in plans]) for kind in ("mail", "nobody", "too_small")}
    return verdicts, np.mean(mailings or [(0, 0)], axis=0), np.mean(hits)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["pays for the best half", "a small control group", "a faint gain"])
def test_a_recommended_mailing_earns_what_was_promised(name):
    verdicts, (promised, earned), _coverage = trial(name, 100)
    assert verdicts["mail"] >= (0.25 if name == "a faint gain" else 0.9) and 0.7 * earned <= promised <= 1.05 * earned


@pytest.mark.slow
def test_a_mailing_that_earns_nothing_is_seldom_recommended():
    verdicts, _profits, coverage = trial("breaks even everywhere", 400)
    assert verdicts["mail"] <= 0.05 and coverage >= 0.93


@pytest.mark.parametrize(("name", "verdict"), [("loses everywhere", "nobody"), ("tiny", "too_small")])
def test_both_other_answers(name, verdict):
    assert trial(name, 20)[0][verdict] >= 0.8


def test_the_budget_holds():
    found = experiments(np.random.default_rng(0), 200_000, 0.5, 0.12, 0)
    plan = uplift.plan(*found, 200_000, Economics(1, VALUE, 500, 30_500))
    assert (plan.mailed, plan.spend, plan.set_by) == (30_000, 30_500, "budget")


if __name__ == "__main__":
    for name in SETTINGS:
        print(name, *trial(name, 2000), sep=" | ")
