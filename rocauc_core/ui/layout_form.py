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

Outcome = Table | InputError | None  # of reading the file


def sheet_choice(key: str, chosen: Layout, outcome: Outcome, apply: Callable[[Layout], object]) -> None:
    if outcome and outcome.sheets:
        names, current = {name: name for name in outcome.sheets}, _shown(chosen, outcome).sheet
        controls.choice(
            _("Sheet"), f"sheet.{key}", names, current, lambda name: apply(replace(chosen, sheet=name)), width=320
        )


def layout_form(key: str, chosen: Layout, outcome: Outcome, apply: Callable[[Layout], object]) -> None:
    shown, is_workbook = _shown(chosen, outcome), bool(outcome and outcome.sheets)
    is_text = shown.separator or not (isinstance(outcome, Table) or is_workbook)

    def change(name: str, value: Any) -> None:
        apply(replace(chosen, **{name: value}))

    def choose(label: str, name: str, names: dict[str, str]) -> None:
        current = getattr(shown, name)
        names = names if current in (None, *names) else names | {current: current}
        controls.choice(label, f"{name}.{key}", names, current, partial(change, name), placeholder=_("Automatic"))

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
    if is_text or is_workbook:
        controls.number(
            _("Header row"),
            f"header_row.{key}",
            shown.header_row,
            partial(change, "header_row"),
            whole=True,
            help=_("The line that holds the column names, or 0 if there is none."),
            placeholder=_("Automatic"),
        )


def _shown(chosen: Layout, outcome: Outcome) -> Layout:
    return outcome.reading if isinstance(outcome, Table) else chosen


def decimal_choice(key: str, current: DecimalMark | None, apply: Callable[[DecimalMark | None], object]) -> None:
    marks = {"": _("Automatic"), ".": _("Point (1.5)"), ",": _("Comma (1,5)")}
    controls.choice(_("Decimal mark"), f"decimal.{key}", marks, current or "", lambda mark: apply(mark or None))
