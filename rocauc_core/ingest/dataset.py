"""A table, and what was understood of it."""

from dataclasses import dataclass, field

from rocauc_core.errors import Choice, Question
from rocauc_core.ingest.columns.classes import (
    LabelValue,
)
from rocauc_core.ingest.columns.converting import Conversion, Score
from rocauc_core.ingest.columns.inference import Inference
from rocauc_core.ingest.columns.profile import Profile
from rocauc_core.ingest.readers.files import File
from rocauc_core.ingest.table import Table
from rocauc_core.predictions import Bools, Indices, Predictions
from rocauc_core.settings import Columns


@dataclass(frozen=True, eq=False)
class Source:
    """Where a model's scores come from, so that a list can read them for rows without a label too."""

    conversion: Conversion
    column: Profile
    rows: Bools | None  # where the model has only some rows of its table

    def read(self, rows: Bools) -> Score:
        conversion = self.conversion
        scores = conversion.scores(conversion.reading.output.read(rows, conversion.classes), rows)
        return next(score for score in scores if score.column is self.column)


@dataclass(frozen=True, eq=False)
class Dataset:
    table: Table  # lines up with the predictions; stacked models are put side by side
    columns: Columns  # with every suggestion filled in
    predictions: Predictions
    label_values: list[LabelValue]
    inferences: tuple[Inference, ...]
    files: tuple[File, ...]
    sources: dict[str, Source]  # by model
    source_rows: Indices | None = None  # each row's place in the sources' table, where that is another
    questions: dict[Choice, Question] = field(default_factory=dict)  # that hold back only a part of the review
