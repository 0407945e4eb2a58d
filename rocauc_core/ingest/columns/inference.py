"""What was inferred about a file beyond the obvious, to be said beside the result."""

from dataclasses import dataclass

from rocauc_core.errors import listed, quoted
from rocauc_core.i18n import _


@dataclass(frozen=True)
class Inference:
    kind: str  # a key of the table below
    columns: tuple[str, ...]
    values: tuple[str, ...] = ()  # the classes, models or files that it is about

    def sentence(self) -> str:
        columns, values = list(map(quoted, self.columns)), list(map(quoted, self.values))
        w = {
            "column": "".join(columns[:1]),
            "second": "".join(columns[1:2]),
            "columns": listed(dict.fromkeys(columns), 8),
        }
        w |= {"value": "".join(values[:1]), "values": listed(values), "rest": listed(values[1:])}
        return {
            "label": _("{column} is taken as the true outcome.", **w),
            "predicted_class": _(
                "{column} holds the model's predictions, so {second} is taken as the true outcome.", **w
            ),
            "score": _("Taken as scores: {columns}.", **w),
            "unused_scores": _("Not taken as scores: {columns}.", **w),
            "file_without_score": _("No column of {value} looks like a score, so it gives no model.", **w),
            "rarer_class": _("{value} is taken as positive, because it is the rarer class.", **w),
            "positive_from_score": _(
                "{value} is taken as positive, because {column} is the score for that class.", **w
            ),
            "confidence": _("{column} is the confidence in {second}; converted to the probability of {values}.", **w),
            "other_class": _("{column} is the probability of {value}; converted to the probability of {rest}.", **w),
            "class_column": _("Each class has a column of scores; {column} is the one for {value}.", **w),
            "unwrapped": _("The numbers in {column} are read without the text around them.", **w),
            "vector": _("{column} holds a number for each class; the one for {values} is the score.", **w),
            "margin": _(
                "{column} holds a number for each class; the score is the one for {value} minus the other.", **w
            ),
            "by_position": _(
                "The numbers in {columns} are taken in order, as those of the classes 0, 1, 2 and so on.", **w
            ),
            "raw_scores": _(
                "The numbers in {columns} are not probabilities, so each is ranked as it is. If they are logits, their "
                "softmax would give other AUCs.",
                **w,
            ),
            "stacked": _("{column} names the models {values}; their rows are paired by {second}.", **w),
            "stacked_unpaired": _("{column} names the models {values}; no id pairs their rows.", **w),
            "join": _("The files' rows are matched by {columns}.", **w),
            "split": _("The review is about the rows where {column} is {value}.", **w),
            "split_with_choice": _(
                "The review is about the rows where {column} is {value}; cut-offs are chosen on {rest}.", **w
            ),
            "subject": _("{column} repeats, so intervals and tests count each of its values once.", **w),
            "count": _("Each row stands for as many cases as {column} says.", **w),
            "weight": _("{column} is taken as the sampling weight.", **w),
        }[self.kind]
