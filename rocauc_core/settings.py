"""Everything that a user can choose. These classes are also the settings file's format."""

import math
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import TYPE_CHECKING, Literal

from rocauc_core.errors import Choice, InputError
from rocauc_core.i18n import _
from rocauc_core.memo import settings_read
from rocauc_core.metrics.calendar import Period
from rocauc_core.metrics.cutoffs import Constraint, Goal, Rule

DecimalMark = Literal[".", ","]
Combine = Literal["id", "position", "separate", "parts"]
DateOrder = Literal["dmy", "mdy", "ymd"]
SectionName = Literal[
    "summary", "classes", "threshold", "mailing", "compare", "calibration", "stability", "weak_spots", "segments",
    "account", "methods"
]  # fmt: skip

# The fields of Columns that say how rows belong together.
DESIGN_ROLES: tuple[Choice, ...] = ("split", "fold", "date", "subject", "treatment")


@dataclass(frozen=True)
class Layout:
    """How to read one file. None means: work it out."""

    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None  # counted from 1; 0 is "no header"
    sheet: str | None = None

    def __post_init__(self) -> None:
        if self.separator is not None and (len(self.separator.encode()) != 1 or self.separator in '"\r\n'):
            raise InputError(_("The separator must be one character, such as a comma, a semicolon or a tab."))
        _require(_("Header row"), self.header_row, 0, 1000)


@dataclass(frozen=True)
class Columns:
    """What the columns mean. What is left empty is suggested."""

    label: str | None = None
    scores: tuple[str, ...] = ()
    positive: tuple[str, ...] = ()
    negative: tuple[str, ...] = ()  # "" stands for empty cells
    left_out: tuple[str, ...] = ()
    one_vs_rest: bool = False
    count: str | None = None  # "" is "no count column"
    weight: str | None = None  # likewise
    decimal: DecimalMark | None = None
    combine: Combine = "id"
    ids: tuple[str, ...] = ()  # one for all files, or one for each; in one file, what pairs stacked models
    confidence_in: str | None = None  # the predicted class that the score is the confidence in; "" is "none"
    model_column: str | None = None  # says which model a row is from; "" is "not stacked"
    score_class: str | None = None  # whose probability the score is, or the second number of a pair; "" is "none"
    as_is: tuple[str, ...] = ()  # scores that `score_class` does not describe
    split: str | None = None  # "" is "none", for this and for the fold, the date and the subject
    evaluate_on: str | None = None  # the part that the review is about
    choose_on: str | None = None  # the part on which rules choose their cut-offs
    fold: str | None = None
    date: str | None = None
    date_order: DateOrder | None = None
    subject: str | None = None
    treatment: str | None = None  # says who was mailed; "" is "none". It is asked about, and never suggested
    control: str | None = None  # its value for those who were held out


@dataclass(frozen=True)
class Settings:
    """The choices of a review."""

    model: str | None = None
    lower_is_positive: tuple[str, ...] = ()
    thresholds: dict[str, float] = field(default_factory=dict)
    prevalence: float | None = None
    cost_fp: float | None = None
    cost_fn: float | None = None
    constraints: dict[Constraint, float] = field(default_factory=dict)
    mailed: float | None = None
    list_size: int | None = None
    cost_per_item: float | None = None
    value_per_response: float | None = None
    value_column: str | None = None
    fixed_cost: float | None = None
    budget: float | None = None
    max_fpr: float | None = None
    segment: str | None = None
    period: Period | None = None
    bootstrap: bool = False
    weak_spots: bool = False  # whether reports search for them
    sections: tuple[SectionName, ...] = ()  # of a report; none is "those that bear on this review"

    def __post_init__(self) -> None:
        for threshold in self.thresholds.values():
            if not math.isfinite(threshold):
                raise InputError(_("The threshold must be a finite number."))
        for name, amount in (
            (_("Cost of a false alarm"), self.cost_fp),
            (_("Cost of a miss"), self.cost_fn),
            (_("Number mailed"), self.mailed),
            (_("Cost per item"), self.cost_per_item),
            (_("Value per response"), self.value_per_response),
            (_("Fixed cost"), self.fixed_cost),
            (_("Budget"), self.budget),
        ):
            _require(name, amount, 0, LARGEST_AMOUNT)
        _require(_("List size"), self.list_size, 1, LARGEST_AMOUNT)
        _require(_("Highest false positive rate"), self.max_fpr, 1e-9, 1)
        for constraint, limit in self.constraints.items():
            _require(constraint, limit, 0, LARGEST_AMOUNT if constraint == "max_flagged" else 1)
        if self.prevalence is not None and not 1e-12 <= self.prevalence < 1:
            raise InputError(_("The prevalence, the true share of positives, must be above 0 and below 1 (100%)."))

    if not TYPE_CHECKING:  # or any misspelt name would pass the type check

        def __getattribute__(self, name):
            """Tells `remembered` what a result depends on."""
            if (names := settings_read.get()) is not None:
                names.add(name)
            return object.__getattribute__(self, name)

    @property
    def rules(self) -> dict[Goal, Rule]:
        """The cut-off rules that these settings make possible."""
        rules = [Rule("youden"), Rule("top_left"), Rule("f1")]
        if self.cost_fp is not None and self.cost_fn is not None:
            rules.append(Rule("min_cost", false_alarm=self.cost_fp, miss=self.cost_fn))
        rules += [Rule(goal, limit) for goal, limit in self.constraints.items()]
        return {rule.goal: rule for rule in rules}

    @property
    def own_rules(self) -> list[Rule]:
        """Those that the user set, requirements before costs."""
        own = [rule for goal, rule in self.rules.items() if goal in (*self.constraints, "min_cost")]
        return sorted(own, key=lambda rule: rule.goal == "min_cost")

    @property
    def partial_auc_limit(self) -> float:
        return self.max_fpr or 0.1

    def with_threshold(self, model: str, threshold: float | None) -> "Settings":
        others = {name: value for name, value in self.thresholds.items() if name != model}
        return replace(self, thresholds=others if threshold is None else others | {model: float(threshold)})

    def directed(self, lower: set[str]) -> "Settings":
        """Say where lower scores mean positive. A model that turns round loses the threshold chosen before."""
        turned = lower ^ set(self.lower_is_positive)
        thresholds = {name: value for name, value in self.thresholds.items() if name not in turned}
        return replace(self, lower_is_positive=tuple(sorted(lower)), thresholds=thresholds)


@dataclass(frozen=True)
class Choices:
    """All that the user chose about some files, and nothing that was only suggested."""

    layouts: tuple[Layout, ...] = ()  # one for all files, or one for each
    columns: Columns = field(default_factory=Columns)
    settings: Settings = field(default_factory=Settings)

    def layouts_for(self, files: int) -> tuple[Layout, ...]:
        return self.layouts if len(self.layouts) == files else (self.layouts[:1] or (Layout(),)) * files


LARGEST_AMOUNT = 10**15


def _require(name: str, value: float | None, low: float, high: float) -> None:
    if value is not None and not low <= value <= high:
        raise InputError(
            _(
                "{name} must be between {low} and {high}, but is {value}.",
                name=name,
                low=f"{low:g}",
                high=f"{high:g}",
                value=f"{value:g}" if isinstance(value, float) else f"{Decimal(value):.6g}",  # it may overflow a float
            )
        )
