"""Checking what callers pass. A refusal names the argument, what is allowed and what arrived."""

import math
import reprlib
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rocauc_core.errors import InputError, listed
from rocauc_core.i18n import _
from rocauc_core.metrics.arrays import run_in_parallel
from rocauc_core.predictions import Bools, Floats, Indices

# Up to here, a float64 holds every whole number.
EXACT_INTEGERS = 2**53
# Variances multiply up to four weights, and the product must stay within a float64.
SMALLEST_WEIGHT, LARGEST_WEIGHT = 1e-60, 1e60


def shown(value: object) -> str:
    return reprlib.repr(value.item() if isinstance(value, np.generic) else value)


def require_number(name: str, value: Any, low: float, high: float = math.inf, *, ends: str = "[]") -> None:
    """`ends` says which bounds are allowed themselves, as in interval notation. Infinity never is."""
    ends = ends[0] + ")" if math.isinf(high) else ends
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (
        is_number
        and -1e300 < value < 1e300
        and (low <= value if ends[0] == "[" else low < value)
        and (value <= high if ends[1] == "]" else value < high)
    ):
        allowed = f"{ends[0]}{low:g}, {high:g}{ends[1]}".replace("inf", "∞")
        raise InputError(
            _("`{name}` must be a number in {range}, but is {value}.", name=name, range=allowed, value=shown(value))
        )


def require_flag(name: str, value: object) -> None:
    if not isinstance(value, bool | np.bool_):
        raise InputError(_("`{name}` must be True or False, but is {value}.", name=name, value=shown(value)))


def require_result(name: str, value: object, kind: type, maker: str) -> None:
    if not isinstance(value, kind):
        raise InputError(
            _(
                "`{name}` must be the result of `{maker}`, but its type is {kind}.",
                name=name,
                maker=f"{maker}()",
                kind=type(value).__name__,
            )
        )


def as_labels(labels: ArrayLike, positive: object = None) -> Bools:
    try:
        values = np.asarray(labels)
    except ValueError:  # rows of unequal length
        raise InputError(_("`labels` must be one column, but is {value}.", value=shown(labels))) from None
    if values.ndim != 1:
        raise InputError(_("`labels` must be one column, but its shape is {shape}.", shape=values.shape))
    if np.ma.is_masked(labels) or _has_missing(values):
        raise InputError(_("Some `labels` are missing. Remove those rows first."))
    if positive is not None:
        is_positive: Bools = np.asarray(values == positive if np.isscalar(positive) else _equal(values, positive))
        if not is_positive.any():
            raise InputError(
                _(
                    "`positive` must be one of the labels ({found}), but is {value}.",
                    found=_examples(values),
                    value=shown(positive),
                )
            )
        return is_positive
    if values.dtype == np.bool_:
        return values
    is_positive = np.asarray(values == 1)
    expected = len(values) - np.count_nonzero(is_positive)
    if np.count_nonzero(values == 0) != expected and np.count_nonzero(values == -1) != expected:
        raise InputError(
            _(
                "`labels` must be 0 and 1, or true and false, unless `positive` is given. Found: {found}.",
                found=_examples(values),
            )
        )
    return is_positive


def _equal(values: Any, wanted: object) -> list[bool]:
    """One by one, since NumPy would compare a list position by position."""
    return [type(value) is type(wanted) and value == wanted for value in values.tolist()]


def _examples(values: Any) -> str:
    return listed(dict.fromkeys(map(repr, values[:1000].tolist())), 6)


def _has_missing(values: Any) -> bool:
    if values.dtype.kind != "O":
        return values.dtype.kind == "f" and bool(np.isnan(values).any())
    try:
        distinct = set(values.tolist())
    except TypeError:  # cells that are lists
        raise InputError(_("`labels` must be one column, but is {value}.", value=shown(values))) from None
    # pandas' NA has no truth value, so it is recognised by its text.
    return any(value is None or str(value) == "<NA>" or value != value for value in distinct)


