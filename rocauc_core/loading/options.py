"""From the command's options, which are also the keywords of `evaluate()`, to a review."""

from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from typing import Any, get_args

from rocauc_core.analyses import campaign, compare
from rocauc_core.analyses.cutoffs import described
from rocauc_core.errors import InputError, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest.readers.files import File
from rocauc_core.loading.load import load
from rocauc_core.loading.request import Request
from rocauc_core.metrics.cutoffs import Constraint
from rocauc_core.metrics.thresholds import usable
from rocauc_core.review import Review
from rocauc_core.settings import DESIGN_ROLES, Choices, Columns, Layout, Settings

Options = Mapping[str, Any]

# The fields whose option has another name. The direction is a flag there, and a list of models here.
OPTION_OF = {
    "scores": "score",
    "left_out": "leave_out",
    "ids": "id",
    "mailed": "top",
    "sections": "section",
    "lower_is_positive": "",
}


def given(kind: type[Layout | Columns | Settings], options: Options) -> dict[str, Any]:
    """The fields of a class that the options set."""
    values = {field.name: options.get(OPTION_OF.get(field.name, field.name)) for field in fields(kind)}
    return {name: value for name, value in values.items() if value is not None and value is not False and value != ()}


def request_for(files: tuple[File, ...], saved: Choices, options: Options) -> Request:
    """Options override the saved choices."""
    layout, columns = given(Layout, options), given(Columns, options)
    if layout.get("separator") in ("tab", "\\t"):
        layout["separator"] = "\t"
    if options.get("lower_is_positive") and saved.columns.score_class is None:
        columns.setdefault("score_class", "")  # or a probability of the other class would be turned round twice
    layouts = tuple(replace(each, **layout) for each in saved.layouts_for(len(files)))
    return Request(files, Choices(layouts, saved.columns, _settings(saved.settings, options))).with_columns(**columns)


def _settings(saved: Settings, options: Options) -> Settings:
    new = given(Settings, options)
    limits = {name: options[name] for name in get_args(Constraint) if options.get(name) is not None}
    if "value_per_response" in new:
        new.setdefault("value_column", None)
    settings = replace(saved, **new, constraints=saved.constraints | limits)
    if new.keys() & {"cost_fp", "cost_fn"} and None in (settings.cost_fp, settings.cost_fn):
        raise InputError(_("Enter the other cost too: the best threshold depends on how the two compare."), "costs")
    has_value = settings.value_per_response is not None or settings.value_column
    is_campaign = new.keys() & {"cost_per_item", "value_column", "fixed_cost", "budget"}
    if is_campaign and (settings.cost_per_item is None or not has_value):
        raise InputError(_("A campaign needs a cost per item, and what a response earns."), "campaign")
    return settings


def under_its_rule(review: Review, say: Callable[[str], object]) -> Review:
    """For a settings file: a threshold that nobody set is the one that the user's rule chose."""
    own = review.settings.own_rules
    rule = next(iter(own), None)
    settings = review.settings
    for model in review.models:
        if rule and model.name not in settings.thresholds and (cutoff := model.cutoff(rule)):
            settings = settings.with_threshold(model.name, usable(model.sample, cutoff))
            if len(own) > 1:
                say(
                    _(
                        "The settings carry the threshold of the rule {rule} for {model}.",
                        rule=quoted(described(rule).name),
                        model=quoted(model.name),
                    )
                )
    return replace(review, settings=settings)


def no_such_model(review: Review, name: str) -> InputError:
    names = listed(quoted(model.name) for model in review.models)
    return InputError(_("There is no model {name}. The models are {names}.", name=quoted(name), names=names))


def open_review(request: Request, options: Options, say: Callable[[str], object]) -> Review:
    """A saved choice that does not apply is named. One that was given as an option is refused."""
    reading = load(request)
    if reading.review is None:
        raise reading.error or AssertionError
    for note in reading.request.notes:
        if note.about in ("segment", "value_column", "period", *DESIGN_ROLES) and options.get(note.about):
            raise InputError(note.say())
        if not (note.about == "model" and options.get("model") and not reading.review.settings.model):
            say(note.say())
    review = reading.review
    if options.get("model") and not review.settings.model:
        raise no_such_model(review, options["model"])
    if options.get("period") and review.predictions.dates is None:
        raise review.dataset.questions.get("date_order") or InputError(_("A period needs a column of dates."), "date")
    if question := campaign.open_question(review.active):
        raise question
    if review.predictions.classes and options.get("prevalence") and not review.settings.model:
        raise InputError(_("A true share of positives is about one class. Say which."), "model")
    names = tuple(model.name for model in review.models)
    if options.get("lower_is_positive"):
        review = review.changed(lower_is_positive=names)
    if options.get("threshold") is not None:
        review = review.changed(thresholds=dict.fromkeys(names, options["threshold"]))
    return review if review.settings.model else compare.on_best(review)
