"""What each of two models catches that the other misses."""

from dataclasses import replace

from rocauc_core.blocks import Blocks
from rocauc_core.errors import quoted
from rocauc_core.formatting import count
from rocauc_core.i18n import _
from rocauc_core.memo import remembered
from rocauc_core.metrics.confusion import confusion
from rocauc_core.metrics.overlap import Overlap, chance_flagged, overlap
from rocauc_core.review import ModelReview


@remembered()
def caught(a: ModelReview, other: str) -> Overlap | None:
    """On the rows that both scored, each flagging the share that `a` flags at its threshold."""
    review, scale = a.review, a.mailing.scale
    review.require_memory()
    b = next(model for model in review.models if model.name == other)
    shared = a.used & b.used
    positives = shared & review.predictions.labels
    if not 0 < positives.sum() < shared.sum():
        return None
    of_a, of_b = (
        replace(each.sample if (shared == each.used).all() else each.rank(shared), scale=scale) for each in (a, b)
    )
    volume = float(confusion(of_a, a.threshold).flagged)
    chances = chance_flagged(of_a, a.scores_of(positives), volume), chance_flagged(of_b, b.scores_of(positives), volume)
    return overlap(*chances, review.predictions.mass(positives) * scale[0], of_a.population, volume)


def blocks(model: ModelReview, other: str) -> Blocks:
    if (found := caught(model, other)) is None:
        yield _("This needs rows that both models scored.")
        return
    name, numbers = quoted(model.name), {key: count(value) for key, value in vars(found).items()}
    yield _(
        "Both flag as many as {model} does at its threshold, out of {size}.", model=name, size=numbers["population"]
    )
    yield _(
        "When each flags {flagged}, both catch {both} positives and neither catches {neither}. "
        "Only {a} catches {only_a}, and only {b} catches {only_b}.",
        a=name,
        b=quoted(other),
        **numbers,
    )
