"""A question about a file: each answer is a button, beside a few of the cells that it rests on."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from rocauc_core.errors import Answer, InputError, Question
from rocauc_core.ui import controls, show


def ask(error: InputError, key: str, choose: Callable[[Answer], object]) -> None:
    if not (isinstance(error, Question) and error.answers):
        show.alert("error", str(error))
        return
    with st.container(border=True, key=f"question.{key}"):
        show.question(str(error))
        for number, answer in enumerate(error.answers):
            words, cells = st.columns([2, 3], vertical_alignment="center")
            with words:
                label = show.literal(answer.text)
                controls.button(
                    label, partial(choose, answer), key=f"answer.{key}.{number}", width="stretch", wrap=True
                )
            with cells:
                show.cells(answer.cells)
