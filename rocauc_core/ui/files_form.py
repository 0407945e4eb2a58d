"""The Data page's form for files: which there are, how they belong together, and how each is read."""

from contextlib import suppress
from functools import partial

import streamlit as st

from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest.columns.ids import id_columns
from rocauc_core.loading.load import Reading
from rocauc_core.ui import controls, show
from rocauc_core.ui.layout_form import decimal_choice, layout_form, sheet_choice
from rocauc_core.ui.workspace import Workspace


def combination(space: Workspace) -> None:
    reading = space.reading
    parts, chosen = reading.parts, reading.request.choices.columns
    way = reading.columns.combine
    ways = {
        "id": _("Match rows by an id"),
        "separate": _("Different data sets"),
        "parts": _("Parts: training, test or later rows"),
        "position": _("Pair rows by their position"),
    }
    controls.choice(
        _("How do the files belong together?"),
        "combine",
        ways,
        way,
        lambda way: space.choose_columns(combine=way, ids=chosen.ids or ("",) * len(parts) * (way == "id")),
        widget=st.radio,
        horizontal=True,
    )
    if way != "id":
        return
    own = list(chosen.ids) if len(chosen.ids) == len(parts) else [""] * len(parts)
    shown = own
    with suppress(InputError):
        shown = [part.columns[column] for part, column in zip(parts, id_columns(parts, chosen.ids), strict=True)]

    def change(number: int, name: str) -> None:
        space.choose_columns(ids=(*own[:number], name, *own[number + 1 :]))

    for number, (part, column) in enumerate(zip(parts, st.columns(len(parts)), strict=True)):
        with column:
            label, names = _("Id column of file {number}", number=number + 1), {name: name for name in part.columns}
            controls.choice(label, f"id.{number}", names, shown[number], partial(change, number))
            show.note(quoted(part.name))


def files(space: Workspace) -> None:
    """What is asked of every workbook, or of a file among several."""
    request = space.reading.request
    for number, (file, layout) in enumerate(zip(request.files, request.layouts, strict=True)):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if len(request.files) > 1:
                st.text(file.name)
                others = (*request.files[:number], *request.files[number + 1 :])
                remove = partial(space.choose_files, others)
                controls.button(_("Remove"), remove, key=f"remove.{number}", type="tertiary", icon=":material/close:")
            sheet_choice(str(number), layout, space.reading.outcome_for(number), partial(space.choose_layout, number))


def layouts(space: Workspace) -> None:
    reading = space.reading
    request = reading.request
    with controls.section(_("Encoding, separator, header row and decimal mark"), "layout", is_open=_in_doubt(reading)):
        for number, (file, layout) in enumerate(zip(request.files, request.layouts, strict=True)):
            show.note(quoted(file.name) if len(request.files) > 1 else None)
            with st.container(horizontal=True):
                layout_form(str(number), layout, reading.outcome_for(number), partial(space.choose_layout, number))
                if number == 0:
                    mark = request.choices.columns.decimal
                    decimal_choice("data", mark, lambda mark: space.choose_columns(decimal=mark))


def _in_doubt(reading: Reading) -> bool:
    """No detector can always tell the two older encodings apart."""
    if reading.error and reading.error.choice in ("encoding", "header", "decimal"):
        return True
    return any(part.reading.encoding in ("cp932", "cp1252") for part in reading.parts)
