"""A review as plain text, for a terminal."""

from rocauc_core.errors import quoted
from rocauc_core.i18n import _
from rocauc_core.metrics.bootstrap import Bands
from rocauc_core.present import findings, grids, mailing
from rocauc_core.present.figures import Grid, printable, width
from rocauc_core.review import ModelReview, Review


def text_report(review: Review, bands: dict[str, Bands]) -> bytes:
    sheet = review.dataset.table.reading.sheet
    parts: list[str | Grid | None] = [sheet and _("Sheet: {name}", name=quoted(sheet)), findings.correction(review)]
    parts += [inference.sentence() for inference in review.dataset.inferences]
    for model in review.models:
        parts += _model(model, bands.get(model.name))
    if len(review.models) > 1:
        parts += [
            f"== {_('Compare')} ==",
            findings.comparison_headline(review),
            findings.different_rows(review),
            grids.comparisons(review),
        ]
    parts.append(grids.account(review))
    blocks = [_table(part) if isinstance(part, Grid) else printable(part) for part in parts if part]
    return ("\n\n".join(blocks) + "\n").encode()


def _model(model: ModelReview, bands: Bands | None) -> list[str | Grid | None]:
    plan, fit = model.plan, model.calibration
    return [
        f"== {model.name} ==",
        findings.headline(model),
        findings.basis(model),
        findings.below_chance(model),
        findings.cautions(model),
        findings.rule_of_threshold(model),
        grids.at_threshold(model, with_matrix=True),
        grids.whole_curve(model, bands),
        grids.cutoffs(model),
        mailing.gain_sentence(model.gain),
        f"{mailing.plan_sentence(plan)} {mailing.not_uplift()}" if plan else None,
        grids.campaign(plan) if plan else None,
        findings.calibration_headline(model, fit) if fit else None,
        grids.calibration_measures(model, fit) if fit else None,
        grids.segment_grid(model, model.segments) if model.segments else None,
    ]


def _table(grid: Grid) -> str:
    rows = [[printable(str(cell)) for cell in row] for row in (grid.headers, *grid.rows)]
    widths, numeric = [max(map(width, column)) for column in zip(*rows, strict=True)], grid.numeric

    def pad(text: str, columns: int, to_right: bool) -> str:
        space = " " * (columns - width(text))
        return space + text if to_right else text + space

    lines = ["  ".join(map(pad, row, widths, numeric)).rstrip() for row in rows]
    return "\n  ".join([grid.title, *lines, *grid.notes])
