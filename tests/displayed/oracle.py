"""What every number should be, from the raw rows: scikit-learn, SciPy and brute force. Nothing here imports rocauc."""

from functools import cached_property
from itertools import combinations

import numpy as np
from scipy import optimize, special, stats
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

Z = stats.norm.ppf(0.975)


def divide(top, bottom):
    return top / bottom if bottom else np.nan


def wilson(hits, total):
    return tuple(sorted(np.roots([total + Z**2, -2 * hits - Z**2, hits**2 / total]).real))


class Model:
    """`mass` is what a row stands for in the sample, `corrected` at the true share, and `people` on the list."""

    def __init__(self, case, name, rows=slice(None)):
        columns = {column: values[rows] for column, values in case.columns.items()}
        self.case, self.name, self.settings, self.columns = case, name, case.settings, columns
        self.labels, self.scores = columns["outcome"] == "yes", columns[name]
        self.sign = -1 if name in case.settings.get("lower_is_positive", ()) else 1
        self.merit = self.sign * self.scores
        self.counts, self.weights = (
            columns["amount"] * 1.0 if case.amount == kind else np.ones(len(self.labels))
            for kind in ("count", "weight")
        )
        self.mass = self.counts * self.weights
        seen = np.average(self.labels, weights=self.mass)
        self.share = case.settings.get("prevalence", seen)
        self.corrected = self.mass * np.where(self.labels, self.share / seen, (1 - self.share) / (1 - seen))
        self.population = case.settings.get("list_size", self.mass.sum())
        self.people = self.corrected * self.population / self.mass.sum()
        self.classes = self.labels, ~self.labels
        self.cases, self.positives = self.counts.sum(), self.counts[self.labels].sum()
        self.auc = metrics.roc_auc_score(self.labels, self.merit, sample_weight=self.mass)
        self.is_probability = self.sign == 1 and self.scores.min() >= 0 and self.scores.max() <= 1

    def effective(self, rows):
        return self.mass[rows].sum() ** 2 / (self.mass * self.weights)[rows].sum() if rows.any() else 0.0

    @cached_property
    def wins(self):
        return (np.sign(self.merit[self.labels][:, None] - self.merit[~self.labels]) + 1) / 2

    def variances(self, wins, sizes):
        """DeLong's, for each class."""
        parts = []
        for kernel, own, size in zip((wins, wins.T), self.classes, sizes, strict=True):
            placed = np.average(kernel, axis=1, weights=self.mass[~own])
            gaps = placed - np.average(placed, weights=self.mass[own])
            parts.append((self.mass * self.weights)[own] @ gaps**2 / self.mass[own].sum() ** 2 * size / (size - 1))
        return np.array(parts)

    @cached_property
    def area(self):
        sizes, cases = np.array([[self.effective(own), self.counts[own].sum()] for own in self.classes]).T
        auc, error = self.auc, np.sqrt(self.variances(self.wins, cases).sum())
        plain = tuple(np.clip(stats.norm.interval(0.95, auc, error), 0, 1))
        about = {"n": self.cases, "positives": self.positives, "auc": auc, "delong_ci": plain}
        about["small_sample"] = bool(sizes.min() < 30)
        if sizes.min() * min(auc, 1 - auc) >= (100 if (sizes < 0.9 * cases).any() else 10):
            return about | {"auc_ci": plain, "auc_ci_method": "delong"}

        def excess(true):
            # Hanley and McNeil's variance, with the classes in whichever order makes it larger.
            q1, q2 = true / (2 - true) - true**2, 2 * true**2 / (1 + true) - true**2
            most = max(true * (1 - true) + (m - 1) * q1 + (n - 1) * q2 for m, n in (sizes, sizes[::-1]))
            return (auc - true) ** 2 - Z**2 * most / sizes.prod()

        low, high = special.expit(stats.norm.interval(0.95, special.logit(auc), error / (auc * (1 - auc))))
        ends = min(low, optimize.brentq(excess, 0, auc)), max(high, optimize.brentq(excess, auc, 1))
        return about | {"auc_ci": ends, "auc_ci_method": "logit_score"}

    @cached_property
    def curve(self):
        fpr, tpr, _thresholds = metrics.roc_curve(self.labels, self.merit, sample_weight=self.mass)
        limit = self.settings.get("max_fpr", 0.1)
        standard = metrics.roc_auc_score(self.labels, self.merit, sample_weight=self.mass, max_fpr=limit)
        raw = limit**2 / 2 + (2 * standard - 1) * (limit - limit**2 / 2)
        return {
            "gini": 2 * self.auc - 1,
            "ks": np.abs(tpr - fpr).max(),
            "average_precision": metrics.average_precision_score(self.labels, self.merit, sample_weight=self.people),
            "partial_auc": {"max_fpr": limit, "raw": raw, "standardized": standard},
        }

    def cells(self, threshold):
        called = self.merit >= self.sign * threshold
        return self.labels & called, ~self.labels & called, ~self.labels & ~called, self.labels & ~called

    def at(self, threshold):
        cells = self.cells(threshold)
        tp, fp, tn, fn = (self.people[rows].sum() for rows in cells)
        found = dict(zip(("tp", "fp", "tn", "fn"), (self.mass[rows].sum() for rows in cells), strict=True))
        found |= {
            "flagged": tp + fp,
            "recall": tp / (tp + fn),
            "specificity": tn / (tn + fp),
            "fpr": fp / (tn + fp),
            "precision": divide(tp, tp + fp),
            "npv": divide(tn, tn + fn),
            "f1": 2 * tp / (2 * tp + fp + fn),
            "accuracy": (tp + tn) / self.population,
            "balanced_accuracy": (tp / (tp + fn) + tn / (tn + fp)) / 2,
        }
        if "cost_fp" in self.settings:
            found["cost"] = fp * self.settings["cost_fp"] + fn * self.settings["cost_fn"]
        return found

    def net_benefit(self, threshold):
        tp, fp = (self.people[rows].sum() for rows in self.cells(threshold)[:2])
        return (tp - fp * threshold / (1 - threshold)) / self.population

    @cached_property
    def threshold(self):
        default = 0.5 if self.is_probability else self.cutoffs["youden"]["threshold"]
        return self.settings.get("thresholds", {}).get(self.name, default)

    def _log_variance(self, *parts):
        """Of a ratio of two rates, each of some rows within their class."""
        total = 0.0
        for part in parts:
            rest = (self.labels == self.labels[part][0]) & ~part
            weight = (self.mass[rest].sum() / self.mass[rest | part].sum()) ** 2
            total += weight * (1 / self.effective(part) + 1 / self.effective(rest))
        return total

    def interval(self, part, other, *, across_classes=False):
        """Of `part` as a share of both. None where this oracle has no opinion."""
        if not (part.any() and other.any()):
            return None
        odds = self.people[part].sum() / self.people[other].sum()
        if across_classes and "prevalence" in self.settings:
            return tuple(special.expit(stats.norm.interval(0.95, np.log(odds), self._log_variance(part, other) ** 0.5)))
        hits, misses = self.effective(part), self.effective(other)
        return tuple(special.expit(special.logit(wilson(hits, hits + misses)) + np.log(odds * misses / hits)))

    @cached_property
    def at_threshold(self):
        at, (tp, fp, tn, fn) = self.at(self.threshold), self.cells(self.threshold)
        ratios = {
            "positive_likelihood": (at["recall"] / at["fpr"], tp, fp),
            "negative_likelihood": ((1 - at["recall"]) / at["specificity"], fn, tn),
        }
        for name, (value, *parts) in ratios.items():
            ends = np.exp(stats.norm.interval(0.95, np.log(value), self._log_variance(*parts) ** 0.5))
            at |= {name: value, f"{name}_ci": tuple(ends)}
        return at | {
            "threshold": self.threshold,
            "mcc": metrics.matthews_corrcoef(self.labels, tp | fp, sample_weight=self.people),
            "recall_ci": self.interval(tp, fn),
            "specificity_ci": self.interval(tn, fp),
            "precision_ci": self.interval(tp, fp, across_classes=True),
            "npv_ci": self.interval(tn, fn, across_classes=True),
        }

    @cached_property
    def cutoffs(self):
        """Every threshold is tried, from "flag nobody" on. Of equals, the first wins."""
        limits = self.settings.get("constraints", {})
        every = [
            self.at(each) | {"threshold": each} for each in self.sign * np.append(np.inf, np.unique(self.merit)[::-1])
        ]

        def recall_if(is_met, at):
            return at["recall"] if is_met else -np.inf

        merits = {
            "youden": lambda at: at["recall"] - at["fpr"],
            "top_left": lambda at: -np.hypot(1 - at["recall"], at["fpr"]),
            "f1": lambda at: at["f1"],
            "min_cost": lambda at: -at["cost"],
            "min_recall": lambda at: 0 if at["recall"] >= limits["min_recall"] - 1e-12 else -np.inf,
            "min_specificity": lambda at: recall_if(at["specificity"] >= limits["min_specificity"] - 1e-12, at),
            "min_precision": lambda at: recall_if(at["precision"] >= limits["min_precision"] - 1e-12, at),
            "max_flagged": lambda at: recall_if(at["flagged"] <= limits["max_flagged"] + 1e-9, at),
        }
        goals = ["youden", "top_left", "f1", *["min_cost"] * ("cost_fp" in self.settings), *limits]
        return {goal: every[np.round([merits[goal](at) for at in every], 9).argmax()] for goal in goals}

    def is_in_force(self, goal):
        return np.array_equal(self.cells(self.cutoffs[goal]["threshold"]), self.cells(self.threshold))

    def brought_in(self, mailed, worth=1.0):
        """By the best `mailed` people. Interpolation takes a tied block pro rata."""
        block = np.unique(-self.merit, return_inverse=True)[1]
        totals = (
            np.append(0, np.bincount(block, each).cumsum()) for each in (self.people, self.people * self.labels * worth)
        )
        return np.interp(mailed, *totals)

    def gain(self, mailed=None):
        mailed = self.settings.get("mailed", self.population // 2) if mailed is None else mailed
        scored, random = self.brought_in(mailed), mailed * self.share
        return {"mailed": mailed, "scored": scored, "random": random, "lift": divide(scored, random)}

    @property
    def deciles(self):
        tenth, so_far = self.population / 10, self.brought_in(np.linspace(0, self.population, 11))
        return [
            {
                "mailed": tenth,
                "responses": responses,
                "rate": responses / tenth,
                "lift": responses / tenth / self.share,
                "captured": so_far[number] / so_far[-1],
                "cumulative_lift": so_far[number] / (number * tenth * self.share),
            }
            for number, responses in enumerate(np.diff(so_far), 1)
        ]

    def money(self, mailed):
        settings = self.settings
        worth = self.columns["worth"] if "value_column" in settings else settings["value_per_response"]
        spend = (mailed > 0) * (settings.get("fixed_cost", 0) + mailed * settings["cost_per_item"])
        at_random = self.brought_in(self.population, worth) * mailed / self.population
        return {"spend": spend, "profit": self.brought_in(mailed, worth) - spend, "random_profit": at_random - spend}

    @cached_property
    def campaign(self):
        if "cost_per_item" not in self.settings:
            return None
        every = self.money(np.arange(int(self.population) + 1))
        profits = every["profit"].round(7)
        best = int(np.where(every["spend"] <= self.settings.get("budget", np.inf), profits, -np.inf).argmax())
        found = self.money(best)
        return found | {
            "mailed": best,
            "responses": self.brought_in(best),
            "roi": divide(found["profit"], found["spend"]),
            "set_by": "profit" if best == profits.argmax() else "budget",
        }

    @cached_property
    def losses(self):
        given = self.labels, self.scores
        return {
            "brier": metrics.brier_score_loss(*given, sample_weight=self.people),
            "log_loss": metrics.log_loss(*given, sample_weight=self.people),
        }

    @cached_property
    def calibration(self):
        inside = (self.scores > 0) & (self.scores < 1)
        line = LogisticRegression(C=1e30, solver="newton-cholesky", tol=1e-13)
        line.fit(special.logit(self.scores[inside])[:, None], self.labels[inside], self.people[inside])
        # A row's group goes by the share of people with a higher score.
        above = np.array([self.people[self.scores > score].sum() for score in self.scores]) / self.population
        group = np.floor(above * np.clip(self.cases // 20, 2, 10) + 1e-9)
        groups = [
            {
                "n": self.corrected[rows].sum(),
                "predicted": np.average(self.scores[rows], weights=self.people[rows]),
                "observed": np.average(self.labels[rows], weights=self.people[rows]),
                "observed_ci": self.interval(rows & self.labels, rows & ~self.labels, across_classes=True),
            }
            for rows in (group == number for number in np.unique(group)[::-1])
        ]
        return {
            "predicted": np.average(self.scores, weights=self.people),
            "observed": self.share,
            "slope": line.coef_[0, 0],
            "intercept": line.intercept_[0],
            "groups": groups,
        }

    @cached_property
    def segments(self):
        areas = self.case.columns["area"]
        return {
            area: Model(self.case, self.name, areas == area)
            for area in np.unique(areas).tolist()
            if "segment" in self.settings
        }

    def chance_flagged(self, volume):
        above, tied = (
            np.array([self.people[among(self.merit, each)].sum() for each in self.merit])
            for among in (np.greater, np.equal)
        )
        return np.clip((volume - above) / tied, 0, 1)


class Review:
    def __init__(self, case):
        self.case = case
        self.models = {name: Model(case, name) for name in case.models}
        self.active = self.models[
            case.settings.get("model") or max(self.models, key=lambda name: self.models[name].auc)
        ]
        self.ranked = sorted(self.models.values(), key=lambda model: -model.auc)
        self.backwards = [model for model in self.ranked if model.area["auc_ci"][1] < 0.5]

    @cached_property
    def pairs(self):
        """By the names of a and b, in both orders."""
        tests = {(a.name, b.name): _paired(a, b) for a, b in combinations(self.models.values(), 2)}
        ascending = sorted(test["p"] for test in tests.values())
        for (a, b), test in list(tests.items()):
            test["p_holm"] = min(max(p * (len(ascending) - i) for i, p in enumerate(ascending) if p <= test["p"]), 1)
            is_settled = test["p_holm"] < 0.05 and not {a, b} & {model.name for model in self.backwards}
            test["better"] = (a if test["difference"] > 0 else b) if is_settled else np.nan
            tests[b, a] = test | {
                "difference": -test["difference"],
                "ci": (-test["ci"][1], -test["ci"][0]),
                "z": -test["z"],
            }
        return tests


def _paired(a, b):
    sizes = np.array([a.effective(own) for own in a.classes])
    parts, difference = a.variances(a.wins - b.wins, sizes), a.auc - b.auc
    law = stats.t(parts.sum() ** 2 / (parts**2 / (sizes - 1)).sum()) if a.case.amount == "weight" else stats.norm
    error = np.sqrt(parts.sum())
    ends = tuple(difference + error * np.array(law.interval(0.95)))
    z = difference / error
    return {"n": a.cases, "difference": difference, "ci": ends, "z": z, "p": 2 * law.sf(abs(z))}
