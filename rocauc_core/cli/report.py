"""`rocauc report`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from rocauc_core.cli.exits import GATE_FAILED, say
from rocauc_core.cli.shared import FILE, OUTPUT, format_of, paths, shared_options, write
from rocauc_core.i18n import speaking
from rocauc_core.metrics.calendar import Period
from rocauc_core.settings import Combine, DateOrder, SectionName
from rocauc_core.store.output import check_outputs

if TYPE_CHECKING:
    from rocauc_core.review import Review

FORMATS = ("text", "json", "html", "xlsx")


@click.command()
@click.argument("files", nargs=-1, required=True, type=FILE)
@click.option("--label", help="The column of true outcomes.")
@click.option("--score", multiple=True, help="A column of scores. Repeat it to compare models.")
@click.option("--negative", multiple=True, help="A label value that is negative; '' for empty cells. Repeatable.")
@click.option("--leave-out", multiple=True, help="A label value to exclude. Repeatable.")
@click.option("--one-vs-rest", is_flag=True, help="All other label values are negative.")
@click.option("--model-column", help="The column that says which model a row is from; '' for none.")
@click.option("--count", help="A column: each row stands for that many cases.")
@click.option("--weight", help="A column of sampling weights.")
@click.option("--id", multiple=True, help="The column that joins several files: once, or once for each file.")
@click.option(
    "--combine", type=click.Choice(get_args(Combine)), help="How several files belong together.  [default: id]"
)
@click.option("--split", help="The column of training, validation and test rows; '' for none.")
@click.option("--evaluate-on", help="The part that the review is about.  [default: the test part]")
@click.option("--choose-on", help="The part on which rules choose cut-offs.  [default: validation]")
@click.option("--fold", help="The column of cross-validation folds; '' for none.")
@click.option("--date", help="The column of dates; '' for none.")
@click.option("--date-order", type=click.Choice(get_args(DateOrder)), help="Where day and month cannot be told apart.")
@click.option("--period", type=click.Choice(get_args(Period)), help="The step of time.  [default: by the data]")
@click.option("--subject", help="The column of patients or customers that have several rows; '' for none.")
@click.option("--treatment", help="The column that says who was mailed and who was held out; '' for none.")
@click.option("--control", help="Its value for those held out, where the words do not say.")
@click.option("--model", help="The model that comes first or, of several classes, the one that a document details.")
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
@click.option("--weak-spots", is_flag=True, help="Search the other columns for places where a model ranks worse.")
@click.option("--mistakes", type=OUTPUT, help="Also write the most confident false alarms and misses: CSV or xlsx.")
@click.option("--bootstrap", is_flag=True, help="Add bootstrap intervals.")
@click.option(
    "--section", multiple=True, type=click.Choice(get_args(SectionName)), help="What follows the summary. Repeatable."
)
@click.option("--format", "kind", type=click.Choice(FORMATS), help="[default: by the ending of -o, else text]")
@click.option("--fail-under", type=click.FloatRange(0, 1), help="Exit with status 1 if an AUC is below this.")
@click.option("--fail-psi", type=click.FloatRange(0), help="Likewise if the last period's or part's PSI is above this.")
@click.option("--fail-auc-fall", type=click.FloatRange(0, 1), help="Likewise if the AUC fell by more, first to last.")
@click.option("--save-settings", type=OUTPUT, help="Also write the settings in force.")
@shared_options
def report(files: tuple[Path, ...], output: Path | None, **options: Any) -> None:
    """Review the predictions in FILES."""
    from rocauc_core.cli.gates import failures
    from rocauc_core.ingest.readers.files import File
    from rocauc_core.loading.options import open_review, request_for, under_its_rule
    from rocauc_core.report import render
    from rocauc_core.store.settings_file import settings_at, write_settings

    with speaking(options["lang"]):
        kind = options["kind"] or format_of(output, {name: name for name in FORMATS} | {"htm": "html"}, "text")
        check_outputs(paths(output, options["save_settings"], options["mistakes"]), paths(*files, options["settings"]))
        gates = [options[name] for name in ("fail_under", "fail_psi", "fail_auc_fall")]
        if any(limit != limit for limit in gates):
            raise click.UsageError("--fail-under, --fail-psi and --fail-auc-fall must be numbers.")
        request = request_for(tuple(map(File.at, files)), settings_at(options["settings"]), options)
        review = open_review(request, options, say)
        failing = [message for model in review.models for message in failures(model, *gates)]
        write(render(review, kind), output, is_binary=kind == "xlsx")
        if options["save_settings"]:
            write(write_settings(under_its_rule(review, say), request.layouts), options["save_settings"])
        if options["mistakes"]:
            _write_mistakes(review, options["mistakes"])
        for message in failing:
            say(message)
        sys.exit(GATE_FAILED if failing else 0)


def _write_mistakes(review: "Review", path: Path) -> None:
    from rocauc_core.mailing.mistakes import worst_mistakes
    from rocauc_core.mailing.rows import as_csv, as_xlsx, formula_note

    rows, is_book = worst_mistakes(review.active), path.suffix.lower() == ".xlsx"
    write((as_xlsx if is_book else as_csv)(rows), path)
    if not is_book and (note := formula_note(rows)):
        say(note)
