"""Text, HTML, workbooks and pages, read as a person would: sentences, titled tables and charts."""

import json
import math
import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

NUMBER = r"(?:< ?)?-?\d+(?:,\d{3})*(?:\.\d+)?%?|–"


def reads_as(text, value):
    """Whether `text` is `value`, correctly rounded and not to nothing. An interval is a pair."""
    if isinstance(value, str):
        return text == value
    if isinstance(value, tuple):
        ends = text.split(" to ")
        return len(ends) == 2 and all(map(reads_as, ends, value))
    if text == "–" or math.isnan(value):
        return text == "–" and math.isnan(value)
    if not re.fullmatch(NUMBER, text):
        return False
    if text.startswith("<"):
        return value < float(text[1:])
    digits, unit = text.removesuffix("%").replace(",", ""), 0.01 if text.endswith("%") else 1
    # A number without decimals is exact, unless it is ten or more.
    decimals = len(digits.partition(".")[2]) or int(abs(value) < 10)
    is_close = abs(float(digits) * unit - value) <= 0.5001 * unit * 10**-decimals + 1e-9 * abs(value)
    return is_close and (float(digits) != 0 or abs(value) < 1e-9)


@dataclass
class Shown:
    """A table is a title, and rows that map each header to a cell's text. A view is what the live component gets."""

    sentences: list = field(default_factory=list)
    tables: list = field(default_factory=list)
    views: list = field(default_factory=list)

    @property
    def text(self):
        return "\n".join(self.sentences).replace("\N{NO-BREAK SPACE}", " ")

    def table(self, title):
        """The first whose title starts so."""
        found = [rows for name, rows in self.tables if name.startswith(title)]
        assert found, f"No table {title!r} among {[name for name, _rows in self.tables]}"
        return found[0]

    def cell(self, title, row, header):
        """`row` is the text of its first cell, or its position."""
        rows = self.table(title)
        named = [rows[row]] if isinstance(row, int) else [each for each in rows if next(iter(each.values())) == row]
        assert named, f"No row {row!r} in {title!r}"
        return named[0].get(header, "")

    def chart(self, title):
        """Not its still copy on the summary page."""
        found = [chart for view in self.views for chart in view["charts"] if chart["title"] == title]
        assert found, f"No chart {title!r}"
        return next(chart for chart in found if chart["follow"] or not any(each["follow"] for each in found))

    def view(self, slider):
        return next(view for view in self.views if view.get("slider", {}).get("name") == slider)


def read_text(report):
    """One `Shown` for each `== heading ==`, and under None one of everything."""
    parts = {None: (whole := Shown())}
    current = Shown()
    for block in report.split("\n\n"):
        title, *lines = block.splitlines()
        if heading := re.fullmatch("== (.*) ==", title):
            current = parts[heading[1]] = Shown()
        rows = []
        if lines:
            headers, *body = ([*re.finditer(r"\S+(?: \S+)*", line)] for line in lines)
            # A cell starts or ends where its header does.
            rows = [
                {
                    name[0]: cell[0]
                    for cell in cells
                    for name in headers
                    if cell.start() == name.start() or cell.end() == name.end()
                }
                for cells in body
                if len(cells) > 1
            ]
        for shown in (whole, current):
            shown.sentences += [title, *lines]
            shown.tables += [(title, rows)] * bool(rows)
    return parts


class _Html(HTMLParser):
    def __init__(self, shown):
        super().__init__()
        self.shown, self.words, self.title, self.rows, self.is_view = shown, "", "", [], False

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.title = attributes.get("aria-label", self.title)
        if tag in ("p", "td", "th", "caption", "script"):
            self.words, self.is_view = "", attributes.get("type") == "application/json"
        if tag == "table":
            self.rows = []
        if tag == "tr":
            self.rows.append([])

    def handle_data(self, data):
        self.words += data

    def handle_endtag(self, tag):
        if tag in ("p", "caption"):
            self.shown.sentences.append(self.words.strip())
        if tag in ("td", "th"):
            self.rows[-1].append(self.words.strip())
        if tag == "table":
            self.shown.tables.append((self.title, [dict(zip(self.rows[0], row, strict=True)) for row in self.rows[1:]]))
        if tag == "script" and self.is_view:
            self.shown.views.append(json.loads(self.words))


def read_html(page, model=None):
    """With `model`, the sections about other models are skipped."""
    sections = page.partition("</main>")[0].split("<section>")
    own = (part for part in sections if not model or re.match(rf"\s*<h2>[^·<]*(· {re.escape(model)})?<", part))
    _Html(shown := Shown()).feed("".join(own))
    return shown


def _as_excel_shows(cell):
    pattern = cell.number_format
    if isinstance(cell.value, str):
        return cell.value
    if condition := re.fullmatch(r'\[<(.*)\]"(.*)";(.*)', pattern):
        if cell.value < float(condition[1]):
            return condition[2]
        pattern = condition[3]
    decimals = pattern.partition(".")[2].count("0")
    return format(cell.value, f"z{',' * (',' in pattern)}.{decimals}{'%' if '%' in pattern else 'f'}")


def read_workbook(book, others=()):
    """A table is a line with one cell, its title, followed by lines with several. `others` are models to skip."""
    shown = Shown()
    for sheet in book:
        headers, about = None, None
        for line in sheet.iter_rows():
            cells = {cell.column: _as_excel_shows(cell) for cell in line if cell.value is not None}
            about = line[0].value if line[0].font.size == 14 else about
            if about in others:
                continue
            if len(cells) < 2:
                shown.sentences += cells.values()
                headers = None
            elif headers is None:
                headers = cells
                shown.tables.append((shown.sentences[-1], []))
            else:
                row = {}
                for column, text in cells.items():
                    name = re.sub(": (Lower|Upper) end$", "", headers[column])
                    row[name] = f"{row[name]} to {text}" if name in row and text != "–" else text
                shown.tables[-1][1].append(row)
    return shown


def read_page(app):
    shown = read_html("".join(node.proto.body for node in app.main.get("html")))
    for kind in ("text", "markdown", "caption", "info", "warning", "success"):
        shown.sentences += [re.sub(r"\\(.)|\u2060", r"\1", node.value) for node in app.main.get(kind)]
    shown.views = [json.loads(node.proto.bytes) for node in app.main.get("bidi_component")]
    return shown
