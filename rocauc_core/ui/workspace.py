"""One visitor's data and choices. They live in the session, and never in a cache that visitors share."""

from dataclasses import dataclass, field, replace
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from rocauc_core.demos import demos
from rocauc_core.exports.settings_file import Saved, read_settings
from rocauc_core.i18n import _
from rocauc_core.ingest.limits import MB
from rocauc_core.ingest.readers.files import File
from rocauc_core.review import ModelReview, Review
from rocauc_core.settings import Columns, Layout
from rocauc_core.ui.intake import Intake

UPLOAD, FIRST_DEMO = "upload", "model_1"

by_session: WeakValueDictionary[str, "Workspace"] = WeakValueDictionary()


@dataclass
class Desk:
    """A data set in use, with everything chosen about it."""

    intake: Intake
    review: Review
    view: dict[str, Any] = field(default_factory=dict)  # choices that only shape the screen


@dataclass
class Workspace:
    language: str
    source: str = FIRST_DEMO
    desks: dict[str, Desk] = field(default_factory=dict)  # the upload stays while a demo is looked at
    pending: Intake | None = None
    pending_source: str = UPLOAD
    saved: Saved | None = None  # a settings file that waits for data to fit it
    messages: list[tuple[str, str]] = field(default_factory=list)  # kind and text, shown once
    uploads: int = 0  # part of every uploader's key: a new key empties it
    wanted_files: dict[str, str] = field(default_factory=dict)  # file name and token
    has_freed_memory: bool = False
    lesson: dict[str, Any] = field(default_factory=dict)

    @property
    def desk(self) -> Desk:
        if self.source not in self.desks:
            demo = demos()[self.source]
            files = tuple(make() for make in demo.files)
            intake = Intake(files, (Layout(),) * len(files), demo.columns, demo.settings, is_confirmed=True).read()
            if intake.error:
                raise intake.error
            self.adopt(intake, self.source)
        return self.desks[self.source]

    @property
    def review(self) -> Review:
        return self.desk.review

    @property
    def model(self) -> ModelReview:
        return self.review.active

    @property
    def intake(self) -> Intake:
        """What the Data page is about."""
        return self.pending or self.desk.intake

    def adopt(self, intake: Intake, source: str) -> None:
        assert intake.dataset is not None
        self.has_freed_memory |= source in self.desks and len(self.desks[source].intake.files[0].data) > MB
        self.desks[source] = Desk(replace(intake, is_confirmed=True), Review(intake.dataset, intake.settings))
        self.source = source

    def confirm(self) -> None:
        if self.pending and self.pending.dataset:
            self.adopt(self.pending, self.pending_source)
            self.pending = None

    def discard_pending(self) -> None:
        self.pending, self.has_freed_memory = None, True

    def show(self, source: str) -> None:
        self.source = source

    def change(self, **settings: Any) -> None:
        """Change settings, unless the data cannot serve them."""
        changed = self.review.changed(**settings)
        if settings.keys() & {"value_column", "segment"}:
            _checked = changed.active.economics, changed.active.segments
        self.desk.review = changed

    def set_threshold(self, threshold: float | None) -> None:
        others = {name: value for name, value in self.review.settings.thresholds.items() if name != self.model.name}
        self.change(thresholds=others if threshold is None else others | {self.model.name: float(threshold)})

    def reverse(self) -> None:
        settings = self.review.settings
        self.desk.review = replace(
            self.review, settings=settings.directed({self.model.name} ^ {*settings.lower_is_positive})
        )

    def set_directions(self, lower: list[str]) -> None:
        """For the data that the Data page is about."""
        if self.pending:
            self.pending = replace(self.pending, settings=self.pending.settings.directed(set(lower)))
        else:
            self.desk.review = replace(self.review, settings=self.review.settings.directed(set(lower)))

    def revise(self, intake: Intake) -> None:
        """Try another reading. The data in use stays until it works."""
        self.pending_source = self.pending_source if self.pending else self.source
        self.pending = intake

    def choose_columns(self, columns: Columns) -> None:
        intake = self.intake
        if not self.pending:
            settings, before = self.review.settings, self.review.dataset.columns
            # A threshold belongs to one model of one data set: it outlives only a change in the choice of models.
            same_data = replace(columns, scores=()) == replace(before, scores=())
            if (columns.label, columns.positive) != (before.label, before.positive):
                settings = replace(settings, prevalence=None)  # it was the share of another class
            intake = replace(intake, settings=settings if same_data else replace(settings, thresholds={}, mailed=None))
        self.revise(intake.with_columns(columns))

    def receive(self, files: list[File], layout: Layout | None = None) -> None:
        """Take uploads: data files, a settings file, or both."""
        data = tuple(file for file in files if not file.name.lower().endswith(".json"))
        for file in files:
            if file not in data:
                self.saved = read_settings(bytes(file.data))
        saved = self.saved or Saved()
        source = UPLOAD if data else self.pending_source if self.pending else self.source
        data = data or self.intake.files
        fits = self.saved is not None
        layouts = (layout,) if layout else saved.layouts_for(len(data))
        self.pending = Intake(data, layouts, saved.columns, saved.settings, fits, fits, is_new=True)
        self.pending_source = source
        if data is not self.desk.intake.files:
            self.saved = None

    def settle(self) -> bool:
        """Read what is pending. True where it has become the data in use."""
        assert self.pending is not None
        intake = self.pending = self.pending.read()
        if intake.dataset and (intake.is_confirmed or (intake.is_new and intake.dataset.is_evident)):
            self.confirm()
            if intake.must_fit:
                self.saved = None
                self.messages.append(("success", _("The saved settings are applied.")))
            return True
        if intake.error and intake.files is self.desk.intake.files and intake.must_fit:
            self.pending = None
            self.messages += [
                ("error", str(intake.error)),
                ("info", _("The settings will be tried on the next file that you upload.")),
            ]
        return False

    def clear(self) -> None:
        self.source, self.desks, self.pending, self.saved = FIRST_DEMO, {}, None, None
        self.lesson, self.has_freed_memory = {}, True


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        speaks_japanese = (st.context.locale or "").lower().startswith("ja")
        st.session_state.workspace = Workspace("ja" if speaks_japanese else "en")
        if context := get_script_run_ctx():
            by_session[context.session_id] = st.session_state.workspace
    current: Workspace = st.session_state.workspace
    return current
