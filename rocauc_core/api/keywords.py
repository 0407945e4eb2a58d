"""The keywords of `evaluate()`, checked and put in the form that the command gives its options."""

import difflib
import os
from collections.abc import Mapping
from typing import Any, get_args, get_origin, get_type_hints

import msgspec
import numpy as np

from rocauc_core.errors import InputError, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest.columns.outputs import adds_to_one
from rocauc_core.loading.options import OPTION_OF
from rocauc_core.metrics.arguments import shown
from rocauc_core.metrics.cutoffs import Constraint
from rocauc_core.settings import DESIGN_ROLES, Columns, Layout, Settings

_FIELDS = get_type_hints(Layout) | get_type_hints(Columns) | get_type_hints(Settings)
TYPES: dict[str, Any] = {
    OPTION_OF.get(name, name): kind
    for name, kind in _FIELDS.items()
    if name not in ("as_is", "thresholds", "constraints", "lower_is_positive")
} | {"lower_is_positive": bool, **dict.fromkeys(("threshold", *get_args(Constraint)), float)}

_NAME_A_COLUMN = ("label", "count", "weight", "segment", "value_column", "model_column", "confidence_in", *DESIGN_ROLES)
_NAME_A_CLASS = ("positive", "negative", "leave_out", "score_class", "evaluate_on", "choose_on", "control", "model")


def split(keywords: Mapping[str, Any], *, has_data: bool) -> tuple[dict[str, Any], dict[str, Any]]:
    """The options, and the arrays that some of them name."""
    options = {name: value for name, value in keywords.items() if value is not None}
    # pandas numbers the columns that have no names.
    options |= {name: str(options[name]) for name in (*_NAME_A_COLUMN, "score") if type(options.get(name)) is int}
    arrays = {}
    for name in _NAME_A_COLUMN:
        if not isinstance(options.get(name, ""), str):
            arrays[name], options[name] = options[name], name
    score = options.get("score", "")
    are_names = has_data and isinstance(score, list | tuple) and all(isinstance(each, str) for each in score)
    width = score.shape[1] if getattr(score, "ndim", 1) == 2 and not hasattr(score, "columns") else 1
    if width == 2 and not has_data and _are_shares(np.asarray(score)[:1000]):
        arrays |= _by_class(options.pop("score"))  # named as scores, the two would be rival models
    elif not (isinstance(score, str) or are_names):
        score = _by_class(score) if width > 2 else score
        is_several = isinstance(score, Mapping) or hasattr(score, "columns")
        models = (
            {str(name): score[name] for name in getattr(score, "columns", score)} if is_several else {"score": score}
        )
        if taken := models.keys() & arrays.keys():
            raise InputError(_("Column {column} is chosen for two roles.", column=quoted(taken.pop())), "score")
        arrays, options["score"] = arrays | models, list(models)
    return {name: _checked(name, value) for name, value in options.items()}, arrays


def _are_shares(numbers: Any) -> bool:
    return numbers.dtype.kind == "f" and adds_to_one(numbers)


def _by_class(probabilities: Any) -> dict[str, Any]:
    """The columns of `predict_proba`."""
    return {f"p_{number}": column for number, column in enumerate(np.asarray(probabilities).T)}


def _checked(name: str, given: Any) -> Any:
    if name not in TYPES:
        alike = difflib.get_close_matches(name, TYPES) or sorted(TYPES)
        raise InputError(_("There is no option {name}. Options: {names}.", name=quoted(name), names=listed(alike, 50)))
    value = given.tolist() if isinstance(given, np.generic | np.ndarray) else given
    is_many = get_origin(TYPES[name]) is tuple
    values = list(value) if is_many and isinstance(value, list | tuple | set) else [value]
    if name in _NAME_A_CLASS:
        values = [str(each).lower() if isinstance(each, bool | np.bool_) else str(each) for each in values]
    try:
        return msgspec.convert(values if is_many else values[0], TYPES[name])
    except msgspec.ValidationError as error:
        raise InputError(
            _("{name} cannot be {value}: {detail}.", name=name, value=shown(given), detail=error)
        ) from None


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)
