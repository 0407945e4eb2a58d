"""A table made of several files, which remembers where its columns came from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rocauc_core.ingest.columns.inference import Inference
from rocauc_core.ingest.table import SAMPLE_ROWS, Table
from rocauc_core.predictions import Indices


@dataclass(frozen=True, eq=False, kw_only=True)
class CombinedTable(Table):
    file_names: tuple[str, ...]
    own_headers: tuple[str, ...]  # without the file's name, which is no evidence about a column
    files_of: tuple[tuple[int, ...], ...]  # for each column
    ids: tuple[str, ...] = ()  # for each file
    parts_in: str | None = None  # the added column that names each row's file, where the files are parts
    inferences: tuple[Inference, ...] = ()

    @cached_property
    def ends(self) -> tuple[Indices, list[tuple[str, ...]]]:
        """Rows from all over: the two ends would miss a file in the middle, and may hold only unmatched rows."""
        parts = [np.arange(span.start, span.stop) for span in set(self.spans.values())] or [np.arange(self.height)]
        if absent := {self.files_of[column]: rows for column, rows in self.unmatched.items()}:
            parts.append(np.flatnonzero(~np.logical_or.reduce(list(absent.values()))))
        spread = [part[np.linspace(0, len(part) - 1, 2 * SAMPLE_ROWS).astype(np.intp)] for part in parts if len(part)]
        numbers = np.unique(np.concatenate(spread))
        cells = (cell.fill_null("").str.strip_chars().str.head(200) for cell in self.all_text)
        return numbers, self.read_rows(numbers, *cells).rows()
