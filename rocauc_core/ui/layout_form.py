"""What was understood about a file, with a way to correct each part."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from rocauc_core.errors import InputError
from rocauc_core.i18n import _
from rocauc_core.ingest.table import Table
from rocauc_core.settings import DecimalMark, Layout
from rocauc_core.ui import controls


def layout_form(
    key: str, chosen: Layout, outcome: Table | InputError | None, apply: Callable[[Layout], object]
) -> None:
    shown = outcome.reading if isinstance(outcome, Table) else chosen
    sheets = outcome.sheets if outcome else ()
    is_text = shown.encoding or not (isinstance(outcome, Table) or sheets)

    def change(name: str, value: Any) -> None:
        value = int(value) if isinstance(value, float) else value
        apply(replace(chosen, **{name: value}))

    def choose(label: str, name: str, names: dict[str, str]) -> None:
        current = getattr(shown, name)
        names = names if current in (None, *names) else names | {current: current}
        controls.choice(label, f"{name}.{key}", names, current, partial(change, name), placeholder=_("Automatic"))

    if sheets:
        choose(_("Sheet"), "sheet", {name: name for name in sheets})
    if is_text:
        encodings = {
            "utf-8": "UTF-8",
            "utf-16": "UTF-16",
            "cp932": _("Japanese (cp932)"),
            "cp1252": _("Western (cp1252)"),
        }
        choose(_("Encoding"), "encoding", encodings)
        separators = {",": _("Comma"), ";": _("Semicolon"), "\t": _("Tab"), "|": _("Vertical bar"), " ": _("Space")}
        choose(_("Separator"), "separator", separators)
    if is_text or sheets:
        controls.number(
            _("Header row"),
            f"header_row.{key}",
            shown.header_row,
            partial(change, "header_row"),
            help=_("The line that holds the column names, or 0 if there is none."),
            placeholder=_("Automatic"),
        )


def decimal_choice(key: str, current: DecimalMark | None, apply: Callable[[DecimalMark | None], object]) -> None:
    marks = {"": _("Automatic"), ".": _("Point (1.5)"), ",": _("Comma (1,5)")}
    controls.choice(_("Decimal mark"), f"decimal.{key}", marks, current or "", lambda mark: apply(mark or None))
