"""What `report` and `select` have in common: options, settings, refusals and output."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, get_args

import click

from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import LANGUAGES, _
from rocauc_core.metrics.cutoffs import Constraint
from rocauc_core.settings import Columns, Layout, Settings

if TYPE_CHECKING:
    from rocauc_core.exports.settings_file import Saved
    from rocauc_core.review import Review

T = TypeVar("T", Layout, Columns, Settings)
Command = Callable[..., None]

REFUSED = 2
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_OPTION_FOR = {
    "encoding": "--encoding",
    "header": "--header-row, --separator",
    "sheet": "--sheet",
    "decimal": "--decimal",
    "label": "--label",
    "score": "--score",
    "positive": "--positive",
    "classes": "--positive, --one-vs-rest, --negative, --leave-out",
    "empty": "--negative ''",
    "id": "--id, --combine",
}


def shared_options(command: Command) -> Command:
    for option in reversed(
        [
            click.option("--lower-is-positive", is_flag=True, help="Lower scores mean positive."),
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


@contextmanager
def refusals() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        click.echo(f"rocauc: {error}" + (f" [{_OPTION_FOR[error.choice]}]" if error.choice else ""), err=True)
        sys.exit(REFUSED)
    except BrokenPipeError:
        raise  # Click ends quietly when the reader, such as `head`, has had enough
    except OSError as error:
        click.echo(f"rocauc: {error}", err=True)
        sys.exit(REFUSED)


def _overridden(base: T, options: dict[str, Any]) -> T:
    given = {field.name: options.get(field.name) for field in fields(base) if field.name != "lower_is_positive"}
    return replace(
        base,
        **{name: value for name, value in given.items() if value is not None and value is not False and value != ()},
    )


def saved_choices(options: dict[str, Any], files: int) -> "Saved":
    """The settings file, if any, under the options that were given."""
    from rocauc_core.exports.settings_file import LARGEST, Saved, read_settings

    saved = Saved()
    if path := options["settings_path"]:
        with path.open("rb") as file:
            saved = read_settings(file.read(LARGEST + 1))
    options = options | {"separator": {"tab": "\t", "\\t": "\t"}.get(options["separator"], options["separator"])}
    limits = {name: options[name] for name in get_args(Constraint) if options.get(name) is not None}
    settings = _overridden(saved.settings, options | {"constraints": saved.settings.constraints | limits})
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
    layouts = tuple(_overridden(layout, options) for layout in saved.layouts_for(files))
    return replace(saved, layouts=layouts, columns=_overridden(saved.columns, options), settings=settings)


def open_review(paths: tuple[Path, ...], saved: "Saved", options: dict[str, Any]) -> "Review":
    from rocauc_core.exports.settings_file import fit_to
    from rocauc_core.ingest.combine import combine
    from rocauc_core.ingest.dataset import interpret
    from rocauc_core.ingest.readers.files import File, open_tables
    from rocauc_core.review import Review

    files = tuple(map(File.at, paths))
    table = combine(open_tables(files, saved.layouts), saved.columns)
    settings = fit_to(table, saved.columns, saved.settings) if options["settings_path"] else saved.settings
    dataset = interpret(table, saved.columns, files)
    names = dataset.columns.scores
    if options["lower_is_positive"]:
        settings = replace(settings, lower_is_positive=names)
    if options["threshold"] is not None:
        settings = replace(settings, thresholds=dict.fromkeys(names, options["threshold"]))
    return Review(dataset, settings)


def write(content: bytes, path: Path | None, inputs: tuple[Path, ...], *, is_binary: bool = False) -> None:
    if path is None:
        if is_binary and sys.stdout.isatty():
            raise click.UsageError("A workbook cannot be shown in a terminal. Give -o PATH.")
        click.echo(content, nl=False)
    elif path.exists() and any(map(path.samefile, inputs)):
        raise InputError(_("The output would overwrite the input file {name}.", name=quoted(path.name)))
    else:
        path.write_bytes(content)
