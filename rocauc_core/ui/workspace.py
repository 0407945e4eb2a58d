"""One visitor's data and choices. It knows nothing of Streamlit, and is never shared between visitors."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from rocauc_core.analyses import compare
from rocauc_core.demos import demos
from rocauc_core.i18n import _, speaking
from rocauc_core.ingest.readers.files import File
from rocauc_core.loading import settings as fitting
from rocauc_core.loading.load import Reading, load
from rocauc_core.loading.request import Note, Request
from rocauc_core.review import ModelReview, Review
from rocauc_core.settings import Choices, Columns, Layout, Settings
from rocauc_core.store.reviews import Entry
from rocauc_core.store.settings_file import LARGEST, is_meant_as_settings, read_settings
from rocauc_core.ui.customers import Customers

UPLOAD, FIRST_DEMO = "upload", "model_1"
SAVED = "saved."  # and its id, as the key of a source


@dataclass(frozen=True)
class Stored:
    """A source's place in the store, and its state when it was saved or opened."""

    entry: Entry
    state: object


@dataclass
class Source:
    """A data set in use."""

    reading: Reading
    view: dict[str, Any] = field(default_factory=dict)  # choices that only shape the screen
    customers: Customers = field(default_factory=Customers)
    left_behind: Choices | None = None  # those of the upload that this one replaced, on offer
    name: str | None = None  # to save it under
    stored: Stored | None = None
    demo: str | None = None  # which it stays, also once saved

    @property
    def files(self) -> tuple[File, ...]:
        return (*self.reading.request.files, *filter(None, [self.customers.file]))

    @property
    def state(self) -> object:
        """Opening a folded section is no change to warn of, so the view is left out."""
        request, customers = self.reading.request, self.customers
        return request.files, request.choices, replace(customers, table=None)

    @property
    def has_changes(self) -> bool:
        return self.stored is None or self.stored.state != self.state


@dataclass(frozen=True)
class Draft:
    """Another reading. The data in use stays until it works."""

    source: str  # where it will go
    request: Request
    revises: str | None = None  # the source that it started from; None for new data
    last_try: Reading | None = None
    is_tried: bool = False
    arrives: Callable[[Reading], Source] | None = None  # where it brings more than its reading


def _starting(reading: Reading, revised: Source | None = None) -> Reading:
    """On the best model or, in another reading of the same data, on the one that was in use."""
    if not (review := reading.review) or not review.has_rivals:
        return reading
    before = revised.reading.review.active.name if revised and revised.reading.review else None
    is_there = before in [model.name for model in review.models]
    return replace(reading, review=replace(review, start=before) if is_there else compare.on_best(review))


