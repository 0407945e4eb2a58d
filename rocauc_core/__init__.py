"""Review a binary classifier from Python. See docs/python.md."""

from typing import TYPE_CHECKING, Any

from rocauc_core.cluster import count_scores
from rocauc_core.errors import InputError
from rocauc_core.metrics.area import auc, average_precision, binning_error, gini, ks, partial_auc
from rocauc_core.metrics.bootstrap import bands
from rocauc_core.metrics.campaign import Economics, plan
from rocauc_core.metrics.confusion import confusion
from rocauc_core.metrics.cutoffs import Rule, best_cutoff
from rocauc_core.metrics.delong import auc_estimate, compare, compare_unpaired
from rocauc_core.metrics.gain import gain
from rocauc_core.metrics.ranking import rank

if TYPE_CHECKING:
    from rocauc_core.api.evaluate import evaluate

__version__ = "0.1.0"

__all__ = [
    "Economics",
    "InputError",
    "Rule",
    "auc",
    "auc_estimate",
    "average_precision",
    "bands",
    "best_cutoff",
    "binning_error",
    "compare",
    "compare_unpaired",
    "confusion",
    "count_scores",
    "evaluate",
    "gain",
    "gini",
    "ks",
    "partial_auc",
    "plan",
    "rank",
]


def __getattr__(name: str) -> Any:
    """The functions on arrays need no file reader, so `evaluate` is imported when it is first wanted."""
    if name != "evaluate":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from rocauc_core.api.evaluate import evaluate

    return evaluate
