"""Compare: models against each other, and one model across segments."""

import math

import streamlit as st

from rocauc_core.charts.evidence import difference_chart, segment_chart
from rocauc_core.charts.roc import overlay_chart
from rocauc_core.errors import quoted
from rocauc_core.i18n import _
from rocauc_core.metrics.delong import compare_unpaired
from rocauc_core.present import findings, grids
from rocauc_core.present.figures import count
from rocauc_core.ui import component, controls, show
from rocauc_core.ui.navigation import link
from rocauc_core.ui.session import workspace

space = workspace()
review, model = space.review, space.model


def models() -> None:
    with st.spinner(_("Comparing the models…")):
        headline = findings.comparison_headline(review)
    show.lead(headline, findings.too_small(*(each.estimate for each in review.models)))
    show.alert("info", findings.different_rows(review))
    show.alert("info", findings.correction(review))
    left, right = st.columns(2, gap="large")
    with left:
        component.chart(overlay_chart(review), "overlay")
    with right:
        component.chart(difference_chart(review), "differences")
    show.grid(grids.models(review), titled=True)
    if any(findings.below_chance(each) for each in review.models):
        link("data", _("Set each model's direction on the Data page"))
    show.grid(grids.comparisons(review), titled=True)


def catches() -> None:
    others = {other.name: other for other in review.models if other.name != model.name}
    name = controls.view_choice(_("Against"), "against", {name: name for name in others})
    if (found := review.overlap(model, others[name])) is None:
        show.note(_("This needs rows that both models scored."))
        return
    show.note(
        _(
            "Both flag as many as {model} does at its threshold, out of {size}.",
            model=quoted(model.name),
            size=count(found.population),
        )
    )
    st.text(findings.overlap_sentence(model.name, name, found))


def segments() -> None:
    columns = review.dataset.columns
    names = {"": _("None")} | {
        name: name for name in review.dataset.table.columns if name not in (columns.label, columns.count)
    }
    controls.choice(
        _("Break down by"),
        "segment",
        names,
        review.settings.segment or "",
        lambda name: space.change(segment=name or None),
        width=360,
    )
    with st.spinner(_("Working out the segments…")):
        found = model.segments
    if not found:
        show.note(_("Choose a column, such as a region, to see where the model works well and where it does not."))
        return
    defined = {
        grids.segment_name(segment): segment.estimate for segment in found if not math.isnan(segment.estimate.auc)
    }
    show.note(_("For {model}, with the matrix at its threshold.", model=quoted(model.name)))
    if defined:
        component.chart(segment_chart(model, found), "segments")
    show.grid(grids.segment_grid(model, found))
    if len(defined) > 1:
        with st.container(horizontal=True):
            first = controls.view_choice(_("Test this segment"), "segment_a", {name: name for name in defined})
            second = controls.view_choice(
                _("against this one"), "segment_b", {name: name for name in defined if name != first}
            )
        test = compare_unpaired(defined[first], defined[second])
        show.note(findings.verdict(first, second, test))
        show.note(findings.too_small(defined[first], defined[second]))


if len(review.models) > 1:
    models()
    if (part := controls.section(_("What each catches that the other misses"), "catches")).open:
        with part:
            catches()
else:
    show.lead(
        _("There is only one model, so there is nothing to compare it with."),
        _("Choose a second score column or add another file on the Data page, or try the direct mail demo."),
    )
    link("data", _("Data"))
st.subheader(_("Segments"), anchor=False)
segments()
