"""A review as JSON, for programs. docs/command-line.md lists the names."""

import json
import math
import re
from dataclasses import asdict
from typing import Any

import numpy as np

from rocauc_core.metrics.bootstrap import Bands
from rocauc_core.metrics.calibration import Calibration
from rocauc_core.metrics.campaign import profit
from rocauc_core.metrics.confusion import Confusion
from rocauc_core.metrics.cutoffs import Rule
from rocauc_core.metrics.delong import AucEstimate
from rocauc_core.metrics.gain import deciles
from rocauc_core.present.findings import auc_range
from rocauc_core.review import ModelReview, Pair, Review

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
        "inferences": [
            _fields(each, "kind", "columns", "values") | {"text": each.sentence()} for each in review.dataset.inferences
        ],
        "models": [_model(model, bands.get(model.name)) for model in review.models],
        "comparisons": [_comparison(pair) for pair in review.pairs],
    }
    text = json.dumps(_plain(document), ensure_ascii=False, indent=2, allow_nan=False) + "\n"
    # JSON need not escape these control codes, but a terminal would obey them.
    return re.sub(r"[\x7f-\x9f]", lambda code: f"\\u{ord(code[0]):04x}", text).encode()


def _comparison(pair: Pair) -> dict[str, Any]:
    return {
        "a": pair.a.name,
        "b": pair.b.name,
        "paired": pair.test.df is None,
        "n": _tally(pair.test.n),
        **_fields(pair.test, "difference", "ci", "z", "p", "df"),
        "p_holm": pair.p_holm,
        "verdict": pair.verdict,
        "better": pair.better and pair.better.name,
    }


def _model(model: ModelReview, bands: Bands | None) -> dict[str, Any]:
    at, rates, losses, settings = model.at, model.rates, model.losses, model.settings
    gain, fit = model.gain, model.calibration
    result: dict[str, Any] = {
        "name": model.name,
        "lower_is_positive": model.lower,
        **_area(model.estimate),
        "runs_backwards": model.estimate.runs_backwards,
        "population": _tally(model.mailing.population),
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
            **{name: estimate.value for name, estimate in vars(rates).items()},
            **_rates(at),
            **_fields(at, "fpr", "npv", "accuracy", "mcc"),
            "cost": model.cost,
            **{f"{name}_ci": estimate.interval for name, estimate in vars(rates).items()},
            "net_benefit": at.net_benefit if losses else None,
        },
        "cutoffs": {goal: _cutoff(model, rule, checked=bands is not None) for goal, rule in model.review.rules.items()},
        "partial_auc": asdict(model.partial_auc),
        "gain": {"mailed": _tally(gain.mailed), **_fields(gain, "scored", "random", "lift")},
        "deciles": _deciles(model),
        "calibration": fit and _calibration(fit),
    }
    if economics := model.economics:
        earned = profit(model.mailing, economics, gain.mailed)
        result["gain"] |= {"profit": earned.scored, "random_profit": earned.random}
    if plan := model.plan:
        result["campaign"] = asdict(plan)
    if bands:
        names = ("auc", "average_precision", "partial_raw", "partial_standardized")
        result["bootstrap"] = {"replicates": bands.replicates} | {f"{name}_ci": getattr(bands, name) for name in names}
        result["bootstrap"]["band"] = [
            {"fpr": fpr, "tpr_ci": ends} for fpr, *ends in zip(bands.fpr, bands.tpr_low, bands.tpr_high, strict=True)
        ]
    if settings.segment:
        result["segments"] = [
            {
                "value": segment.value,
                **_area(segment.estimate),
                "at_threshold": _matrix(within := segment.at(model.ranking, model.threshold))
                | _fields(within, "recall", "precision"),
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
        "auc_ci_method": estimate.ci_method,
        "delong_ci": estimate.delong_ci,
        "auc_ci_note": None if interval.is_defined else interval.reason,
        "small_sample": estimate.is_small,
    }


def _matrix(at: Confusion) -> dict[str, Any]:
    return {"threshold": at.threshold} | {name: _tally(getattr(at, name)) for name in ("tp", "fp", "tn", "fn")}


def _rates(at: Confusion) -> dict[str, Any]:
    return {"flagged": _tally(at.flagged)} | _fields(at, "recall", "specificity", "precision", "f1")


def _deciles(model: ModelReview) -> list[dict[str, Any]]:
    tenths = deciles(model.mailing)
    columns = {"mailed": tenths.size, **_fields(tenths, "responses", "rate", "lift", "captured")}
    columns["cumulative_lift"] = tenths.cumulative.lift
    return [{name: values[tenth] for name, values in columns.items()} for tenth in range(10)]


def _calibration(fit: Calibration) -> dict[str, Any]:
    groups = [
        {
            "n": _tally(group.size),
            "predicted": group.predicted,
            "observed": group.observed.value,
            "observed_ci": group.observed.interval,
        }
        for group in fit.bins
    ]
    return _fields(fit, "predicted", "observed", "slope", "intercept", "certain", "level", "spread") | {
        "groups": groups
    }


def _cutoff(model: ModelReview, rule: Rule, *, checked: bool) -> dict[str, Any] | None:
    if (cutoff := model.cutoff(rule)) is None:
        return None
    result = _matrix(cutoff.at) | _rates(cutoff.at)
    result |= {"equal_optima": len(cutoff.equally_good), "in_force": model.is_in_force(rule)}
    if costs := model.review.rules.get("min_cost"):
        result["cost"] = cutoff.at.cost(costs.false_alarm, costs.miss)
    if checked and (check := model.check_cutoff(rule)):
        result |= {
            "threshold_ci": check.threshold,
            "out_of_bag": {"recall": check.recall, "specificity": check.specificity},
        }
    return result


def _fields(result: object, *names: str) -> dict[str, Any]:
    return {name: getattr(result, name) for name in names}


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
