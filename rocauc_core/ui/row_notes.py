"""What a CSV of some rows would change. It is kept here because a page's own functions are made anew on each run."""

from rocauc_core.analyses.threshold import rows_in_cell
from rocauc_core.mailing.rows import excluded_rows, formula_note, rows_with_lines
from rocauc_core.memo import remembered
from rocauc_core.review import ModelReview


@remembered(worded=True)
def formulas_in_cell(model: ModelReview, cell: str) -> str | None:
    return formula_note(rows_with_lines(model.review.dataset.table, rows_in_cell(model, cell)))


@remembered(worded=True)
def formulas_left_out(model: ModelReview) -> str | None:
    return formula_note(excluded_rows(model.review.dataset.table, model.model))
