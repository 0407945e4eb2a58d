"""What `report` and `select` have in common: options, settings and output."""

import sys
from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from rocauc_core.cli.exits import for_terminal, say
from rocauc_core.errors import InputError
from rocauc_core.i18n import LANGUAGES
from rocauc_core.metrics.cutoffs import Constraint
from rocauc_core.settings import Choices, Columns, Layout, Settings
from rocauc_core.store.output import write_whole

if TYPE_CHECKING:
    from rocauc_core.loading.request import Request
    from rocauc_core.review import Review

Command = Callable[..., None]

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def shared_options(command: Command) -> Command:
    for option in reversed(
        [
            click.option("--lower-is-positive", is_flag=True, help="Lower scores mean positive."),
            click.option("--positive", multiple=True, help="The label value that is positive. Repeatable."),
            click.option("--score-class", help="The class whose probability the score is; '' for none."),
            click.option(
                "--confidence-in", help="The predicted class that the score is the confidence in; '' for none."
            ),
            click.option("--threshold", type=float, help="Rows at or beyond this score are positive."),
            click.option("--top", "mailed", type=click.IntRange(0), help="The number to mail."),
            click.option("--settings", "settings_path", type=FILE, help="A saved settings file. Options override it."),
            click.option("--encoding", help="Such as utf-8, utf-16, cp932 or cp1252."),
            click.option("--separator", help="One character, or 'tab'."),
            click.option("--header-row", type=int, help="The line of the column names; 0 for none."),
            click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
            click.option("--sheet", help="The sheet of a workbook."),
            click.option(
                "--lang", type=click.Choice(list(LANGUAGES)), default="en", help="The language of the output."
            ),
            click.option(
                "-o",
                "--output",
                type=click.Path(dir_okay=False, path_type=Path),
                help="Write here instead of to standard output.",
            ),
        ]
    ):
        command = option(command)
    return command


def format_of(output: Path | None, by_ending: dict[str, str], default: str) -> str:
    ending = output.suffix.lower().lstrip(".") if output else ""
    if ending in ("pdf", "xls", "ods", "doc", "docx", "parquet", "gz", "png", "svg"):
        kinds = ", ".join(dict.fromkeys([default, *by_ending.values()]))
        raise click.UsageError(f"rocauc does not write .{ending} files. It writes {kinds}.")
    return by_ending.get(ending, default)


def given(kind: type[Layout | Columns | Settings], options: dict[str, Any]) -> dict[str, Any]:
    """The options that set fields of a class. The direction is a flag here, and a list of models there."""
    values = {field.name: options.get(field.name) for field in fields(kind) if field.name != "lower_is_positive"}
    return {name: value for name, value in values.items() if value is not None and value is not False and value != ()}


def request_for(paths: tuple[Path, ...], options: dict[str, Any]) -> "Request":
    """The files with the settings file, if any, under the options that were given."""
    from rocauc_core.ingest.readers.files import File
    from rocauc_core.loading.request import Request
    from rocauc_core.store.settings_file import LARGEST, read_settings

    saved = Choices()
    if path := options["settings_path"]:
        with path.open("rb") as file:
            saved = read_settings(file.read(LARGEST + 1))
    options = options | {"separator": {"tab": "\t", "\\t": "\t"}.get(options["separator"], options["separator"])}
    layouts = tuple(replace(layout, **given(Layout, options)) for layout in saved.layouts_for(len(paths)))
    if options["lower_is_positive"] and options["score_class"] is None and saved.columns.score_class is None:
        options["score_class"] = ""  # or a probability of the other class would be turned round twice
    choices = Choices(layouts, saved.columns, _settings(saved.settings, options))
    return Request(tuple(map(File.at, paths)), choices).with_columns(**given(Columns, options))


def _settings(saved: Settings, options: dict[str, Any]) -> Settings:
    limits = {name: options[name] for name in get_args(Constraint) if options.get(name) is not None}
    settings = replace(saved, **given(Settings, options), constraints=saved.constraints | limits)
    if options.get("value_per_response") is not None and not options.get("value_column"):
        settings = replace(settings, value_column=None)
    has_value = settings.value_per_response is not None or bool(settings.value_column)
    if (settings.cost_fp is None) != (settings.cost_fn is None) and any(
        options.get(name) is not None for name in ("cost_fp", "cost_fn")
    ):
        raise click.UsageError("Give both --cost-fp and --cost-fn.")
    campaign = ("cost_per_item", "value_per_response", "value_column", "fixed_cost", "budget")
    if any(options.get(name) is not None for name in campaign) and (settings.cost_per_item is None or not has_value):
        raise click.UsageError("A campaign needs --cost-per-item, and --value-per-response or --value-column.")
    return settings


def open_review(request: "Request", options: dict[str, Any]) -> "Review":
    """A saved choice that does not apply is named. One that was given as an option is refused."""
    from rocauc_core.loading.load import load

    reading = load(request)
    if reading.review is None:
        raise reading.error or AssertionError
    for note in reading.request.notes:
        if note.about in ("segment", "value_column") and options.get(note.about):
            raise InputError(note.say())
        say(note.say())
    review = reading.review
    names = tuple(model.name for model in review.models)
    if options["lower_is_positive"]:
        review = review.changed(lower_is_positive=names)
    if options["threshold"] is not None:
        review = review.changed(thresholds=dict.fromkeys(names, options["threshold"]))
    return review


def paths(*given: Path | None) -> list[Path]:
    return [path for path in given if path]


def write(content: bytes, path: Path | None, *, is_binary: bool = False) -> None:
    if path:
        write_whole(path, content)
    elif not sys.stdout.isatty():
        click.echo(content, nl=False)
    elif is_binary:
        raise click.UsageError("A workbook cannot be shown in a terminal. Give -o PATH.")
    else:
        click.echo(for_terminal(content.decode("utf-8-sig").replace("\r\n", "\n")), nl=False)
