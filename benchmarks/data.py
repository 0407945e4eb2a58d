"""Seeded inputs of every size and shape."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

FOLDER = Path(__file__).with_name("data")
SIZES = (1000, 1_000_000, 10_000_000)


@dataclass(frozen=True)
class Shape:
    name: str
    share: float = 0.5
    digits: int | None = None
    is_weighted: bool = False
    is_counted: bool = False

    @property
    def options(self) -> list[str]:
        return ["--weight", "weight"] * self.is_weighted + ["--count", "count"] * self.is_counted


BALANCED = Shape("balanced")
SHAPES = (
    BALANCED,
    Shape("rare", share=0.005),
    Shape("tied", share=0.2, digits=3),
    Shape("weighted", share=0.2, is_weighted=True),
)
COUNTED = Shape("counts and weights", share=0.2, is_weighted=True, is_counted=True)


def rows(size: int, shape: Shape = BALANCED, seed: int = 0) -> pl.DataFrame:
    generator = np.random.default_rng([seed, size])
    labels = generator.random(size) < shape.share
    labels[:2] = True
    signal = generator.normal(size=size) + labels - 0.5 + np.log(shape.share / (1 - shape.share))
    scores, other = (1 / (1 + np.exp(-logit)) for logit in (signal, signal + generator.normal(size=size)))
    columns = {
        "id": np.arange(size),
        "label": labels.astype(np.int8),
        "score": scores if shape.digits is None else scores.round(shape.digits),
        "other": other,
        "region": pl.Series(["north", "south", "east", "west"]).gather(generator.integers(4, size=size)),
    }
    columns |= {"weight": generator.uniform(0.5, 3, size).round(2)} if shape.is_weighted else {}
    return pl.DataFrame(columns | ({"count": generator.integers(1, 5, size)} if shape.is_counted else {}))


def csv(size: int, shape: Shape = BALANCED, seed: int = 0) -> Path:
    """Ten million balanced rows make about 550 MB."""
    return _saved(f"{shape.name}-{size}-{seed}", lambda: rows(size, shape, seed))


def _saved(name: str, make: Callable[[], pl.DataFrame]) -> Path:
    if not (path := FOLDER / f"{name}.csv").exists():
        FOLDER.mkdir(exist_ok=True)
        make().write_csv(path)
    return path


def models(size: int, count: int) -> Path:
    def make() -> pl.DataFrame:
        labels, generator = rows(size, SHAPES[2])["label"].to_numpy(), np.random.default_rng(count)
        shared = generator.normal(labels - 2)
        scores = {f"model_{name}": 1 / (1 + np.exp(-generator.normal(shared, 0.5))) for name in "abcdefghijkl"[:count]}
        return pl.DataFrame({"label": labels, **scores})

    return _saved(f"models-{count}-{size}", make)


def customers(size: int) -> Path:
    """With a column for each further role."""

    def make() -> pl.DataFrame:
        generator = np.random.default_rng(size)

        def words(*values: str) -> pl.Series:
            return pl.Series(values).gather(generator.integers(len(values), size=size))

        return (
            rows(size, SHAPES[2])
            .drop("other")
            .with_columns(
                part=words("train", "validation", "test", "test"),
                day=np.datetime64("2025-01-01") + generator.integers(730, size=size),
                person=generator.permutation(size) // 4,
                arm=words("mailed", "mailed", "control"),
                spend=generator.lognormal(4, 1, size).round(2),
            )
        )

    return _saved(f"customers-{size}", make)


def classes(size: int, count: int) -> Path:
    """A Parquet file with a probability for each class."""
    generator = np.random.default_rng([count, size])
    labels = generator.integers(count, size=size)
    odds = np.exp(generator.normal(size=(count, size)) + 1.5 * (labels == np.arange(count)[:, None]))
    columns = {f"p_{number}": each for number, each in enumerate(odds / odds.sum(axis=0))}
    FOLDER.mkdir(exist_ok=True)
    pl.DataFrame({"label": labels, **columns}).write_parquet(path := FOLDER / "classes.parquet")
    return path
