"""A data set and settings, giving results on demand. Pages, the command and the exports all read it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any, Literal, TypeVar

import numpy as np

from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import memory
from rocauc_core.ingest.categories import read_segments
from rocauc_core.ingest.columns.profile import Profile
from rocauc_core.ingest.dataset import Dataset
from rocauc_core.ingest.numbers import read_numbers
from rocauc_core.metrics import area, bootstrap, calibration, campaign, thresholds
from rocauc_core.metrics.arrays import chosen
from rocauc_core.metrics.confusion import Confusion, confusion
from rocauc_core.metrics.cutoffs import Cutoff, Goal, Rule, best_cutoff
from rocauc_core.metrics.delong import AucEstimate, Comparison, Verdict, auc_estimate, compare, compare_unpaired, holm
from rocauc_core.metrics.gain import Gain, gain
from rocauc_core.metrics.overlap import Overlap, chance_flagged, overlap
from rocauc_core.metrics.proportions import Rates, rates
from rocauc_core.metrics.ranking import Ranking, rank
from rocauc_core.metrics.segments import Segment, segments
from rocauc_core.predictions import Bools, Floats, Indices, Model, Predictions
from rocauc_core.settings import Settings

T = TypeVar("T")

DEFAULT_MAX_FPR = 0.1


@dataclass(frozen=True)
class Pair:
    a: "ModelReview"
    b: "ModelReview"
    test: Comparison
    p_holm: float
    verdict: Verdict | Literal["backwards"]  # after Holm's correction; "backwards" withholds it
    backwards: tuple["ModelReview", ...] = ()  # whose direction must be settled first

    @property
    def better(self) -> "ModelReview | None":
        return None if self.verdict != "different" else self.a if self.test.difference > 0 else self.b

    def reversed(self) -> "Pair":
        return replace(self, a=self.b, b=self.a, test=self.test.reversed())

    def withheld_for(self, models: "list[ModelReview]") -> "Pair":
        """No verdict while one of `models` runs backwards, or might catch up with the winner if turned round."""
        winner = self.better and self.better.estimate.ci

        def is_in_doubt(estimate: AucEstimate) -> bool:
            might_win = winner and estimate.is_below_half and 1 - (estimate.ci or (0, 1))[0] >= winner[0]
            return estimate.runs_backwards or bool(might_win)

        backwards = tuple(model for model in models if is_in_doubt(model.estimate))
        return replace(self, verdict="backwards", backwards=backwards) if backwards else self


@dataclass(frozen=True, eq=False)
class Review:
    dataset: Dataset
    settings: Settings = field(default_factory=Settings)
    # Shared by the reviews that `changed` makes, and by nobody else. It keeps the latest result of each kind.
    memo: dict[Hashable, tuple[Hashable, Any]] = field(default_factory=dict)

    def changed(self, **settings: Any) -> "Review":
        return replace(self, settings=replace(self.settings, **settings))

    def remember(self, what: Hashable, inputs: Hashable, compute: Callable[[], T]) -> T:
        known = self.memo.get(what)
        if known is None or known[0] != inputs:
            known = self.memo[what] = inputs, compute()
        result: T = known[1]
        return result

    def make_room(self) -> None:
        """Before work that needs several arrays as long as the data."""
        memory.require(100 * len(self.predictions.labels))

    @property
    def predictions(self) -> Predictions:
        return self.dataset.predictions

    @property
    def models(self) -> list["ModelReview"]:
        return [ModelReview(self, model, index) for index, model in enumerate(self.predictions.models)]

    @property
    def active(self) -> "ModelReview":
        return next((model for model in self.models if model.name == self.settings.model), self.models[0])

    @property
    def pairs(self) -> list[Pair]:
        models = list(combinations(self.models, 2))
        tests = [self._compare(a, b) for a, b in models]
        adjusted = zip(
            holm([test.p for test in tests]), holm([np.fmax(test.p, test.p_cautious) for test in tests]), strict=True
        )
        return [
            Pair(a, b, test, p, replace(test, p=p, p_cautious=cautious).verdict).withheld_for([a, b])
            for (a, b), test, (p, cautious) in zip(models, tests, adjusted, strict=True)
        ]

    @property
    def ranked(self) -> list["ModelReview"]:
        return sorted(self.models, key=lambda model: -model.estimate.auc)

    @property
    def ranked_pairs(self) -> list[Pair]:
        """Each pair with its higher AUC first, the two highest models' pair before all others."""
        place = {model.name: index for index, model in enumerate(self.ranked)}
        pairs = [pair if place[pair.a.name] < place[pair.b.name] else pair.reversed() for pair in self.pairs]
        return sorted(pairs, key=lambda pair: (place[pair.a.name], place[pair.b.name]))

    @property
    def leading_pair(self) -> Pair:
        """The two highest AUCs. Its verdict crowns a model, so it waits for every model's direction."""
        return self.ranked_pairs[0].withheld_for(self.models)

    def _compare(self, a: "ModelReview", b: "ModelReview") -> Comparison:
        def compute() -> Comparison:
            self.make_room()
            shared = a.used & b.used
            if not shared.any():
                return compare_unpaired(a.estimate, b.estimate)
            labels, counts, weights = self.predictions.take(shared)
            if labels.all() or not labels.any():
                return Comparison(len(labels) if counts is None else counts.sum(), np.nan, None, np.nan, np.nan)
            scores = a.scores_of(shared), b.scores_of(shared)
            return compare(labels, *scores, counts=counts, weights=weights, lower_is_positive=(a.lower, b.lower))

        return self.remember(("comparison", a.name, b.name), (a.lower, b.lower), compute)

    def overlap(self, a: "ModelReview", b: "ModelReview") -> Overlap | None:
        """On the rows that both scored, each flagging the share that `a` flags at its threshold."""

        def compute() -> Overlap | None:
            self.make_room()
            shared = a.used & b.used
            positives = shared & self.predictions.labels
            if not 0 < positives.sum() < shared.sum():
                return None
            rankings = [
                replace(model.sample if (shared == model.used).all() else model.rank(shared), scale=a.mailing.scale)
                for model in (a, b)
            ]
            volume = float(confusion(rankings[0], a.threshold).flagged)
            chances = [
                chance_flagged(ranking, model.scores_of(positives), volume)
                for ranking, model in zip(rankings, (a, b), strict=True)
            ]
            return overlap(
                chances[0],
                chances[1],
                self.predictions.mass(positives) * a.mailing.scale[0],
                rankings[0].population,
                volume,
            )

        return self.remember("overlap", (a.name, b.name, a.lower, b.lower, a.threshold, a.mailing.scale), compute)

    @property
    def rules(self) -> dict[Goal, Rule]:
        """The cut-off rules that the settings make possible."""
        settings = self.settings
        rules = [Rule("youden"), Rule("top_left"), Rule("f1")]
        if settings.cost_fp is not None and settings.cost_fn is not None:
            rules.append(Rule("min_cost", false_alarm=settings.cost_fp, miss=settings.cost_fn))
        rules += [Rule(goal, limit) for goal, limit in settings.constraints.items()]
        return {rule.goal: rule for rule in rules}


