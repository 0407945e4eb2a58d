"""A data set under settings, and what every analysis of one of its models starts from."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from rocauc_core.ingest import memory
from rocauc_core.ingest.dataset import Dataset
from rocauc_core.memo import remembered
from rocauc_core.metrics import bootstrap, thresholds
from rocauc_core.metrics.arrays import extremes, map_in_parallel, select_where
from rocauc_core.metrics.confusion import confusion
from rocauc_core.metrics.cutoffs import Cutoff, Rule, best_cutoff
from rocauc_core.metrics.delong import AucEstimate, auc_estimate
from rocauc_core.metrics.ranking import Ranking, Sign, are_probabilities, rank
from rocauc_core.predictions import Bools, Floats, Indices, Model, Predictions
from rocauc_core.settings import Settings

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Review:
    dataset: Dataset
    settings: Settings = field(default_factory=Settings)
    memo: dict[object, Any] = field(default_factory=dict)  # shared by the reviews that `changed` makes
    start: str | None = None  # the model in use until one is chosen; by default the first

    def changed(self, **settings: Any) -> "Review":
        return replace(self, settings=replace(self.settings, **settings))

    def require_memory(self) -> None:
        """Before work that needs several arrays as long as the data."""
        memory.require(100 * len(self.predictions.labels))

    @property
    def predictions(self) -> Predictions:
        return self.dataset.predictions

    @property
    def used(self) -> Bools:
        """The rows that any model uses."""
        return np.asarray(np.logical_or.reduce([model.used for model in self.models[: None if self.has_rivals else 1]]))

    @property
    def models(self) -> list["ModelReview"]:
        return [
            ModelReview(self, self._settings_of(model), model, model.name, index, self.memo.setdefault(index, {}))
            for index, model in enumerate(self.predictions.models)
        ]

    def _settings_of(self, model: Model) -> Settings:
        """A true share of positives is that of one class: the one in use."""
        settings = self.settings
        if (
            self.predictions.classes
            and settings.prevalence
            and model.name != (settings.model or self.predictions.models[0].name)
        ):
            return replace(settings, prevalence=None)
        return settings

    @property
    def active(self) -> "ModelReview":
        models = self.models
        return next((model for model in models if model.name == (self.settings.model or self.start)), models[0])

    @property
    def detailed(self) -> list["ModelReview"]:
        """Those that a document goes through: every model, the one in use first, but only one class of several."""
        active = self.active
        return [active, *(model for model in self.models if self.has_rivals and model.name != active.name)]

    def of_each(self, work: Callable[["ModelReview"], T]) -> list[T]:
        """Two models at a time. One model's classes are seldom of a size, so alone it leaves a core idle."""
        return map_in_parallel(
            work, self.models, size=len(self.predictions.labels) * (len(self.predictions.models) > 2)
        )

    @property
    def has_rivals(self) -> bool:
        """Classes are not rival models."""
        return len(self.predictions.models) > 1 and not self.predictions.classes


