"""Widgets that show a value from the workspace and write changes back. The workspace alone holds state."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from rocauc_core.errors import InputError
from rocauc_core.formatting import exact
from rocauc_core.i18n import _, language, speaking
from rocauc_core.ingest import memory
from rocauc_core.ingest.limits import MB, Limit
from rocauc_core.ingest.readers.files import File
from rocauc_core.server import internals
from rocauc_core.ui.session import session, workspace
from rocauc_core.ui.typed import typed_number


def guarded(action: Callable[[], object]) -> Callable[[], None]:
    """A callback. Streamlit runs it before the page, so it needs the language, and a place for a refusal."""

    def callback() -> None:
        with speaking(workspace().language):
            try:
                action()
            except InputError as error:
                hint = _("That choice is on the Data page.") if error.choice == "decimal" else ""
                session().refusals.append(f"{error} {hint}".strip())

    return callback


def button(label: str, action: Callable[[], object], **options: Any) -> None:
    """Streamlit calls back in no set order, so the action waits for any value that was typed just before the click."""
    st.button(label, on_click=session().clicks.append, args=(guarded(action),), **options)


def bound(
    widget: Callable[..., Any], label: str, key: str, current: Any, apply: Callable[[Any], object], **options: Any
) -> Any:
    """`options` must give `current` as the default too: a widget that the browser draws anew starts from that."""
    # Writing an unchanged value would wipe out what the user is typing while the page reruns.
    if key not in st.session_state or st.session_state[key] != current:
        st.session_state[key] = current

    def apply_if_changed() -> None:
        """A page that lags behind sends the values of widgets that are gone, and Streamlit takes them for changes."""
        nonlocal current
        if st.session_state[key] != current:
            apply(current := st.session_state[key])

    return widget(label, key=key, on_change=guarded(apply_if_changed), **options)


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
        options |= {"selection_mode": "multi"} if widget else {}
        widget, current = widget or st.multiselect, [value for value in current if value in names]
    elif current not in names:
        current = None
    if widget in (None, st.multiselect):
        options.setdefault("placeholder", _("Choose"))
    if widget in (None, st.radio):
        options["index"] = None if current is None else list(names).index(current)
    else:
        options["default"] = current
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


def number(
    label: str, key: str, current: float | None, apply: Callable[[Any], object], *, whole: bool = False, **options: Any
) -> None:
    def take(typed: str) -> None:
        try:
            value = typed_number(typed, st.context.locale, whole=whole)
        except InputError as error:
            raise InputError(f"{label}: {error}") from error
        apply(int(value) if whole and value is not None else value)

    text(label, key, "" if current is None else exact(current), take, **options)


def text(label: str, key: str, current: str, apply: Callable[[str], object], **options: Any) -> None:
    bound(st.text_input, label, key, current, apply, value=current, autocomplete="off", **options)


def menu(label: str, key: str, actions: Mapping[str, Callable[[], object]]) -> None:
    st.menu_button(label, list(actions), key=key, on_click=guarded(lambda: actions[st.session_state[key]]()))


def amount(label: str, setting: str, **options: Any) -> None:
    """A number of the review's settings."""
    space = workspace()
    current = getattr(space.review.settings, setting)
    number(label, setting, current, lambda value: space.change(**{setting: value}), **options)


def share(label: str, key: str, current: float | None, apply: Callable[[float | None], object], **options: Any) -> None:
    """A share, typed as a percent."""

    def take(percent: float | None) -> None:
        if percent is not None and not 0 <= percent <= 100:
            raise InputError(_("{name} must be between 0 and 100, but is {value}.", name=label, value=exact(percent)))
        apply(None if percent is None else float(f"{percent / 100:.12g}"))

    number(label, key, None if current is None else float(f"{current * 100:.12g}"), take, **options)


def toggle(label: str, key: str, current: bool, apply: Callable[[bool], object], **options: Any) -> None:
    bound(st.toggle, label, key, current, apply, value=current, wrap=True, **options)


def switch(label: str, key: str) -> None:
    """An on-off choice about the screen. It survives page changes, and resets with new data."""
    view = workspace().source.view
    toggle(label, key, view.get(key, False), lambda is_on: view.update({key: is_on}))


def bootstrap_switch() -> None:
    space, label = workspace(), _("Bootstrap intervals, and a band around the ROC curve")
    toggle(label, "bootstrap", space.review.settings.bootstrap, lambda is_on: space.change(bootstrap=is_on))


def view_choice(label: str, key: str, names: Mapping[Any, str], **options: Any) -> Any:
    view = workspace().source.view
    current = view[key] if view.get(key) in names else next(iter(names))
    return choice(label, key, names, current, lambda value: view.update({key: value}), **options)


def section(label: str, key: str, *, is_open: bool = False) -> Any:
    """A folded part of a page. Test `.open` before working anything out for it."""
    view = workspace().source.view
    widget_key = f"section.{key}.{language.get()}"
    if widget_key not in st.session_state:
        view[f"{key} at first"] = view.get(key, False)

    def remember() -> None:
        workspace().source.view[key] = st.session_state[widget_key]

    return st.expander(label, is_open or view.get(f"{key} at first", False), key=widget_key, on_change=remember)


def uploader(
    label: str, name: str, receive: Callable[[list[File]], object], *, several: bool = True, **options: Any
) -> None:
    """Hands uploads over and lets go of them, so that their bytes are held once, by whoever needs them."""
    tab = session()
    key = f"{name}.{tab.uploads}"

    def take() -> None:
        chosen, refused = st.session_state[key], tab.visit.refused_upload
        uploads = chosen if several else [chosen] if chosen else []
        if not (uploads or refused):
            return
        tab.uploads, tab.visit.refused_upload = tab.uploads + 1, False
        for upload in uploads:
            internals.forget_upload(upload.file_id)
        if refused:
            raise InputError(
                _("There is not enough free memory for this file just now. Try again later, or use a smaller file.")
            )
        receive([File(upload.name, upload.getvalue()) for upload in uploads])

    allowed = min(Limit.UPLOAD_MB.most, st.get_option("server.maxUploadSize"))
    # In steps, so that the widget stays the same while free memory wavers.
    fits = max(1 << max((memory.room() + memory.spare.size()) // (2 * MB), 1).bit_length() - 1, 4)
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
