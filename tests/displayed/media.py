"""One file as each medium shows it."""

import io
from pathlib import Path

import openpyxl
from streamlit.testing.v1 import AppTest

from tests.displayed.reading import read_html, read_page, read_text, read_workbook
from tests.samples import run

ROOT = Path(__file__).parents[2]


def documents(path, *options):
    """The text, the HTML report and the workbook."""

    def written(kind):
        result = run("report", path, "--format", kind, *options)
        assert result.exit_code == 0, result.stderr
        return result.stdout_bytes

    book = openpyxl.load_workbook(io.BytesIO(written("xlsx")))
    return read_text(written("text").decode())[None], read_html(written("html").decode()), read_workbook(book)


def uploaded(*paths):
    app = AppTest.from_file(ROOT / "tests" / "entry.py", default_timeout=60).run()
    return (
        app.sidebar.file_uploader[0].set_value([(path.name, path.read_bytes(), "text/plain") for path in paths]).run()
    )


def visit(app, page, *sections):
    app.switch_page(str(ROOT / "pages" / f"{page}.py"))
    for name in sections:
        app.session_state[f"section.{name}.en"] = True
    app.run()
    assert not app.exception and not app.error
    return read_page(app)
