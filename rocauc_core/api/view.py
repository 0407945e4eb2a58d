"""One analysis of a review, as pandas and Plotly."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from rocauc_core.analyses import analyses
from rocauc_core.api.notebook import framed
from rocauc_core.blocks import Block, Chart, Record, Section, Slider, Table
from rocauc_core.errors import InputError
from rocauc_core.i18n import _, speaking
from rocauc_core.measures import Measure
from rocauc_core.render import plotly
from rocauc_core.render.text import as_text
from rocauc_core.review import ModelReview, Review

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure


@dataclass(frozen=True, eq=False, repr=False)
class AnalysisView:
    """An analysis, such as `review.roc`. A notebook shows it as the report does.

    >>> print(review.methods)  # doctest: +ELLIPSIS
    The score “score” was judged against the label “label”, with “1” as the positive class. ...
    """

    _review: Review
    _name: str
    _language: str

    def frame(self) -> "pd.DataFrame":
        """Its table, with every model that it applies to. An interval is two columns, and undefined is NaN.

        >>> review.roc.frame()[["threshold", "recall", "fpr"]].iloc[1:4]
           threshold  recall   fpr
        1        0.9     0.5  0.00
        2        0.8     0.5  0.25
        3        0.7     1.0  0.25
        """
        import pandas as pd

        with speaking(self._language):
            if analyses()[self._name].of_review:
                return pd.DataFrame(_rows(self._table(self._review)))
            models = [model for model in self._review.models if self._blocks(model)] or [self._review.active]
            tables = {model.name: self._table(model) for model in models}
            rows = [{"model": name} | row for name, table in tables.items() for row in _rows(table)]
            return pd.DataFrame(rows, columns=None if rows else ["model", *tables[models[0].name].keys])

    def figure(self) -> "Figure":
        """Its chart or, where it has none, its table.

        >>> figure = review.roc.figure()
        >>> figure.data[0].name
        'score: AUC 0.875'
        """
        from plotly.graph_objects import Figure

        with speaking(self._language):
            drawings = (block() for block in self._required(self._subject) if callable(block))
            drawing = next((each for each in drawings if isinstance(each, Chart) or each.charts), None)
            spec = _chart(drawing) if drawing else _table_figure(self._table(self._subject))
            # Importing Streamlit would change the default template.
            return Figure(spec["data"], spec["layout"] | {"template": "plotly_white"})

    @property
    def _subject(self) -> Review | ModelReview:
        return self._review if analyses()[self._name].of_review else self._review.active

    def _blocks(self, subject: Review | ModelReview) -> list[Block]:
        return list(filter(None, analyses()[self._name].blocks(subject)))

    def _required(self, subject: Review | ModelReview) -> list[Block]:
        if not (blocks := self._blocks(subject)):
            raise InputError(self._absence())
        return blocks

    def _absence(self) -> str:
        return _("{name} does not apply. It needs {what}.", name=self._name, what=analyses()[self._name].needs)

    def _table(self, subject: Review | ModelReview) -> Table:
        own, blocks = analyses()[self._name].table, self._required(subject)
        sentences = Table("", ["text"], [{"text": block} for block in blocks], {"text": ""})
        return own(subject) if own else next((block for block in blocks if isinstance(block, Table)), sentences)

    def __repr__(self) -> str:
        with speaking(self._language):
            blocks = self._blocks(self._subject) or [self._absence()]
            return (
                as_text([Section(self._name, blocks)]).decode().partition("\n\n")[2].rstrip()
                or f"<{self._name}: see .frame() and .figure()>"
            )

    def _repr_html_(self) -> str:
        with speaking(self._language):
            return framed(self._blocks(self._subject) or [self._absence()])


def _rows(table: Table) -> list[Record]:
    keys = [each for key in table.keys for each in (key, f"{key}_ci")[: 1 + table.upright]]
    return [dict(_cells(record, keys)) for record in table.records]


def _cells(record: Record, keys: list[str]) -> Iterator[tuple[str, Any]]:
    for key in filter(record.__contains__, keys):
        value = record[key]
        if key.endswith("_ci"):
            yield from zip((f"{key}_low", f"{key}_high"), value or (np.nan, np.nan), strict=True)
        else:
            yield key or "rows", str(value) if isinstance(value, Measure) else np.asarray(value).item()


def _chart(drawing: Chart | Slider) -> dict[str, Any]:
    return plotly.figure(drawing.still() if isinstance(drawing, Slider) else drawing)


def _table_figure(table: Table) -> dict[str, Any]:
    columns = [
        [plotly.literal(str(cell), 400) for cell in column] for column in zip(table.headers, *table.rows, strict=True)
    ]
    header, cells = {"values": [each[0] for each in columns]}, {"values": [each[1:] for each in columns]}
    return {"data": [{"type": "table", "header": header, "cells": cells}], "layout": {"title": {"text": table.title}}}
