"""A Parquet file, as a table. Its columns keep their types."""

from pathlib import Path

import polars as pl

from rocauc_core.ingest import memory
from rocauc_core.ingest.limits import MB, Limit
from rocauc_core.ingest.table import Table, lines_from


def read_parquet(name: str, source: bytes | Path) -> Table:
    import pyarrow
    import pyarrow.parquet

    about = pyarrow.parquet.read_metadata(source if isinstance(source, Path) else pyarrow.BufferReader(source))
    Limit.ROWS.check(about.num_rows)
    Limit.COLUMNS.check(about.num_columns)
    groups = [about.row_group(index) for index in range(about.num_row_groups)]
    values = sum(group.column(index).num_values for group in groups for index in range(group.num_columns))
    # Run-length coding can hide far more values than the stated sizes suggest.
    Limit.UNPACKED_MB.check(max(sum(group.total_byte_size for group in groups), 4 * values) / MB)
    memory.require(2 * max((group.total_byte_size for group in groups), default=0))

    frame = pl.scan_parquet(source, glob=False, hive_partitioning=False)
    schema = frame.collect_schema()
    cells = frame.select(
        _printable(pl.nth(index), kind).alias(str(index)) for index, kind in enumerate(schema.dtypes())
    )
    if texts := [str(index) for index, kind in enumerate(schema.dtypes()) if kind in (pl.String, pl.Categorical)]:
        # A dictionary stores a long text once, however many rows repeat it.
        lengths = cells.select(pl.col(texts).cast(pl.String).str.len_bytes().cast(pl.Int64).sum()).collect()
        Limit.UNPACKED_MB.check(sum(lengths.row(0)) / MB)
    return Table(name, tuple(schema.names()), cells, about.num_rows, lines_from(name, 1))


def _printable(column: pl.Expr, kind: pl.DataType) -> pl.Expr:
    """Types that have no cast to text get one here."""
    if kind.is_nested():
        return pl.struct(column.alias("v")).struct.json_encode().str.strip_prefix('{"v":').str.strip_suffix("}")
    if kind == pl.Binary:
        return column.bin.encode("hex")
    return column.dt.to_string() if kind == pl.Duration else column
