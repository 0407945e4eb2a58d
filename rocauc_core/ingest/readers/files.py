"""Opening a file of any supported kind as a table."""

import codecs
import gzip
import hashlib
import io
import mmap
import sys
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import chardet
import polars as pl

from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import _, language
from rocauc_core.ingest import memory
from rocauc_core.ingest.limits import MB, Limit
from rocauc_core.ingest.readers.delimited import read_delimited
from rocauc_core.ingest.readers.excel import read_workbook
from rocauc_core.ingest.readers.parquet import read_parquet
from rocauc_core.ingest.readers.totals import set_aside_totals
from rocauc_core.ingest.table import Table
from rocauc_core.settings import Layout


@dataclass(frozen=True, eq=False)
class File:
    name: str
    data: bytes | mmap.mmap
    path: Path | None = None

    @classmethod
    def at(cls, path: Path) -> "File":
        with path.open("rb") as file:
            if path.is_file() and path.stat().st_size:
                return cls(path.name, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), path.absolute())
            return cls(path.name, file.read(Limit.UPLOAD_MB.most * MB + 1))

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
        if file.data[:2] == b"\x1f\x8b":
            file = File(file.name, _gunzip(file.data))
        if file.data[:4] == b"PAR1":
            table = read_parquet(file.name, file.path or bytes(file.data))
        elif file.data[:4] in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
            table = read_workbook(file.name, bytes(file.data), layout)
        else:
            table = _read_text(file, layout)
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
        ValueError,
    ) as error:
        detail = quoted(str(error).splitlines()[0])
        raise InputError(
            _("The file is damaged or incomplete, and could not be read: {detail}", detail=detail)
        ) from error


def csv_file(name: str, columns: Mapping[str, object]) -> File:
    return File(name, pl.DataFrame(columns).write_csv().encode())


def _gunzip(packed: bytes | mmap.mmap) -> bytes:
    # Measured first, so that a small file that expands hugely is refused without being held.
    size = 0
    with gzip.open(io.BytesIO(packed)) as stream:
        while block := stream.read(4 * MB):
            size += len(block)
            Limit.UNPACKED_MB.check(size / MB)
            memory.require(2 * size)
        stream.seek(0)
        return stream.read(size)


def _read_text(file: File, layout: Layout) -> Table:
    encoding = layout.encoding or _detect_encoding(file.data)
    try:
        "a".encode(encoding)
    except LookupError as error:
        raise InputError(_("There is no encoding called {name}.", name=quoted(encoding)), "encoding") from error
    try:
        # UTF-8 stays where it is, and is decoded strictly as it is read.
        if codecs.lookup(encoding).name not in ("utf-8", "utf-8-sig"):
            memory.require(5 * len(file.data))
            file = File(file.name, str(file.data, encoding).encode())
        return read_delimited(file.name, file.data, replace(layout, encoding=encoding, sheet=None), path=file.path)
    except UnicodeDecodeError as error:
        line = file.data[: file.data.find(error.object[: error.end]) + error.start].count(b"\n") + 1
        raise InputError(
            _("Line {line} is not valid {encoding} text. Choose the file's encoding.", line=line, encoding=encoding),
            "encoding",
        ) from error


def _detect_encoding(data: bytes | mmap.mmap) -> str:
    legacy = ["cp932"] if language.get() == "ja" else ["cp1252", "cp932"]
    candidates = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", *legacy]
    found = chardet.detect(
        data[: 32 * MB],
        max_bytes=32 * MB,
        include_encodings=candidates,
        no_match_encoding=legacy[0],
        compat_names=False,
    )
    if found["encoding"] is None:
        raise InputError(_("This is a binary file, not a table. Use CSV, text, Excel (xlsx) or Parquet."), "encoding")
    return found["encoding"].lower().removesuffix("-sig").replace("ascii", "utf-8")
