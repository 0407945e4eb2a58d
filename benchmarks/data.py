"""Seeded inputs of every size and shape."""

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


BALANCED = Shape("balanced")
SHAPES = (
    BALANCED,
    Shape("rare", share=0.005),
    Shape("tied", share=0.2, digits=3),
    Shape("weighted", share=0.2, is_weighted=True),
)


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
    return pl.DataFrame(columns | ({"weight": generator.uniform(0.5, 3, size).round(2)} if shape.is_weighted else {}))


def csv(size: int, shape: Shape = BALANCED, seed: int = 0) -> Path:
    """Ten million balanced rows make about 550 MB."""
    path = FOLDER / f"{shape.name}-{size}-{seed}.csv"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        rows(size, shape, seed).write_csv(path)
    return path


def classes(size: int, count: int) -> Path:
    """A Parquet file with a probability for each class."""
    generator = np.random.default_rng([count, size])
    labels = generator.integers(count, size=size)
    odds = np.exp(generator.normal(size=(count, size)) + 1.5 * (labels == np.arange(count)[:, None]))
    columns = {f"p_{number}": each for number, each in enumerate(odds / odds.sum(axis=0))}
    FOLDER.mkdir(exist_ok=True)
    pl.DataFrame({"label": labels, **columns}).write_parquet(path := FOLDER / "classes.parquet")
    return path
