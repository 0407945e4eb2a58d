"""`rocauc select`."""

import math
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rocauc_core.cli.exits import say
from rocauc_core.cli.shared import FILE, OUTPUT, format_of, paths, shared_options, write
from rocauc_core.i18n import _, speaking
from rocauc_core.settings import Choices, Settings
from rocauc_core.store.output import check_outputs

if TYPE_CHECKING:
    from rocauc_core.ingest.prospects import Prospects
    from rocauc_core.loading.request import Request
    from rocauc_core.review import ModelReview


@click.command()
@click.argument("file", type=FILE)
@click.option("--score", help="The column of scores.")
@click.option("--reference", type=FILE, help="The labelled test set, to check that the scores are distributed alike.")
@click.option("--hold-out", type=float, help="The share of the list to hold out as a control, such as 0.1.")
@click.option("--control-output", type=OUTPUT, help="Write those held out here.  [default: beside -o]")
@click.option("--treatment", help="The reference's column of who was mailed and who was held out; '' for none.")
@shared_options
def select(file: Path, score: str | None, reference: Path | None, output: Path | None, **options: Any) -> None:
    """Write the best rows of FILE, by --top or --threshold, as CSV or xlsx. It needs no label."""
    from rocauc_core.ingest.readers.files import File, open_table
    from rocauc_core.ingest.words import fold
    from rocauc_core.loading.options import request_for
    from rocauc_core.loading.prospects import column_of_class, read_customers
    from rocauc_core.loading.settings import models_in
    from rocauc_core.mailing import control, notes, rows, selection
    from rocauc_core.store.settings_file import settings_at

    with speaking(options["lang"]):
        as_workbook = format_of(output, {"xlsx": "xlsx"}, "csv") == "xlsx"
        control.require_share(share := options["hold_out"])
        control_path = _control_path(share, options["control_output"], output)
        is_control_book = format_of(control_path, {"xlsx": "xlsx"}, "csv") == "xlsx"
        check_outputs(paths(output, control_path), paths(file, reference, options["settings"]))
        stored = settings_at(options["settings"])
        request = request_for((File.at(file),), stored, options)
        saved, table = request.choices, open_table(request.files[0], request.layouts[0])
        own = request_for((), Choices(), options).choices.columns
        column = score or saved.settings.model
        if not score and column and (of_class := column_of_class(saved.columns, column)):
            own, column = replace(own, positive=own.positive or (column,)), of_class
        chosen = replace(own, decimal=saved.columns.decimal, scores=(column,) if column else ())
        prospects = read_customers(table, chosen, saved.columns, None)

        # The saved model's direction and threshold, unless --score names another of the saved models.
        name, known = table.columns[prospects.score_column], models_in(saved.settings)
        model = next((other for other in known if fold(other) == fold(name)), saved.settings.model or name)
        lower = options["lower_is_positive"] or model in saved.settings.lower_is_positive
        tested = _tested(reference, stored, model, options) if reference else None
        top, threshold = _cut(prospects, saved.settings, model, tested, options)
        size = top if threshold is None else selection.passing(prospects, threshold, lower=lower)
        best = selection.select(prospects, size, lower=lower)
        listing, held_out = control.split_list(prospects, best.rows, share)
        if held_out:  # first, so that no list exists without its control
            write(rows.as_xlsx(held_out) if is_control_book else rows.as_csv(held_out), control_path)
        write(rows.as_xlsx(listing) if as_workbook else rows.as_csv(listing), output)
        said = [
            _summary(request, prospects, size),
            *(inference.sentence() for inference in prospects.inferences),
            None if threshold is None else _("The threshold is {threshold}.", threshold=threshold),
            notes.tie_sentence(prospects, best),
            control.held_out_sentence(listing, held_out),
            *notes.list_warnings(prospects, tested),
            *(notes.list_outlook(tested, prospects.size, size, share) if tested else ()),
            None if as_workbook else rows.formula_note(listing),
        ]
        say("\n".join(filter(None, said)))


def _control_path(share: float | None, given: Path | None, output: Path | None) -> Path | None:
    if given and not share:
        raise click.UsageError("--control-output needs --hold-out.")
    if share and not (given or output):
        raise click.UsageError("Those held out need a file of their own. Give -o or --control-output.")
    return given or (output.with_stem(f"{output.stem}_control") if share and output else None)


def _tested(reference: Path, stored: Choices, model: str, options: dict[str, Any]) -> "ModelReview":
    from rocauc_core.ingest.readers.files import File
    from rocauc_core.loading.options import open_review, request_for

    own = options | {"model": model, "score": stored.columns.scores or (model,)}
    return open_review(request_for((File.at(reference),), stored, own), options, say).active


def _cut(
    prospects: "Prospects", saved: Settings, model: str, tested: "ModelReview | None", options: dict[str, Any]
) -> tuple[int, float | None]:
    """The number to list, unless there is a threshold."""
    from rocauc_core.analyses.campaign import suggested_top

    top, threshold = options["top"], options["threshold"]
    if top is None and threshold is None:
        if saved.cost_per_item is None:
            threshold = saved.thresholds.get(model)
        elif tested:
            top = suggested_top(tested, prospects.size)
        else:
            raise click.UsageError(
                "The settings hold a campaign. Give --reference to plan it, or --top or --threshold."
            )
    if (top is None) == (threshold is None) or math.isnan(threshold or 0):
        raise click.UsageError("Give either --top or --threshold.")
    return top or 0, threshold


def _summary(request: "Request", prospects: "Prospects", size: int) -> str:
    summary, encoding = (
        _("Listed {count} of {size} rows.", count=f"{size:,}", size=f"{prospects.size:,}"),
        prospects.table.reading.encoding,
    )
    if encoding not in ("cp932", "cp1252") or request.layouts[0].encoding:
        return summary
    return (
        summary + " " + _("The file was read as {encoding}. If names look wrong, give --encoding.", encoding=encoding)
    )
