"""The label column, read in full: its values and how often each occurs."""

import numpy as np

from rocauc_core.errors import InputError
from rocauc_core.ingest.categories import Categories, read_classes
from rocauc_core.ingest.columns.classes import EMPTY, LabelValue, placeholders
from rocauc_core.ingest.table import Table
from rocauc_core.predictions import Bools, Floats


def label_values(table: Table, label: str) -> list[LabelValue]:
    """What a form can offer as the positive class; nothing for a column that cannot be a label."""
    try:
        column = table.find(label, "label")
        labels = read_classes(table, column)
    except InputError:
        return []
    return count_values(table, column, labels, table.usable & ~labels.among(placeholders(labels.values[1:])), None)


def with_empty_as_a_class(table: Table, labels: Categories) -> Categories:
    """For a label that is marked where it applies, and left empty where it does not."""
    codes = labels.codes.astype(np.uint32)
    codes[table.not_blank(np.flatnonzero(codes == 0))] = len(labels.values)
    return Categories([*labels.values, EMPTY], codes)


def count_values(table: Table, column: int, labels: Categories, rows: Bools, counts: Floats | None) -> list[LabelValue]:
    codes = labels.codes if rows.all() else np.where(rows, labels.codes, 0)
    if counts is None and len(labels.values) <= 4:
        sizes = np.array([np.count_nonzero(codes == code) for code in range(len(labels.values))])
    else:
        sizes = np.bincount(codes, None if counts is None else np.nan_to_num(counts), len(labels.values))
    present = [code for code in np.flatnonzero(sizes) if code]
    slips = [code for code in present if sizes[code] <= 2][:15] if len(present) > 2 else []
    return [
        LabelValue(
            labels.values[code],
            float(sizes[code]),
            table.place((codes == code).argmax(), column) if code in slips else "",
        )
        for code in present
    ]
