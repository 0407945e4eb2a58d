"""Widgets that show a value from the workspace and write changes back. The workspace alone holds state."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from rocauc_core.errors import InputError
from rocauc_core.i18n import _, language, speaking
from rocauc_core.ingest import memory
from rocauc_core.ingest.limits import MB, Limit
from rocauc_core.ingest.readers.files import File
from rocauc_core.settings import LARGEST_AMOUNT
from rocauc_core.ui.workspace import workspace


def guarded(action: Callable[[], object]) -> Callable[[], None]:
    """A callback. Streamlit runs it before the page, so it needs the language, and a place for a refusal."""

    def callback() -> None:
        with speaking(workspace().language):
            try:
                action()
            except InputError as error:
                hint = _("That choice is on the Data page.") if error.choice == "decimal" else ""
                workspace().messages.append(("error", f"{error} {hint}"))

    return callback


def bound(
    widget: Callable[..., Any], label: str, key: str, current: Any, apply: Callable[[Any], object], **options: Any
) -> Any:
    # Writing an unchanged value would wipe out what the user is typing while the page reruns.
    if key not in st.session_state or st.session_state[key] != current:
        st.session_state[key] = current
    return widget(label, key=key, on_change=guarded(lambda: apply(st.session_state[key])), **options)


def choice(
    label: str,
    key: str,
    names: Mapping[Any, str],
    current: Any,
    apply: Callable[[Any], object],
    *,
    widget: Callable[..., Any] | None = None,
    **options: Any,
) -> Any:
    """One of `names`, or several where `current` is a list. Radio buttons render Markdown: no user's text there."""
    if isinstance(current, list):
        widget, current = st.multiselect, [value for value in current if value in names]
    elif current not in names:
        current, options["index"] = None, None
    if widget in (None, st.multiselect):
        options.setdefault("placeholder", _("Choose"))
    # The browser remembers a choice by its wording, so other words need another widget.
    key = f"{key}.{language.get()}.{hash(tuple(names.values()))}"

    def apply_unless_cleared(value: Any) -> None:
        if value is not None:
            apply(value)

    return bound(
        widget or st.selectbox,
        label,
        key,
        current,
        apply_unless_cleared,
        options=list(names),
        format_func=dict(names).get,
        **options,
    )


def number(label: str, key: str, current: float | None, apply: Callable[[Any], object], **options: Any) -> Any:
    options = {"min_value": 0.0, "max_value": float(LARGEST_AMOUNT), "step": 1.0, "format": "%g"} | options
    return bound(st.number_input, label, key, None if current is None else float(current), apply, value=None, **options)


def amount(label: str, setting: str, **options: Any) -> None:
    """A number of the review's settings."""
    space = workspace()
    number(
        label,
        setting,
        getattr(space.review.settings, setting),
        lambda value: space.change(**{setting: value}),
        **options,
    )


def share(label: str, key: str, current: float | None, apply: Callable[[float | None], object], **options: Any) -> None:
    """A share, typed as a percent."""
    shown = None if current is None else float(f"{current * 100:.12g}")
    number(
        label,
        key,
        shown,
        lambda value: apply(None if value is None else float(f"{value / 100:.12g}")),
        max_value=100.0,
        **options,
    )


def switch(label: str, key: str, **options: Any) -> bool:
    """An on-off choice about the screen. It survives page changes, and resets with new data."""
    view = workspace().desk.view
    return bool(bound(st.toggle, label, key, view.get(key, False), lambda value: view.update({key: value}), **options))


def view_choice(label: str, key: str, names: Mapping[Any, str], **options: Any) -> Any:
    view = workspace().desk.view
    current = view[key] if view.get(key) in names else next(iter(names))
    return choice(label, key, names, current, lambda value: view.update({key: value}), **options)


def section(label: str, key: str) -> Any:
    """A folded part of a page. Test `.open` before working anything out for it."""
    view = workspace().desk.view
    widget_key = f"section.{key}.{language.get()}"
    if widget_key not in st.session_state:
        view[f"{key} at first"] = view.get(key, False)

    def remember() -> None:
        view[key] = st.session_state[widget_key]

    return st.expander(label, view.get(f"{key} at first", False), key=widget_key, on_change=remember)


def uploader(
    label: str, name: str, receive: Callable[[list[File]], object], *, several: bool = True, **options: Any
) -> None:
    """Hands uploads over and lets go of them, so that their bytes are held once, by whoever needs them."""
    space = workspace()
    key = f"{name}.{space.uploads}"

    def take() -> None:
        chosen = st.session_state[key]
        uploads = chosen if several else [chosen] if chosen else []
        if not uploads:
            return
        space.uploads += 1
        if (context := get_script_run_ctx()) and (remove := getattr(context.uploaded_file_mgr, "remove_file", None)):
            for upload in uploads:
                remove(context.session_id, upload.file_id)
        receive([File(upload.name, upload.getvalue()) for upload in uploads])

    allowed = min(Limit.UPLOAD_MB.most, st.get_option("server.maxUploadSize"))
    # In steps, so that the widget stays the same while free memory wavers.
    fits = max(1 << max(memory.room() // (2 * MB), 1).bit_length() - 1, 4)
    st.file_uploader(
        label,
        key=key,
        accept_multiple_files=several,
        on_change=guarded(take),
        max_upload_size=min(allowed, fits),
        **options,
    )
    if fits < allowed:
        st.caption(_("The server is short of memory just now, so it takes files up to {size} MB.", size=fits))
