"""What a CSV of some rows would change. It is kept here because a page's own functions are made anew on each run."""

from rocauc_core.analyses.threshold import rows_in_cell
from rocauc_core.analyses.weak_spots import spots
from rocauc_core.mailing.mistakes import worst_mistakes
from rocauc_core.mailing.rows import excluded_rows, formula_note, rows_with_lines
from rocauc_core.memo import remembered
from rocauc_core.metrics.weak_spots import MOST_SPOTS
from rocauc_core.review import ModelReview


@remembered(worded=True)
def formulas_in_cell(model: ModelReview, cell: str) -> str | None:
    return formula_note(rows_with_lines(model.review.dataset.table, rows_in_cell(model, cell)))


@remembered(worded=True)
def formulas_left_out(model: ModelReview) -> str | None:
    return formula_note(excluded_rows(model.review.dataset.table, model.model))


@remembered(worded=True)
def formulas_in_mistakes(model: ModelReview) -> str | None:
    return formula_note(worst_mistakes(model))


@remembered(keep=MOST_SPOTS, worded=True)
def formulas_in_spot(model: ModelReview, number: int) -> str | None:
    return formula_note(rows_with_lines(model.review.dataset.table, spots(model)[number].rows))