@dataclass(frozen=True)
class ModelReview:
    review: Review
    model: Model
    index: int

    def remember(self, what: Hashable, compute: Callable[[], T], *inputs: Hashable) -> T:
        """Keep a result of this model until its direction or one of `inputs` changes."""
        return self.review.remember((self.name, what), (self.lower, inputs), compute)

    def _of_population(self, what: Hashable, compute: Callable[[Ranking], T], *inputs: Hashable) -> T:
        return self.remember(what, lambda: compute(self.ranking), self.settings.prevalence, *inputs)

    def _costly(self, what: Hashable, compute: Callable[[Ranking], T], *inputs: Hashable) -> T:
        def with_room(ranking: Ranking) -> T:
            self.review.make_room()
            return compute(ranking)

        return self._of_population(what, with_room, *inputs)

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def settings(self) -> Settings:
        return self.review.settings

    @property
    def lower(self) -> bool:
        return self.name in self.settings.lower_is_positive

    @property
    def used(self) -> Bools:
        return ~np.isnan(self.model.scores)

    @property
    def rows_used(self) -> int:
        return self.remember("rows used", lambda: int(np.count_nonzero(self.used)))

    def scores_of(self, rows: Bools) -> Floats:
        return self.model.scores if rows.all() else chosen(self.model.scores, rows)

    def rank(self, rows: Bools) -> Ranking:
        labels, counts, weights = self.review.predictions.take(rows)
        return rank(labels, self.scores_of(rows), counts=counts, weights=weights, lower_is_positive=self.lower)

    @property
    def sample(self) -> Ranking:
        """The ranking as observed."""
        return self.remember("sample", lambda: self.rank(self.used))

    @property
    def ranking(self) -> Ranking:
        """The ranking at the true prevalence, if one is set."""
        prevalence = self.settings.prevalence
        return self.remember("ranking", lambda: self.sample.in_population(prevalence=prevalence), prevalence)

    @property
    def mailing(self) -> Ranking:
        """The same at the list size, if one is set. Every number of people or of money is for this population."""
        size = self.settings.list_size
        return self._of_population("mailing", lambda ranking: ranking.in_population(size=size), size)

    @property
    def estimate(self) -> AucEstimate:
        return self.remember("estimate", lambda: auc_estimate(self.sample))

    @property
    def binning_error(self) -> float | None:
        tops, scores = self.review.predictions.bin_tops, self.model.scores
        return (
            None
            if tops is None
            else self.remember("bins", lambda: area.binning_error(self.sample, scores[tops > scores]))
        )

    @property
    def ks(self) -> float:
        return self.remember("ks", lambda: area.ks(self.sample))

    @property
    def average_precision(self) -> float:
        return self._of_population("average precision", area.average_precision)

    @property
    def partial_auc(self) -> area.PartialAuc:
        limit = self.settings.max_fpr or DEFAULT_MAX_FPR
        return self.remember("partial", lambda: area.partial_auc(self.sample, limit), limit)

    @property
    def landmarks(self) -> Floats:
        return self.remember("landmarks", lambda: thresholds.shortened(self.sample, thresholds.landmarks(self.sample)))

    @property
    def threshold(self) -> float:
        if self.name in self.settings.thresholds:
            return self.settings.thresholds[self.name]
        if thresholds.half_splits(self.sample):
            return 0.5
        youden = self.cutoff(Rule("youden"))
        assert youden is not None
        return thresholds.usable(self.sample, youden)

    @property
    def at(self) -> Confusion:
        return confusion(self.mailing, self.threshold)

    @property
    def cost(self) -> float | None:
        """Of the false alarms and misses at the threshold, where both have a price."""
        costs = self.review.rules.get("min_cost")
        return float(self.at.cost(costs.false_alarm, costs.miss)) if costs else None

    @property
    def rates(self) -> Rates:
        return rates(self.ranking, self.threshold)

    def cutoff(self, rule: Rule) -> Cutoff | None:
        on_curve = rule.goal in ("youden", "top_left", "min_recall", "min_specificity")
        scale = self.mailing.scale
        found = self.remember(rule.goal, lambda: best_cutoff(self.mailing, rule), rule, None if on_curve else scale)
        return found and replace(found, at=replace(found.at, scale=scale))

    def is_in_force(self, rule: Rule) -> bool:
        """Whether the threshold flags the very rows that the rule's cut-off does."""
        if (cutoff := self.cutoff(rule)) is None:
            return False
        keys = self.sample.sign * cutoff.at.threshold, self.sample.sign * self.threshold
        return all(
            side.reached(keys[0]) == side.reached(keys[1]) for side in (self.sample.positive, self.sample.negative)
        )

    def rows_in_cell(self, *, positive: bool, flagged: bool) -> Indices:
        """The rows behind one cell of the matrix, in file order."""
        sign = self.sample.sign
        is_flagged = sign * self.model.scores <= sign * self.threshold
        return np.flatnonzero(self.used & (self.review.predictions.labels == positive) & (is_flagged == flagged))

    def bands(self, progress: bootstrap.Progress | None = None) -> bootstrap.Bands:
        limit = self.partial_auc.max_fpr
        return self._costly("bands", lambda ranking: bootstrap.bands(ranking, limit, progress=progress), limit)

    def check_cutoff(self, rule: Rule, progress: bootstrap.Progress | None = None) -> bootstrap.CutoffCheck | None:
        size = self.settings.list_size if rule.goal == "max_flagged" else None
        return self._costly(
            "check",
            lambda ranking: bootstrap.check_cutoff(ranking.in_population(size=size), rule, progress=progress),
            rule,
            size,
        )

    @property
    def gain(self) -> Gain:
        mailed = self.settings.mailed
        return gain(self.mailing, self.mailing.population // 2 if mailed is None else mailed)

    @property
    def economics(self) -> campaign.Economics | None:
        settings = self.settings
        column = settings.value_column
        value = (
            self.remember("values", lambda: self._running_value(column), column)
            if column
            else settings.value_per_response
        )
        if settings.cost_per_item is None or value is None:
            return None
        return campaign.Economics(settings.cost_per_item, value, settings.fixed_cost or 0.0, settings.budget)

    def _running_value(self, name: str) -> campaign.RunningValue:
        table, predictions = self.review.dataset.table, self.review.predictions
        responders = self.used & predictions.labels
        values = read_numbers(table, table.find(name), responders)
        if (lacking := responders & np.isnan(values)).any():
            raise InputError(
                _(
                    "Column {column} has no value for a response ({place}).",
                    column=quoted(name),
                    place=table.place(lacking.argmax(), table.find(name)),
                )
            )
        return campaign.running_value(
            self.sample, self.scores_of(responders), values[responders] * predictions.mass(responders)
        )

    @property
    def plan(self) -> campaign.Plan | None:
        if (economics := self.economics) is None:
            return None
        settings = self.settings
        inputs = (
            settings.cost_per_item,
            settings.value_per_response,
            settings.value_column,
            settings.fixed_cost,
            settings.budget,
        )
        return self._of_population(
            "plan", lambda _ranking: campaign.plan(self.mailing, economics), settings.list_size, inputs
        )

    def suggested_top(self, size: int) -> int:
        """How many of a list of `size` to mail: the best number under the costs, else the share now mailed."""
        if (economics := self.economics) is None:
            return round(float(self.gain.mailed) / self.mailing.population * size)
        return campaign.plan(self.ranking.in_population(size=size), economics).mailed

    @property
    def segments(self) -> list[Segment]:
        if not (name := self.settings.segment):
            return []
        table = self.review.dataset.table
        groups = self.review.remember("groups", name, lambda: read_segments(table, table.find(name)))
        predictions, scores = self.review.predictions, self.model.scores
        return self.remember(
            "segments", lambda: segments(predictions, scores, self.sample, groups.values, groups.codes), name
        )

    @property
    def segments_are_ids(self) -> bool:
        table, name = self.review.dataset.table, self.settings.segment
        return bool(name and Profile(table, table.find(name)).is_id)

    @property
    def losses(self) -> calibration.Losses | None:
        return self._of_population("losses", calibration.losses) if self.sample.is_probability else None

    @property
    def isotonic_fit(self) -> tuple[Floats, Floats]:
        return self._costly("isotonic fit", calibration.isotonic_fit)

    @property
    def calibration(self) -> calibration.Calibration | None:
        if not self.sample.is_probability:
            return None
        return self._of_population("calibration", lambda ranking: calibration.calibration(ranking, self.estimate))
