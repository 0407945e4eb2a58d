"""Results as tables."""

import math

from rocauc_core.i18n import _
from rocauc_core.metrics.bootstrap import Bands, CutoffCheck
from rocauc_core.metrics.calibration import Calibration
from rocauc_core.metrics.campaign import Plan
from rocauc_core.metrics.confusion import Confusion
from rocauc_core.metrics.cutoffs import Cutoff
from rocauc_core.metrics.gain import deciles
from rocauc_core.metrics.proportions import Estimate
from rocauc_core.metrics.segments import Segment
from rocauc_core.present.figures import Cell, Figure, Grid, Kind, Range, Term
from rocauc_core.present.findings import (
    auc_range,
    equal_optima,
    no_variation,
    population,
    shown_threshold,
    threshold_text,
)
from rocauc_core.present.terms import reason_text, rule_term, terms
from rocauc_core.review import ModelReview, Review

CELLS = ("tp", "fp", "fn", "tn")


def _counts(at: Confusion) -> list[Figure]:
    return [Figure(getattr(at, name), "count") for name in CELLS]


def _precision(at: Confusion) -> Figure:
    return Figure(at.precision, "percent", _("Undefined: no row is flagged."))


def _measures(title: str, rows: list[tuple[str, Figure, Range | str]], remark: str | None = None) -> Grid:
    term = terms()
    return Grid(
        title,
        [_("Measure"), _("Value"), term["interval"]],
        [[term[name], value, interval] for name, value, interval in rows],
        [remark],
    )


def at_threshold(model: ModelReview, *, with_matrix: bool = False) -> Grid:
    at, rates = model.at, model.rates
    empty_cell = _("Undefined: a cell of the matrix that it needs is empty.")
    estimates: list[tuple[str, Estimate, Kind, str]] = [
        ("recall", rates.recall, "percent", ""),
        ("specificity", rates.specificity, "percent", ""),
        ("precision", rates.precision, "percent", _("Undefined: no row is flagged.")),
        ("npv", rates.npv, "percent", _("Undefined: every row is flagged.")),
        ("lr+", rates.positive_likelihood, "times", empty_cell),
        ("lr-", rates.negative_likelihood, "times", empty_cell),
    ]
    rows: list[tuple[str, Figure, Range | str]] = [("flagged", Figure(at.flagged, "count"), "")]
    rows += [] if (cost := model.cost) is None else [("cost", Figure(cost, "money"), "")]
    rows += [
        (name, Figure(estimate.value, kind, reason), Range(estimate.interval, kind, reason))
        for name, estimate, kind, reason in estimates
    ]
    rows += [("f1", Figure(at.f1, "decimal"), ""), ("accuracy", Figure(at.accuracy, "percent"), "")]
    rows.append(("mcc", Figure(at.mcc, "decimal", empty_cell), ""))
    if with_matrix:
        matrix = zip(
            ("threshold", *CELLS), [Figure(shown_threshold(model, at.threshold), "exact"), *_counts(at)], strict=True
        )
        rows[:0] = [(name, figure, "") for name, figure in matrix]
    return _measures(_("At the threshold"), rows, population(model))


def whole_curve(model: ModelReview, bands: Bands | None = None) -> Grid:
    part, area = model.partial_auc, model.estimate.auc

    def resampled(name: str) -> Range | str:
        ends = getattr(bands, name, None)
        reason = no_variation() if ends else _("Too few cases lie behind this for a bootstrap interval.")
        return Range(ends, "decimal", reason) if bands else ""

    return _measures(
        _(
            "Over all thresholds (partial AUC up to a false positive rate of {limit})",
            limit=Figure(part.max_fpr, "percent"),
        ),
        [
            ("auc", Figure(area, "decimal"), auc_range(model.estimate)),
            ("gini", Figure(2 * area - 1, "decimal"), ""),
            ("ks", Figure(model.ks, "decimal"), ""),
            ("ap", Figure(model.average_precision, "decimal"), resampled("average_precision")),
            ("pauc", Figure(part.raw, "decimal"), resampled("partial_raw")),
            ("mcclish", Figure(part.standardized, "decimal"), resampled("partial_standardized")),
        ],
    )


