"""Taking a file out of gzip or zip. Sizes are checked first, so a small file that expands hugely is never held."""

import io
import re
import zipfile
from mmap import mmap
from pathlib import PurePosixPath

from isal import igzip

from rocauc_core.errors import InputError, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import memory
from rocauc_core.ingest.limits import MB, Limit
from rocauc_core.ingest.readers.encoding import detect_encoding

GZIP = b"\x1f\x8b"
ZIP = (b"PK\x03\x04", b"PK\x05\x06")  # the second is an empty zip

_MOST_MEMBERS = 100_000
_WORKBOOK_MEMBERS = {"[Content_Types].xml", "xl/workbook.xml", "META-INF/manifest.xml", "content.xml"}
# What systems and publishers put beside the data.
_NOT_DATA = re.compile(
    r"(^|/)(__MACOSX/|\.[^/.]|~\$|_(SUCCESS|(common_)?metadata|(started|committed)_\d+)$|(thumbs\.db|desktop\.ini)$"
    r"|(readme|licen[cs]e)(\.txt)?$)|\.(md|pdf|docx?|pptx?|html?|png|jpe?g|svg|py|r|ipynb)$",
    re.IGNORECASE,
)
_PART = re.compile(r"part-(?:[mr]-)?\d+")
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # a member's flags


def unpacked(data: bytes | mmap) -> list[bytes | mmap]:
    """The file itself, the one file in it, or the parts that Spark wrote of one table."""
    if data[:2] == GZIP:
        data = _gunzip(data, 0)
    if data[:4] not in ZIP:
        return [data]
    archive = open_zip(bytes(data))
    if not _WORKBOOK_MEMBERS.isdisjoint(archive.namelist()):
        return [data]
    members = _table_members(archive)
    _require_room(sum(member.file_size for member in members))
    parts: list[bytes | mmap] = []
    for member in members:
        with archive.open(member) as stream:
            part = stream.read(member.file_size)
        parts.append(_gunzip(part, sum(map(len, parts))) if part[:2] == GZIP else part)
    return parts


def open_zip(data: bytes) -> zipfile.ZipFile:
    # Listing members takes time and memory of its own, so their directory entries are counted first.
    if data.count(b"PK\x01\x02") > _MOST_MEMBERS:
        raise InputError(_("The zip holds more than {most} files. Zip only the table.", most=f"{_MOST_MEMBERS:,}"))
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except zipfile.BadZipFile as error:
        raise InputError(_("The workbook or zip is damaged or incomplete. Save or download it again.")) from error
    for member in archive.infolist():
        if member.flag_bits & _ENCRYPTED:
            raise InputError(_("The zip is protected by a password. Unzip it, and use the file inside."))
        # Python unpacks the other methods without regard to the stated size, if at all.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(_("The zip is compressed by an unusual method. Unzip it, and use the file inside."))
    return archive


def _table_members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    members = [member for member in archive.infolist() if not member.is_dir() and not _NOT_DATA.search(member.filename)]
    if not members:
        raise InputError(_("The zip holds no table."))
    paths = [PurePosixPath(member.filename) for member in members]
    are_parts = all(
        _PART.match(path.name) and (path.parent, path.suffix) == (paths[0].parent, paths[0].suffix) for path in paths
    )
    if len(members) > 1 and not are_parts:
        raise InputError(
            _(
                "The zip holds more than one file that could be the table: {names}. "
                "Unzip it, and use the files that you need.",
                names=listed(quoted(_name(member)) for member in members),
            )
        )
    return sorted(members, key=lambda member: member.filename)


def _name(member: zipfile.ZipInfo) -> str:
    """Windows and macOS write names in their own encodings without saying so."""
    if member.flag_bits & _UTF8_NAME or member.filename.isascii():
        return member.filename
    raw = member.orig_filename.encode("cp437")
    return raw.decode(detect_encoding(raw), "replace")


def _gunzip(packed: bytes | mmap, held: int) -> bytes:
    size = 0
    with igzip.open(io.BytesIO(packed)) as stream:
        while block := stream.read(4 * MB):
            size += len(block)
            _require_room(held + size)
        stream.seek(0)
        return bytes(stream.read(size))


def _require_room(size: int) -> None:
    Limit.UNPACKED_MB.check(size / MB)
    memory.require(2 * size)
