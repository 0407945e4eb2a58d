"""A zipped workbook, written again with what calamine does not read put into its cells.

Calamine sees neither formulas nor number formats. The new zip also has consistent headers, on which calamine insists.
"""

import io
import re
import zipfile
from collections import defaultdict
from html import escape
from xml.etree import ElementTree

from .padding import Padding, padded, padding_of

_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml", re.IGNORECASE)
_NEEDED = re.compile(r"mimetype|.*\.(xml|rels|bin)", re.IGNORECASE)

_NS = rb"(?:\w+:)?"
_CELL = rb"<(?P<ns>%b)c(?P<attributes>(?:\s[^<>]*+)?)(?<!/)>\s*+" % _NS
_FORMULA = rb"<(?P=ns)f\b[^<>]*+>(?:[^<]*+</(?P=ns)f>)?\s*+"
_FORMULA_CELL = re.compile(
    _CELL + _FORMULA + rb"(?:<(?P=ns)v\s*/>|<(?P=ns)v>(?P<value>[^<]*+)</(?P=ns)v>)?\s*+</(?P=ns)c>"
)
_WHOLE_NUMBER = rb"(?:%b)?<(?P=ns)v>(?P<value>\d{1,15})(?:\.0+)?</(?P=ns)v>\s*+</(?P=ns)c>" % _FORMULA
_FORMULA_TAG = re.compile(rb"f(?<=[<:]f)[\s>]")  # led by its rarest letter, which makes the search quick
_TYPE = re.compile(rb"""\st=["'](\w+)["']""")
_COLUMN = re.compile(rb"""\sr=["']([A-Z]+)""")


def repacked(archive: zipfile.ZipFile, uncalculated: str) -> tuple[io.BytesIO, bool]:
    """And whether it may have merged cells. `uncalculated` is the text for a formula without a stored value."""
    names = archive.namelist()
    paddings = _paddings(_member(archive, "xl/styles.xml")) if "xl/styles.xml" in names else {}
    book = _member(archive, "xl/workbook.xml") if "xl/workbook.xml" in names else b""
    is_stale = bool(re.search(rb"""fullCalcOnLoad=["'](1|true)""", book))
    target, may_have_merges = io.BytesIO(), not book
    with zipfile.ZipFile(target, "w") as packed:
        for name in filter(_NEEDED.fullmatch, dict.fromkeys(names)):
            content = _member(archive, name)
            if _SHEET.fullmatch(name):
                content = _pad_numbers(_mark_formulas(content, is_stale, uncalculated), paddings)
            packed.writestr(name, content)
            may_have_merges |= b"mergeCell" in content
    target.seek(0)
    return target, may_have_merges


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as stream:
        return stream.read(archive.getinfo(name).file_size)


def _mark_formulas(sheet: bytes, is_stale: bool, mark: str) -> bytes:
    """openpyxl stores no result. XlsxWriter stores 0 for each, and asks Excel to calculate on opening."""
    if not _FORMULA_TAG.search(sheet):
        return sheet
    only_zeros: dict[bytes, bool] = defaultdict(lambda: is_stale)
    if is_stale:
        for cell in _FORMULA_CELL.finditer(sheet):
            only_zeros[_attribute(_COLUMN, cell)] &= cell["value"] in (None, b"", b"0")

    def marked(cell: re.Match[bytes]) -> bytes:
        if cell["value"]:
            is_missing = cell["value"] == b"0" and only_zeros[_attribute(_COLUMN, cell)]
        else:
            is_missing = _attribute(_TYPE, cell) != b"str"  # an empty text is a result
        return _text_cell(cell, mark) if is_missing else cell[0]

    return _FORMULA_CELL.sub(marked, sheet)


def _paddings(styles: bytes) -> dict[bytes, Padding]:
    """The cell styles, by number, whose format pads with zeros."""
    if not re.search(rb"formatCode=[^>]*00", styles):
        return {}
    root = ElementTree.fromstring(styles)
    formats = root.iterfind("{*}numFmts/{*}numFmt")
    known = {each.get("numFmtId"): padding_of(each.get("formatCode", "")) for each in formats}
    used = enumerate(known.get(style.get("numFmtId")) for style in root.iterfind("{*}cellXfs/{*}xf"))
    return {b"%d" % number: padding for number, padding in used if padding}


def _pad_numbers(sheet: bytes, paddings: dict[bytes, Padding]) -> bytes:
    """Only whole numbers are touched, so no value is rounded."""
    if not paddings:
        return sheet

    def shown(cell: re.Match[bytes]) -> bytes:
        text = padded(int(cell["value"]), paddings[cell["style"]])
        return _text_cell(cell, text) if text and _attribute(_TYPE, cell) in (b"", b"n") else cell[0]

    has_style = rb"""(?=<%bc\s(?:[^<>]*?\s)?s=["'](?P<style>%b)["'])""" % (_NS, b"|".join(paddings))
    return re.sub(has_style + _CELL + _WHOLE_NUMBER, shown, sheet)


def _attribute(pattern: re.Pattern[bytes], cell: re.Match[bytes]) -> bytes:
    found = pattern.search(cell["attributes"])
    return found[1] if found else b""


def _text_cell(cell: re.Match[bytes], text: str) -> bytes:
    parts = {b"ns": cell["ns"], b"attributes": _TYPE.sub(b"", cell["attributes"]), b"text": escape(text).encode()}
    return b'<%(ns)bc%(attributes)b t="inlineStr"><%(ns)bis><%(ns)bt>%(text)b</%(ns)bt></%(ns)bis></%(ns)bc>' % parts
