"""One model within each group of rows."""

import math
from functools import partial

from rocauc_core.analyses import compare
from rocauc_core.analyses.basics import CELLS, auc_record, threshold_text, too_small
from rocauc_core.blocks import Blocks, Chart, Record, Table, fields
from rocauc_core.i18n import _
from rocauc_core.ingest.categories import Categories, read_segments
from rocauc_core.ingest.columns.profile import Profile
from rocauc_core.memo import remembered
from rocauc_core.metrics.delong import AucEstimate, compare_unpaired
from rocauc_core.metrics.segments import Segment, segments
from rocauc_core.review import ModelReview, Review

# A segment's name is a cell from the rows. That of a tiny one may be an id, or point to a person.
SMALLEST_NAMED = 10


@remembered()
def _groups(review: Review, column: str) -> Categories:
    return read_segments(review.dataset.table, review.dataset.table.find(column))


@remembered()
def found(model: ModelReview) -> list[Segment]:
    if not model.settings.segment:
        return []
    groups = _groups(model.review, model.settings.segment)
    return segments(model.review.predictions, model.model.scores, model.sample, groups.values, groups.codes)


def name_of(segment: Segment) -> str:
    if segment.value is None:
        return _("All other values ({count})", count=f"{segment.pooled:,}")
    return segment.value or _("(empty)")


def _at_threshold(model: ModelReview, segment: Segment) -> Record:
    return fields(segment.at(model.ranking, model.threshold), "threshold", *CELLS, "recall", "precision")


def results(model: ModelReview) -> Record:
    rows = [
        {"value": each.value, **auc_record(each.estimate), "at_threshold": _at_threshold(model, each)}
        for each in found(model)
    ]
    return {"segments": rows} if rows else {}


def table(model: ModelReview, some: list[Segment] | None = None) -> Table:
    rows = [
        {"segment": name_of(each)}
        | auc_record(each.estimate)
        | _at_threshold(model, each)
        | ({"auc_ci_note": None} if math.isnan(each.estimate.auc) else {})
        for each in some or found(model)
    ]
    remark = _("Counts, recall and precision are at a threshold of {threshold}.", threshold=threshold_text(model))
    keys = ["segment", "n", "auc", "auc_ci", *CELLS, "recall", "precision"]
    return Table(_("Segments"), keys, rows, {"segment": _("Segment")}, [remark])


def with_auc(some: list[Segment]) -> dict[str, AucEstimate]:
    return {name_of(each): each.estimate for each in some if not math.isnan(each.estimate.auc)}


def _chart(model: ModelReview, defined: dict[str, AucEstimate]) -> Chart:
    largest = sorted(defined, key=lambda name: -defined[name].n)[: compare.MOST_INTERVALS]
    rows = [((name,), estimate.auc, estimate.ci) for name, estimate in defined.items() if name in largest]
    is_whole = len(defined) == len(rows)
    title = _("AUC by segment") if is_whole else _("AUC of the {count} largest segments", count=len(rows))
    return compare.interval_chart(title, _("AUC"), rows, (_("All rows"), model.estimate.auc), model.index)


def shown(model: ModelReview, some: list[Segment]) -> Blocks:
    yield partial(_chart, model, with_auc(some)) if with_auc(some) else None
    yield table(model, some) if some else None


def blocks(model: ModelReview) -> Blocks:
    """For a report, which others read. A count makes a row many cases, but does not make an id any less of one."""
    if not (every := found(model)):
        return
    rows = model.review.dataset.table
    are_ids = Profile(rows, rows.find(model.settings.segment or "")).is_id
    named = [each for each in every if (each.rows if are_ids or each.rows == 1 else each.estimate.n) >= SMALLEST_NAMED]
    yield from shown(model, named)
    if hidden := len(every) - len(named):
        yield _(
            "Segments not shown because they are so small that a name could point to a person: {count}.", count=hidden
        )


def tested(defined: dict[str, AucEstimate], first: str, second: str) -> Blocks:
    test = compare_unpaired(defined[first], defined[second])
    yield compare.in_words(first, second, test.verdict, test.difference, compare.p_text(test.p))
    yield too_small(defined[first], defined[second])
