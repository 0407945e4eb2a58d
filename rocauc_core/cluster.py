"""Counting predictions where they live: in Spark, DuckDB or a Polars lazy frame."""

from collections import Counter
from typing import TYPE_CHECKING, Any

from rocauc_core.errors import InputError, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.metrics.arguments import EXACT_INTEGERS, merged_scores, require_number, shown
from rocauc_core.predictions import BIN_TOP

if TYPE_CHECKING:
    import narwhals as nw
    import pandas as pd

# A bin spans at most 0.1% of its distance from zero, from the lowest score and from the highest.
BINS_PER_E = 1000
MOST_LABELS = 100


def count_scores(frame: Any, *, label: str, score: str, exact_up_to: int = 100_000) -> "pd.DataFrame":
    """Have the frame's own engine count rows by label and score, and return the small table of counts.

    The result has the columns `label`, `score` and `count`; rows without a label or a score keep theirs empty.
    With more than `exact_up_to` pairs of label and score, scores are binned: `score` is then a bin's lowest
    score and `score_bin_top` its highest, and a review of the table states the bound on the AUC's error.

    >>> count_scores(pl.LazyFrame({"y": [0, 0, 1], "p": [0.1, 0.1, 0.9]}), label="y", score="p")["count"].max().item()
    2
    """
    import narwhals as nw
    import pandas as pd

    require_number("exact_up_to", exact_up_to, 0)
    exact_up_to = int(exact_up_to)
    source = nw.from_native(frame, pass_through=True)
    if not isinstance(source, nw.DataFrame | nw.LazyFrame):
        raise InputError(_("`frame` must be a data frame, but its type is {kind}.", kind=type(frame).__name__))
    schema = source.collect_schema()
    for argument, name in (("label", label), ("score", score)):
        if not isinstance(name, str) or name not in schema:
            raise InputError(
                _(
                    "`{name}` must be one of the columns ({names}), but is {value}.",
                    name=argument,
                    names=listed((quoted(str(column)) for column in schema), 30),
                    value=shown(name),
                )
            )
    if not schema[score].is_numeric():
        raise InputError(
            _("Column {column} must hold numbers, but its type is {kind}.", column=quoted(score), kind=schema[score])
        )
    value = nw.col("score")
    rows = _two_columns(source.lazy(), label, score).with_columns(value.cast(nw.Float64))
    rows = rows.with_columns(score=nw.when(~value.is_nan()).then(value))

    def tally(some: "nw.LazyFrame[Any]") -> list[tuple[Any, ...]] | None:
        counts = _fetch(some.group_by("label", "score").agg(count=nw.len()).head(exact_up_to + 1))
        return counts if len(counts) <= exact_up_to else None

    # A look at the first rows spares the engine from grouping a hundred million distinct scores.
    counts = tally(rows) if tally(rows.head(3 * exact_up_to)) is not None else None
    if counts is None:
        table = pd.DataFrame(_binned(rows), columns=["label", "score", "count", BIN_TOP])
    else:
        table = pd.DataFrame(counts, columns=["label", "score", "count"])
        _require_finite(table["score"].min(), table["score"].max())
        if schema[score] == nw.Float32:  # the value that people see, as in a Parquet upload
            table["score"] = table["score"].to_numpy("float32").astype(str).astype("float64")
    if not schema[score].is_float() and table.filter(like="score").abs().max().max() >= EXACT_INTEGERS:
        raise merged_scores("score")
    return table.sort_values(["score", "label"], ignore_index=True)


def _two_columns(source: "nw.LazyFrame[Any]", label: str, score: str) -> "nw.LazyFrame[Any]":
    import narwhals as nw

    if source.implementation.is_spark_like():
        # Spark reads `pred.1` as a field of the column `pred`, unless the name is in backticks.
        names = ("`" + name.replace("`", "``") + "`" for name in (label, score))
        rows: nw.LazyFrame[Any] = nw.from_native(source.to_native().select(*names).toDF("label", "score"))
        return rows
    return source.select(label=nw.col(label), score=nw.col(score))


def _fetch(query: "nw.LazyFrame[Any]") -> list[tuple[Any, ...]]:
    return query.collect(backend="pyarrow").rows()


def _require_finite(*scores: float) -> None:
    if any(abs(score) == float("inf") for score in scores):
        raise InputError(_("Scores must be finite numbers, but some are missing or infinite."))


def _binned(rows: "nw.LazyFrame[Any]") -> list[tuple[Any, ...]]:
    import narwhals as nw

    score = nw.col("score")
    ends = _fetch(rows.group_by("label").agg(low=score.min(), high=score.max()).head(MOST_LABELS + 1))
    if len(ends) > MOST_LABELS:
        raise InputError(_("The label column has more than {most} different values.", most=MOST_LABELS))
    extremes = [end for _label, *both in ends for end in both if end is not None]
    low, high = min(extremes), max(extremes)
    _require_finite(low, high)

    def log(distance: nw.Expr) -> nw.Expr:
        return (distance + 1e-300).log() * BINS_PER_E  # engines disagree about the logarithm of zero

    # Each key is monotonic in the score, so a bin is an interval.
    keys = {"odds": (log(score - low) - log(high - score)).floor(), "size": log(score.abs()).floor(), "sign": score > 0}
    groups = rows.with_columns(**keys).group_by("label", *keys).agg(low=score.min(), high=score.max(), count=nw.len())
    parts = _fetch(groups.select("label", "low", "high", "count", *keys))

    lows: dict[tuple[Any, ...], float] = {}
    highs: dict[tuple[Any, ...], float] = {}
    for _label, lowest, highest, _count, *key in parts:
        if lowest is not None:
            lows[*key] = min(lowest, lows.get((*key,), lowest))
            highs[*key] = max(highest, highs.get((*key,), highest))
    counts: Counter[tuple[Any, ...]] = Counter()
    for label, _lowest, _highest, count, *key in parts:
        counts[label, lows.get((*key,)), highs.get((*key,))] += count
    return [(label, lowest, count, highest) for (label, lowest, highest), count in counts.items()]