@dataclass(frozen=True, eq=False)
class ModelReview:
    review: Review
    settings: Settings
    model: Model
    name: str
    index: int
    memo: dict[object, Any]

    @property
    @remembered(worded=True)
    def predictions(self) -> Predictions:
        """With this model's own labels, where it is one class of several."""
        shared = self.review.predictions
        return shared.of_class(self.name) if shared.classes else shared

    @property
    def has_control(self) -> bool:
        return self.model.of_controls is not None

    @property
    @remembered()
    def list_size(self) -> float | None:
        """As it was set or, beside a control group, that of both groups."""
        if self.settings.list_size is not None or self.model.of_controls is None:
            return self.settings.list_size
        return float(self.predictions.mass(self.used | ~np.isnan(self.model.of_controls)).sum())

    @property
    def lower(self) -> bool:
        return self.name in self.settings.lower_is_positive

    @property
    def sign(self) -> Sign:
        return 1 if self.lower else -1

    @property
    @remembered()
    def score_range(self) -> tuple[float, float]:
        """This needs no ranking, which parts and periods can then do without."""
        return extremes(self.model.scores)

    @property
    def is_probability(self) -> bool:
        return are_probabilities(self.sign, *self.score_range)

    @property
    def used(self) -> Bools:
        return self.model.used

    @property
    @remembered()
    def rows_used(self) -> int:
        return int(np.count_nonzero(self.used))

    def scores_of(self, rows: Bools) -> Floats:
        return self.model.all_scores if rows.all() else select_where(self.model.all_scores, rows)

    def subjects_of(self, rows: Bools) -> Indices | None:
        subjects = self.review.predictions.subjects
        return None if subjects is None else subjects[rows]

    def rank(self, rows: Bools) -> Ranking:
        (labels, counts, weights), subjects = self.predictions.take(rows), self.subjects_of(rows)
        return rank(
            labels,
            self.scores_of(rows),
            counts=counts,
            weights=weights,
            subjects=subjects,
            lower_is_positive=self.lower,
        )

    @property
    @remembered()
    def sample(self) -> Ranking:
        """The ranking as observed."""
        return self.rank(self.used)

    @property
    def ranking(self) -> Ranking:
        """The ranking at the true prevalence, if one is set."""
        return self.sample.in_population(prevalence=self.settings.prevalence)

    @property
    def mailing(self) -> Ranking:
        """The same at the list size, if one is set. Every number of people or of money is for this population."""
        return self.ranking.in_population(size=self.list_size)

    @property
    @remembered()
    def estimate(self) -> AucEstimate:
        return auc_estimate(self.sample)

    @property
    @remembered()
    def landmarks(self) -> Floats:
        return thresholds.shortened(self.sample, thresholds.landmarks(self.sample))

    @property
    @remembered()
    def _resampled(self) -> tuple[bootstrap.Bands, dict[Rule, bootstrap.CutoffCheck | None]]:
        self.review.require_memory()
        rules = [rule for rule in self.settings.rules.values() if not self._chooses_in_list(rule)]
        bands, checks = bootstrap.bands_and_checks(self.ranking, self.settings.partial_auc_limit, rules)
        return bands, dict(zip(rules, checks, strict=True))

    @property
    def bands(self) -> bootstrap.Bands | None:
        return self._resampled[0] if self.settings.bootstrap else None

    def _chooses_in_list(self, rule: Rule) -> bool:
        return rule.goal == "max_flagged" or self.chooses_elsewhere

    @remembered(keep=8)
    def cutoff_check(self, rule: Rule) -> bootstrap.CutoffCheck | None:
        """The band's resamples serve too, where they are of the same rows."""
        if self.settings.bootstrap and not self._chooses_in_list(rule):
            return self._resampled[1][rule]
        self.review.require_memory()
        return bootstrap.check_cutoff(self.choosing if self._chooses_in_list(rule) else self.ranking, rule)

    @property
    def threshold(self) -> float:
        chosen = self.settings.thresholds.get(self.name)
        return self.starting_threshold if chosen is None else chosen

    @property
    def starting_threshold(self) -> float:
        if thresholds.half_splits(self.sign, *self.score_range):
            return 0.5
        youden = self.cutoff(Rule("youden"))
        assert youden is not None
        return thresholds.usable(self.sample, youden)

    def shown(self, threshold: float) -> float:
        """An observed score loses the digits that change no count. A typed value stays as it was typed."""
        if float(f"{threshold:.6g}") == threshold:
            return threshold + 0.0
        ranking = self.sample
        key = ranking.sign * threshold
        is_observed = any(side.keys[side.reached(key) - 1] == key for side in (ranking.positive, ranking.negative))
        return float(thresholds.shortened(ranking, np.array([threshold]))[0]) if is_observed else threshold

    @property
    @remembered()
    def _choosing_sample(self) -> Ranking:
        parts = self.review.predictions.parts
        if parts is None or parts.chosen == parts.evaluated:
            return self.sample
        rows = (parts.codes == parts.chosen) & ~np.isnan(self.model.all_scores)
        has_both = 0 < np.count_nonzero(rows & self.predictions.labels) < np.count_nonzero(rows)
        return self.rank(rows) if has_both else self.sample  # a rare class of several may be missing there

    @property
    def chooses_elsewhere(self) -> bool:
        return self._choosing_sample is not self.sample

    @property
    def choosing(self) -> Ranking:
        """The rows on which rules choose their cut-offs, standing for the same population as `mailing`."""
        if not self.chooses_elsewhere:
            return self.mailing
        return self._choosing_sample.in_population(prevalence=self.settings.prevalence, size=self.mailing.population)

    def cutoff(self, rule: Rule) -> Cutoff | None:
        """Its counts are those of the evaluated rows, wherever it was chosen."""
        found = self._best(rule)
        return found and replace(found, at=confusion(self.mailing, found.at.threshold))

    @remembered(keep=16)
    def _best(self, rule: Rule) -> Cutoff | None:
        """A rule that looks only at the curve need not search again when the population changes."""
        is_on_curve = rule.goal in ("youden", "top_left", "min_recall", "min_specificity")
        return best_cutoff(self._choosing_sample if is_on_curve else self.choosing, rule)
