"""The HTML templates, which escape everything that is put into them."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from rocauc_core.i18n import _
from rocauc_core.present.figures import Grid, printable


@cache
def templates() -> Environment:
    loader = FileSystemLoader(Path(__file__).with_name("templates"))
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=_text
    )
    environment.globals["scroll_hint"] = lambda: _("Scroll sideways for more columns.")
    return environment


def _text(value: object) -> object:
    return value if hasattr(value, "__html__") else printable(str(value))


def grid_html(grid: Grid, *, titled: bool = True) -> str:
    return templates().get_template("grid.html").render(grid=grid, titled=titled)
