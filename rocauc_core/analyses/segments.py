"""One model within each group of rows, and the gaps between the groups."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from rocauc_core.analyses import compare
from rocauc_core.analyses.basics import CELLS, auc_record, rule_of_threshold, threshold_text
from rocauc_core.blocks import Blocks, Chart, LiveTable, Record, Sentence, Slider, Stops, Table, fields
from rocauc_core.errors import quoted
from rocauc_core.formatting import DASH, Range, decimal, exact, percent
from rocauc_core.i18n import _
from rocauc_core.ingest.categories import Categories
from rocauc_core.ingest.columns.profile import Profile
from rocauc_core.ingest.features import names_people, read_groups
from rocauc_core.measures import measure
from rocauc_core.memo import remembered
from rocauc_core.metrics import gaps, thresholds
from rocauc_core.metrics.arrays import ratio
from rocauc_core.metrics.delong import SMALL_CLASS
from rocauc_core.metrics.gaps import RATES, Rate
from rocauc_core.metrics.segments import Segment, segments
from rocauc_core.predictions import Floats
from rocauc_core.review import ModelReview, Review

# A segment's name is a cell from the rows. That of a tiny one may be an id, or point to a person.
SMALLEST_NAMED = 10
_MOST_CHARTED, _MOST_LIVE_ROWS = 30, 2400  # the second is stops times groups


@remembered()
def _groups(review: Review, column: str) -> tuple[Categories, bool]:
    return read_groups(review.dataset, column, review.used)


@remembered()
def found(model: ModelReview) -> list[Segment]:
    if not model.settings.segment:
        return []
    groups, are_ordered = _groups(model.review, model.settings.segment)
    return segments(model.predictions, model.model.scores, model.sample, groups.values, groups.codes, are_ordered)


def _named(model: ModelReview) -> list[Segment]:
    """For a report, which others read. A count makes a row many cases, but does not make an id any less of one."""
    dataset = model.review.dataset
    column = Profile(dataset.table, dataset.table.find(model.settings.segment or ""))

    def size(each: Segment) -> float:
        if each.subjects is not None:
            return len(each.subjects)
        return each.rows if column.is_id or each.rows == 1 else each.estimate.n

    return [] if names_people(column) else [each for each in found(model) if size(each) >= SMALLEST_NAMED]


def name_of(segment: Segment) -> str:
    if segment.value is None:
        return _("All other values ({count})", count=f"{segment.pooled:,}")
    return segment.value or _("(empty)")


def _rates(model: ModelReview, some: Sequence[Segment], at: Floats | None = None) -> dict[str, Rate]:
    return gaps.group_rates(model.ranking, some, np.array([model.threshold]) if at is None else at)


def _records(model: ModelReview, some: Sequence[Segment]) -> list[Record]:
    rates = _rates(model, some)

    def shares(place: int, *keys: str) -> Record:
        record = {key: rates[key].value[place, 0] for key in keys}
        ends = {key: (rates[key].low[place, 0], rates[key].high[place, 0]) for key in keys}
        return record | {f"{key}_ci": None if math.isnan(record[key]) else ends[key] for key in keys}

    return [
        {"value": each.value, **auc_record(each.estimate), **shares(place, "observed")}
        | {"predicted": gaps.mean_score(model.ranking, each) if model.is_probability else None}
        | {"at_threshold": fields(each.at(model.ranking, model.threshold), "threshold", *CELLS) | shares(place, *RATES)}
        for place, each in enumerate(some)
    ]


def results(model: ModelReview) -> Record:
    if not (every := found(model)):
        return {}
    rates, large = _rates(model, every), gaps.comparable(every)
    flagged, recall, fpr = (rates[key].value[large, 0] for key in RATES[:3])
    extremes = (ratio(flagged.min(), flagged.max()), np.ptp(recall), np.ptp(fpr)) if len(large) > 1 else [None] * 3
    gap = gaps.largest_gap(rates, 0)
    sure = gap and {"rate": gap.rate, "higher": every[gap.higher].value, "lower": every[gap.lower].value}
    summary = dict(zip(("flagged_ratio", "recall_difference", "fpr_difference"), extremes, strict=True))
    return {"segments": _records(model, every), "segment_gaps": summary | {"largest": sure}}


def _gap_sentence(some: Sequence[Segment], rates: dict[str, Rate], at: int) -> str:
    if np.count_nonzero(rates["flagged_share"].cases[:, at] >= SMALL_CLASS) < 2:
        return _("Fewer than two groups are large enough to compare.")
    if not (gap := gaps.largest_gap(rates, at)):
        return _(
            "At this threshold, no gap between the groups is more than chance explains. Smaller ones may be hidden."
        )
    return _(
        "The largest gap beyond chance is in {measure}: {high} for {higher}, against {low} for {lower}.",
        measure=quoted(measure(gap.rate).name),
        high=percent(rates[gap.rate].value[gap.higher, at]),
        higher=quoted(name_of(some[gap.higher])),
        low=percent(rates[gap.rate].value[gap.lower, at]),
        lower=quoted(name_of(some[gap.lower])),
    )


def _ratio_sentence(some: Sequence[Segment], rates: dict[str, Rate], at: int) -> str:
    shares = rates["flagged_share"]
    large = (place for place in gaps.comparable(some) if shares.cases[place, at] >= SMALL_CLASS)
    flagged = {name_of(some[place]): shares.value[place, at] for place in large}
    if len(set(flagged.values())) < 2:
        return ""
    least, most = (pick(flagged, key=flagged.__getitem__) for pick in (min, max))
    return _(
        "Among groups with at least {cases} cases of each class, the lowest share flagged ({least}) is {ratio} "
        "times the highest ({most}).",
        cases=SMALL_CLASS,
        least=quoted(least),
        most=quoted(most),
        ratio=decimal(flagged[least] / flagged[most]),
    )


def _described() -> str:
    return _("These are gaps in how the model treats the groups. Whether they are fair is not a matter of numbers.")


def _flat(model: ModelReview, some: Sequence[Segment]) -> list[Record]:
    return [
        {"segment": name_of(each)} | record | record["at_threshold"] | ({} if each.ranking else {"auc_ci_note": None})
        for each, record in zip(some, _records(model, some), strict=True)
    ]


def _table(title: str, keys: Sequence[str], rows: list[Record], *remarks: str) -> Table:
    intervals = {
        key: replace(measure(key), name=_("Interval: {measure}", measure=measure(key.removesuffix("_ci"))))
        for key in keys
        if key.endswith("_ci")
    }
    return Table(title, ["segment", *keys], rows, {"segment": _("Segment"), **intervals}, remarks, is_sortable=True)


def _ranking_keys(model: ModelReview) -> list[str]:
    return ["n", "auc", "auc_ci", *["predicted"] * model.is_probability, "observed", "observed_ci"]


def _rate_keys() -> list[str]:
    return [key for rate in RATES for key in (rate, f"{rate}_ci")]


def table(model: ModelReview) -> Table:
    """Everything, for a data frame."""
    return _table(_("Segments"), [*_ranking_keys(model), *CELLS, *_rate_keys()], _flat(model, found(model)))


def ranking_table(model: ModelReview, some: Sequence[Segment]) -> Table:
    return _table(_("Segments"), _ranking_keys(model), _flat(model, some))


def _stops(model: ModelReview, some: Sequence[Segment], at: Floats) -> Stops:
    rates = _rates(model, some, at)
    stops: Stops = {"value": at.tolist(), "value_text": list(map(exact, at))}
    stops["sentence_text"] = [_gap_sentence(some, rates, number) for number in range(len(at))]
    stops["detail_text"] = [_ratio_sentence(some, rates, number) for number in range(len(at))]
    for key in RATES:
        for place, columns in enumerate(np.stack([rates[key].value, rates[key].low, rates[key].high], 2).tolist()):
            stops[f"{key}.{place}_text"] = [
                percent(value) + ("" if math.isnan(value) else f"\n{Range((low, high), 'percent')}")
                for value, low, high in columns
            ]
    return stops


@remembered(keep=2, worded=True)
def _every_stop(model: ModelReview, *, for_report: bool) -> Stops:
    some, every = _named(model) if for_report else found(model), thresholds.stops(model.sample, model.landmarks)
    most = min(max(_MOST_LIVE_ROWS // len(some), 25), 200, len(every))
    return _stops(model, some, every[np.linspace(0, len(every) - 1, most).round().astype(np.intp)])


def slider(model: ModelReview, *, for_report: bool = False) -> Slider:
    some, threshold = _named(model) if for_report else found(model), threshold_text(model)
    live = LiveTable(_("Rates by segment, with 95% intervals"), _("Segment"), list(map(name_of, some)), RATES)
    current = _stops(model, some, np.array([model.threshold])) | {"value_text": [threshold]}
    return Slider(
        "segments",
        measure("threshold"),
        rule_of_threshold(model),
        _every_stop(model, for_report=for_report),
        current,
        [],
        _("The tables below are for a threshold of {threshold}. They do not follow the slider.", threshold=threshold),
        remarks=[
            _described(),
            _("A dash stands where a share would be of no rows.") if [DASH] in current.values() else None,
        ],
        table=live,
    )


def chart(model: ModelReview, some: Sequence[Segment]) -> Chart:
    """Where they are too many, those that are most surely weak: a tiny group's low AUC is mostly luck."""
    defined = [each for each in some if each.ranking]
    surest = sorted(defined, key=lambda each: (each.estimate.ci or (0, 1))[1])[:_MOST_CHARTED]
    rows = [((name_of(each),), each.estimate.auc, each.estimate.ci) for each in surest]
    is_whole = len(defined) == len(rows)
    title = _("AUC by segment") if is_whole else _("AUC of the {count} weakest segments", count=len(rows))
    mark = _("All rows"), model.estimate.auc
    return compare.interval_chart(title, _("AUC"), sorted(rows, key=lambda row: row[1]), mark, model.index)


def blocks(model: ModelReview) -> Blocks:
    if not (every := found(model)):
        return
    if named := _named(model):
        rows, rates = _flat(model, named), _rates(model, named)
        at = _("These are at a threshold of {threshold}.", threshold=threshold_text(model))
        detail = " ".join(filter(None, (_ratio_sentence(named, rates, 0), at, _described())))
        yield Sentence(_gap_sentence(named, rates, 0), "lead", detail)
        yield partial(chart, model, named) if any(each.ranking for each in named) else None
        yield ranking_table(model, named)
        yield partial(slider, model, for_report=True)
        yield _table(_("Rates by segment"), _rate_keys(), rows, at)
        yield _table(_("Matrix by segment"), CELLS, rows, at)
    if hidden := len(every) - len(named):
        yield _(
            "Segments not shown because they are so small that a name could point to a person: {count}.", count=hidden
        )
