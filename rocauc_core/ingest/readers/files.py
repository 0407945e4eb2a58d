"""Opening a file of any supported kind as a table."""

import hashlib
import mmap
import sys
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import polars as pl
from isal import isal_zlib

from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest.limits import MB, Limit
from rocauc_core.ingest.readers.delimited import glued, read_delimited
from rocauc_core.ingest.readers.encoding import as_utf8, detect_encoding, not_in_encoding
from rocauc_core.ingest.readers.excel import read_workbook
from rocauc_core.ingest.readers.packed import ZIP, unpacked
from rocauc_core.ingest.readers.parquet import read_parquet
from rocauc_core.ingest.readers.records import is_json, read_json
from rocauc_core.ingest.readers.totals import set_aside_totals
from rocauc_core.ingest.table import Table
from rocauc_core.settings import Layout

_PARQUET, _XLS = b"PAR1", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True, eq=False)
class File:
    name: str
    data: bytes | mmap.mmap
    path: Path | None = None
    table: Table | None = None  # of data that was never a file

    @classmethod
    def at(cls, path: Path) -> "File":
        with path.open("rb") as file:
            if path.is_file() and path.stat().st_size:
                return cls(path.name, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), path.absolute())
            # A pipe has no size to check: read just enough to know whether it is over the limit.
            blocks: list[bytes] = []
            while len(blocks) <= Limit.UPLOAD_MB.most and (block := file.read(MB)):
                blocks.append(block)
            return cls(path.name, b"".join(blocks))

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


def open_tables(files: Sequence[File], layouts: Sequence[Layout]) -> list[Table]:
    """Among several files, a refusal says which one it is about."""
    tables = []
    for file, layout in zip(files, layouts, strict=True):
        try:
            tables.append(open_table(file, layout))
        except InputError as error:
            error.args = (f"{quoted(file.name)}: {error}" if len(files) > 1 else str(error),)
            raise
    return tables


def open_table(file: File, layout: Layout) -> Table:
    Limit.UPLOAD_MB.check(len(file.data) / MB)
    try:
        table = file.table or _read(file, layout)
        if isinstance(file.data, mmap.mmap) and sys.platform != "win32":
            file.data.madvise(mmap.MADV_DONTNEED)  # Polars maps the file itself from here on
        return set_aside_totals(table.with_rows())
    except InputError:
        raise
    except (
        pl.exceptions.PolarsError,
        pl.exceptions.PanicException,
        OSError,
        EOFError,
        zlib.error,
        isal_zlib.error,
        zipfile.BadZipFile,
        NotImplementedError,
        ValueError,
    ) as error:
        detail = quoted(str(error).partition("\n")[0])
        raise InputError(
            _("The file is damaged or incomplete, and could not be read: {detail}", detail=detail)
        ) from error


def csv_file(name: str, columns: Mapping[str, object]) -> File:
    return File(name, pl.DataFrame(columns).write_csv().encode())


def _read(file: File, layout: Layout) -> Table:
    """The content decides the format, not the name."""
    parts = unpacked(file.data)
    path = file.path if parts[0] is file.data else None
    if parts[0][:4] == _PARQUET:
        return read_parquet(file.name, [path] if path else list(map(bytes, parts)))
    if parts[0][:4] in (*ZIP, _XLS) and len(parts) == 1:
        return read_workbook(file.name, bytes(parts[0]), layout)

    data = parts[0] if len(parts) == 1 else glued(list(map(bytes, parts)))
    del parts
    encoding = layout.encoding or detect_encoding(data)
    try:
        text = as_utf8(data, encoding)
        if is_json(text):
            return read_json(file.name, bytes(text))
        reading = replace(layout, encoding=encoding, sheet=None)
        return read_delimited(file.name, text, reading, path=path if text is data else None)
    except UnicodeDecodeError as error:
        raise not_in_encoding(data, encoding, error) from error
