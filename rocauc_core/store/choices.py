"""Every choice of a saved review, as JSON. This is part of the store's format."""

from dataclasses import dataclass, field

import msgspec

from rocauc_core.ingest.readers.files import File
from rocauc_core.settings import Choices, Columns, Layout
from rocauc_core.store.settings_file import read_settings


@dataclass(frozen=True)
class ListChoices:
    """For the mailing list. Its file of new customers, if it has one, is the review's last."""

    has_file: bool = False
    layout: Layout = field(default_factory=Layout)
    columns: Columns = field(default_factory=Columns)
    top: int | None = None
    hold_out: float | None = None


@dataclass(frozen=True)
class SavedChoices:
    settings: str  # a settings file, which has a version and migrations of its own
    mailing: ListChoices
    view: dict[str, str | bool]
    demo: str | None = None

    @classmethod
    def read(cls, data: bytes) -> "SavedChoices":
        return msgspec.json.decode(data, type=cls)

    def written(self) -> bytes:
        return msgspec.json.encode(self)

    @property
    def choices(self) -> Choices:
        return read_settings(self.settings.encode())

    def without_list_file(self, files: tuple[File, ...]) -> tuple[File, ...]:
        return files[: len(files) - self.mailing.has_file]
