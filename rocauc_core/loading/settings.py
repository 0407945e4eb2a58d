"""Settings for another reading of the data: those that still apply stay, and the others are named."""

from dataclasses import replace
from functools import partial

from rocauc_core.analyses import campaign, periods, segments
from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest.dataset import Dataset
from rocauc_core.ingest.words import fold
from rocauc_core.loading.request import Outcome, Request
from rocauc_core.memo import remembered
from rocauc_core.review import Review
from rocauc_core.settings import Settings


def models_in(settings: Settings) -> list[str]:
    return list(dict.fromkeys(filter(None, (*settings.thresholds, *settings.lower_is_positive, settings.model))))


def named_in(settings: Settings) -> list[str]:
    return [*models_in(settings), *filter(None, (settings.segment, settings.value_column))]


def renamed(settings: Settings, names: dict[str, str]) -> Settings:
    return replace(
        settings,
        thresholds={names.get(name, name): value for name, value in settings.thresholds.items()},
        lower_is_positive=tuple(dict.fromkeys(names.get(name, name) for name in settings.lower_is_positive)),
        model=settings.model and names.get(settings.model, settings.model),
        segment=settings.segment and names.get(settings.segment, settings.segment),
        value_column=settings.value_column and names.get(settings.value_column, settings.value_column),
    )


def for_outcome(request: Request, before: Outcome, now: Outcome) -> Request:
    """A threshold and a true share are about one positive class."""
    settings, earlier = request.choices.settings, request.by_outcome.get(now, Settings())
    request = replace(request, by_outcome=request.by_outcome | {before: settings})
    for name in ("thresholds", "prevalence"):
        if getattr(settings, name) != getattr(earlier, name):
            request = request.noting(name, partial(_outcome_changed, name, bool(getattr(earlier, name))))
    return request.with_settings(replace(settings, thresholds=earlier.thresholds, prevalence=earlier.prevalence))


def _outcome_changed(setting: str, is_back: bool) -> str:
    return {
        ("thresholds", False): _("The threshold was for another outcome, so it is set aside."),
        ("thresholds", True): _("The threshold that you chose for this outcome is back."),
        ("prevalence", False): _("The true share of positives was for another outcome, so it is set aside."),
        ("prevalence", True): _("The true share of positives that you gave for this outcome is back."),
    }[setting, is_back]


def for_models(request: Request, dataset: Dataset) -> Request:
    """A column that is no model just now keeps its settings, since it can be chosen again."""
    models = [model.name for model in dataset.predictions.models]
    spellings = {fold(name): name for name in models}
    others = [name for name in models_in(request.choices.settings) if name not in (*models, *dataset.table.columns)]
    settings = renamed(request.choices.settings, {name: spellings.get(fold(name), name) for name in others})
    gone = [name for name in others if fold(name) not in spellings]
    for name in gone:
        request = request.noting("model", partial(_model_is_gone, name))
    return request.with_settings(
        replace(
            settings,
            thresholds={name: value for name, value in settings.thresholds.items() if name not in gone},
            lower_is_positive=tuple(name for name in settings.lower_is_positive if name not in gone),
            model=settings.model if settings.model in models else None,
        )
    )


def _model_is_gone(name: str) -> str:
    return _("There is no model {name} here, so what was chosen for it does not apply.", name=quoted(name))


def check(review: Review, setting: str) -> None:
    """Raises where the data cannot serve a setting that names a column. The work is kept for whoever shows it."""
    if setting == "segment":
        segments.found(review.active)
    elif setting == "period" and review.settings.period:
        periods.timeline(review.active)
    elif setting == "value_column":
        for model in review.models:
            campaign.economics(model)


def for_columns(request: Request, review: Review) -> tuple[Request, Review]:
    for setting in ("segment", "value_column", "period"):
        try:
            check(review, setting)
        except InputError:
            request = request.noting(setting, partial(_column_is_unfit, review, setting))
            review = review.changed(**{setting: None})
    return request.with_settings(review.settings), review


@remembered(keep=2, worded=True)
def _column_is_unfit(review: Review, setting: str) -> str:
    name, cause = quoted(getattr(review.settings, setting)), ""
    try:
        check(review, setting)
    except InputError as error:
        cause = str(error)
    if setting == "period":
        return cause
    if setting == "segment":
        return _("The breakdown by {name} does not apply. {cause}", name=name, cause=cause)
    return _("The values of responses in {name} do not apply. {cause}", name=name, cause=cause)
