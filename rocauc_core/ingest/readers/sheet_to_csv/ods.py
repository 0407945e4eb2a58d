"""What calamine does not tell about an OpenDocument workbook: its merged cells, and whether it is too large."""

import re
import zipfile
from collections import defaultdict
from xml.parsers import expat

from .merged import Merge

# Without a merge or a long repeat there is nothing to find, and the slow pass is spared.
_WORTH_A_LOOK = re.compile(rb'number-(?:rows-spanned="(?!1")|(?:rows|columns)-repeated="\d{3})')


def survey(archive: zipfile.ZipFile) -> tuple[dict[str, list[Merge]], int]:
    """Each sheet's merged cells, and the most cells that a sheet has from A1 to its furthest value."""
    content = archive.read("content.xml")
    merges: dict[str, list[Merge]] = defaultdict(list)
    sheet, row, next_row, column, width, most = "", 0, 0, 0, 0, 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal sheet, row, next_row, column, width, most
        if tag == "table:table":
            sheet, next_row, width = attributes.get("table:name", ""), 0, 0
        elif tag == "table:table-row":
            row, next_row, column = next_row, next_row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if (rows := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                merges[sheet].append((row, row + rows - 1, column))
            column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                width = max(width, column)
                most = max(most, next_row * width)

    if _WORTH_A_LOOK.search(content):
        parser = expat.ParserCreate()
        parser.StartElementHandler = start
        parser.Parse(content, True)
    return merges, most
