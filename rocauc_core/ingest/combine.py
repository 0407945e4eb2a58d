"""Several files as one table: joined on an id, side by side, or one below the other."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np
import polars as pl

from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import memory, words
from rocauc_core.ingest.columns import parts
from rocauc_core.ingest.columns.combined import CombinedTable
from rocauc_core.ingest.columns.ids import as_id, id_columns
from rocauc_core.ingest.columns.inference import Inference
from rocauc_core.ingest.columns.label import find_label
from rocauc_core.ingest.columns.profile import profiles
from rocauc_core.ingest.columns.scores import candidates
from rocauc_core.ingest.table import Origin, Table, is_filled
from rocauc_core.predictions import Indices, Reason
from rocauc_core.settings import Columns


def combine(tables: Sequence[Table], choice: Columns) -> Table:
    if len(tables) == 1:
        return tables[0]
    memory.require(sum(map(bytes_to_rearrange, tables)))
    if choice.combine == "parts" or (choice.combine == "id" and not choice.ids and _are_parts(tables)):
        return _as_parts(tables)
    if choice.combine == "separate":
        return _separate(tables, choice)
    if choice.combine == "position":
        return _join(tables, None)
    ids = id_columns(tables, choice.ids)
    names = tuple(table.columns[column] for table, column in zip(tables, ids, strict=True))
    is_suggested = not choice.ids or "" in choice.ids
    return replace(_join(tables, ids), ids=names, inferences=(Inference("join", names),) * is_suggested)


def bytes_to_rearrange(table: Table) -> int:
    """The memory that a table takes at the peak of a join: its text is read, filtered and gathered."""
    # The sample cuts long cells short, so those are measured in full.
    long = [column for column, cells in enumerate(table.sample) if any(len(cell) >= 200 for cell in cells)]
    short = [cells for column, cells in enumerate(table.sample) if column not in long and cells]
    size = table.height * sum(len("".join(cells).encode()) / len(cells) for cells in short)
    if long:
        size += sum(table.read(*(table.text(column).str.len_bytes().cast(pl.Int64).sum() for column in long)).row(0))
    return int(3 * size) + table.height * (40 * len(table.headers) + 60)


def _data_rows(table: Table, prefix: int) -> pl.DataFrame:
    """The file's rows as text, with their row numbers; its columns are named "prefix:column"."""
    cells = table.read(*table.all_text)
    filled = cells.select(pl.any_horizontal(is_filled(pl.all()))).to_series()
    return cells.rename(lambda name: f"{prefix}:{name}").with_row_index(f"{prefix}:row").filter(filled)


def _join(tables: Sequence[Table], ids: list[int] | None) -> CombinedTable:
    """A full join. Rows that cannot be matched stay in the table, set aside with their reason."""
    matchable, aside = [], []
    for number, table in enumerate(tables):
        rows = _data_rows(table, number)
        row_numbers = rows[f"{number}:row"].to_numpy()
        reason = pl.lit(None, pl.String)
        for why, numbers in table.set_aside.items():
            reason = pl.when(pl.Series(np.isin(row_numbers, numbers))).then(pl.lit(why.value)).otherwise(reason)
        rows = rows.with_columns(reason=reason)
        if ids is None:
            rows = rows.with_columns(key=pl.col("reason").is_null().cum_sum().cast(pl.String))
        else:
            key = as_id(pl.col(f"{number}:{ids[number]}"))
            fault = pl.when(key.is_null()).then(pl.lit(Reason.MISSING_ID.value))
            fault_or_repeat = fault.when(key.is_duplicated()).then(pl.lit(Reason.DUPLICATE_ID.value))
            rows = rows.with_columns(key=key, reason=pl.coalesce("reason", fault_or_repeat))
        matchable.append(rows.filter(pl.col("reason").is_null()).drop("reason"))
        aside.append(rows.filter(pl.col("reason").is_not_null()))

    if ids is None and len({rows.height for rows in matchable}) > 1:
        sizes = ", ".join(f"{rows.height:,}" for rows in matchable)
        raise InputError(_("The files cannot be paired by position: they have {sizes} rows.", sizes=sizes), "id")
    joined = reduce(
        lambda left, right: left.join(right, "key", "full", coalesce=True, maintain_order="left_right"), matchable
    )
    files_with_row = pl.sum_horizontal(pl.col(f"{number}:row").is_not_null() for number in range(len(tables)))
    if not joined.select((files_with_row > 1).any()).item():
        examples = [quoted(rows["key"][0] if rows.height else "") for rows in matchable]
        raise InputError(
            _(
                "No id occurs exactly once in more than one file. Ids are compared as text, and look like {examples}.",
                examples=", ".join(examples),
            ),
            "id",
        )
    frame = pl.concat([joined, *aside], how="diagonal")
    return _assemble(tables, frame, _joined_columns(tables, frame, ids))


