"""The settings file: enough to repeat a review on next month's data."""

import re
from dataclasses import replace
from pathlib import Path

import msgspec

from rocauc_core.errors import InputError, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.review import Review
from rocauc_core.settings import Choices, Layout

FORMAT_VERSION = 2
LARGEST = 2**20


def is_meant_as_settings(name: str, data: bytes) -> bool:
    """Tells it from predictions in JSON, which are records."""
    start = data[:LARGEST].removeprefix(b"\xef\xbb\xbf").lstrip()
    return start.startswith(b"{") and (
        bool(re.search(rb'"(format_version|layouts|settings)"\s*:', start))
        if name.lower().endswith(".json")
        else bool(re.match(rb'\{\s*"format_version"', start))
    )


def write_settings(review: Review, layouts: tuple[Layout, ...]) -> bytes:
    """Columns and thresholds are written even where they were only suggested, since other data would move them."""
    thresholds = review.settings.thresholds | {model.name: model.threshold for model in review.models}
    settings = replace(review.settings, model=review.active.name, thresholds=thresholds)
    entries = msgspec.to_builtins(Choices(layouts, review.dataset.columns, settings))
    return msgspec.json.format(msgspec.json.encode({"format_version": FORMAT_VERSION} | entries)) + b"\n"


def settings_at(path: Path | None) -> Choices:
    if path is None:
        return Choices()
    with path.open("rb") as file:
        return read_settings(file.read(LARGEST + 1))


def read_settings(data: bytes) -> Choices:
    if len(data) > LARGEST:
        raise InputError(_("This is not a settings file: it is larger than 1 MB."))
    try:
        entries = msgspec.json.decode(data.decode("utf-8-sig"), type=dict[str, object])
        _check_kind(entries)
        version = entries.pop("format_version")
        choices = msgspec.convert(entries, Choices)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(_("This is not a valid settings file: {detail}", detail=error)) from error
    if unknown := _unknown_names(entries, msgspec.to_builtins(choices)):
        raise InputError(_("The settings file has unknown entries: {names}.", names=listed(map(quoted, unknown))))
    return _from_format_1(choices) if version == 1 else choices


def _from_format_1(choices: Choices) -> Choices:
    """It knew no conversion of scores, so a probability of the other class was reversed instead."""
    if choices.settings.lower_is_positive and choices.columns.score_class is None:
        return replace(choices, columns=replace(choices.columns, score_class=""))
    return choices


def _check_kind(entries: dict[str, object]) -> None:
    if "models" in entries:
        raise InputError(_("This file holds the results of a review, not its settings. Use the settings file instead."))
    version = entries.get("format_version")
    if not isinstance(version, int) or version < 1:
        raise InputError(_("This is not a valid settings file: it has no format_version."))
    if version > FORMAT_VERSION:
        raise InputError(
            _("This settings file has format version {version}, which needs a newer rocauc.", version=version)
        )


def _unknown_names(given: object, known: object) -> list[str]:
    """A mistyped name would otherwise be ignored in silence."""
    if isinstance(given, list) and isinstance(known, list | tuple):
        return [found for pair in zip(given, known, strict=True) for found in _unknown_names(*pair)]
    if not (isinstance(given, dict) and isinstance(known, dict)):
        return []
    return [
        found
        for name, value in given.items()
        for found in (_unknown_names(value, known[name]) if name in known else [name])
    ]
