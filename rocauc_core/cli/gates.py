"""What makes `rocauc report` exit with status 1."""

from collections.abc import Callable, Iterator
from statistics import median

from rocauc_core.analyses import periods, splits
from rocauc_core.analyses.grouped import Slice, unlabelled
from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import _
from rocauc_core.metrics.delong import SMALL_CLASS
from rocauc_core.metrics.stability import LEAST_SCORED, psi
from rocauc_core.review import ModelReview


def failures(
    model: ModelReview, least_auc: float | None, most_psi: float | None, most_fall: float | None
) -> Iterator[str]:
    """A gate compares numbers with its limit, whatever chance might explain."""
    name = quoted(model.name)
    if least_auc is not None and not model.estimate.auc >= least_auc:
        yield _("The AUC of {model} is {auc}, below {least}.", model=name, auc=model.estimate.auc, least=least_auc)
    if most_psi is not None:
        first, last = _ends(model, lambda each: each.scored.effective_size, LEAST_SCORED)
        if (moved := psi(first.scored, [last.scored])[0]) > most_psi:
            about = {"model": name, "psi": f"{moved:.4g}", "last": quoted(last.value), "most": most_psi}
            yield _("The PSI of {model} is {psi} in {last}, above {most}.", **about)
    if most_fall is not None:
        first, last = _ends(model, lambda each: min(each.labelled.estimate.effective), SMALL_CLASS)
        if (fall := first.labelled.estimate.auc - last.labelled.estimate.auc) > most_fall:
            yield _(
                "The AUC of {model} fell by {fall} from {first} to {last}, more than {most}.",
                model=name,
                fall=f"{fall:.4g}",
                first=quoted(first.value),
                last=quoted(last.value),
                most=most_fall,
            )


def _ends(model: ModelReview, size: Callable[[Slice], float], least: float) -> tuple[Slice, Slice]:
    """The first and last that are large enough. A month that has only begun must not decide, nor nothing pass."""
    if question := model.review.dataset.questions.get("date_order"):
        raise question
    if fault := unlabelled(model).fault:
        raise InputError(fault)
    every = timeline.slices if (timeline := periods.timeline(model)) else splits.found(model)
    large = [each for each in every if size(each) >= least]
    if timeline and large:
        large = [each for each in large if size(each) >= median(map(size, large)) / 4]
    if len(large) < 2:
        message = _(
            "This gate needs at least two periods or parts of {model} that are large enough to compare.",
            model=quoted(model.name),
        )
        raise InputError(message, "date")
    return large[0], large[-1]
