"""Models against each other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from typing import Literal

import numpy as np

from rocauc_core.analyses import precision_recall, roc
from rocauc_core.analyses.basics import auc_range, auc_record, too_small
from rocauc_core.blocks import Axis, Blocks, Chart, Record, Sentence, Series, Table, caution, fields
from rocauc_core.errors import listed, quoted
from rocauc_core.formatting import decimal, p_value
from rocauc_core.i18n import _
from rocauc_core.ingest import memory
from rocauc_core.memo import remembered
from rocauc_core.metrics.arrays import map_in_parallel
from rocauc_core.metrics.delong import AucEstimate, Comparison, PairedRows, Verdict, compare, compare_unpaired, holm
from rocauc_core.metrics.proportions import Interval
from rocauc_core.review import ModelReview, Review

MOST_INTERVALS = 20  # in a chart; its table has them all


@dataclass(frozen=True)
class Pair:
    a: str
    b: str
    test: Comparison
    p_holm: float
    verdict: Verdict | Literal["backwards"]  # after Holm's correction; "backwards" withholds it
    backwards: tuple[str, ...] = ()  # whose direction must be settled first

    @property
    def better(self) -> str | None:
        return None if self.verdict != "different" else self.a if self.test.difference > 0 else self.b

    def withheld_for(self, estimates: dict[str, AucEstimate]) -> "Pair":
        """No verdict while one of these models runs backwards, or might catch up with the winner if turned round."""
        winner = estimates[self.better].ci if self.better else None

        def is_in_doubt(estimate: AucEstimate) -> bool:
            might_win = winner and estimate.is_below_half and 1 - (estimate.ci or (0, 1))[0] >= winner[0]
            return estimate.runs_backwards or bool(might_win)

        backwards = tuple(name for name, estimate in estimates.items() if is_in_doubt(estimate))
        return replace(self, verdict="backwards", backwards=backwards) if backwards else self


def _test(a: ModelReview, b: ModelReview) -> Comparison:
    a.review.require_memory()
    if not (shared := a.used & b.used).any():
        return compare_unpaired(a.estimate, b.estimate)
    labels, counts, weights = a.predictions.take(shared)
    if labels.all() or not labels.any():
        return Comparison(len(labels) if counts is None else counts.sum(), np.nan, None, np.nan, np.nan)
    scores = a.scores_of(shared), b.scores_of(shared)
    return compare(
        labels,
        *scores,
        counts=counts,
        weights=weights,
        subjects=a.subjects_of(shared),
        lower_is_positive=(a.lower, b.lower),
    )


def _tests(review: Review, models: list[tuple[ModelReview, ModelReview]]) -> list[Comparison]:
    every, used = review.models, review.models[0].used
    if not all(np.array_equal(used, model.used) for model in every[1:]):
        return [_test(a, b) for a, b in models]
    memory.require((100 + 8 * len(every)) * len(used))
    rows, size = PairedRows.of(*review.predictions.take(used), every[0].subjects_of(used)), len(used)
    placements = map_in_parallel(lambda model: rows.placements(model.scores_of(used), model.lower), every, size=size)
    return map_in_parallel(lambda pair: rows.test(*(placements[each.index] for each in pair)), models, size=size)


def _estimates(*models: ModelReview) -> dict[str, AucEstimate]:
    return {model.name: model.estimate for model in models}


@remembered()
def pairs(review: Review) -> list[Pair]:
    models = list(combinations(review.models, 2)) if review.has_rivals else []
    tests = _tests(review, models) if models else []
    adjusted = holm([test.p for test in tests]), holm([np.fmax(test.p, test.p_cautious) for test in tests])
    return [
        Pair(a.name, b.name, test, p, replace(test, p=p, p_cautious=cautious).verdict).withheld_for(_estimates(a, b))
        for (a, b), test, p, cautious in zip(models, tests, *adjusted, strict=True)
    ]


def ranked(review: Review) -> list[ModelReview]:
    aucs = review.of_each(lambda model: model.estimate.auc)
    return sorted(review.models, key=lambda model: -aucs[model.index])


def on_best(review: Review) -> Review:
    """Until the user chooses a model."""
    return replace(review, start=ranked(review)[0].name) if review.has_rivals else review


def ranked_pairs(review: Review) -> list[Pair]:
    """Each pair with its higher AUC first, the two highest models' pair before all others."""
    either_way = {(pair.a, pair.b): pair for pair in pairs(review)}
    either_way |= {(b, a): replace(pair, a=b, b=a, test=pair.test.reversed()) for (a, b), pair in either_way.items()}
    return [either_way[a.name, b.name] for a, b in combinations(ranked(review), 2)]


def _record(pair: Pair) -> Record:
    test = {"paired": pair.test.df is None} | fields(pair.test, "n", "difference", "ci", "z", "p", "df")
    return fields(pair, "a", "b") | test | fields(pair, "p_holm", "verdict", "better")


def results(review: Review) -> Record:
    return {"comparisons": list(map(_record, pairs(review)))}


def p_text(p: float) -> str:
    return (f"p {p_value(p)}" if p < 0.001 else f"p = {p_value(p)}").replace(" ", "\N{NO-BREAK SPACE}")


