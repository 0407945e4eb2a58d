"""From a text file's bytes to UTF-8."""

import codecs
from mmap import mmap

import chardet

from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import _, language
from rocauc_core.ingest import memory
from rocauc_core.ingest.limits import MB


def detect_encoding(data: bytes | mmap) -> str:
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
        raise InputError(
            _("This is a binary file, not a table. Use CSV, text, JSON, a workbook or Parquet."), "encoding"
        )
    return found["encoding"].lower().removesuffix("-sig").replace("ascii", "utf-8")


def as_utf8(data: bytes | mmap, encoding: str) -> bytes | mmap:
    """UTF-8 stays where it is, and is decoded strictly as it is read."""
    try:
        "a".encode(encoding)
    except LookupError as error:
        raise InputError(_("There is no encoding called {name}.", name=quoted(encoding)), "encoding") from error
    if codecs.lookup(encoding).name in ("utf-8", "utf-8-sig"):
        return data
    memory.require(5 * len(data))
    return str(data, encoding).encode()


def not_in_encoding(data: bytes | mmap, encoding: str, error: UnicodeDecodeError) -> InputError:
    line = data[: data.find(error.object[: error.end]) + error.start].count(b"\n") + 1
    return InputError(
        _("Line {line} is not valid {encoding} text. Choose the file's encoding.", line=line, encoding=encoding),
        "encoding",
    )
