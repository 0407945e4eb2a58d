"""The ROC curve worked out point by point, for teaching."""

from dataclasses import dataclass

import numpy as np

from rocauc_core.metrics.confusion import Confusion, confusion
from rocauc_core.metrics.ranking import Ranking, rank
from rocauc_core.metrics.thresholds import flag_nobody, landmarks
from rocauc_core.predictions import Floats


@dataclass(frozen=True)
class Walk:
    """The curve's points from "flag nobody" on, and the piece of area that reaching each one adds."""

    points: Confusion
    widths: Floats
    heights: Floats
    pieces: Floats
    area_so_far: Floats


def walk(ranking: Ranking) -> Walk:
    points = confusion(ranking, np.append(flag_nobody(ranking), landmarks(ranking)))
    widths = np.diff(points.fpr, prepend=0)
    heights = (points.recall + np.append(0, points.recall[:-1])) / 2
    return Walk(points, widths, heights, widths * heights, np.cumsum(widths * heights))


def random_model(rows: int) -> Ranking:
    """Scores that know nothing about the label. A larger model extends a smaller one."""
    return rank(np.arange(rows) % 2 == 0, np.random.default_rng(8).random(rows))
