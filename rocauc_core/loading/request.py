"""What the user asks for: some files, and the choices made about them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from rocauc_core.errors import quoted
from rocauc_core.i18n import _
from rocauc_core.ingest.readers.files import File
from rocauc_core.settings import Choices, Columns, Layout, Settings

# A label and its positive values.
Outcome = tuple[str | None, tuple[str, ...]]

_ABOUT_THE_LABEL = ("positive", "negative", "left_out", "one_vs_rest", "score_class", "as_is")


@dataclass(frozen=True)
class Note:
    """A choice that was dropped or changed. It is put into words when shown, in the language then in use."""

    about: str  # a field of Layout, Columns or Settings
    say: Callable[[], str]


@dataclass(frozen=True, eq=False)
class Request:
    files: tuple[File, ...]
    choices: Choices = field(default_factory=Choices)
    stand_ins: dict[str, str] = field(default_factory=dict)  # a score, and the column that replaces it if it is missing
    notes: tuple[Note, ...] = ()
    # What was chosen for other labels and outcomes, should the user go back to one.
    by_label: dict[str | None, Columns] = field(default_factory=dict)
    by_outcome: dict[Outcome, Settings] = field(default_factory=dict)

    @property
    def layouts(self) -> tuple[Layout, ...]:
        return self.choices.layouts_for(len(self.files))

    def noting(self, about: str, say: Callable[[], str]) -> "Request":
        return replace(self, notes=(*self.notes, Note(about, say)))

    def with_settings(self, settings: Settings) -> "Request":
        return replace(self, choices=replace(self.choices, settings=settings))

    def with_columns(self, **changes: Any) -> "Request":
        before, after = self.choices.columns, replace(self.choices.columns, **changes)
        gone, came = set(before.scores) - set(after.scores), set(after.scores) - set(before.scores) - {""}
        stand_ins = self.stand_ins | ({gone.pop(): came.pop()} if len(gone) == len(came) == 1 else {})
        return replace(self, choices=replace(self.choices, columns=after), stand_ins=stand_ins)

    def with_other_label(self, label: str, in_use: str | None) -> "Request":
        """Choices of classes belong to one label. They, and a score that had to give way to it, come back with it."""
        now, before = self.choices.columns, self.by_label.get(label, Columns())
        scores = dict.fromkeys(name for name in (*before.scores, *now.scores) if name in (*now.scores, in_use))
        columns = replace(
            now,
            label=label,
            scores=tuple(name for name in scores if name != label),
            **{name: getattr(before, name) for name in _ABOUT_THE_LABEL},
        )
        return replace(self, choices=replace(self.choices, columns=columns), by_label=self.by_label | {in_use: now})

    def with_layout(self, number: int, layout: Layout) -> "Request":
        request, before = self, self.layouts[number]
        if layout.sheet != before.sheet and (row := before.header_row) is not None:
            layout = replace(layout, header_row=None)
            request = self.noting(
                "header_row",
                lambda: _(
                    "Header row {row} was chosen for another sheet. The header of {sheet} is found anew.",
                    row=row,
                    sheet=quoted(layout.sheet or ""),
                ),
            )
        layouts = (*self.layouts[:number], layout, *self.layouts[number + 1 :])
        return replace(request, choices=replace(self.choices, layouts=layouts))

    def with_files(self, files: tuple[File, ...]) -> "Request":
        """More files, or fewer. Each keeps its layout and its id."""
        layouts, ids = dict(zip(self.files, self.layouts, strict=True)), self.choices.columns.ids
        id_of = dict(zip(self.files, ids * len(self.files) if len(ids) == 1 else ids, strict=False))
        ids = tuple(id_of.get(file, "") for file in files)
        choices = Choices(
            tuple(layouts.get(file, Layout()) for file in files),
            replace(self.choices.columns, ids=ids if any(ids) else ()),
            self.choices.settings,
        )
        return replace(self, files=files, choices=choices)
