"""What makes `rocauc report` exit with status 1."""

import math
from collections.abc import Iterator

from rocauc_core.analyses import periods, splits
from rocauc_core.analyses.grouped import Slice, unlabelled
from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import _
from rocauc_core.review import ModelReview


def failures(
    model: ModelReview, least_auc: float | None, most_psi: float | None, most_fall: float | None
) -> Iterator[str]:
    name = quoted(model.name)
    if least_auc is not None and not model.estimate.auc >= least_auc:
        yield _("The AUC of {model} is {auc}, below {least}.", model=name, auc=model.estimate.auc, least=least_auc)
    if most_psi is not None and (last := _ends(model, _in_order(model))[1]).psi > most_psi:
        yield _(
            "The PSI of {model} is {psi} in {last}, above {most}.",
            model=name,
            psi=last.psi,
            last=quoted(last.value),
            most=most_psi,
        )
    if most_fall is not None:
        first, last = _ends(model, [each for each in _in_order(model) if not math.isnan(each.labelled.estimate.auc)])
        if (fall := first.labelled.estimate.auc - last.labelled.estimate.auc) > most_fall:
            yield _(
                "The AUC of {model} fell by {fall} from {first} to {last}, more than {most}.",
                model=name,
                fall=fall,
                first=quoted(first.value),
                last=quoted(last.value),
                most=most_fall,
            )


def _in_order(model: ModelReview) -> list[Slice]:
    if question := model.review.dataset.questions.get("date_order"):
        raise question
    if fault := unlabelled(model).fault:
        raise InputError(fault)
    return found.slices if (found := periods.timeline(model)) else splits.found(model)


def _ends(model: ModelReview, every: list[Slice]) -> tuple[Slice, Slice]:
    """A gate that has nothing to compare must not pass."""
    if len(every) < 2:
        raise InputError(
            _("This gate needs at least two periods or parts of {model} to compare.", model=quoted(model.name)), "date"
        )
    return every[0], every[-1]
