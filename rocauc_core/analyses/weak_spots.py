"""Places in the file's other columns where a model ranks clearly worse."""

from functools import partial

import numpy as np

from rocauc_core.analyses import roc
from rocauc_core.analyses.basics import auc_range, auc_record
from rocauc_core.blocks import Blocks, Chart, Record, Sentence, Table
from rocauc_core.errors import listed, quoted
from rocauc_core.formatting import count, decimal, exact
from rocauc_core.i18n import _
from rocauc_core.ingest.features import Features, other_columns, read_features
from rocauc_core.memo import remembered
from rocauc_core.metrics import cells, weak_spots
from rocauc_core.metrics.groups import group
from rocauc_core.metrics.weak_spots import Condition, Search, Spot
from rocauc_core.review import ModelReview, Review


@remembered()
def _features(review: Review) -> Features:
    return read_features(review.dataset, review.used)


@remembered()
def found(model: ModelReview) -> Search | None:
    """None where there are too few cases, or no columns, to search."""
    if not (weak_spots.is_enough(model.estimate) and (features := _features(model.review).usable)):
        return None
    model.review.require_memory()
    predictions, rows = model.predictions, np.flatnonzero(model.used)
    mass = None if predictions.counts is None and predictions.weights is None else predictions.mass(rows)
    binned = cells.binned(
        model.sample, model.estimate.effective, rows, predictions.labels[rows], model.model.scores[rows], mass
    )
    measure = partial(group, predictions, model.model.scores, model.sign)
    return weak_spots.search(features, binned, model.estimate, measure)


def _worded(condition: Condition) -> str:
    feature, (first, stop) = condition
    column, tops = quoted(feature.column), feature.tops
    if not (feature.values[first] if feature.values else first < len(tops)):
        return _("{column} is empty", column=column)
    if feature.values or (feature.is_exact and stop - first == 1):
        value = quoted(feature.values[first]) if feature.values else exact(tops[first])
        return _("{column} is {value}", column=column, value=value)
    low, high = exact(tops[first - 1]), exact(tops[stop - 1])
    if not first:
        return _("{column} is at most {high}", column=column, high=high)
    if stop == len(tops):
        return _("{column} is over {low}", column=column, low=low)
    return _("{column} is over {low} and at most {high}", column=column, low=low, high=high)


def description(spot: Spot) -> str:
    first, *others = map(_worded, spot.conditions)
    return _("{first} and {second}", first=first, second=others[0]) if others else first


def sentence(spot: Spot) -> str:
    inside = spot.inside.estimate
    return _(
        "Where {place} ({cases} cases), the AUC is {auc} (95% interval {interval}), against {other} elsewhere.",
        place=description(spot),
        cases=count(inside.n),
        auc=decimal(inside.auc),
        interval=auc_range(inside),
        other=decimal(spot.elsewhere.estimate.auc),
    )


def spots(model: ModelReview) -> list[Spot]:
    return search.spots if (search := found(model)) else []


def _record(spot: Spot) -> Record:
    columns = [feature.column for feature, _span in spot.conditions]
    record = {"columns": columns, "description": description(spot)} | auc_record(spot.inside.estimate)
    return record | {"auc_elsewhere": spot.elsewhere.estimate.auc}


def _left_out(model: ModelReview) -> dict[str, list[str]]:
    search, groups = found(model), dict[str, list[str]]()
    telling = dict.fromkeys(search.telling if search else (), "telling")
    for column, reason in (_features(model.review).left_out | telling).items():
        groups.setdefault(reason, []).append(column)
    return groups


def results(model: ModelReview) -> Record:
    if not model.settings.weak_spots:
        return {}
    search = found(model)
    scope = search and {
        "columns": search.searched,
        "in_pairs": search.paired,
        "left_out": _left_out(model),
        "missable": [{"share": share, "gap": gap} for share, gap in search.missable.items()],
    }
    return {"weak_spots": list(map(_record, spots(model))), "weak_spot_search": scope}


def headline(model: ModelReview) -> Sentence:
    if every := spots(model):
        return Sentence(sentence(every[0]), "lead")
    if not other_columns(model.review.dataset):
        advice = _("Add columns such as region or age to the file, or try the loans demo.")
        return Sentence(_("There are no other columns in which to look for weak spots."), "lead", advice)
    if not weak_spots.is_enough(model.estimate):
        need = _("The search needs at least {least} independent cases of each class.", least=2 * weak_spots.LEAST_CASES)
        return Sentence(_("These rows are too few to look for weak spots."), "lead", need)
    if not ((search := found(model)) and search.places):
        return Sentence(_("None of the other columns gives a place that is large enough to judge."), "lead")
    room = model.estimate.auc - 0.5
    missed = [
        _(
            "In {share} of the rows, an AUC up to {gap} lower could have been missed.",
            share=f"{share:.0%}",
            gap=f"{gap:.2f}",
        )
        if gap < room
        else _("In {share} of the rows, even mere guessing could have been missed.", share=f"{share:.0%}")
        for share, gap in search.missable.items()
    ]
    detail = " ".join(missed) or _("With so few cases, only a very large weakness would have been found.")
    return Sentence(_("Nothing stands out: in no place does the model rank clearly worse."), "lead", detail)


def scope(model: ModelReview) -> str | None:
    """What was searched, and what was not."""
    if not weak_spots.is_enough(model.estimate):
        return None
    said, search = [], found(model)
    if search and search.places:
        said.append(_("Searched: {columns}.", columns=listed(map(quoted, search.searched), 12)))
        if len(search.paired) < len(search.searched) and len(search.searched) > 2:
            said.append(_("Pairs were tried among {count} of them.", count=len(search.paired)))
    for reason, columns in _left_out(model).items():
        names = listed(map(quoted, columns), 8)
        words = {
            "ids": _("Left out as ids, dates or free text: {names}.", names=names),
            "telling": _("Left out for giving the label or the prediction away: {names}.", names=names),
            "unreadable": _("Left out for mixing numbers and text: {names}.", names=names),
            "beyond_limit": _("Left out to keep the search short: {names}.", names=names),
        }
        said.append(words[reason])
    if len(spots(model)) == weak_spots.MOST_SPOTS:
        said.append(_("The search stops at {most} spots, so there may be more.", most=weak_spots.MOST_SPOTS))
    if spots(model):
        said.append(_("A spot is the worst of many places tried, so on new rows its gap may be a little smaller."))
    return " ".join(said)


def table(model: ModelReview) -> Table:
    keys = ["description", "n", "positives", "auc", "auc_ci", "auc_elsewhere"]
    return Table(_("Weak spots"), keys, list(map(_record, spots(model))), {"description": _("Where")})


def chart(model: ModelReview, spot: Spot) -> Chart:
    curves = [
        roc.coarse_curve(name, rows.ranking, "peer", model.index + place)
        for place, (name, rows) in enumerate([(_("Elsewhere"), spot.elsewhere), (_("Here"), spot.inside)])
    ]
    return roc.on_roc_axes(_("Where {place}", place=description(spot)), curves, 360)


def blocks(model: ModelReview) -> Blocks:
    if not model.settings.weak_spots:
        return
    every = spots(model)
    yield headline(model)
    yield from map(sentence, every[1:])
    yield from (partial(chart, model, spot) for spot in every[:3])
    yield table(model) if every else None
    yield scope(model)
