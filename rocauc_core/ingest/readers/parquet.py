"""A Parquet file, as a table. Its columns keep their types."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import memory
from rocauc_core.ingest.limits import MB, Limit
from rocauc_core.ingest.readers.typed_cells import printable, text_sizes
from rocauc_core.ingest.table import Table, lines_from

# Polars would refuse a whole file for one zone such as +05:30. `printable` deals with those zones.
os.environ.setdefault("POLARS_IGNORE_TIMEZONE_PARSE_ERROR", "1")


def read_parquet(name: str, parts: Sequence[bytes | Path]) -> Table:
    import pyarrow
    import pyarrow.parquet

    files = [
        pyarrow.parquet.ParquetFile(
            part if isinstance(part, Path) else pyarrow.BufferReader(part), coerce_int96_timestamp_unit="us"
        )
        for part in parts
    ]
    height = _check_size([file.metadata for file in files])
    fields = files[0].schema_arrow
    if any(file.schema_arrow != fields for file in files):
        raise InputError(_("The parts in the zip do not have the same columns."))

    if repeated := [column for column in fields.names if fields.names.count(column) > 1]:
        raise InputError(_("The Parquet file has more than one column named {name}.", name=quoted(repeated[0])))

    frame = _scan(parts, files[0])
    cells: list[pl.Expr] = []
    sizes: list[pl.Expr] = []
    for field, kind in zip(fields, frame.collect_schema().dtypes(), strict=True):
        column = pl.nth(len(cells))
        if _is_too_precise(field.type):
            column, kind = _long_decimals(files, field), pl.String()
        sizes += text_sizes(column, kind)
        cells.append(_uuid(column) if field.type == pyarrow.uuid() else printable(column, kind))
    if sizes:
        # A dictionary stores a long text once, however many rows repeat it.
        lengths = frame.select(size.alias(str(index)) for index, size in enumerate(sizes)).collect()
        Limit.UNPACKED_MB.check(sum(lengths.row(0)) / MB)
    frame = frame.select(cell.alias(str(index)) for index, cell in enumerate(cells))
    return Table(name, tuple(fields.names), frame, height, lines_from(name, 1))


def _scan(parts: Sequence[bytes | Path], first: Any) -> pl.LazyFrame:
    sources: Any = parts
    if any("list_view<" in str(kind) for kind in first.schema_arrow.types):
        sources = list(map(_without_arrow_types, parts))
    schema = pl.scan_parquet(sources, glob=False, hive_partitioning=False).collect_schema()
    # Counted in nanoseconds, as Polars would, Spark's INT96 dates end in the year 2262.
    old_dates = [f"{column.path}." for column in first.schema if column.physical_type == "INT96"]
    kinds = {
        name: _in_microseconds(kind) if any(path.startswith(f"{name}.") for path in old_dates) else kind
        for name, kind in schema.items()
    }
    return pl.scan_parquet(sources, schema=kinds if old_dates else None, glob=False, hive_partitioning=False)


def _without_arrow_types(part: bytes | Path) -> bytes:
    """Polars knows no list views. Without the footer's note of Arrow types, they are Parquet's ordinary lists."""
    memory.require(3 * (part.stat().st_size if isinstance(part, Path) else len(part)))
    return b"ARROW:hidden".join((part.read_bytes() if isinstance(part, Path) else part).rsplit(b"ARROW:schema", 1))


def _is_too_precise(kind: Any) -> bool:
    """Polars holds 38 digits, and BigQuery's BIGNUMERIC has 76."""
    inner = (kind.field(index).type for index in range(kind.num_fields))
    return getattr(kind, "precision", 0) > 38 or any(map(_is_too_precise, inner))


def _long_decimals(files: list[Any], field: Any) -> pl.Expr:
    if field.type.num_fields:
        return pl.lit("#NESTED DECIMAL OF MORE THAN 38 DIGITS")
    memory.require(150 * sum(file.metadata.num_rows for file in files))
    return pl.lit(pl.concat([pl.Series(file.read([field.name])[0].cast("string")) for file in files]))


def _check_size(footers: list[Any]) -> int:
    """The number of rows."""
    height: int = sum(footer.num_rows for footer in footers)
    Limit.ROWS.check(height)
    Limit.COLUMNS.check(footers[0].num_columns)
    groups = [footer.row_group(index) for footer in footers for index in range(footer.num_row_groups)]
    values = sum(group.column(index).num_values for group in groups for index in range(group.num_columns))
    # Run-length coding can hide far more values than the stated sizes suggest.
    Limit.UNPACKED_MB.check(max(sum(group.total_byte_size for group in groups), 4 * values) / MB)
    memory.require(2 * max((group.total_byte_size for group in groups), default=0))
    return height


def _in_microseconds(kind: Any) -> Any:
    if isinstance(kind, pl.List):
        return pl.List(_in_microseconds(kind.inner))
    if isinstance(kind, pl.Map):
        return pl.Map(_in_microseconds(kind.key), _in_microseconds(kind.value))
    if isinstance(kind, pl.Struct):
        return pl.Struct({field.name: _in_microseconds(field.dtype) for field in kind.fields})
    return pl.Datetime("us", kind.time_zone) if isinstance(kind, pl.Datetime) else kind


def _uuid(column: pl.Expr) -> pl.Expr:
    return column.bin.encode("hex").str.replace("(.{8})(.{4})(.{4})(.{4})", "${1}-${2}-${3}-${4}-")
