"""Text for the values of a typed column that Polars cannot simply cast to text."""

import json
import re
import zoneinfo
from collections.abc import Iterator
from functools import cache, partial

import polars as pl
from polars._typing import PolarsDataType

# Beyond some 260,000 years Polars cannot print a date. Databases write "infinity" that way.
_FURTHEST_DAY = 90_000_000
_IN_A_DAY = {"ms": 86_400_000, "us": 86_400_000_000}
_NOT_TEXT = r"[\x00-\x08\x0e-\x1f\ufffd]"


def printable(column: pl.Expr, kind: PolarsDataType) -> pl.Expr:
    """A column that can be cast to text. Lists, structs and maps become JSON."""
    plain = _plain(column, kind)
    if not _stored(kind).is_nested():
        return plain
    text = pl.struct(plain.alias("v")).struct.json_encode().str.strip_prefix('{"v":').str.strip_suffix("}")
    return pl.when(column.is_not_null()).then(text)


def text_sizes(column: pl.Expr, kind: PolarsDataType) -> Iterator[pl.Expr]:
    """The bytes of all text in a column, however deeply it is nested."""
    match kind:
        case pl.BaseExtension():
            yield from text_sizes(column.ext.storage(), kind.ext_storage())
        case pl.Map():
            yield from text_sizes(column.map.entries(), _entries(kind))
        case pl.List() | pl.Array():
            yield from text_sizes(column.explode(), kind.inner)
        case pl.Struct():
            for index, field in enumerate(kind.fields):
                yield from text_sizes(column.struct[index], field.dtype)
        case pl.String() | pl.Categorical() | pl.Enum():
            yield column.cast(pl.String).str.len_bytes().cast(pl.Int64).sum()
        case pl.Binary():
            yield column.bin.size().cast(pl.Int64).sum()


def _stored(kind: PolarsDataType) -> PolarsDataType:
    return kind.ext_storage() if isinstance(kind, pl.BaseExtension) else kind


def _entries(kind: pl.Map) -> pl.List:
    return pl.List(pl.Struct({"key": kind.key, "value": kind.value}))


def _plain(column: pl.Expr, kind: PolarsDataType) -> pl.Expr:
    """The same values, in types that both text and JSON can hold."""
    match kind:
        case pl.BaseExtension() if kind.ext_name() == "pandas.period":
            periods = partial(_periods, json.loads(kind.ext_metadata() or "{}").get("freq"))
            return column.ext.storage().map_batches(periods, pl.String, is_elementwise=True)
        case pl.BaseExtension():
            return _plain(column.ext.storage(), kind.ext_storage())
        case pl.Map() if kind.key != pl.String or not _is_plain(kind.value):
            return _plain(column.map.entries(), _entries(kind))
        case pl.Array() if not _is_plain(kind.inner):
            return _plain(column.arr.to_list(), pl.List(kind.inner))
        case pl.List() if not _is_plain(kind.inner):
            return column.list.eval(_plain(pl.element(), kind.inner))
        case pl.Struct() if not all(_is_plain(field.dtype) for field in kind.fields):
            fields = (_plain(column.struct[at], field.dtype).alias(field.name) for at, field in enumerate(kind.fields))
            return pl.when(column.is_not_null()).then(pl.struct(fields))
        case pl.Binary():
            # Hive and Impala write text without saying that it is text.
            return column.map_batches(_text_or_hex, pl.String, is_elementwise=True)
        case pl.Duration():
            return column.dt.to_string()
        case pl.Datetime(time_zone=str(zone)) if zone != "UTC" and zone not in _known_zones():
            return _at_offset(column, kind, zone)
        case pl.Date() | pl.Datetime(time_unit="ms" | "us"):
            furthest = _FURTHEST_DAY * (_IN_A_DAY[kind.time_unit] if isinstance(kind, pl.Datetime) else 1)
            return pl.when(column.to_physical().is_between(-furthest, furthest)).then(column)
    return column


def _is_plain(kind: PolarsDataType) -> bool:
    return _plain(pl.element(), kind).meta.eq(pl.element())


@cache
def _known_zones() -> set[str]:
    return zoneinfo.available_timezones()


def _at_offset(column: pl.Expr, kind: pl.Datetime, zone: str) -> pl.Expr:
    """Local time in a zone such as +05:30, and UTC in a zone that nobody knows."""
    offset = zone if re.fullmatch(r"[+-]\d\d:\d\d", zone) else "+00:00"
    minutes = int(offset[:3]) * 60 + int(offset[0] + offset[4:])
    utc = pl.Datetime(kind.time_unit)
    local = _plain(column.to_physical().cast(utc), utc) + pl.duration(minutes=minutes, time_unit=kind.time_unit)
    return local.cast(pl.String) + offset


def _text_or_hex(cells: pl.Series) -> pl.Series:
    try:
        text = cells.cast(pl.String)
    except pl.exceptions.ComputeError:
        text = pl.Series([None if cell is None else cell.decode(errors="replace") for cell in cells], dtype=pl.String)
    return text.zip_with(~text.str.contains(_NOT_TEXT), cells.bin.encode("hex"))


def _periods(frequency: str, ordinals: pl.Series) -> pl.Series:
    import pandas as pd

    known = ordinals.drop_nulls().unique()
    names = pd.PeriodIndex.from_ordinals(known.to_numpy(), freq=frequency).astype(str)
    return ordinals.replace_strict(known, pl.Series(names.tolist(), dtype=pl.String), default=None)
