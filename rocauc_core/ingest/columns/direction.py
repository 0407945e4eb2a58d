"""A guess under which a model runs backwards is a question. Its answer is never taken from the AUC."""

import numpy as np

from rocauc_core.ingest.columns.classes import Classes, LabelValue, which_is_positive
from rocauc_core.ingest.columns.inference import Inference
from rocauc_core.ingest.columns.reading import Reading
from rocauc_core.ingest.columns.score_class import which_class
from rocauc_core.metrics.area import auc
from rocauc_core.metrics.ranking import rank
from rocauc_core.predictions import Model, Predictions

_ENOUGH_OF_A_CLASS = 50_000


def confirm(predictions: Predictions, readings: list[Reading], classes: Classes, values: list[LabelValue]) -> None:
    """`readings` has one for each model."""
    pairs = list(zip(predictions.models, readings, strict=True))
    plain = [model for model, reading in pairs if not reading.serves_any_class and not reading.own_class]
    if classes.basis == "rarer" and plain and all(_runs_backwards(predictions, model) for model in plain):
        raise which_is_positive(predictions.label, [value for value in values if value.text not in classes.left_out])
    first = readings[0]
    may_be_other_class = first.hint in classes.negative and first.output.last.is_probability and len(values) == 2
    if may_be_other_class and set(readings) == {first} and _runs_backwards(predictions, predictions.models[0]):
        raise which_class(first.output, frozenset(value.text for value in values))


def inferences(classes: Classes, readings: list[Reading]) -> list[Inference]:
    if classes.basis == "score":
        column = next(reading.output.last for reading in readings if reading.own_class)
        return [Inference("positive_from_score", (column.title,), classes.positive)]
    return [Inference("rarer_class", (), classes.positive)] if classes.basis == "rarer" else []


def _runs_backwards(predictions: Predictions, model: Model) -> bool:
    used = model.used
    by_class = [np.flatnonzero(used & side) for side in (predictions.labels, ~predictions.labels)]
    rows = np.concatenate([each[:: 1 + len(each) // _ENOUGH_OF_A_CLASS] for each in by_class])
    labels, counts, weights = predictions.take(rows)
    return auc(rank(labels, model.scores[rows], counts=counts, weights=weights)) < 0.5