Sources = list[tuple[int, int]]  # file and column


def _joined_columns(tables: Sequence[Table], frame: pl.DataFrame, ids: list[int] | None) -> list[tuple[str, Sources]]:
    """Columns of one name become one where the files agree on every row; otherwise each keeps its file's name."""
    groups: dict[str, Sources] = {}
    for number, table in enumerate(tables):
        for column, name in enumerate(table.columns):
            groups.setdefault("" if ids and column == ids[number] else words.fold(name), []).append((number, column))
    columns = []
    for key, sources in groups.items():
        cells = [
            pl.col(f"{number}:{column}").str.strip_chars().str.to_lowercase().str.strip_suffix(".0")
            for number, column in sources
        ]
        agree = not key or frame.select(pl.all_horizontal(cell == pl.coalesce(cells) for cell in cells).all()).item()
        if agree:
            columns.append((tables[sources[0][0]].headers[sources[0][1]], sources))
        else:
            columns += [(_in_file(tables[number], column), [(number, column)]) for number, column in sources]
    return columns


def _in_file(table: Table, column: int) -> str:
    return f"{table.columns[column]} ({table.name})"


def _are_parts(tables: Sequence[Table]) -> bool:
    """Named like train.csv and test.csv, and with the same columns, but for a label that later files may lack."""
    names = [set(map(words.fold, table.columns)) for table in tables]
    is_alike = all(len(max(names, key=len) ^ each) <= 1 for each in names)
    return is_alike and parts.are_parts(parts.stages("", _part_names(tables)))


def _part_names(tables: Sequence[Table]) -> list[str]:
    stems = [re.sub(r"(\.[A-Za-z]\w{1,6}){1,2}$", "", table.name) for table in tables]
    return [stem if stems.count(stem) == 1 else f"{stem} ({number})" for number, stem in enumerate(stems, 1)]


def _as_parts(tables: Sequence[Table]) -> CombinedTable:
    """The same models on other rows. Columns of one name become one, and a further one names each row's file."""
    taken = {words.fold(name) for table in tables for name in table.columns}
    header = "file" if "file" not in taken else "file (rocauc)"
    named = [
        replace(
            table,
            headers=(*table.headers, header),
            cells=table.cells.with_columns(
                pl.when(pl.any_horizontal(map(is_filled, table.all_text)))
                .then(pl.lit(name))
                .alias(str(len(table.headers)))
            ),
            last_rows=None,
        )
        for table, name in zip(tables, _part_names(tables), strict=True)
    ]
    groups: dict[str | tuple[int, int], Sources] = {}
    for number, table in enumerate(named):
        for column, name in enumerate(table.columns):
            groups.setdefault(words.fold(name), []).append((number, column))
    return replace(_below_each_other(named, groups), parts_in=header)


def _separate(tables: Sequence[Table], choice: Columns) -> Table:
    """Different data sets. They share the label and like-named columns; each score covers only its own file."""
    groups: dict[str | tuple[int, int], Sources] = {}
    for number, table in enumerate(tables):
        label, scores = _label_and_scores(table, choice)
        for column, name in enumerate(table.columns):
            key = "" if column == label else (number, column) if column in scores else words.fold(name)
            groups.setdefault(key, []).append((number, column))
    # The label goes by the name that the user gave it.
    groups[""].sort(key=lambda source: tables[source[0]].columns[source[1]] != choice.label)
    return _below_each_other(tables, groups)


