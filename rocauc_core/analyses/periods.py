"""The model over time, and whether its ranking or its scores have moved."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from rocauc_core.analyses.basics import threshold_text
from rocauc_core.analyses.grouped import Slice, slices, unlabelled, unread
from rocauc_core.blocks import Axis, Blocks, Chart, Drawing, Look, Record, Sentence, Series, Table, caution
from rocauc_core.errors import InputError, listed, quoted
from rocauc_core.formatting import count, decimal
from rocauc_core.i18n import _
from rocauc_core.measures import measure
from rocauc_core.memo import remembered
from rocauc_core.metrics import calendar, stability
from rocauc_core.metrics.calendar import Period
from rocauc_core.predictions import Bools
from rocauc_core.review import ModelReview

MOST_PERIODS = 1200


@dataclass(frozen=True, eq=False)
class Timeline:
    period: Period
    slices: list[Slice]
    undated: int
    column: str
    parts: list[str]  # those that it follows
    ranking: stability.RankingShift | None
    scores: stability.ScoreShift | None

    @property
    def verdict(self) -> str:
        if (self.ranking and self.ranking.start is not None) or (self.scores and self.scores.moved):
            return "moved"
        return "stable" if self.ranking and self.scores else "not_judged"


def period_names() -> dict[Period, str]:
    return {"day": _("Day"), "week": _("Week"), "month": _("Month"), "quarter": _("Quarter"), "year": _("Year")}


def _sensible_period(model: ModelReview, days: calendar.Days, rows: Bools) -> Period:
    labels, counts = model.predictions.labels, model.review.predictions.counts
    rarer = np.flatnonzero(rows & (labels == (2 * np.count_nonzero(labels & rows) <= np.count_nonzero(rows))))
    return calendar.sensible_period(days.distinct, days.cases(rarer, counts))


@remembered()
def timeline(model: ModelReview) -> Timeline | None:
    """Of the evaluated part and those after it. Training rows would make every later period look like a fall."""
    predictions = model.predictions
    if predictions.dates is None:
        return None
    is_labelled = ~np.isnan(model.model.all_scores)
    is_wanted = is_labelled.copy()
    is_wanted[unlabelled(model).rows] = True
    if parts := predictions.parts:
        is_wanted &= np.isin(parts.codes, parts.in_time)
    if not (is_dated := is_wanted & ~np.isnat(predictions.dates)).any():
        return None
    days = calendar.Days(predictions.dates, is_dated)
    period = model.settings.period or _sensible_period(model, days, is_dated & is_labelled)
    firsts, period_of = calendar.periods_of(days.distinct, period)
    if len(firsts) > MOST_PERIODS:
        raise InputError(
            _("That makes more than {most} periods. Choose a longer one.", most=f"{MOST_PERIODS:,}"), "period"
        )
    values = [calendar.name(day, period) for day in firsts.tolist()]
    found = slices(model, days.codes_of_rows(period_of), values)
    shifts = (
        stability.ranking_shift([each.labelled.estimate for each in found]),
        stability.score_shift([each.scored for each in found]),
    )
    followed = [parts.values[at] for at in parts.in_time] if parts else []
    return Timeline(
        period,
        found,
        int(np.count_nonzero(is_wanted & ~is_dated)),
        model.review.dataset.columns.date or "",
        followed,
        *shifts,
    )


@remembered()
def _records(model: ModelReview) -> list[Record]:
    def record(each: Slice) -> Record:
        scored, sign = each.scored, model.sign
        positives, negatives = (side.total for side in each.labelled.classes)
        return each.record | {
            "scored": sum(side.size for side in scored.sides),
            "positive_rate": positives / (positives + negatives) if positives + negatives else np.nan,
            "mean_score": sign * scored.mean_key,
            "flagged_share": float(scored.flagged(sign * model.threshold)) / scored.total,
        }

    return list(map(record, found.slices)) if (found := timeline(model)) else []


def results(model: ModelReview) -> Record:
    if not (found := timeline(model)):
        return {}
    names, ranking, scores = [each.value for each in found.slices], found.ranking, found.scores
    drift: Record = {"verdict": found.verdict, "ranking": None, "scores": None}
    if ranking and ranking.start is not None:
        until = None if ranking.end is None else names[ranking.end]
        drift["ranking"] = {
            "from": names[ranking.start],
            "until": until,
            "auc": ranking.auc,
            "other_auc": ranking.other_auc,
        }
    if scores and scores.moved:
        moved = [names[at] for at in scores.moved]
        drift["scores"] = {
            "from": moved[0],
            "periods": moved,
            "against": names[scores.reference],
            "psi": max(scores.moved.values()),
        }
    rows = _records(model)
    return {"period": found.period, "periods": rows, "drift": drift}


def headline(found: Timeline) -> Sentence:
    names, ranking, scores = [each.value for each in found.slices], found.ranking, found.scores
    moved, steady = [], []
    if ranking is None:
        steady.append(_("There are too few labelled cases or periods to judge the ranking."))
    elif ranking.start is None:
        aucs = [each.labelled.estimate.auc for each in found.slices if each.labelled.ranking]
        w = {"auc": decimal(ranking.auc), "low": decimal(min(aucs)), "high": decimal(max(aucs))}
        steady.append(_("The AUC varies about {auc}, from {low} to {high}, with no clear change.", **w))
    else:
        moved.append(_ranking_moved(ranking, names[ranking.start], None if ranking.end is None else names[ranking.end]))
    if scores is None:
        steady.append(_("There are too few rows or periods to judge the scores."))
    elif not scores.moved:
        steady.append(_("The scores stay distributed as in {first}.", first=names[scores.reference]))
    else:
        w = {"periods": listed([names[at] for at in scores.moved], 4), "start": names[next(iter(scores.moved))]}
        w |= {"psi": decimal(max(scores.moved.values())), "first": names[scores.reference]}
        lasting = _("The scores moved from {start} on: their PSI against {first} reaches {psi}.", **w)
        moved.append(
            lasting
            if scores.is_lasting
            else _("The scores were different in {periods}: their PSI against {first} reaches {psi}.", **w)
        )
    steady.append(_("The dates are those in {column}.", column=quoted(found.column)))
    if found.parts:
        steady.append(_("These are the rows of {parts}.", parts=listed(map(quoted, found.parts))))
    span = {"first": names[0], "last": names[-1]}
    calm = (
        _("Stable from {first} to {last}.", **span)
        if found.verdict == "stable"
        else _("From {first} to {last}, these rows are too few to call the model stable.", **span)
    )
    return Sentence(" ".join(moved) or calm, "lead", " ".join(steady) or None)


def _ranking_moved(shift: stability.RankingShift, start: str, end: str | None) -> str:
    w = {
        "start": start,
        "auc": decimal(shift.auc),
        "other": decimal(shift.other_auc),
        "gap": decimal(abs(shift.auc - shift.other_auc)),
    }
    if end is None:
        worse = _("The ranking is worse from {start} on: the AUC fell by {gap}, from {other} to {auc}.", **w)
        return (
            worse
            if shift.auc < shift.other_auc
            else _("The ranking is better from {start} on: the AUC rose by {gap}, from {other} to {auc}.", **w)
        )
    w["start"] = start if start == end else _("{low} to {high}", low=start, high=end)
    return _("The ranking was different in {start}: the AUC was {auc}, against {other} at other times.", **w)


def table(model: ModelReview) -> Table:
    found = timeline(model)
    assert found is not None
    remarks = [
        _(
            "The share flagged is at a threshold of {threshold}. PSI is against {first}.",
            threshold=threshold_text(model),
            first=found.slices[0].value,
        ),
        _("Rows without a date, which are in no period: {count}.", count=count(found.undated))
        if found.undated
        else None,
        _("Shares are those of the file, not corrected to the true share of positives.")
        if model.settings.prevalence
        else None,
    ]
    keys = ["value", "n", "auc", "auc_ci", "gini", "ks", "positive_rate", "mean_score", "flagged_share", "psi"]
    return Table(_("Periods"), keys, _records(model), {"value": period_names()[found.period]}, remarks)


def _chart(
    model: ModelReview, title: str, y: Axis, looks: dict[str, Look], level: tuple[str, float] | None = None
) -> Chart:
    rows, found = _records(model), timeline(model)
    assert found is not None
    names = [row["value"] for row in rows]
    series = [
        Series(
            measure(key).name,
            names,
            [row[key] for row in rows],
            look,
            model.index + place,
            intervals=[row["auc_ci"] for row in rows] if key == "auc" else None,
        )
        for place, (key, look) in enumerate(looks.items())
    ]
    series += [Series(level[0], [names[0], names[-1]], [level[1]] * 2, "guide")] if level else []
    return Chart(title, series, Axis(period_names()[found.period], "names"), y, 290)


def auc_chart(model: ModelReview) -> Chart:
    return _chart(model, _("AUC over time, with 95% intervals"), Axis(_("AUC")), {"auc": "track"})


def charts(model: ModelReview) -> list[Drawing]:
    shares: dict[str, Look] = {
        "positive_rate": "track",
        **({"mean_score": "track"} if model.is_probability else {}),
    }
    chart, share = partial(partial, _chart, model), Axis(_("Share of rows"), "percent", from_zero=True)
    return [
        partial(auc_chart, model),
        chart(
            _("PSI over time"),
            Axis(_("PSI"), from_zero=True),
            {"psi": "track"},
            (_("A clear shift"), stability.LEAST_PSI),
        ),
        chart(_("Positives over time"), share, shares),
        chart(_("Share flagged over time"), share, {"flagged_share": "track"}),
        chart(_("Gini and KS over time"), Axis(_("Value"), from_zero=True), {"gini": "track", "ks": "track"}),
        *(
            []
            if model.is_probability
            else [chart(_("Mean score over time"), Axis(_("Score")), {"mean_score": "track"})]
        ),
    ]


def blocks(model: ModelReview) -> Blocks:
    if question := model.review.dataset.questions.get("date_order"):
        yield caution(
            _(
                "Nothing is shown over time. {question}",
                question=f"{question} [--{question.options[0].replace('_', '-')}]",
            )
        )
    if found := timeline(model):
        yield headline(found)
        yield caution(unread(model))
        yield from charts(model)
        yield table(model)