def cutoffs(model: ModelReview) -> Grid:
    term, rules = terms(), model.review.rules
    costs = rules.get("min_cost")
    headers: list[str | Term] = [
        _("Rule"),
        *(term[name] for name in ("threshold", "flagged", "recall", "specificity", "precision", "f1")),
    ]
    headers += [term["cost"]] if costs else []
    rows: list[list[Cell]] = []
    remarks, in_force = [], []
    for rule in rules.values():
        if (cutoff := model.cutoff(rule)) is None:
            rows.append([rule_term(rule), *[Figure(math.nan, "count")] * (len(headers) - 1)])
            remarks.append(_("No threshold reaches this."))
            continue
        at = cutoff.at
        row: list[Cell] = [
            rule_term(rule),
            _("Flag nobody") if cutoff.flags_nobody else Figure(shown_threshold(model, at.threshold), "exact"),
            Figure(at.flagged, "count"),
            Figure(at.recall, "percent"),
            Figure(at.specificity, "percent"),
            _precision(at),
            Figure(at.f1, "decimal"),
        ]
        rows.append([*row, Figure(at.cost(costs.false_alarm, costs.miss), "money")] if costs else row)
        remarks.append(equal_optima(model, cutoff))
        if model.is_in_force(rule):
            in_force.append(len(rows) - 1)
            remarks[-1] = f"{_('In force.')} {remarks[-1]}".rstrip()
    if any(remarks):
        headers.append(_("Note"))
        rows = [[*row, remark] for row, remark in zip(rows, remarks, strict=True)]
    return Grid(_("Suggested cut-offs"), headers, rows, [population(model)], in_force)


def cutoff_check(cutoff: Cutoff, check: CutoffCheck) -> Grid:
    term = terms()

    def row(name: str, recall: float, specificity: float) -> list[Cell]:
        return [
            name,
            Figure(recall, "percent"),
            Figure(specificity, "percent"),
            Figure(recall + specificity - 1, "decimal"),
        ]

    return Grid(
        _("How well the cut-off holds up"),
        [_("Measured on"), term["recall"], term["specificity"], _("Youden index")],
        [
            row(_("The rows that chose it"), cutoff.at.recall, cutoff.at.specificity),
            row(_("Other rows (out of bag)"), check.recall, check.specificity),
        ],
    )


def gain_at(model: ModelReview) -> Grid:
    at = model.gain
    figures = [*(Figure(value, "count") for value in (at.mailed, at.scored, at.random)), Figure(at.lift, "times")]
    return Grid(_("Responses"), [_("Mailed"), _("In score order"), _("At random"), terms()["lift"]], [figures])


def decile_grid(model: ModelReview) -> Grid:
    tenths = deciles(model.mailing)
    columns: list[tuple[str, Kind]] = [
        (_("Mailed"), "count"),
        (_("Responses"), "count"),
        (_("Response rate"), "percent"),
        (_("Lift"), "times"),
        (_("Share of responses so far"), "percent"),
        (_("Lift so far"), "times"),
    ]
    values = zip(
        tenths.size, tenths.responses, tenths.rate, tenths.lift, tenths.captured, tenths.cumulative.lift, strict=True
    )
    rows = [
        [Figure(number, "count"), *(Figure(value, kind) for value, (_name, kind) in zip(row, columns, strict=True))]
        for number, row in enumerate(values, 1)
    ]
    return Grid(_("Deciles"), [_("Decile"), *(name for name, _kind in columns)], rows)


def campaign(plan: Plan) -> Grid:
    figures = [Figure(plan.mailed, "count"), Figure(plan.responses, "count"), Figure(plan.spend, "money")]
    figures += [Figure(plan.profit, "money"), Figure(plan.roi, "percent", _("Undefined: nothing is spent."))]
    headers: list[str | Term] = [
        _("Mailed"),
        _("Responses"),
        _("Spend"),
        _("Profit"),
        terms()["roi"],
        _("Profit at random"),
    ]
    return Grid(_("Best campaign"), headers, [[*figures, Figure(plan.random_profit, "money")]])


def models(review: Review) -> Grid:
    term = terms()
    rows: list[list[Cell]] = [
        [
            model.name,
            Figure(model.estimate.auc, "decimal"),
            auc_range(model.estimate),
            Figure(model.average_precision, "decimal"),
            Figure(model.ks, "decimal"),
            Figure(model.estimate.n, "count"),
            _("Lower scores") if model.lower else _("Higher scores"),
        ]
        for model in review.ranked
    ]
    headers: list[str | Term] = [
        _("Model"),
        term["auc"],
        term["interval"],
        term["ap"],
        term["ks"],
        _("Cases"),
        _("Positive means"),
    ]
    return Grid(_("Models"), headers, rows)


