"""The settings file: enough to repeat a review on next month's data."""

from dataclasses import dataclass, field, replace

import msgspec

from rocauc_core.errors import InputError, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest.table import Table
from rocauc_core.review import Review
from rocauc_core.settings import Columns, Layout, Settings

FORMAT_VERSION = 1
LARGEST = 2**20


@dataclass(frozen=True)
class Saved:
    format_version: int = FORMAT_VERSION
    layouts: tuple[Layout, ...] = ()  # one for all files, or one for each
    columns: Columns = field(default_factory=Columns)
    settings: Settings = field(default_factory=Settings)

    def layouts_for(self, files: int) -> tuple[Layout, ...]:
        return self.layouts if len(self.layouts) == files else (self.layouts[:1] or (Layout(),)) * files


class _Version(msgspec.Struct):
    format_version: int


def write_settings(review: Review, layouts: tuple[Layout, ...]) -> bytes:
    """Thresholds are written even where they are the default, which other data would move."""
    thresholds = {model.name: model.threshold for model in review.models}
    settings = replace(review.settings, model=review.active.name, thresholds=thresholds)
    saved = Saved(FORMAT_VERSION, layouts, review.dataset.columns, settings)
    return msgspec.json.format(msgspec.json.encode(saved)) + b"\n"


def read_settings(data: bytes) -> Saved:
    if len(data) > LARGEST:
        raise InputError(_("This is not a settings file: it is larger than 1 MB."))
    try:
        text = data.decode("utf-8-sig")
        if (version := msgspec.json.decode(text, type=_Version).format_version) != FORMAT_VERSION:
            raise InputError(
                _("This settings file has format version {version}, which needs a newer rocauc.", version=version)
            )
        saved = msgspec.json.decode(text, type=Saved)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(_("This is not a valid settings file: {detail}", detail=error)) from error
    if unknown := _unknown_names(msgspec.json.decode(text), msgspec.to_builtins(saved)):
        raise InputError(_("The settings file has unknown entries: {names}.", names=listed(map(quoted, unknown))))
    return saved


def _unknown_names(given: object, known: object) -> list[str]:
    """A mistyped name would otherwise be ignored in silence."""
    if not (isinstance(given, dict) and isinstance(known, dict)):
        return []
    return [
        found
        for name, value in given.items()
        for found in (_unknown_names(value, known[name]) if name in known else [name])
    ]


def fit_to(table: Table, columns: Columns, settings: Settings) -> Settings:
    """The settings under this table's spelling of its columns. Every column that it lacks is named at once."""
    found, missing = {}, []
    wanted = columns.label, *columns.scores, columns.count, columns.weight, settings.value_column, settings.segment
    for name in filter(None, wanted):
        try:
            found[name] = table.columns[table.find(name)]
        except InputError:
            missing.append(name)
    if missing:
        raise InputError(
            _(
                "The settings do not fit this file. Missing columns: {missing}. The file has {names}.",
                missing=listed(map(quoted, missing)),
                names=listed(map(quoted, table.columns), 30),
            )
        )
    return replace(
        settings,
        model=found.get(settings.model or ""),
        lower_is_positive=tuple(found.get(name, name) for name in settings.lower_is_positive),
        thresholds={found.get(name, name): value for name, value in settings.thresholds.items()},
        value_column=found.get(settings.value_column or ""),
        segment=found.get(settings.segment or ""),
    )
