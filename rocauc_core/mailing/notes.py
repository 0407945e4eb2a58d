"""What to say about a list before it is mailed."""

import numpy as np

from rocauc_core.analyses import campaign
from rocauc_core.errors import quoted
from rocauc_core.formatting import count, money, percent
from rocauc_core.i18n import _
from rocauc_core.ingest.prospects import Prospects
from rocauc_core.mailing.selection import Selection
from rocauc_core.metrics.distribution import drift
from rocauc_core.metrics.uplift import TestedPlan
from rocauc_core.review import ModelReview


def list_outlook(
    model: ModelReview, size: int, listed: int, held_out: float | None = None
) -> tuple[str | None, str | None]:
    """What mailing `listed` of `size` people should earn, and a warning if the budget does not cover it."""
    # Those held out are a random share of the best `listed`, and of the list as a whole.
    best, kept = campaign.suggested_top(model, size), 1 - round((held_out or 0) * listed) / max(listed, 1)
    over = campaign.over_budget(model, round(listed * kept))
    if (economics := campaign.economics(model)) is None:
        return None, over
    earned = float(campaign.profit(model, economics, listed * kept, size * kept).scored)
    if isinstance(plan := campaign.plan(model, size), TestedPlan) and listed == best:
        earned -= kept * (plan.observed_profit - plan.profit)
    listed = round(listed * kept)
    outlook = _(
        "For a file of {size}, the best number is {best}. Mailing {listed} costs {spend}, for an expected profit of "
        "{profit}.",
        size=count(size),
        best=count(best),
        listed=count(listed),
        spend=money(float(economics.spend(listed))),
        profit=money(earned),
    )
    return outlook, over


def list_warnings(prospects: Prospects, tested: ModelReview | None) -> list[str]:
    warnings = []
    if tested and (shift := drift(tested.ranking, prospects.scores[~np.isnan(prospects.scores)])).is_large:
        warnings.append(
            _(
                "These scores are distributed very differently from the test set's: at some threshold, the share "
                "flagged differs by {gap}. The threshold and the plan may not carry over.",
                gap=percent(shift.distance),
            )
        )
    if prospects.repeated_ids and prospects.id_column is not None:
        warnings.append(
            _(
                "Rows that repeat an id in column {column}: {count}. Somebody may be mailed twice.",
                column=quoted(prospects.table.columns[prospects.id_column]),
                count=count(prospects.repeated_ids),
            )
        )
    if prospects.unscored:
        warnings.append(_("Rows that have no score and cannot be listed: {count}.", count=count(prospects.unscored)))
    if aside := sum(map(len, prospects.table.set_aside.values())):
        warnings.append(_("Rows that are not data, such as totals, and are not listed: {count}.", count=count(aside)))
    return warnings


def tie_sentence(prospects: Prospects, selection: Selection) -> str | None:
    if not selection.tied_at_cut:
        return None
    numbers = {"tied": count(selection.tied_at_cut), "taken": count(selection.taken_from_tie)}
    if prospects.id_column is None:
        return _("{tied} rows tie at the cut. A fixed draw on their row number chose {taken} of them.", **numbers)
    column = quoted(prospects.table.columns[prospects.id_column])
    return _("{tied} rows tie at the cut. A fixed draw on {column} chose {taken} of them.", column=column, **numbers)