def _below_each_other(tables: Sequence[Table], groups: dict[str | tuple[int, int], Sources]) -> CombinedTable:
    """A column whose key is a file and a position covers only that file's rows."""
    times = Counter(words.fold(name) for table in tables for name in table.columns)
    rows_of = [_data_rows(table, number) for number, table in enumerate(tables)]
    starts = np.cumsum([0, *(part.height for part in rows_of)]).tolist()
    columns: list[tuple[str, Sources]] = []
    spans = {}
    for key, sources in groups.items():
        number, column = sources[0]
        name = tables[number].headers[column]
        if isinstance(key, tuple):
            spans[len(columns)] = range(starts[number], starts[number + 1])
            name = _in_file(tables[number], column) if times[words.fold(name)] != 1 else name
        columns.append((name, sources))
    frame = pl.concat(rows_of, how="diagonal").with_columns(reason=pl.lit(None, pl.String))
    aside: dict[Reason, Indices] = {}
    for number, table in enumerate(tables):
        for reason, rows in table.set_aside.items():
            moved = starts[number] + np.searchsorted(rows_of[number][f"{number}:row"].to_numpy(), rows)
            aside[reason] = np.append(aside.get(reason, moved[:0]), moved)
    return replace(_assemble(tables, frame, columns), spans=spans, set_aside=aside, unmatched={})


def _label_and_scores(table: Table, choice: Columns) -> tuple[int, set[int]]:
    """A file's label, and every column that is or may be chosen as a score."""
    columns = profiles(table)
    chosen = {words.fold(name) for name in choice.scores}
    named = [
        column
        for column in columns
        if not chosen.isdisjoint(map(words.fold, (column.title, _in_file(table, column.index))))
    ]
    given = [column for column in columns if choice.label and words.fold(column.title) == words.fold(choice.label)]
    label = given[0] if given else find_label([column for column in columns if column not in named], named)[0]
    found = candidates([column for column in columns if column is not label], label)
    outputs = found.taken + found.doubtful
    return label.index, {column.index for column in named} | {each.index for out in outputs for each in out.columns}


def _assemble(tables: Sequence[Table], frame: pl.DataFrame, columns: list[tuple[str, Sources]]) -> CombinedTable:
    cells = frame.select(
        pl.coalesce(f"{number}:{column}" for number, column in sources).alias(str(index))
        for index, (_name, sources) in enumerate(columns)
    )
    reasons = frame["reason"]
    aside = {
        Reason(why): np.flatnonzero(reasons.eq_missing(why).to_numpy()) for why in sorted(reasons.drop_nulls().unique())
    }
    rows_in = [frame[f"{number}:row"].cast(pl.Int32).fill_null(-1).to_numpy() for number in range(len(tables))]

    def found_in(files: Sequence[int]) -> Origin:
        """A combined row is found in the first of these files that has it."""

        def origin(rows: Indices) -> tuple[Sequence[str], Indices]:
            source = np.array(files)[np.argmax([rows_in[number][rows] >= 0 for number in files], axis=0)]
            lines = [
                table.origin(numbers[rows].astype(np.intp))[1] for table, numbers in zip(tables, rows_in, strict=True)
            ]
            return [tables[number].name for number in source], np.array(lines)[source, np.arange(len(rows))]

        return origin

    files_of = {index: [number for number, _column in sources] for index, (_name, sources) in enumerate(columns)}
    absent = {
        files: np.all([rows_in[number] < 0 for number in files], axis=0) for files in set(map(tuple, files_of.values()))
    }
    return CombinedTable(
        " + ".join(table.name for table in tables),
        tuple(header for header, _sources in columns),
        cells.lazy(),
        frame.height,
        found_in(range(len(tables))),
        tables[0].reading,
        set_aside=aside,
        column_origins={index: found_in(files) for index, files in files_of.items()},
        unmatched={index: absent[tuple(files)] for index, files in files_of.items()},
        file_names=tuple(table.name for table in tables),
        own_headers=tuple(tables[sources[0][0]].headers[sources[0][1]] for _header, sources in columns),
        files_of=tuple(map(tuple, files_of.values())),
    )
