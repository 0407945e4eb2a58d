"""Several classes at a glance. Each has its own binary review too."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from rocauc_core.analyses import compare, roc
from rocauc_core.analyses.basics import auc_range, auc_record, correction, too_small
from rocauc_core.blocks import Blocks, Chart, Record, Sentence, Table, caution
from rocauc_core.errors import listed, quoted
from rocauc_core.formatting import count, decimal, percent
from rocauc_core.i18n import _
from rocauc_core.measures import Measure, measure
from rocauc_core.memo import remembered
from rocauc_core.metrics import multiclass
from rocauc_core.metrics.arrays import ratio
from rocauc_core.metrics.delong import AucEstimate, compare_unpaired
from rocauc_core.predictions import Floats
from rocauc_core.review import ModelReview, Review

MOST_IN_MATRIX, _MOST_NAMED_CURVES, _MOST_CONFUSIONS = 15, 10, 10


@dataclass(frozen=True, eq=False)
class Overview:
    names: tuple[str, ...]
    with_column: int  # the first so many
    matrix: Floats
    cases: float
    averages: dict[str, AucEstimate]

    @property
    def accuracy(self) -> float:
        return float(self.matrix.trace() / self.matrix.sum())

    @property
    def without_column(self) -> list[str]:
        return [
            name
            for name, row in zip(self.names[self.with_column :], self.matrix[self.with_column :], strict=True)
            if row.any()
        ]

    @property
    def without_rows(self) -> list[str]:
        return [name for name, row in zip(self.names[: self.with_column], self.matrix, strict=False) if not row.any()]

    @property
    def confusions(self) -> list[tuple[int, int]]:
        """Pairs of classes, most often confused first. The commoner mistake is to take the first for the second."""
        both = np.triu(self.matrix + self.matrix.T, 1)
        order = np.argsort(-both, axis=None, kind="stable")[: min(np.count_nonzero(both), _MOST_CONFUSIONS)]
        pairs = (divmod(int(place), len(both)) for place in order)
        return [(a, b) if self.matrix[a, b] >= self.matrix[b, a] else (b, a) for a, b in pairs]


@remembered()
def overview(review: Review) -> Overview | None:
    if not (classes := review.predictions.classes):
        return None
    review.require_memory()
    first = review.models[0]
    rows, lower = first.used, review.settings.lower_is_positive
    kept = slice(None) if rows.all() else rows
    names, (_labels, counts, weights) = classes.truth.values, review.predictions.take(rows)
    scores = [-own[kept] if name in lower else own[kept] for name, own in zip(names, classes.scores, strict=False)]
    cases = multiclass.Cases(classes.truth.codes[kept], scores, len(names), counts, weights, first.subjects_of(rows))
    size = len(cases.codes) if counts is None else float(counts.sum())
    return Overview(names, len(scores), multiclass.matrix(cases), size, multiclass.averages(cases))


def _of_each(review: Review, found: Overview) -> list[Record]:
    hits, true, called = found.matrix.diagonal(), found.matrix.sum(axis=1), found.matrix.sum(axis=0)
    estimates = {model.name: auc_record(model.estimate) for model in review.models}
    rates = {"precision": ratio(hits, called), "recall": ratio(hits, true), "f1": ratio(2 * hits, true + called)}
    no_auc = _("Undefined: this class has no rows, or no probability.")
    return [
        {"class": name, "support": true[at]}
        | estimates.get(name, {"auc": np.nan, "auc_ci": None, "auc_note": no_auc, "auc_ci_note": no_auc})
        | {key: values[at] for key, values in rates.items()}
        | {"precision_note": _("Undefined: this class is never the most probable.")}
        for at, name in enumerate(found.names)
    ]


def weakest_first(review: Review) -> list[ModelReview]:
    return compare.ranked(review)[::-1]


def results(review: Review) -> Record:
    if not (found := overview(review)):
        return {}
    record: Record = {"classes": found.names}
    for name, estimate in found.averages.items():
        record |= {name: estimate.auc, f"{name}_ci": estimate.ci}
    keys = "class", "support", "auc", "precision", "recall", "f1"
    record |= {
        "matrix": [[int(cell) if cell.is_integer() else cell for cell in row] for row in found.matrix.tolist()],
        "accuracy": found.accuracy,
        "each": [{key: row[key] for key in keys} for row in _of_each(review, found)],
        "weakest": weakest_first(review)[0].name,
        "most_confused": [found.names[at] for at in found.confusions[0]] if found.confusions else None,
        "without_column": found.without_column,
        "without_rows": found.without_rows,
    }
    return {"multiclass": record}


def headline(review: Review, found: Overview) -> Blocks:
    macro, (weakest, following, *_others) = found.averages["macro"], weakest_first(review)
    said = [
        _("The mean AUC of {classes} classes is {auc}.", classes=len(review.models), auc=decimal(macro.auc)),
        _("The weakest here is {name}, at {auc}.", name=quoted(weakest.name), auc=decimal(weakest.estimate.auc)),
    ]
    for a, b in found.confusions[:1]:
        times = count(found.matrix[a, b] + found.matrix[b, a])
        said.append(
            _(
                "{a} and {b} are confused most often (cases: {times}).",
                a=quoted(found.names[a]),
                b=quoted(found.names[b]),
                times=times,
            )
        )
    # It is the lowest of many, which chance alone would set apart from the next now and then.
    is_clear = compare_unpaired(weakest.estimate, following.estimate).p * len(review.models) < 0.05
    basis = [
        _(
            "{n} cases. The most probable class is the right one in {share} of them.",
            n=count(found.cases),
            share=percent(found.accuracy),
        ),
        None
        if is_clear
        else _("On other rows, {name} or another class could be the weakest.", name=quoted(following.name)),
        too_small(*(model.estimate for model in review.models)),
        correction(review.changed(prevalence=None)),
    ]
    if excluded := weakest.model.excluded_count:
        basis.append(_("Rows left out: {count}.", count=count(excluded)))
    yield Sentence(" ".join(said), "lead", " ".join(filter(None, basis)))
    if names := found.without_column:
        yield caution(
            _(
                "No probability is given for {names}. Those rows count against the other classes and as mistakes, but "
                "have no curve of their own, and no part in the means.",
                names=listed(map(quoted, names), 8),
            )
        )
    if names := found.without_rows:
        yield caution(
            _(
                "No row is of {names}. Such a class can be the most probable, but has no curve, and no part in the "
                "means.",
                names=listed(map(quoted, names), 8),
            )
        )


def chart(review: Review) -> Chart:
    """Among many classes, only the weakest are named."""
    many = len(review.models) > _MOST_NAMED_CURVES
    named = weakest_first(review)[:5] if many else review.models
    others = [model for model in review.models if model.name not in [each.name for each in named]]
    curves = [roc.coarse_curve(model.name, model.sample, "strand", 0) for model in others]
    curves += [roc.coarse_curve(model.name, model.sample, "peer", colour) for colour, model in enumerate(named, many)]
    return roc.on_roc_axes(_("Each class against the rest"), curves, 440)


def averages(found: Overview) -> Table:
    rows = [
        {"mean": measure(name), "auc": each.auc, "auc_ci": each.ci, "auc_ci_note": auc_range(each).reason}
        for name, each in found.averages.items()
    ]
    return Table(_("Mean AUCs"), ["mean", "auc", "auc_ci"], rows, {"mean": _("Mean")})


def table(review: Review) -> Table:
    found = overview(review)
    assert found is not None
    rows = _of_each(review, found)
    if len(rows) > MOST_IN_MATRIX:
        rows.sort(key=lambda row: np.nan_to_num(row["auc"], nan=2))
    keys = ["class", "support", "auc", "auc_ci", "precision", "recall", "f1"]
    remark = _("Precision, recall and F1 are those of taking the most probable class.")
    return Table(_("Classes"), keys, rows, {"class": _("Class"), "support": _("Cases")}, [remark], is_sortable=True)


def matrix(found: Overview) -> Table:
    columns = {f"called {at}": Measure(name) for at, name in enumerate(found.names)}
    rows = [
        {"class": name} | dict(zip(columns, row, strict=True))
        for name, row in zip(found.names, found.matrix.tolist(), strict=True)
    ]
    remark = _("Each row is a true class, and each column the most probable one.")
    return Table(
        _("Confusion matrix"),
        ["class", *columns],
        rows,
        {"class": _("True class"), **columns},
        [remark],
        is_matrix=True,
    )


def confusions(found: Overview) -> Table:
    rows = [
        {"true": found.names[a], "called": found.names[b], "times": found.matrix[a, b], "back": found.matrix[b, a]}
        for a, b in found.confusions
    ]
    names = {"true": _("True class"), "called": _("Taken for"), "times": _("Cases"), "back": _("The other way round")}
    return Table(_("Most often confused"), list(names), rows, names)


def blocks(review: Review) -> Blocks:
    if found := overview(review):
        yield from headline(review, found)
        yield from (partial(chart, review), averages(found), table(review))
        yield matrix(found) if len(found.names) <= MOST_IN_MATRIX else confusions(found) if found.confusions else None
