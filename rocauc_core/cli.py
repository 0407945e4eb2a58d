"""The `rocauc` command. Heavy modules are imported by the subcommand that needs them."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, get_args

import click

from rocauc_core import __version__
from rocauc_core.errors import InputError, quoted
from rocauc_core.i18n import LANGUAGES, _, speaking
from rocauc_core.metrics.cutoffs import Constraint
from rocauc_core.settings import Columns, Combine, Layout, Settings

if TYPE_CHECKING:
    from rocauc_core.exports.settings_file import Saved
    from rocauc_core.review import Review

T = TypeVar("T", Layout, Columns, Settings)
Command = Callable[..., None]

GATE_FAILED, REFUSED = 1, 2
FORMATS = ("text", "json", "html", "xlsx")
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_OPTION_FOR = {
    "encoding": "--encoding",
    "header": "--header-row, --separator",
    "sheet": "--sheet",
    "decimal": "--decimal",
    "label": "--label",
    "score": "--score",
    "positive": "--positive",
    "classes": "--positive, --one-vs-rest, --negative, --leave-out",
    "id": "--id, --combine",
}


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="rocauc")
@click.pass_context
def main(context: click.Context) -> None:
    """Review a binary classifier. Without a command, start the app."""
    if context.invoked_subcommand is None:
        context.invoke(serve)


@main.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8501, show_default=True, type=click.IntRange(1, 65535))
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
def serve(host: str, port: int, no_browser: bool) -> None:
    """Start the app."""
    from rocauc_core.ingest.limits import Limit

    package = Path(__file__).parent
    app = next(path for path in (package / "_app" / "app.py", package.parent / "app.py") if path.exists())
    options = {"address": host, "port": port, "maxUploadSize": Limit.UPLOAD_MB.most} | (
        {"headless": "true"} if no_browser else {}
    )
    command = [
        sys.executable,
        "-P",
        "-m",
        "streamlit",
        "run",
        str(app),
        *(f"--server.{name}={value}" for name, value in options.items()),
    ]
    click.echo(f"rocauc is starting at http://{'localhost' if host == '0.0.0.0' else host}:{port}  (Ctrl+C stops it)")
    if sys.platform == "win32":
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)  # so that a container's stop signal reaches the server


def _shared_options(command: Command) -> Command:
    for option in reversed(
        [
            click.option("--lower-is-positive", is_flag=True, help="Lower scores mean positive."),
            click.option("--threshold", type=float, help="Rows at or beyond this score are positive."),
            click.option("--top", "mailed", type=click.IntRange(0), help="The number to mail."),
            click.option("--settings", "settings_path", type=_FILE, help="A saved settings file. Options override it."),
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


@main.command()
@click.argument("files", nargs=-1, required=True, type=_FILE)
@click.option("--label", help="The column of true outcomes.")
@click.option("--score", "scores", multiple=True, help="A column of scores. Repeat it to compare models.")
@click.option("--positive", multiple=True, help="The label value that is positive. Repeatable.")
@click.option("--negative", multiple=True, help="A label value that is negative. Repeatable.")
@click.option("--leave-out", "left_out", multiple=True, help="A label value to exclude. Repeatable.")
@click.option("--one-vs-rest", is_flag=True, help="All other label values are negative.")
@click.option("--count", help="A column: each row stands for that many cases.")
@click.option("--weight", help="A column of sampling weights.")
@click.option("--id", "ids", multiple=True, help="The column that joins several files: once, or once for each file.")
@click.option(
    "--combine", type=click.Choice(get_args(Combine)), help="How several files belong together.  [default: id]"
)
@click.option("--prevalence", type=float, help="The true share of positives, such as 0.001.")
@click.option("--min-recall", type=float, help="Find the cut-off with at least this recall.")
@click.option("--min-specificity", type=float, help="Likewise for specificity.")
@click.option("--min-precision", type=float, help="Likewise for precision.")
@click.option("--max-flagged", type=float, help="Find the cut-off that flags at most this many.")
@click.option("--cost-fp", type=float, help="The cost of a false alarm.")
@click.option("--cost-fn", type=float, help="The cost of a miss.")
@click.option("--cost-per-item", type=float, help="The cost of mailing one person.")
@click.option("--value-per-response", type=float, help="What a response earns.")
@click.option("--value-column", help="A column with what each response earns.")
@click.option("--fixed-cost", type=float, help="The cost of mailing at all.")
@click.option("--budget", type=float, help="The most to spend, fixed cost included.")
@click.option("--list-size", type=int, help="Scale mailing figures to a list of this size.")
@click.option("--max-fpr", type=float, help="Give the partial AUC up to this false positive rate.")
@click.option("--segment", help="A column to break the results down by.")
@click.option("--bootstrap", is_flag=True, help="Add bootstrap intervals.")
@click.option("--format", "kind", type=click.Choice(FORMATS), help="[default: by the ending of -o, else text]")
@click.option("--fail-under", type=click.FloatRange(0, 1), help="Exit with status 1 if an AUC is below this.")
@click.option(
    "--save-settings", type=click.Path(dir_okay=False, path_type=Path), help="Also write the settings in force."
)
@_shared_options
def report(files: tuple[Path, ...], output: Path | None, fail_under: float | None, **options: Any) -> None:
    """Review the predictions in FILES."""
    from rocauc_core.exports.settings_file import write_settings

    with speaking(options["lang"]), _refusals():
        saved = _saved(options, len(files))
        review = _review(files, saved, options)
        ending = output.suffix.lower().lstrip(".") if output else ""
        kind = options["kind"] or (ending if ending in FORMATS else "text")
        _write(_render(review, kind, resample=options["bootstrap"]), output, files, is_binary=kind == "xlsx")
        if options["save_settings"]:
            _write(write_settings(review, saved.layouts), options["save_settings"], files)
        failing = [model for model in review.models if fail_under is not None and not model.estimate.auc >= fail_under]
        for model in failing:
            message = _(
                "The AUC of {model} is {auc}, below {least}.",
                model=quoted(model.name),
                auc=model.estimate.auc,
                least=fail_under,
            )
            click.echo(message, err=True)
        sys.exit(GATE_FAILED if failing else 0)


@main.command()
@click.argument("file", type=_FILE)
@click.option("--score", help="The column of scores.")
@click.option("--reference", type=_FILE, help="The labelled test set, to check that the scores are distributed alike.")
@_shared_options
def select(file: Path, score: str | None, reference: Path | None, output: Path | None, **options: Any) -> None:
    """Write the best rows of FILE, by --top or --threshold, as CSV or xlsx. It needs no label."""
    from rocauc_core import selection
    from rocauc_core.exports import rows
    from rocauc_core.ingest.files import File, open_table
    from rocauc_core.ingest.prospects import read_prospects
    from rocauc_core.present import mailing

    with speaking(options["lang"]), _refusals():
        saved = _saved(options, 1)
        table = open_table(File.at(file), saved.layouts[0])
        prospects = read_prospects(replace(table, decimal=saved.columns.decimal), score or saved.settings.model)
        name = table.columns[prospects.score_column]
        saved_as = saved.settings.model or name
        lower = options["lower_is_positive"] or saved_as in saved.settings.lower_is_positive
        top, threshold = options["mailed"], options["threshold"]
        if top is None and threshold is None:
            threshold = saved.settings.thresholds.get(saved_as)
        if (top is None) == (threshold is None) or threshold != threshold:
            raise click.UsageError("Give either --top or --threshold.")
        chosen = selection.select(
            prospects, selection.passing(prospects, threshold, lower=lower) if top is None else top, lower=lower
        )
        tested = None
        if reference:
            tested = _review(
                (reference,), replace(saved, columns=replace(saved.columns, scores=(saved_as,))), options
            ).active
        listing = rows.ranked_rows(table, chosen.rows)
        as_workbook = output is not None and output.suffix.lower() == ".xlsx"
        _write(rows.as_xlsx(listing) if as_workbook else rows.as_csv(listing), output, (file,))
        summary = _("Listed {count} of {size} rows.", count=f"{len(chosen.rows):,}", size=f"{prospects.size:,}")
        if table.reading.encoding in ("cp932", "cp1252") and not saved.layouts[0].encoding:
            summary += " " + _(
                "The file was read as {encoding}. If names look wrong, give --encoding.",
                encoding=table.reading.encoding,
            )
        for note in filter(
            None, [summary, mailing.tie_sentence(prospects, chosen), *mailing.list_warnings(prospects, tested)]
        ):
            click.echo(note, err=True)


@contextmanager
def _refusals() -> Iterator[None]:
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


def _saved(options: dict[str, Any], files: int) -> "Saved":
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


def _review(paths: tuple[Path, ...], saved: "Saved", options: dict[str, Any]) -> "Review":
    from rocauc_core.exports.settings_file import fit_to
    from rocauc_core.ingest.combine import combine
    from rocauc_core.ingest.dataset import interpret
    from rocauc_core.ingest.files import File, open_tables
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


def _render(review: "Review", kind: str, *, resample: bool) -> bytes:
    bands = {
        model.name: model.bands()
        for model in (review.models if kind in ("text", "json") else [review.active])
        if resample
    }
    if kind == "json":
        from rocauc_core.exports.json_report import json_report

        return json_report(review, bands)
    if kind == "html":
        from rocauc_core.exports.html_report import html_report

        return html_report(review, bands.get(review.active.name))
    if kind == "xlsx":
        from rocauc_core.exports.workbook import workbook

        return workbook(review, bands.get(review.active.name))
    from rocauc_core.exports.text_report import text_report

    return text_report(review, bands)


def _write(content: bytes, path: Path | None, inputs: tuple[Path, ...], *, is_binary: bool = False) -> None:
    if path is None:
        if is_binary and sys.stdout.isatty():
            raise click.UsageError("A workbook cannot be shown in a terminal. Give -o PATH.")
        click.echo(content, nl=False)
    elif path.exists() and any(map(path.samefile, inputs)):
        raise InputError(_("The output would overwrite the input file {name}.", name=quoted(path.name)))
    else:
        path.write_bytes(content)