def in_words(a: str, b: str, verdict: Verdict, difference: float, p: str) -> str:
    """Plain words for a test. "Not significant" is never "equal"."""
    better, worse = (quoted(name) for name in ((a, b) if difference >= 0 else (b, a)))
    values = {"better": better, "worse": worse, "gap": decimal(abs(difference)), "p": p}
    return {
        "no_shared_class": _(
            "{better} and {worse} cannot be compared: the rows that both scored lack a class.", **values
        ),
        "untestable": _(
            "The AUCs of {better} and {worse} differ by {gap}, but these rows are too few or too alike to test that.",
            **values,
        ),
        "identical": _(
            "{better} and {worse} rank these rows equally well. Other rows might still tell them apart.", **values
        ),
        "different": _(
            "{better} ranks better than {worse}: its AUC is {gap} higher, more than chance explains ({p}).", **values
        ),
        "fragile": _(
            "These data cannot tell {better} from {worse}: their AUCs differ by {gap}, but the test ({p}) rests on too "
            "few cases to be trusted.",
            **values,
        ),
        "unclear": _(
            "These data cannot tell {better} from {worse}: a gap in AUC of {gap} could be chance ({p}). That does not "
            "show that they are equal.",
            **values,
        ),
    }[verdict]


def headline(review: Review) -> str:
    """About the two highest AUCs. It crowns a model, so it waits for every model's direction."""
    pair = ranked_pairs(review)[0].withheld_for(estimates := _estimates(*review.models))
    if pair.verdict == "backwards":
        return _(
            "No model is named better while an AUC is below 0.5: {models}. Such a score may run the other way, so "
            "settle its direction first.",
            models=listed(f"{quoted(name)} ({decimal(estimates[name].auc)})" for name in pair.backwards),
        )
    p = _("{p} after Holm's correction", p=p_text(pair.p_holm)) if len(estimates) > 2 else p_text(pair.p_holm)
    return in_words(pair.a, pair.b, pair.verdict, pair.test.difference, p)


def verdict(review: Review) -> Blocks:
    estimates = _estimates(*review.models)
    singly = _(
        "An interval below can exclude zero all the same: each is for one comparison, and the correction allows for "
        "making several."
    )
    seems_to_differ = any(pair.test.p < 0.05 <= pair.p_holm for pair in pairs(review))
    detail = " ".join(filter(None, (too_small(*estimates.values()), singly * seems_to_differ)))
    yield Sentence(headline(review), "lead", detail or None)
    if not all(pair.test.n == estimates[pair.a].n == estimates[pair.b].n for pair in pairs(review)):
        yield caution(
            _(
                "The models did not score the same rows. Each one's own figures are for its own rows, so they are not "
                "directly comparable. A paired test uses only the rows that both scored."
            )
        )


def interval_chart(
    title: str,
    axis: str,
    rows: Sequence[tuple[tuple[str, ...], float, Interval | None]],
    mark: tuple[str, float],
    colour: int,
) -> Chart:
    labels, values, intervals = zip(*rows, strict=True)
    dots = Series(_("With 95% interval"), values, range(len(rows)), "dots", colour, intervals=intervals, labels=labels)
    every = [*values, *(end for interval in intervals for end in interval or ()), mark[1]]
    low, high = float(np.nanmin(every)), float(np.nanmax(every))
    margin = max((high - low) / 12, 0.002)
    row_height = 38 if len(labels[0]) > 1 or len(rows) < 8 else 24
    axes = Axis(axis, span=(low - margin, high + margin)), Axis("", span=(len(rows) - 0.4, -0.6))
    return Chart(
        title, [dots, Series(mark[0], [mark[1]] * 2, [-1, len(rows)], "guide")], *axes, 110 + row_height * len(rows)
    )


def overlay_chart(review: Review) -> Chart:
    intervals = [auc_range(model.estimate) for model in review.models]
    suffixes = (f" ({interval})" if interval.is_defined else "" for interval in intervals)
    curves = [roc.model_curve(model, "peer", suffix) for model, suffix in zip(review.models, suffixes, strict=True)]
    return roc.on_roc_axes(_("ROC curves"), curves, 440)


def difference_chart(review: Review) -> Chart:
    rows = [((pair.a, pair.b), pair.test.difference, pair.test.ci) for pair in ranked_pairs(review)[:MOST_INTERVALS]]
    return interval_chart(_("Differences in AUC"), _("Difference in AUC"), rows, (_("No difference"), 0), 0)


def models(review: Review) -> Table:
    rows = [
        {"model": model.name, "direction": _("Lower scores") if model.lower else _("Higher scores")}
        | auc_record(model.estimate)
        | precision_recall.summaries(model)
        for model in ranked(review)
    ]
    keys = ["model", "auc", "auc_ci", "average_precision", "ks", "n", "direction"]
    return Table(_("Models"), keys, rows, {"model": _("Model"), "direction": _("Positive means")})


def differences(review: Review) -> Table:
    every = ranked_pairs(review)
    rows = [
        _record(pair)
        | {"models": f"{pair.a} − {pair.b}", "difference_ci": pair.test.ci}
        | {"test": _("Paired") if pair.test.df is None else _("Unpaired")}
        for pair in every
    ]
    remarks = {
        "backwards": _("A difference with a model whose direction is in doubt does not show which is better."),
        "fragile": _("With so few cases, the test gives small p-values too often."),
    }
    keys = ["models", "difference", "difference_ci", "p", *["p_holm"] * (len(every) > 1), "test", "n"]
    said = [remark for kind, remark in remarks.items() if any(pair.verdict == kind for pair in every)]
    return Table(_("Differences"), keys, rows, {"models": _("Models"), "test": _("DeLong test")}, said)


def blocks(review: Review) -> Blocks:
    if review.has_rivals:
        yield from verdict(review)
        yield from (
            partial(overlay_chart, review),
            models(review),
            differences(review),
            partial(difference_chart, review),
        )
