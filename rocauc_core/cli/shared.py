"""What `report` and `select` have in common: options, settings and output."""

import sys
from collections.abc import Callable
from pathlib import Path

import click

from rocauc_core.cli.exits import for_terminal
from rocauc_core.i18n import LANGUAGES
from rocauc_core.store.output import write_whole

Command = Callable[..., None]

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, path_type=Path)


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
            click.option("--top", type=click.IntRange(0), help="The number to mail."),
            click.option("--settings", type=FILE, help="A saved settings file. Options override it."),
            click.option("--encoding", help="Such as utf-8, utf-16, cp932 or cp1252."),
            click.option("--separator", help="One character, or 'tab'."),
            click.option("--header-row", type=int, help="The line of the column names; 0 for none."),
            click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
            click.option("--sheet", help="The sheet of a workbook."),
            click.option(
                "--lang", type=click.Choice(list(LANGUAGES)), default="en", help="The language of the output."
            ),
            click.option("-o", "--output", type=OUTPUT, help="Write here instead of to standard output."),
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
