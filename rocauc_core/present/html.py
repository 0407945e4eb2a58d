"""The HTML templates, which escape everything that is put into them."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from rocauc_core.present.figures import Grid


@cache
def templates() -> Environment:
    loader = FileSystemLoader(Path(__file__).with_name("templates"))
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def grid_html(grid: Grid, *, titled: bool = True) -> str:
    return templates().get_template("grid.html").render(grid=grid, titled=titled)
