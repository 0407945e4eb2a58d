"""A review as JSON, for programs. docs/command-line.md lists the names."""

import json
import math
from dataclasses import asdict
from typing import Any

import numpy as np

from rocauc_core.metrics.bootstrap import Bands
from rocauc_core.metrics.confusion import Confusion
from rocauc_core.metrics.cutoffs import Rule
from rocauc_core.metrics.delong import AucEstimate
from rocauc_core.present.findings import auc_range
from rocauc_core.review import ModelReview, Review

FORMAT_VERSION = 1


def json_report(review: Review, bands: dict[str, Bands]) -> bytes:
    columns = review.dataset.columns
    document = {
        "format_version": FORMAT_VERSION,
        "label": review.predictions.label,
        "positive": review.predictions.positive,
        "count": columns.count or None,
        "weight": columns.weight or None,
        "prevalence": review.settings.prevalence,
        "models": [_model(model, bands.get(model.name)) for model in review.models],
        "comparisons": [
            {
                "a": pair.a.name,
                "b": pair.b.name,
                "paired": pair.test.df is None,
                **asdict(pair.test),
                "p_holm": pair.p_holm,
            }
            | {"n": _tally(pair.test.n)}
            for pair in review.pairs
        ],
    }
    return (json.dumps(_plain(document), ensure_ascii=False, indent=2, allow_nan=False) + "\n").encode()


def _model(model: ModelReview, bands: Bands | None) -> dict[str, Any]:
    at, rates, losses, settings = model.at, model.rates, model.losses, model.settings
    result = {
        "name": model.name,
        "lower_is_positive": model.lower,
        **_area(model.estimate),
        "excluded": model.model.excluded_count,
        "excluded_by_reason": {reason.value: len(rows) for reason, rows in model.model.excluded.items()},
        "auc_error_bound": model.binning_error,
        "average_precision": model.average_precision,
        "gini": 2 * model.estimate.auc - 1,
        "ks": model.ks,
        "brier": losses and losses.brier,
        "log_loss": losses and losses.log_loss,
        "at_threshold": {
            **_matrix(at),
            **{name: getattr(at, name) for name in ("fpr", "f1", "accuracy", "mcc")},
            **{name: estimate.value for name, estimate in vars(rates).items()},
            **{name: getattr(at, name) for name in ("precision", "recall", "specificity", "npv")},
            **{f"{name}_ci": estimate.interval for name, estimate in vars(rates).items()},
            "net_benefit": at.net_benefit if losses else None,
        },
        "cutoffs": {goal: _cutoff(model, rule, checked=bands is not None) for goal, rule in model.review.rules.items()},
    }
    if settings.mailed is not None:
        gain = model.gain
        result["gain"] = {
            "mailed": _tally(gain.mailed),
            "scored": gain.scored,
            "random": gain.random,
            "lift": gain.lift,
        }
    if plan := model.plan:
        result["campaign"] = asdict(plan)
    if settings.max_fpr is not None or bands:
        result["partial_auc"] = asdict(model.partial_auc)
    if bands:
        names = ("auc", "average_precision", "partial_raw", "partial_standardized")
        result["bootstrap"] = {"replicates": bands.replicates} | {f"{name}_ci": getattr(bands, name) for name in names}
    if settings.segment:
        result["segments"] = [
            {
                "value": segment.value,
                **_area(segment.estimate),
                "at_threshold": _matrix(segment.at(model.ranking, model.threshold)),
            }
            for segment in model.segments
        ]
    return result


def _area(estimate: AucEstimate) -> dict[str, Any]:
    interval = auc_range(estimate)
    return {
        "n": _tally(estimate.n),
        "positives": _tally(estimate.positives),
        "auc": estimate.auc,
        "auc_ci": estimate.ci,
        "auc_ci_note": None if interval.is_defined else interval.reason,
        "small_sample": estimate.is_small,
    }


def _matrix(at: Confusion) -> dict[str, Any]:
    return {"threshold": at.threshold} | {name: _tally(getattr(at, name)) for name in ("tp", "fp", "tn", "fn")}


def _cutoff(model: ModelReview, rule: Rule, *, checked: bool) -> dict[str, Any] | None:
    if (cutoff := model.cutoff(rule)) is None:
        return None
    result = _matrix(cutoff.at) | {"equal_optima": len(cutoff.equally_good)}
    if rule.goal == "min_cost":
        result["cost"] = cutoff.at.cost(rule.false_alarm, rule.miss)
    if checked and (check := model.check_cutoff(rule)):
        result |= {
            "threshold_ci": check.threshold,
            "out_of_bag": {"recall": check.recall, "specificity": check.specificity},
        }
    return result


def _tally(value: float) -> float:
    return int(value) if float(value).is_integer() else value


def _plain(value: Any) -> Any:
    """NumPy's numbers as Python's, and whatever is undefined as None."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    value = value.item() if isinstance(value, np.generic | np.ndarray) else value
    return None if isinstance(value, float) and not math.isfinite(value) else value
