"""`rocauc select`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from rocauc_core.cli.shared import FILE, format_of, open_review, refusals, saved_choices, shared_options, write
from rocauc_core.i18n import _, speaking


@click.command()
@click.argument("file", type=FILE)
@click.option("--score", help="The column of scores.")
@click.option("--reference", type=FILE, help="The labelled test set, to check that the scores are distributed alike.")
@shared_options
def select(file: Path, score: str | None, reference: Path | None, output: Path | None, **options: Any) -> None:
    """Write the best rows of FILE, by --top or --threshold, as CSV or xlsx. It needs no label."""
    from rocauc_core import selection
    from rocauc_core.exports import rows
    from rocauc_core.ingest.prospects import read_prospects
    from rocauc_core.ingest.readers.files import File, open_table
    from rocauc_core.present import mailing

    with speaking(options["lang"]), refusals():
        saved = saved_choices(options, 1)
        table = open_table(File.at(file), saved.layouts[0])
        prospects = read_prospects(replace(table, decimal=saved.columns.decimal), score or saved.settings.model)
        name = table.columns[prospects.score_column]
        saved_as = saved.settings.model or name
        lower = options["lower_is_positive"] or saved_as in saved.settings.lower_is_positive
        top, threshold = options["mailed"], options["threshold"]
        tested = None
        if reference:
            tested = open_review(
                (reference,), replace(saved, columns=replace(saved.columns, scores=(saved_as,))), options
            ).active
        if top is None and threshold is None:
            if saved.settings.cost_per_item is None:
                threshold = saved.settings.thresholds.get(saved_as)
            elif tested:
                top = tested.suggested_top(prospects.size)
            else:
                raise click.UsageError(
                    "The settings hold a campaign. Give --reference to plan it, or --top or --threshold."
                )
        if (top is None) == (threshold is None) or threshold != threshold:
            raise click.UsageError("Give either --top or --threshold.")
        size = selection.passing(prospects, threshold, lower=lower) if top is None else top
        chosen = selection.select(prospects, size, lower=lower)
        listing = rows.ranked_rows(table, chosen.rows)
        as_workbook = format_of(output, {"xlsx": "xlsx"}, "csv") == "xlsx"
        write(rows.as_xlsx(listing) if as_workbook else rows.as_csv(listing), output, (file,))
        summary = _("Listed {count} of {size} rows.", count=f"{len(chosen.rows):,}", size=f"{prospects.size:,}")
        if table.reading.encoding in ("cp932", "cp1252") and not saved.layouts[0].encoding:
            summary += " " + _(
                "The file was read as {encoding}. If names look wrong, give --encoding.",
                encoding=table.reading.encoding,
            )
        notes = [summary, None if threshold is None else _("The threshold is {threshold}.", threshold=threshold)]
        notes += [mailing.tie_sentence(prospects, chosen), *mailing.list_warnings(prospects, tested)]
        if tested:
            notes += mailing.list_outlook(tested, prospects.size, size)
        click.echo("\n".join(note for note in notes if note), err=True)