def _as_floats(values: Any, name: str) -> Floats:
    try:
        if not np.iscomplexobj(given := np.asarray(values)):
            numbers = given.astype(np.float64, copy=False)
            return np.where(values.mask, np.nan, numbers) if np.ma.is_masked(values) else numbers
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(_("`{name}` must hold numbers, but is {value}.", name=name, value=shown(values)))


def _as_column(values: ArrayLike, name: str, length: int) -> Floats:
    numbers = _as_floats(values, name)
    if numbers.shape != (length,):
        raise InputError(
            _(
                "`{name}` must have one number for each of the {length} labels, but its shape is {shape}.",
                name=name,
                length=length,
                shape=numbers.shape,
            )
        )
    return numbers


def as_scores(values: ArrayLike, name: str, length: int) -> Floats:
    """Whether they are finite is checked once they are sorted, where it costs nothing."""
    scores = _as_column(values, name, length)
    is_floats = not isinstance(values, list | tuple) and np.asarray(values).dtype in (np.float64, np.float32)
    if length and not is_floats and max(scores.max(), -scores.min()) >= EXACT_INTEGERS:
        large = np.abs(scores) >= EXACT_INTEGERS
        if len(set(np.asarray(values, dtype=object)[large])) > len(np.unique(scores[large])):
            raise merged_scores(name)
    return scores


def merged_scores(name: str) -> InputError:
    return InputError(
        _(
            "`{name}` holds whole numbers beyond 2^53, where different scores would count as tied. Subtract a "
            "constant from them, or use their ranks.",
            name=name,
        )
    )


def require_finite(name: str, *scores: Floats) -> None:
    if not all(np.isfinite(each).all() for each in scores):
        raise InputError(_("`{name}` must hold finite numbers, but some are missing or infinite.", name=name))


def as_amounts(values: ArrayLike | None, name: str, length: int) -> Floats | None:
    """Counts or weights: finite and not negative; counts are whole."""
    if values is None:
        return None
    amounts = _as_column(values, name, length)
    least, most = run_in_parallel(lambda: amounts.min(initial=1), lambda: amounts.max(initial=1), size=length // 20)
    if not (least >= 0 and np.isfinite(most)):
        wrong = shown(most if least >= 0 else least)
        raise InputError(_("`{name}` must be finite and not negative, but holds {value}.", name=name, value=wrong))
    if name == "counts" and (fractions := amounts != np.floor(amounts)).any():
        raise InputError(
            _(
                "`counts` must be whole numbers, but holds {value}. Pass fractions as `weights`.",
                value=shown(amounts[fractions.argmax()]),
            )
        )
    least = least or amounts.min(initial=1, where=amounts > 0)
    if least < SMALLEST_WEIGHT or most > LARGEST_WEIGHT:
        raise InputError(
            _(
                "`{name}` must be 0, or from {low} to {high}, but holds {value}. Rescale the column.",
                name=name,
                low=SMALLEST_WEIGHT,
                high=LARGEST_WEIGHT,
                value=shown(least if least < SMALLEST_WEIGHT else most),
            )
        )
    return amounts


def as_subjects(values: ArrayLike | None, length: int) -> Indices | None:
    """Ids of any one kind, as numbers from 0."""
    if values is None:
        return None
    with suppress(TypeError, ValueError):
        ids = np.asarray(values)
        if ids.shape == (length,) and not (np.ma.is_masked(values) or _has_missing(ids)):
            is_numbered = ids.dtype.kind in "iu" and 0 <= ids.min() <= ids.max() < 4 * length
            return ids.astype(np.intp, copy=False) if is_numbered else np.unique(ids, return_inverse=True)[1]
    raise InputError(_("`subjects` must have one id for each label, but is {value}.", value=shown(values)))


def as_points(values: Any, name: str, low: float = -math.inf) -> Any:
    """A number, or an array of them, at which to read a curve."""
    points = _as_floats(values, name)
    if np.asarray(values).dtype.kind in "USb" or np.isnan(points).any():
        raise InputError(_("`{name}` must hold numbers, but is {value}.", name=name, value=shown(values)))
    if (points < low).any():
        require_number(name, points.min(), low)
    return points if points.ndim else float(points)
