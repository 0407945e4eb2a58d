"""What a shared review says, in order. The HTML report and the workbook are two renderings of it."""

from dataclasses import dataclass

from rocauc_core.charts import evidence, live
from rocauc_core.charts.figure import Spec
from rocauc_core.charts.gain import profit_chart
from rocauc_core.charts.roc import cost_chart, overlay_chart, precision_recall_chart
from rocauc_core.i18n import _
from rocauc_core.metrics.bootstrap import Bands
from rocauc_core.metrics.segments import Segment
from rocauc_core.present import findings, grids, mailing
from rocauc_core.present.figures import Grid, count, percent
from rocauc_core.present.methods import methods
from rocauc_core.review import ModelReview, Review

# A segment's name is a cell from the rows. That of a tiny one may be an id, or point to a person.
SMALLEST_NAMED_SEGMENT = 10

Part = str | Grid | Spec


@dataclass(frozen=True)
class Section:
    title: str
    parts: list[Part]


def title(review: Review) -> str:
    return _("Review of {model} in {file}", model=review.active.name, file=review.dataset.table.name)


def conclusion(review: Review) -> list[str]:
    model = review.active
    at, plan = model.at, model.plan
    sentences = [
        findings.headline(model),
        findings.basis(model),
        *(inference.sentence() for inference in review.dataset.inferences),
        findings.below_chance(model),
        findings.cautions(model),
        _(
            "At a threshold of {threshold} it flags {flagged}, with a recall of {recall} and a precision of "
            "{precision}.",
            threshold=findings.threshold_text(model),
            flagged=count(at.flagged),
            recall=percent(at.recall),
            precision=percent(at.precision),
        ),
        findings.population(model),
        mailing.gain_sentence(model.gain) if review.settings.mailed is not None else None,
        plan and mailing.plan_sentence(plan),
        findings.comparison_headline(review) if len(review.models) > 1 else None,
        findings.correction(review),
    ]
    return [sentence for sentence in sentences if sentence]


def outline(review: Review, bands: Bands | None = None) -> list[Section]:
    model = review.active
    costs = review.rules.get("min_cost")
    fixed = _(
        "The tables below are for a threshold of {threshold}. They do not follow the slider.",
        threshold=findings.threshold_text(model),
    )
    threshold: list[Part] = [
        live.threshold_view(model, bands=bands) | {"caption": fixed},
        grids.at_threshold(model, with_matrix=True),
        grids.cutoffs(model),
        *([live.chart_view(cost_chart(model, costs))] if costs else []),
        grids.whole_curve(model, bands),
        live.chart_view(precision_recall_chart(model)),
    ]
    sections = [
        Section(_("Conclusion"), [*conclusion(review)]),
        Section(_("ROC and threshold"), threshold),
        Section(_("Gain and mailing"), _mailing(model)),
        Section(_("Compare"), _comparisons(review)),
        Section(_("Segments"), _segments(model)),
        Section(_("Calibration"), _calibration(model)),
        Section(_("Account of rows"), [grids.account(review)]),
        Section(_("Methods"), [*methods(review, bands)]),
    ]
    return [section for section in sections if section.parts]


def _mailing(model: ModelReview) -> list[Part]:
    fixed = _("The next table is for mailing {mailed}. It does not follow the slider.", mailed=count(model.gain.mailed))
    parts: list[Part] = [live.mailing_view(model) | {"caption": fixed}, grids.gain_at(model), grids.decile_grid(model)]
    if (economics := model.economics) and (plan := model.plan):
        parts += [
            mailing.plan_sentence(plan),
            grids.campaign(plan),
            live.chart_view(profit_chart(model, economics, plan)),
        ]
    return [*parts, mailing.not_uplift()]


def _comparisons(review: Review) -> list[Part]:
    if len(review.models) < 2:
        return []
    overlay, differences = map(live.chart_view, (overlay_chart(review), evidence.difference_chart(review)))
    words = filter(None, (findings.comparison_headline(review), findings.different_rows(review)))
    return [" ".join(words), overlay, grids.models(review), grids.comparisons(review), differences]


def _may_be_named(segment: Segment, among_ids: bool) -> bool:
    """In a table of counts a few rows stand for many cases, but a count does not make an id any less of one."""
    size = segment.rows if among_ids or segment.rows == 1 else segment.estimate.n
    return size >= SMALLEST_NAMED_SEGMENT


def _segments(model: ModelReview) -> list[Part]:
    segments, among_ids, parts = model.segments, model.segments_are_ids, list[Part]()
    if named := [segment for segment in segments if _may_be_named(segment, among_ids)]:
        parts += [live.chart_view(evidence.segment_chart(model, named)), grids.segment_grid(model, named)]
    if hidden := len(segments) - len(named):
        parts.append(
            _(
                "Segments not shown because they are so small that a name could point to a person: {count}.",
                count=hidden,
            )
        )
    return parts


def _calibration(model: ModelReview) -> list[Part]:
    if (fit := model.calibration) is None:
        return []
    return [
        findings.calibration_headline(model, fit),
        grids.calibration_measures(model, fit),
        live.chart_view(evidence.reliability_chart(model, fit)),
        grids.reliability(fit),
        live.chart_view(evidence.decision_chart(model)),
    ]
