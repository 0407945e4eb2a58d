"""From data and keywords to a review."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from rocauc_core.api import frames, keywords
from rocauc_core.api.evaluation import Evaluation
from rocauc_core.errors import InputError, listed
from rocauc_core.i18n import LANGUAGES, _, speaking
from rocauc_core.ingest.readers.files import File
from rocauc_core.loading.options import open_review, request_for
from rocauc_core.metrics.arguments import shown
from rocauc_core.review import Review
from rocauc_core.store.settings_file import settings_at

_NARROW: dict[object, Any] = {pl.Float32: np.float32, pl.Float16: np.float16}


def evaluate(
    data: Any = None, score: Any = None, *, settings: str | Path | None = None, lang: str = "en", **options: Any
) -> Evaluation:
    """Review predictions: a pandas or Polars data frame, a path or several, or arrays, as `evaluate(y, p)`.

    The keywords are the options of `rocauc report`. One that names a column also takes an array, and `score` takes a
    dict of arrays for several models. Where the app would ask a question, this raises `InputError`.

    >>> review = evaluate(label=[0, 0, 0, 1, 0, 1], score=[0.1, 0.2, 0.4, 0.7, 0.8, 0.9])
    >>> review.metrics()["auc"]
    0.875
    >>> import pandas as pd
    >>> frame = pd.DataFrame({"churn": ["no", "yes", "no", "yes"], "p": [0.2, 0.9, 0.6, 0.5]})
    >>> evaluate(frame, threshold=0.55).metrics()["recall"]
    0.5
    """
    if lang not in LANGUAGES:
        raise InputError(f"lang must be one of {listed(LANGUAGES)}, but is {lang!r}.")
    if not (settings is None or keywords.is_path(settings)):
        raise InputError(f"settings must be the path of a settings file, but is {shown(settings)}.")
    with speaking(lang):
        try:
            return _evaluate(data, Path(settings) if settings else None, lang, options | {"score": score})
        except InputError as error:
            if named := [name.replace(" ", "=") if " " in name else f"{name}=" for name in error.options]:
                error.args = (f"{error} [{', '.join(named)}]",)
            raise error.with_traceback(None) from None


def _evaluate(data: Any, settings: Path | None, lang: str, given: dict[str, Any]) -> Evaluation:
    is_column = hasattr(data, "dtype") or (isinstance(data, list | tuple) and not all(map(keywords.is_path, data)))
    if is_column and given.get("label") is None and given["score"] is not None:  # as scikit-learn takes them
        data, given = None, given | {"label": data}
    options, arrays = keywords.split(given, has_data=data is not None)
    paths = [data] if keywords.is_path(data) else data if isinstance(data, list | tuple) else []
    columns = []
    if paths and all(map(keywords.is_path, paths)):
        if arrays:
            raise InputError(_("With a file, {name} must be the name of a column.", name=next(iter(arrays))))
        files = tuple(File.at(Path(path).expanduser()) for path in paths)
    else:
        columns = frames.columns_of(data, arrays)
        # An array takes the place of the frame's column of that name.
        own = len(columns) - len(arrays)
        columns = [column for column in columns[:own] if column[0] not in arrays] + columns[own:]
        files = (File("data", b"", table=frames.as_table("data", columns)),)

    options |= _in_own_spelling(options, dict(columns).get(options.get("label", "label")))
    request = request_for(files, settings_at(settings), options)
    review = open_review(request, options, lambda note: warnings.warn(note, stacklevel=5))
    narrow = {name: _NARROW[values.dtype] for name, values in columns if values.dtype in _NARROW}
    return Evaluation(_in_own_precision(review, narrow), request.layouts, lang, settings)


def _in_own_spelling(options: dict[str, Any], labels: pl.Series | None) -> dict[str, Any]:
    """In Python, 1 is True."""
    if labels is None or not (labels.dtype.is_numeric() or labels.dtype == pl.Boolean):
        return {}
    words = {"1": "true", "0": "false"} if labels.dtype == pl.Boolean else {"true": "1", "false": "0"}
    return {
        name: tuple(words.get(each, each) for each in options[name])
        for name in ("positive", "negative")
        if name in options
    }


def _in_own_precision(review: Review, narrow: dict[str, Any]) -> Review:
    """A float32 score of 0.7 is a little below 0.7, and must still count as reaching it, as it does in NumPy."""
    settings = review.settings
    for model in review.models:
        if model.name in narrow and model.name in settings.thresholds:
            with np.errstate(over="ignore"):
                rounded = float(narrow[model.name](model.threshold))
            if (model.model.scores == rounded).any():
                settings = settings.with_threshold(model.name, rounded)
    return replace(review, settings=settings)
