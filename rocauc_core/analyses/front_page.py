"""The page that a report opens on: the verdict, the decision, two charts, and what needs attention."""

from dataclasses import replace
from functools import partial

from rocauc_core.analyses import campaign, classes, compare, gain, periods, roc, summary, uplift
from rocauc_core.blocks import Blocks, Chart, Drawing
from rocauc_core.i18n import _
from rocauc_core.ingest import words
from rocauc_core.measures import measure
from rocauc_core.review import ModelReview, Review

_HEIGHT = 390
_RESPONSE = words.Vocabulary(
    "response responded responder subscribed purchase purchased bought converted conversion clicked visited joined "
    "donated ordered churn churned 反応 購入 入会 成約 申込 解約"
)


def is_about_mailing(review: Review) -> bool:
    """By what the user set, or else by the label's words. A patient is not mailed."""
    settings, predictions = review.settings, review.predictions
    amounts = (
        settings.mailed,
        settings.list_size,
        settings.cost_per_item,
        settings.value_per_response,
        settings.value_column,
    )
    is_set = any(each is not None for each in amounts) or review.active.has_control
    return is_set or predictions.label in _RESPONSE or predictions.positive in _RESPONSE


def _second_chart(model: ModelReview) -> Chart:
    """The one that bears on this user's decision."""
    if campaign.plan(model):
        return campaign.chart(model)
    if periods.timeline(model):
        return periods.auc_chart(model)
    if is_about_mailing(model.review):
        return (uplift.slider(model) if model.has_control else gain.slider(model)).still()
    return roc.slider(model).still(1)


def _weakest_classes(review: Review) -> Chart:
    weakest = classes.weakest_first(review)[:8]
    rows = [((model.name,), model.estimate.auc, model.estimate.ci) for model in weakest]
    overview = classes.overview(review)
    assert overview is not None
    return compare.interval_chart(
        _("The weakest classes"), _("AUC"), rows, (measure("macro").name, overview.averages["macro"].auc), 0
    )


def _small(drawing: Drawing) -> Chart:
    chart = drawing()
    assert isinstance(chart, Chart)
    return replace(chart, height=_HEIGHT, follows=(), is_half=True)


def blocks(review: Review) -> Blocks:
    model = review.active
    if overview := classes.overview(review):
        yield from classes.headline(review, overview)
        yield " ".join(inference.sentence() for inference in review.dataset.inferences)
        yield from (partial(_small, partial(chart, review)) for chart in (classes.chart, _weakest_classes))
        return
    yield from summary.verdict(model)
    yield from summary.decision(model)
    yield partial(_small, lambda: roc.slider(model).still())
    yield partial(_small, partial(_second_chart, model))
    yield from summary.attention(model)