def comparisons(review: Review) -> Grid:
    term, pairs = terms(), review.ranked_pairs
    untestable = _("These rows are too few or too alike for a test.")
    rows: list[list[Cell]] = [
        [
            f"{pair.a.name} − {pair.b.name}",
            _("Paired") if pair.test.df is None else _("Unpaired"),
            Figure(pair.test.n, "count"),
            Figure(pair.test.difference, "decimal", untestable),
            Range(pair.test.ci, "decimal", untestable),
            Figure(pair.test.p, "p", untestable),
            *([Figure(pair.p_holm, "p", untestable)] if len(pairs) > 1 else []),
        ]
        for pair in pairs
    ]
    headers: list[str | Term] = [
        _("Models"),
        _("DeLong test"),
        _("Cases"),
        _("Difference in AUC"),
        term["interval"],
        term["p"],
        term["holm"],
    ]
    backwards = any(pair.backwards for pair in pairs)
    remarks = (
        [_("A difference with a model whose direction is in doubt does not show which is better.")] if backwards else []
    )
    if any(pair.verdict == "fragile" for pair in pairs):
        remarks.append(_("With so few cases, the test gives small p-values too often."))
    return Grid(_("Differences"), headers if len(pairs) > 1 else headers[:-1], rows, remarks)


def segment_name(segment: Segment) -> str:
    if segment.value is None:
        return _("All other values ({count})", count=f"{segment.pooled:,}")
    return segment.value or _("(empty)")


def segment_grid(model: ModelReview, segments: list[Segment]) -> Grid:
    term, one_class = terms(), _("Undefined: the segment holds only one class.")
    rows: list[list[Cell]] = []
    for segment in segments:
        estimate, at = segment.estimate, segment.at(model.ranking, model.threshold)
        interval = Range(None, "decimal", one_class) if math.isnan(estimate.auc) else auc_range(estimate)
        area: list[Cell] = [Figure(estimate.n, "count"), Figure(estimate.auc, "decimal", one_class), interval]
        rows.append(
            [segment_name(segment), *area, *_counts(at), Figure(at.recall, "percent", one_class), _precision(at)]
        )
    headers: list[str | Term] = [
        _("Segment"),
        _("Cases"),
        *(term[name] for name in ("auc", "interval", *CELLS, "recall", "precision")),
    ]
    remark = _("Counts, recall and precision are at a threshold of {threshold}.", threshold=threshold_text(model))
    return Grid(_("Segments"), headers, rows, [remark])


def calibration_measures(model: ModelReview, fit: Calibration | None) -> Grid:
    term, losses = terms(), model.losses
    assert losses is not None
    figures = {"brier": Figure(losses.brier, "decimal"), "log_loss": Figure(losses.log_loss, "decimal")}
    remark = None
    if fit:
        if fit.certain:
            remark = _(
                "The slope and intercept leave out scores of exactly 0 or 1: {share} of the cases.",
                share=Figure(fit.certain, "percent"),
            )
        separated = _("Undefined: the two classes' scores do not overlap.")
        figures |= {
            "slope": Figure(fit.slope, "decimal", separated),
            "intercept": Figure(fit.intercept, "decimal", separated),
        }
    return Grid(_("Calibration"), [term[name] for name in figures], [list(figures.values())], [remark])


def reliability(fit: Calibration) -> Grid:
    rows: list[list[Cell]] = [
        [
            Figure(group.size, "count"),
            Figure(group.predicted, "percent"),
            Figure(group.observed.value, "percent"),
            Range(group.observed.interval, "percent"),
        ]
        for group in fit.bins
    ]
    return Grid(
        _("Reliability"), [_("Cases"), _("Predicted probability"), _("Observed share"), terms()["interval"]], rows
    )


def account(review: Review) -> Grid:
    every = review.models
    reasons = dict.fromkeys(reason for model in every for reason in model.model.excluded)
    rows: list[list[Cell]] = [[_("Used"), *(Figure(model.rows_used, "count") for model in every)]]
    rows += [
        [reason_text(reason), *(Figure(len(model.model.excluded.get(reason, ())), "count") for model in every)]
        for reason in reasons
    ]
    return Grid(_("Account of rows"), [_("Rows"), *(model.name for model in every)], rows)


def curve_points(at: Confusion) -> Grid:
    columns: dict[str, Kind] = {"threshold": "exact", **dict.fromkeys(CELLS, "count")}
    columns |= dict.fromkeys(("recall", "fpr", "precision"), "percent")
    figures = [[Figure(value, kind) for value in getattr(at, name)] for name, kind in columns.items()]
    title = _("Points of the curve (thinned where there are more than 2,000 scores)")
    return Grid(title, [terms()[name] for name in columns], list(zip(*figures, strict=True)))
