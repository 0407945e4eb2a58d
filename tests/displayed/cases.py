"""Seeded data sets with settings, as a user would bring them: a CSV and a settings file."""

import json
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.special import expit

from tests.samples import csv_of

ERROR_COSTS = {"cost_fp": 2, "cost_fn": 9}
CAMPAIGN = {"cost_per_item": 7, "value_per_response": 31, "fixed_cost": 45}
SECTIONS = ["threshold", "mailing", "compare", "calibration", "segments", "account", "methods"]
LIMITS = {"min_recall": 0.8, "min_specificity": 0.9, "min_precision": 0.6, "max_flagged": 90}


@dataclass(frozen=True)
class Case:
    """`models` turns the true log odds, and some noise, into each model's scores."""

    seed: int
    models: dict
    settings: dict = field(default_factory=dict)
    size: int = 400
    centre: float = -1.0
    amount: str | None = None  # "count" or "weight"
    calibration: str | None = None  # the fault that the first model has by construction
    unscored: int = 0

    @cached_property
    def columns(self):
        generator = np.random.default_rng(self.seed)
        odds = self.centre + 1.4 * generator.normal(size=self.size)
        columns = {"outcome": np.where(generator.random(self.size) < expit(odds), "yes", "no")}
        for name, score in self.models.items():
            columns[name] = score(odds, generator.normal(size=self.size)).round(3)
        columns["area"] = generator.choice(["east", "north", "west"], self.size)
        columns["worth"] = generator.integers(5, 60, self.size)
        if self.amount == "count":
            columns["amount"] = generator.integers(1, 4, self.size) * np.where(columns["outcome"] == "no", 4000, 2)
        if self.amount == "weight":
            columns["amount"] = generator.lognormal(0, 0.6, self.size).round(2)
        return columns

    @property
    def files(self):
        cells = {"outcome": "yes", "area": "east", "worth": "9", "amount": "1"}
        unscored = ",".join(cells.get(name, "") for name in self.columns) + "\n"
        roles = {"label": "outcome", "scores": list(self.models), "positive": ["yes"], "count": "", "weight": ""}
        roles |= {self.amount: "amount"} if self.amount else {}
        saved = {"format_version": 1, "columns": roles, "settings": {"sections": SECTIONS} | self.settings}
        return {"rows.csv": csv_of(**self.columns) + unscored * self.unscored, "settings.json": json.dumps(saved)}


def calibrated(odds, _noise):
    return expit(odds)


def noisy(amount):
    return lambda odds, noise: expit((odds + amount * noise) / np.hypot(1, amount / 2))


def marker(odds, noise):
    """In raw units, and low is bad."""
    return (500 - 40 * odds + 10 * noise).round()


CASES = {
    "plain": Case(1, {"risk": calibrated}, {"segment": "area", "constraints": LIMITS, "mailed": 120}, unscored=7),
    "small": Case(2, {"risk": calibrated, "rival": noisy(0.4)}, {"max_fpr": 0.3, "model": "risk"}, size=45),
    "rare counts": Case(
        3,
        {"risk": calibrated},
        {"segment": "area", "thresholds": {"risk": 0.35}, "cost_fp": 1, "cost_fn": 3000},
        amount="count",
        calibration="too high",
    ),
    "weights and a budget": Case(
        4,
        {"risk": lambda odds, _noise: expit(2.2 * odds), "rival": noisy(2.5)},
        {"segment": "area", "budget": 500, **CAMPAIGN, **ERROR_COSTS},
        centre=0,
        amount="weight",
        calibration="too extreme",
    ),
    "true share": Case(
        5,
        {"risk": calibrated},
        {"prevalence": 0.08, "value_column": "worth", "cost_per_item": 3, **ERROR_COSTS},
        calibration="too high",
    ),
    "list size": Case(
        6,
        {"risk": lambda odds, _noise: expit(odds - 2), "rival": noisy(2)},
        {"prevalence": 0.2, "list_size": 50_000, "constraints": {"max_flagged": 5000}, **CAMPAIGN, **ERROR_COSTS},
        calibration="too low",
    ),
    "lower is positive": Case(
        7,
        {"level": marker, "rival": noisy(3)},
        {"lower_is_positive": ["level"], "constraints": LIMITS, "segment": "area", **CAMPAIGN, **ERROR_COSTS},
    ),
    "three models, the best last": Case(
        8, {"risk": noisy(4), "rival": noisy(2), "third": calibrated}, {"model": "third", "list_size": 1000}
    ),
    "backwards": Case(
        9,
        {"risk": lambda odds, _noise: expit(-odds), "rival": noisy(2)},
        CAMPAIGN | {"model": "risk"},
        calibration="run backwards",
    ),
}