@dataclass
class Workspace:
    language: str = "en"
    shown: str = FIRST_DEMO
    sources: dict[str, Source] = field(default_factory=dict)  # the upload stays while a demo is looked at
    draft: Draft | None = None
    saved: Choices | None = None  # a settings file that waits for data to fit it
    lesson: dict[str, Any] = field(default_factory=dict)

    @property
    def source(self) -> Source:
        if self.shown not in self.sources:
            demo = demos()[self.shown]
            reading = load(Request(tuple(make() for make in demo.files), Choices((), demo.columns, demo.settings)))
            if reading.error:
                raise reading.error
            self.sources[self.shown] = Source(_starting(reading), name=demo.title, demo=self.shown)
        return self.sources[self.shown]

    @property
    def review(self) -> Review:
        assert self.source.reading.review is not None
        return self.source.reading.review

    @property
    def model(self) -> ModelReview:
        return self.review.active

    @property
    def own_sources(self) -> dict[str, Source]:
        return {key: source for key, source in self.sources.items() if key not in demos()}

    @property
    def reading(self) -> Reading:
        """What the Data page is about."""
        if self.draft is None:
            return self.source.reading
        return replace(self.draft.last_try or Reading(self.draft.request), request=self.draft.request)

    def show(self, source: str) -> None:
        """A slow page may still offer data that has been cleared."""
        if source in self.sources or source in demos():
            self.shown = source

    def speak(self, language: str) -> None:
        self.language = language
        if self.draft:  # tried again, so that its error is worded anew
            with speaking(language):
                self.settle()

    def clear(self) -> None:
        self.shown, self.sources, self.draft, self.saved, self.lesson = FIRST_DEMO, {}, None, None, {}

    def copy(self) -> "Workspace":
        """The data is shared, since it never changes."""
        sources = {key: replace(source, view=dict(source.view)) for key, source in self.sources.items()}
        return replace(self, sources=sources, lesson=dict(self.lesson))

    @property
    def size(self) -> int:
        """About how many bytes it holds."""
        readings = [source.reading for source in list(self.sources.values())] + [self.reading] * bool(self.draft)
        scores = sum(len(model.scores) for each in readings if each.review for model in each.review.predictions.models)
        return sum(len(file.data) for each in readings for file in each.request.files) + 40 * scores

    # Saved reviews.

    @property
    def saved_id(self) -> str | None:
        """Of the review on screen, or on its way there."""
        key = self.draft.source if self.draft else self.shown
        return key.removeprefix(SAVED) if key.startswith(SAVED) else None

    @property
    def has_unsaved_data(self) -> bool:
        """Beside the saved review on screen, if there is one."""
        keys = [*self.own_sources, *([self.draft.source] if self.draft else [])]
        return any(key != f"{SAVED}{self.saved_id}" for key in keys)

    def keep_as(self, source: Source, entry: Entry) -> None:
        """The data in use, once saved, no longer gives way to the next upload."""
        key = SAVED + entry.id
        if self.draft and self.draft.revises == self.shown:
            self.draft = replace(self.draft, source=key, revises=key)
        del self.sources[self.shown]
        self.sources[key], self.shown = replace(source, name=entry.name, stored=Stored(entry, source.state)), key
        self._let_go_of_saved()

    def follow_store(self, review: str, entry: Entry | None) -> None:
        """A review that was renamed or deleted stays open, with its new name or as unsaved work."""
        if (source := self.sources.get(SAVED + review)) and (stored := source.stored):
            if entry and entry.name != stored.entry.name:
                source.name, source.stored = entry.name, replace(stored, entry=replace(stored.entry, name=entry.name))
            source.stored = source.stored if entry else None

    def _let_go_of_saved(self) -> None:
        """Those that are not on screen can be opened again, and need no memory."""
        in_use = self.shown, self.draft and self.draft.revises
        self.sources = {key: each for key, each in self.sources.items() if key in in_use or each.has_changes}

    # Settings of the data in use.

    def change(self, **changes: Any) -> None:
        """Change settings, unless the data cannot serve them."""
        for name in changes:
            fitting.check(self.review.changed(**changes), name)
        self._adjust(lambda settings: replace(settings, **changes))

    def choose_model(self, name: str) -> None:
        """Each class of several has a true share of its own."""
        before, settings = self.model.name, self.review.settings
        if self.review.predictions.classes and name != before:
            request = replace(self.source.reading.request, notes=())
            label = self.review.predictions.label
            shares = request.with_settings(Settings(prevalence=settings.prevalence))
            shares = fitting.for_outcome(shares, (label, (before,)), (label, (name,)))
            self.source.reading = replace(self.source.reading, request=shares.with_settings(settings))
            self.change(prevalence=shares.choices.settings.prevalence)
        self.change(model=name)

    def set_threshold(self, threshold: float | None) -> None:
        name = self.model.name
        self._adjust(lambda settings: settings.with_threshold(name, threshold))

    def set_directions(self, lower: set[str]) -> None:
        self._adjust(lambda settings: settings.directed(lower))

    def reverse(self) -> None:
        self.set_directions({self.model.name} ^ {*self.review.settings.lower_is_positive})

    def _adjust(self, change: Callable[[Settings], Settings]) -> None:
        reading, settings = self.source.reading, change(self.review.settings)
        review = replace(self.review, settings=settings)
        self.source.reading = replace(reading, request=reading.request.with_settings(settings), review=review)
        if (draft := self.draft) and draft.revises == self.shown:  # or it would bring the old settings back
            self.draft = replace(draft, request=draft.request.with_settings(change(draft.request.choices.settings)))

    # Other data, or another reading of the same.

    def receive(self, files: list[File], layout: Layout | None = None) -> None:
        """Take uploads: data files, a settings file, or both."""
        starts = {file: bytes(file.data[: LARGEST + 1]) for file in files}
        data = tuple(file for file in files if not is_meant_as_settings(file.name, starts[file]))
        for file in files:
            if file not in data:
                self.saved = read_settings(starts[file])
        if data:
            choices = self.saved or Choices()
            self.draft = Draft(UPLOAD, Request(data, replace(choices, layouts=(layout,)) if layout else choices))
        elif self.saved and (self.draft or self.shown in self.own_sources):
            self.apply(self.saved)

    def apply(self, choices: Choices) -> None:
        """Put other choices in the place of all those made so far."""
        draft = self.draft or Draft(self.shown, self.source.reading.request)
        self.draft = Draft(draft.source, Request(draft.request.files, choices), None, self.reading)

    def choose_columns(self, **changes: Any) -> None:
        reading, request = self.reading, self._next_request()
        in_use = request.choices.columns.label or reading.columns.label
        # A column that stands in for a missing label is the same label, with the same classes.
        if changes.get("label", in_use) != in_use and reading.table and in_use in reading.table.columns:
            request = request.with_other_label(changes["label"], in_use)
        self._revise(request.with_columns(**changes))

    def choose_layout(self, number: int, layout: Layout) -> None:
        self._revise(self._next_request().with_layout(number, layout))

    def choose_files(self, files: tuple[File, ...]) -> None:
        self._revise(self._next_request().with_files(files))
        if self.draft and self.draft.source in demos():  # the demo stays as it is, and so does the upload
            self.draft = replace(self.draft, source=f"{self.draft.source}+")

    def _next_request(self) -> Request:
        return self.draft.request if self.draft else replace(self.source.reading.request, notes=())

    def _revise(self, request: Request) -> None:
        self.draft = replace(self.draft or Draft(self.shown, request, self.shown), request=request, is_tried=False)

    def drop_settings(self) -> None:
        self.saved = None
        self.apply(Choices())

    def discard(self) -> None:
        self.draft = self.saved = None

    def settle(self) -> None:
        """Try the draft. If it works, it becomes the data in use."""
        draft = self.draft
        assert draft is not None
        revised = self.sources[draft.revises] if draft.revises else None
        reading = load(draft.request, revised.reading if revised else None, draft.last_try)
        if self.draft is not draft:  # a later run of the page has cleared, replaced or settled it meanwhile
            return
        if reading.error:
            self.draft = replace(draft, request=reading.request, last_try=reading, is_tried=True)
            return
        reading = _starting(reading, revised)
        if draft.arrives:
            self.sources[draft.source] = draft.arrives(reading)
        elif revised:
            self.sources[draft.source] = replace(revised, reading=reading, view=dict(revised.view))
        else:
            if self.saved:
                applied = Note("settings", lambda: _("The saved settings are applied."))
                reading = replace(reading, request=replace(reading.request, notes=(applied, *reading.request.notes)))
            self.sources[draft.source] = self._replacing(self.sources.get(draft.source), reading)
            self.saved = None
        self.shown, self.draft = draft.source, None
        self._let_go_of_saved()

    def _replacing(self, old: Source | None, reading: Reading) -> Source:
        if old is None:
            return Source(reading)
        before = old.reading.request.choices
        is_offered = reading.request.choices.settings == Settings() and self.saved is None
        has_choices = (before.columns, before.settings) != (Columns(), Settings())
        source = Source(reading, customers=old.customers, left_behind=before if is_offered and has_choices else None)
        return replace(source, name=old.name, stored=old.stored, demo=old.demo) if old.stored or old.demo else source

    def note(self, say: Callable[[], str]) -> None:
        """Something to tell about the data that is coming, or else about that in use."""
        if self.draft:
            self.draft = replace(self.draft, request=self.draft.request.noting("store", say))
        else:
            self.source.reading = replace(self.source.reading, request=self.source.reading.request.noting("store", say))

    def dismiss_notes(self) -> None:
        source = self.source
        source.reading = replace(source.reading, request=replace(source.reading.request, notes=()))
        source.left_behind = None
