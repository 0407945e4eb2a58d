"""The sidebar: where the data comes from, what is in use, and the language."""

import streamlit as st

from rocauc_core.demos import demos, sample_file
from rocauc_core.i18n import LANGUAGES, _
from rocauc_core.server import visits
from rocauc_core.ui import controls, downloads, notices, show
from rocauc_core.ui.session import Session
from rocauc_core.ui.workspace import Workspace


def sidebar(tab: Session, refusals: list[str]) -> None:
    space = tab.workspace
    with st.sidebar, st.container(gap="xsmall"):
        _source(space)
        _upload(space, refusals)
        _in_use(space)
        with st.container(horizontal=True, vertical_alignment="center"):
            controls.bound(
                st.segmented_control,
                _("Language"),
                "language",
                space.language,
                space.speak,
                options=list(LANGUAGES),
                default=space.language,
                format_func=LANGUAGES.get,
                required=True,
                label_visibility="collapsed",
            )
            if space.own_sources or space.draft or any(each.customers.file for each in space.sources.values()):
                about = _("Remove this tab's data from the server now. What you have saved stays.")
                st.button(_("Clear data"), on_click=tab.visit.clear, type="tertiary", help=about)
            if tab.visit.visitor.person:
                st.button(_("Sign out"), on_click=lambda: _sign_out(tab), type="tertiary")


def _sign_out(tab: Session) -> None:
    visits.sign_out(tab.visit.visitor)
    st.logout()


def _source(space: Workspace) -> None:
    every = demos()
    names = {
        key: _("Saved: {name}", name=source.stored.entry.name)
        if source.stored
        else _("Your file: {name}", name=" + ".join(file.name for file in source.reading.request.files))
        for key, source in space.own_sources.items()
    }
    names = {key: name + " (2)" * (name in list(names.values())[:at]) for at, (key, name) in enumerate(names.items())}
    names |= {key: demo.title for key, demo in every.items()}
    with st.container(gap="xsmall"):
        controls.choice(_("Data set"), "source", names, space.shown, space.show)
        if demo := every.get(space.source.demo or ""):
            show.note(demo.about if space.shown in every else f"{_('Demo')}: {demo.title}. {demo.about}")


def _upload(space: Workspace, refusals: list[str]) -> None:
    with st.container(gap=None):
        controls.uploader(
            _("Upload your predictions"),
            "upload",
            space.receive,
            help=_(
                "CSV, text, Excel, Parquet or JSON, also zipped, with a column of true outcomes and a column of "
                "scores. Choose several files to join them, or add a saved settings file. To paste cells, go to the "
                "Data page."
            ),
        )
        with st.container(key="narrow_only"):  # on a phone, the open sidebar covers the page and its messages
            for text in refusals:
                show.alert("error", text)
            if space.draft:
                show.alert(*notices.waiting_data(space))
        downloads.button(
            _("Download a sample CSV"),
            "sample.csv",
            lambda: bytes(sample_file().data),
            type="tertiary",
            icon=":material/download:",
        )


def _in_use(space: Workspace) -> None:
    review = space.review
    facts = {
        _("File"): review.dataset.table.name,
        _("Label"): review.predictions.label,
    }
    if not review.predictions.classes:
        facts[_("Positive class")] = review.predictions.positive
    if len(review.models) > 1:
        names, label = (
            {model.name: model.name for model in review.models},
            _("Model") if review.has_rivals else _("Positive class"),
        )
        controls.choice(label, "model", names, review.active.name, space.choose_model)
    else:
        facts[_("Model")] = review.active.name
    columns = review.dataset.columns
    show.facts(
        facts
        | {
            name: column
            for name, column in (
                (_("Count"), columns.count),
                (_("Weight"), columns.weight),
                (_("Control"), columns.control),
            )
            if column
        }
    )
    with st.expander(_("True share of positives")):
        controls.share(
            _("Share in the real population (%)"),
            "prevalence",
            review.settings.prevalence,
            lambda share: space.change(prevalence=share),
            placeholder=f"{100 * review.active.sample.prevalence:.4g}",
            help=_("Set this if the file holds a different share of positives than real life, as after down-sampling."),
        )
