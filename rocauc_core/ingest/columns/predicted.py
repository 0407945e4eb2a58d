"""How a column of predicted classes relates to the label's classes and to a score."""

from collections.abc import Collection

import numpy as np

from rocauc_core.ingest import words
from rocauc_core.ingest.categories import read_classes
from rocauc_core.ingest.columns.profile import Profile
from rocauc_core.predictions import Floats

# The lowest and the highest score under each predicted class.
Ranges = dict[str, tuple[float, float]]


def match_classes(texts: Collection[str], classes: Collection[str], *, by_meaning: bool = False) -> dict[str, str]:
    """Each text's class, or nothing unless all have one. By meaning, POSITIVE also matches 1."""
    by_key = {words.class_key(text): text for text in classes}
    keys = {text: words.class_key(text) for text in texts}
    if set(keys.values()) <= set(by_key):
        return {text: by_key[key] for text, key in keys.items()}
    by_side = {words.polarity(key): text for key, text in by_key.items()}
    sides = {text: words.polarity(key) for text, key in keys.items()}
    if by_meaning and len(by_key) == 2 and set(by_side) == {-1, 1} and sorted(sides.values()) in ([-1, 1], [-1], [1]):
        return {text: by_side[side] for text, side in sides.items()}
    return {}


def is_named_prediction(column: Profile) -> bool:
    return column.says(words.PREDICTED) and bool(column.classes)


def sampled_ranges(predicted: Profile, scores: Floats) -> Ranges:
    under = {key: scores[(predicted.keys == key) & ~np.isnan(scores)] for key in sorted(predicted.classes)}
    return {key: (float(found.min()), float(found.max())) for key, found in under.items() if len(found)}


def whole_ranges(predicted: Profile, scores: Floats) -> Ranges:
    classes = read_classes(predicted.table, predicted.index)
    ranges = {}
    for code, text in enumerate(classes.values):
        if text and text not in words.MAYBE_MISSING - predicted.classes:
            found = scores[(classes.codes == code) & ~np.isnan(scores)]
            if len(found):
                ranges[words.value_key(text)] = float(found.min()), float(found.max())
    return ranges


def upper_class(ranges: Ranges) -> str | None:
    """Where two classes are a cut of the score, the one above the cut. Rounding may put both on the cut itself."""
    if len(ranges) != 2:
        return None
    (_lower, below), (upper, above) = sorted(ranges.items(), key=lambda item: item[1])
    return upper if below[1] <= above[0] and below != above else None


def is_clear_cut(predicted: Profile, scores: Floats) -> bool:
    """Whether the sampled classes are a cut of the scores, in too many rows for chance."""
    sizes = [int(np.count_nonzero((predicted.keys == key) & ~np.isnan(scores))) for key in predicted.classes]
    return sum(sizes) >= 15 and min(sizes) >= 3 and upper_class(sampled_ranges(predicted, scores)) is not None


def full_scale(ranges: Ranges) -> float | None:
    """1 for probabilities, 100 for percents, and None for other scores."""
    low, high = (
        min((low for low, _ in ranges.values()), default=-1),
        max((top for _, top in ranges.values()), default=0),
    )
    return None if low < 0 or high > 100 else 1 if high <= 1 else 100


def could_be_confidence(ranges: Ranges) -> bool:
    """A model that predicts yes from t upward is at least t sure of a yes, and 1 - t sure of a no."""
    scale = full_scale(ranges)
    lows = [low for low, _high in ranges.values()]
    if scale is None or all(low == high for low, high in ranges.values()):
        return False
    return sum(lows) >= scale * (0.99 if len(lows) > 1 else 0.5)


def is_never_below_half(ranges: Ranges) -> bool:
    scale = full_scale(ranges)
    return scale is not None and all(low >= scale / 2 for low, _high in ranges.values())
