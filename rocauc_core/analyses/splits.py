"""Training, validation, test and later rows side by side."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from rocauc_core.analyses import compare, roc
from rocauc_core.analyses.grouped import Slice, slices, unlabelled, unread
from rocauc_core.blocks import Blocks, Chart, Record, Sentence, Table, caution
from rocauc_core.errors import quoted
from rocauc_core.formatting import decimal, percent
from rocauc_core.i18n import _
from rocauc_core.memo import remembered
from rocauc_core.metrics.delong import Comparison, compare_unpaired
from rocauc_core.predictions import Stage
from rocauc_core.review import ModelReview

# A smaller gap is not called overfitting, however sure it is. "None" needs the whole interval below the larger one.
LEAST_GAP, HARMLESS_GAP = 0.02, 0.05
_MOST_CURVES = 8


@dataclass(frozen=True, eq=False)
class Overfit:
    training: Slice
    held_out: Slice
    test: Comparison
    verdict: Literal["overfitted", "overfitted_or_moved", "none", "unclear"]


@remembered()
def found(model: ModelReview) -> list[Slice]:
    parts = model.predictions.parts
    return slices(model, parts.codes, parts.values) if parts else []


def overfit(model: ModelReview) -> Overfit | None:
    """Against the evaluated part, or else the one closest to training: later rows may differ for other reasons."""
    if not (parts := model.predictions.parts):
        return None
    ranked = [each for each in found(model) if each.labelled.ranking]
    training = [each for each in ranked if parts.stages[each.code] == Stage.TRAINING]
    others = sorted(
        (each for each in ranked if each not in training),
        key=lambda each: (parts.stages[each.code] == Stage.LATER, each.code != parts.evaluated),
    )
    if not (training and others):
        return None
    test, result = (
        compare_unpaired(training[0].labelled.estimate, others[0].labelled.estimate),
        partial(Overfit, training[0], others[0]),
    )
    if test.verdict == "different" and test.difference >= LEAST_GAP:
        return result(test, "overfitted_or_moved" if parts.stages[others[0].code] == Stage.LATER else "overfitted")
    is_small = training[0].labelled.estimate.is_small or others[0].labelled.estimate.is_small
    return result(test, "none" if test.ci and test.ci[1] < HARMLESS_GAP and not is_small else "unclear")


def results(model: ModelReview) -> Record:
    if not (every := found(model)):
        return {}
    verdict = overfit(model)
    gap = verdict and {
        "verdict": verdict.verdict,
        "against": verdict.held_out.value,
        "difference": verdict.test.difference,
        "ci": verdict.test.ci,
        "p": verdict.test.p,
    }
    return {
        "splits": [each.record for each in every],
        "overfitting": gap,
    }


def headline(model: ModelReview) -> str:
    if not (verdict := overfit(model)):
        return _(
            "Whether the model is overfitted cannot be judged: that needs both training rows and others, with labels."
        )
    w = {"training": quoted(verdict.training.value), "other": quoted(verdict.held_out.value)}
    w |= {
        "high": decimal(verdict.training.labelled.estimate.auc),
        "low": decimal(verdict.held_out.labelled.estimate.auc),
    }
    w |= {"p": compare.p_text(verdict.test.p)}
    return {
        "overfitted": _("The model is overfitted: its AUC is {high} on {training} but {low} on {other} ({p}).", **w),
        "overfitted_or_moved": _(
            "The model is overfitted, or its cases have changed: its AUC is {high} on {training} but {low} on {other} "
            "({p}).",
            **w,
        ),
        "none": _("There is no overfitting to speak of: the AUC is {high} on {training} and {low} on {other}.", **w),
        "unclear": _(
            "These rows neither show overfitting nor rule it out: the AUC is {high} on {training} and {low} on "
            "{other}.",
            **w,
        ),
    }[verdict.verdict]


@remembered()
def _seen_in_training(model: ModelReview) -> float:
    """The share of the evaluated rows whose subject also has training rows."""
    parts, subjects = model.predictions.parts, model.predictions.subjects
    if not parts or subjects is None or parts.stages[parts.evaluated] == Stage.TRAINING:
        return 0.0
    training = [at for at, stage in enumerate(parts.stages) if stage == Stage.TRAINING]
    return float(np.isin(subjects[model.used], subjects[np.isin(parts.codes, training)]).mean())


def leak(model: ModelReview) -> str | None:
    if not (share := _seen_in_training(model)):
        return None
    return _(
        "{share} of the reviewed rows have a {column} that is also in the training rows. On new ones, the model may "
        "do worse.",
        share=percent(share),
        column=quoted(model.review.dataset.columns.subject or ""),
    )


def table(model: ModelReview) -> Table:
    every, parts = found(model), model.predictions.parts
    assert parts is not None
    rows = [each.record | {"in_force": each.code == parts.evaluated} for each in every]
    remark = _(
        "The review is about {part}. PSI is against {first}.",
        part=quoted(parts.values[parts.evaluated]),
        first=quoted(every[0].value),
    )
    return Table(
        _("Parts"),
        ["value", "n", "positives", "auc", "auc_ci", "gini", "ks", "psi"],
        rows,
        {"value": _("Part")},
        [
            remark,
            _("PSI also counts the rows that have no label yet.") if len(unlabelled(model).rows) else None,
            unread(model),
        ],
    )


def _chart(model: ModelReview) -> Chart:
    ranked = (each for each in found(model) if each.labelled.ranking)
    curves = [roc.coarse_curve(each.value, each.labelled.ranking, "peer", colour) for colour, each in enumerate(ranked)]
    return roc.on_roc_axes(_("ROC curve of each part"), curves[:_MOST_CURVES], 420)


def blocks(model: ModelReview) -> Blocks:
    if found(model):
        yield from (Sentence(headline(model), "lead"), caution(leak(model)), partial(_chart, model), table(model))
