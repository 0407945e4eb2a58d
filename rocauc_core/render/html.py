"""Blocks as HTML. The templates escape everything that is put into them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from rocauc_core.blocks import Section, Table
from rocauc_core.formatting import printable
from rocauc_core.i18n import language
from rocauc_core.render import live
from rocauc_core.render.json import packed


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(Path(__file__).with_name("templates"))
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=_text
    )
    environment.globals |= {"scroll_hint": live.scroll_hint, "view": live.view}
    environment.policies["json.dumps_function"] = lambda spec, **_options: packed(spec).decode()
    return environment


def _text(value: object) -> object:
    return value if hasattr(value, "__html__") else printable(str(value))


@cache
def _plotly_script() -> Markup:
    return Markup(live.plotly_bundle().read_text(encoding="utf-8"))


def table_html(table: Table, *, titled: bool) -> str:
    return _templates().get_template("table.html").render(table=table, titled=titled)


def as_html(title: str, sections: Sequence[Section]) -> str:
    """One file that opens with no network and no server. Without a title it has no headings, as in a notebook."""
    return (
        _templates()
        .get_template("report.html")
        .render(
            title=title,
            language=language.get(),
            sections=sections,
            has_several=len({section.model for section in sections} - {None}) > 1,
            styles=live.web_asset("view.css"),
            script=live.script(),
            plotly=_plotly_script(),
        )
    )
