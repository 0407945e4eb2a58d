"""The sidebar: where the data comes from, what is in use, and the language."""

import streamlit as st

from rocauc_core.demos import demos, sample_file
from rocauc_core.i18n import LANGUAGES, _
from rocauc_core.ui import controls, show
from rocauc_core.ui.workspace import UPLOAD, Workspace


def sidebar(space: Workspace, *, signed_in: bool) -> None:
    with st.sidebar:
        _source(space)
        _in_use(space)
        with st.container(horizontal=True, vertical_alignment="center"):
            controls.bound(
                st.segmented_control,
                _("Language"),
                "language",
                space.language,
                lambda code: setattr(space, "language", code),
                options=list(LANGUAGES),
                format_func=LANGUAGES.get,
                required=True,
                label_visibility="collapsed",
            )
            if UPLOAD in space.desks or space.pending:
                st.button(
                    _("Clear data"),
                    on_click=space.clear,
                    type="tertiary",
                    help=_("Remove your files from the server now."),
                )
            if signed_in:
                st.button(_("Sign out"), on_click=st.logout, type="tertiary")


def _source(space: Workspace) -> None:
    every = demos()
    names = {key: demo.title for key, demo in every.items()}
    if UPLOAD in space.desks:
        names = {UPLOAD: _("Your file: {name}", name=space.desks[UPLOAD].review.dataset.table.name)} | names
    with st.container(gap="xsmall"):
        controls.choice(_("Data set"), "source", names, space.source, space.show)
        show.note(every[space.source].about if space.source in every else None)
    with st.container(gap=None):
        controls.uploader(
            _("Upload your predictions"),
            "upload",
            space.receive,
            help=_(
                "CSV, TSV, text, gzip, Excel or Parquet, with a column of true outcomes and a column of scores. "
                "Choose several files to join them, or add a saved settings file. To paste cells, go to the Data page."
            ),
        )
        show.download(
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
        _("Positive class"): review.predictions.positive,
    }
    if len(review.models) > 1:
        names = {model.name: model.name for model in review.models}
        controls.choice(_("Model"), "model", names, review.active.name, lambda name: space.change(model=name))
    else:
        facts[_("Model")] = review.active.name
    columns = review.dataset.columns
    show.facts(
        facts
        | {name: column for name, column in ((_("Count"), columns.count), (_("Weight"), columns.weight)) if column}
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
