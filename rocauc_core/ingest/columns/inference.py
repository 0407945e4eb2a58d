"""What was inferred about a file beyond the obvious, to be said beside the result."""

from dataclasses import dataclass
from typing import Literal

from rocauc_core.errors import Choice, listed, quoted
from rocauc_core.i18n import _

Kind = Literal[
    "label",
    "predicted_class",
    "score",
    "unused_scores",
    "file_without_score",
    "rarer_class",
    "positive_from_score",
    "confidence",
    "other_class",
    "class_column",
    "unwrapped",
    "vector",
    "margin",
    "stacked",
    "stacked_unpaired",
    "join",
    "count",
    "weight",
]


@dataclass(frozen=True)
class Inference:
    kind: Kind
    choice: Choice  # the option that changes it
    columns: tuple[str, ...]
    values: tuple[str, ...] = ()  # the classes, models or files that it is about

    def sentence(self) -> str:
        columns, values = list(map(quoted, self.columns)), list(map(quoted, self.values))
        match self.kind:
            case "label":
                return _("{column} is taken as the true outcome.", column=columns[0])
            case "predicted_class":
                return _(
                    "{predicted} holds the model's predictions, so {label} is taken as the true outcome.",
                    predicted=columns[0],
                    label=columns[1],
                )
            case "score":
                return _("Taken as scores: {columns}.", columns=listed(columns))
            case "unused_scores":
                return _("Not taken as scores: {columns}.", columns=listed(columns, 5))
            case "file_without_score":
                return _("No column of {file} looks like a score, so it gives no model.", file=values[0])
            case "rarer_class":
                return _("{value} is taken as positive, because it is the rarer class.", value=values[0])
            case "positive_from_score":
                return _(
                    "{value} is taken as positive, because {column} is the score for that class.",
                    value=values[0],
                    column=columns[0],
                )
            case "confidence":
                return _(
                    "{column} is the confidence in {predicted}; converted to the probability of {value}.",
                    column=columns[0],
                    predicted=columns[1],
                    value=listed(values),
                )
            case "other_class":
                return _(
                    "{column} is the probability of {other}; converted to the probability of {value}.",
                    column=columns[0],
                    other=values[0],
                    value=listed(values[1:]),
                )
            case "class_column":
                return _(
                    "Each class has a column of scores; {column} is the one for {value}.",
                    column=columns[0],
                    value=values[0],
                )
            case "unwrapped":
                return _("The numbers in {column} are read without the text around them.", column=columns[0])
            case "vector":
                return _(
                    "{column} holds a number for each class; the one for {value} is the score.",
                    column=columns[0],
                    value=listed(values),
                )
            case "margin":
                return _(
                    "{column} holds a number for each class; the score is the one for {value} minus the other.",
                    column=columns[0],
                    value=values[0],
                )
            case "stacked":
                return _(
                    "{column} names the models {models}; their rows are paired by {id}.",
                    column=columns[0],
                    models=listed(values),
                    id=columns[1],
                )
            case "stacked_unpaired":
                return _(
                    "{column} names the models {models}; no id pairs their rows.",
                    column=columns[0],
                    models=listed(values),
                )
            case "join":
                return _("The files' rows are matched by {columns}.", columns=listed(dict.fromkeys(columns)))
            case "count":
                return _("Each row stands for as many cases as {column} says.", column=columns[0])
            case "weight":
                return _("{column} is taken as the sampling weight.", column=columns[0])
