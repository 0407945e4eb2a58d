"""What an operator sets, apart from the limits on files. docs/hosting.md explains each variable."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest.limits import check_environment, from_environment

_SWITCH = dict.fromkeys(("", "on", "true", "yes", "1"), True) | dict.fromkeys(("off", "false", "no", "0"), False)


@dataclass(frozen=True)
class Hosting:
    keep_minutes: int
    is_saving_on: bool
    data_dir: Path
    quota_mb: int | None
    total_quota_mb: int | None
    retention_days: int | None
    session_hours: int
    allowed: frozenset[str] | None  # addresses, and domains that begin with "@"


def hosting() -> Hosting:
    keep, folder = from_environment("ROCAUC_KEEP_MINUTES"), os.environ.get("ROCAUC_DATA_DIR", "").strip()
    if (saving := os.environ.get("ROCAUC_SAVING", "").strip().lower()) not in _SWITCH:
        raise InputError(_("ROCAUC_SAVING is {value}. Set it to on or off.", value=quoted(saving)))
    return Hosting(
        30 if keep is None else keep,
        _SWITCH[saving],
        Path(folder).expanduser().absolute() if folder else user_data_path("rocauc", appauthor=False),
        _positive("ROCAUC_QUOTA_MB"),
        _positive("ROCAUC_TOTAL_QUOTA_MB"),
        _positive("ROCAUC_RETENTION_DAYS"),
        _positive("ROCAUC_SESSION_HOURS") or 12,
        _allowed(os.environ.get("ROCAUC_ALLOWED_EMAILS", "")),
    )


def check_hosting() -> None:
    """A variable that cannot be understood stops the start, and not some visitor's work."""
    check_environment()
    hosting()


def _positive(variable: str) -> int | None:
    """Zero could mean "none" or "no limit", and one reading would delete every review."""
    if (amount := from_environment(variable)) == 0:
        raise InputError(_("{variable} is 0. Set it to 1 or more, or leave it out.", variable=variable))
    return amount


def _allowed(text: str) -> frozenset[str] | None:
    entries = [entry.removeprefix("*") for entry in re.findall(r"[^\s,;]+", text.lower())]
    if odd := [entry for entry in entries if not re.fullmatch(r"([^@]*@)?[\w-]+(\.[\w-]+)+", entry)]:
        raise InputError(_("ROCAUC_ALLOWED_EMAILS holds {value}, which is no address or domain.", value=quoted(odd[0])))
    return frozenset(entry if "@" in entry else f"@{entry}" for entry in entries) if text.strip() else None
