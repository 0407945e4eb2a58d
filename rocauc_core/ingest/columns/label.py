"""Which column is the true outcome, and not a feature or the model's own prediction."""

from enum import IntEnum

import numpy as np
import polars as pl

from rocauc_core.errors import Answer, InputError, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import words
from rocauc_core.ingest.categories import read_classes
from rocauc_core.ingest.columns import predicted
from rocauc_core.ingest.columns.asking import ask, column_answer, names
from rocauc_core.ingest.columns.inference import Inference
from rocauc_core.ingest.columns.outputs import Output, find_outputs, last_score
from rocauc_core.ingest.columns.profile import Profile

# In fewer rows, a label may look like a prediction by chance.
_ENOUGH_ROWS = 20
_MOST_TO_READ = 50
_NOT_OUTCOMES = [
    {"m", "f"},
    {"male", "female"},
    {"男", "女"},
    {"男性", "女性"},
    {"train", "test"},
    {"treatment", "control"},
]


class Claim(IntEnum):
    """How strongly a column's name and values say that it is the label."""

    NONE = 0
    UNLIKELY = 1
    TWO_VALUES = 2
    YES_OR_NO = 3
    EVENT = 4
    OUTCOME = 5
    LABEL = 6


def find_label(columns: list[Profile], scores: list[Profile]) -> tuple[Profile, list[Inference]]:
    """`scores` are the columns that the user chose as such, if any."""
    claims = {column: claim for column in columns if (claim := _claim(column))}
    if max(claims.values(), default=Claim.NONE) < Claim.OUTCOME:
        claims = _without_constants(claims)
    predictions = [column for column in columns if predicted.is_named_prediction(column)]
    if not claims:
        raise predictions_only(predictions[0]) if predictions else _no_label()
    rivals = _rivals(claims, predictions, columns + scores)
    best = rivals[0]
    if len(rivals) == 1:
        fits = [column for column in predictions if _shares_classes(best, column, by_meaning=True)]
        if predictions and claims[best] < Claim.EVENT and not _could_be_predicted(best, fits, columns + scores):
            raise predictions_only(predictions[0], best)
        if claims[best] == Claim.UNLIKELY and len(best.classes) <= 2:
            raise which_label(rivals)
        # A file that has a prediction under its own name has no need to call it the label.
        if fits and claims[best] < Claim.EVENT:
            return best, [Inference("predicted_class", (fits[0].title, best.title))]
        if fits or best.says(words.TRUTH):
            return best, _said(best, claims)

    outputs = find_outputs(scores or [column for column in columns if column not in rivals], best.classes)
    likely = [output for output in outputs if output.last.is_named_score or output.is_distribution]
    likely += [output for output in outputs if output.last.is_probability and output not in likely]
    outputs = (likely or outputs)[:_MOST_TO_READ]
    if len(rivals) == 1:
        return _unless_predicted(best, claims, outputs)
    truths = [column for column in rivals if column.says(words.TRUTH)]
    others = [column for column in rivals if column not in truths]
    if len(truths) == 1 and all(_sign_of_prediction(column, outputs) for column in others):
        return truths[0], [Inference("predicted_class", (others[0].title, truths[0].title))]
    raise which_label(rivals)


def _claim(column: Profile) -> Claim:
    kinds = len(column.classes)
    if not kinds or column.says(words.PREDICTED) or words.fold(column.name) in words.COUNT or column.is_id:
        return Claim.NONE
    # Some tools repeat the list of classes, or the positive one, in every row.
    if kinds == 1 and (column.is_bracketed or column.parts == ["positive", "class"]):
        return Claim.NONE
    if column.says(words.SCORE) and not column.says(words.TRUTH):
        return Claim.UNLIKELY if kinds <= 2 and not column.says(words.MODEL) else Claim.NONE
    if column.says(words.LABEL) and not column.says(words.EARLIER):
        return Claim.LABEL if column.says_only_its_role else Claim.OUTCOME if kinds <= 2 else Claim.TWO_VALUES
    if column.says(words.EVENT) and not column.says(words.EARLIER):
        if kinds > 2:
            return Claim.EVENT if column.says_only_its_role else Claim.UNLIKELY
        return Claim.OUTCOME if column.says(words.OUTCOME) and column.says_only_its_role else Claim.EVENT
    if kinds > 2 or column.says(words.NOT_A_LABEL) or column.classes in _NOT_OUTCOMES:
        return Claim.UNLIKELY if 2 <= kinds <= 4 and not column.is_unique else Claim.NONE
    is_polar = all(words.polarity(words.class_key(key)) for key in column.classes)
    return Claim.YES_OR_NO if is_polar else Claim.TWO_VALUES


def _without_constants(claims: dict[Profile, Claim]) -> dict[Profile, Claim]:
    """A rare class may not show in the sample, so columns with one value there are read through, all in one pass."""
    # One that is named as an event stays in any case, so that no feature takes its place.
    varied = {
        column: claim
        for column, claim in claims.items()
        if len(column.classes) > 1 or (claim == Claim.EVENT and words.polarity(min(column.classes)))
    }
    constant = [column for column in claims if column not in varied]
    if not constant or len(constant) > _MOST_TO_READ:
        return varied | claims  # so many flags are a question in any case
    table = constant[0].table
    varies = table.read(
        *((table.text(column.index).replace("", None) != column.cells[0]).any() for column in constant)
    ).row(0)
    suspects = [column for column, found in zip(constant, varies, strict=True) if found]
    heads = table.read(*(table.text(column.index).unique().head(50).implode() for column in suspects))
    two_valued = {
        column
        for column, values in zip(suspects, heads.select(pl.all().list.drop_nulls()), strict=True)
        if len(set(map(words.value_key, values[0])) - words.MISSING) == 2
    }
    return {column: claim for column, claim in claims.items() if column in varied or column in two_valued}


def _rivals(claims: dict[Profile, Claim], predictions: list[Profile], columns: list[Profile]) -> list[Profile]:
    """The columns whose claims are too close to choose between."""
    top = max(claims.values())
    if top < Claim.LABEL:
        # A prediction has the label's classes, and often its name.
        alike = {column: claims[column] for column in claims if any(_shares_classes(column, p) for p in predictions)}
        outputs = [column for column in columns if column.is_named_score]
        namesakes = [
            column
            for column in claims
            if claims[column] > Claim.UNLIKELY and any(output.repeats_name_of(column) for output in outputs)
        ]
        if len(namesakes) == 1 and (claims[namesakes[0]] == top or top < Claim.OUTCOME):
            return namesakes
        if top < Claim.OUTCOME:
            claims = alike or claims
            top = max(claims.values())
    least = {Claim.OUTCOME: Claim.EVENT, Claim.EVENT: Claim.YES_OR_NO, Claim.YES_OR_NO: Claim.TWO_VALUES}.get(top, top)
    rivals = [column for column in claims if claims[column] >= least]
    if top >= Claim.EVENT and any(len(column.classes) == 2 and claims[column] == top for column in rivals):
        rivals = [column for column in rivals if len(column.classes) <= 2 or claims[column] == Claim.LABEL]
    rivals.sort(key=lambda column: -claims[column])
    return rivals[:1] if len(rivals) == 2 and _is_recoded(*rivals) else rivals


def _shares_classes(first: Profile, second: Profile, *, by_meaning: bool = False) -> bool:
    fewer, more = sorted((first.classes, second.classes), key=len)
    return bool(predicted.match_classes(fewer, more, by_meaning=by_meaning))


def _could_be_predicted(column: Profile, predictions: list[Profile], columns: list[Profile]) -> bool:
    """Whether a column with no telling name is the outcome, or a flag in a file of predictions only."""
    if not predictions:
        return False
    has_own_words = not all(words.polarity(words.class_key(key)) for key in column.classes)
    if has_own_words or any(other.is_named_score and other.repeats_name_of(column) for other in columns):
        return True
    # Among features, one more yes-or-no column is as likely a feature, however well the model follows it.
    if any(_may_be_feature(other) for other in columns if other is not column and other not in predictions):
        return False
    is_yes = [
        np.array([words.polarity(words.class_key(key)) > 0 for key in each.keys]) for each in (column, predictions[0])
    ]
    if any(side.all() or not side.any() for side in is_yes):
        return not column.says(words.FLAG)
    # A flag that has nothing to do with the prediction is worth a question.
    return not column.says(words.FLAG) and float(np.corrcoef(np.array(is_yes))[0, 1]) * len(column.keys) ** 0.5 > 1


def _may_be_feature(column: Profile) -> bool:
    is_output = column.is_named_score or column.is_probability or column.is_bracketed
    return len(set(column.cells)) > 1 and not (is_output or column.is_id)


def _is_recoded(first: Profile, second: Profile) -> bool:
    """Whether two columns are one label, once in words and once in numbers."""
    if first.is_numeric == second.is_numeric or len(set(zip(first.keys, second.keys, strict=True))) > 3:
        return False
    one, other = (read_classes(column.table, column.index) for column in (first, second))
    pairs = np.unique(one.codes.astype(np.int64) * len(other.values) + other.codes)
    return len(pairs) == len(np.unique(one.codes)) == len(np.unique(other.codes))


def _sign_of_prediction(column: Profile, outputs: list[Output], *, whole: bool = False) -> tuple[Output, bool] | None:
    """The output that a column may be the prediction of, and whether it is a cut of it rather than the confidence."""
    for output in outputs:
        ranges = predicted.sampled_ranges(column, output.scores)
        if whole and (predicted.upper_class(ranges) or predicted.could_be_confidence(ranges)):
            ranges = predicted.whole_ranges(column, last_score(output.read(column.table.usable)))
        if predicted.upper_class(ranges):
            return output, True
        if output.width == 1 and predicted.could_be_confidence(ranges):
            return output, False
    return None


def _unless_predicted(
    label: Profile, claims: dict[Profile, Claim], outputs: list[Output]
) -> tuple[Profile, list[Inference]]:
    """Some tools call their prediction "label" or "class"."""
    found = _sign_of_prediction(label, outputs)
    if not found:
        return label, _said(label, claims)
    others = [
        column
        for column, claim in claims.items()
        if column is not label
        and len(column.classes) > 1
        and (claim >= Claim.EVENT or (claim > Claim.UNLIKELY and _shares_classes(label, column, by_meaning=True)))
    ]
    is_long = len(label.cells) >= _ENOUGH_ROWS
    says_confidence = found[0].last.says(words.CONFIDENCE)
    has_names = not label.is_numeric and not label.classes <= {"true", "false", "yes", "no"}
    is_suspect = others or found[0].is_distribution or (not found[1] and (says_confidence or has_names))
    if not is_suspect or not (found := _sign_of_prediction(label, outputs, whole=True)):
        return label, _said(label, claims)
    output, is_cut = found
    if (
        len(others) == 1
        and is_cut
        and is_long
        and claims[others[0]] >= Claim.EVENT
        and _shares_classes(label, others[0])
    ):
        return others[0], [Inference("predicted_class", (label.title, others[0].title))]
    if others:
        raise which_label([*others, label])
    if output.is_distribution or (not is_cut and (is_long or says_confidence)):
        others = [column for column in claims if column is not label and claims[column] > Claim.UNLIKELY]
        raise which_label([*others, label]) if others else predictions_only(label, label)
    return label, []


def _said(label: Profile, claims: dict[Profile, Claim]) -> list[Inference]:
    has_rival = any(claim >= Claim.YES_OR_NO for column, claim in claims.items() if column is not label)
    is_flag = claims[label] < Claim.EVENT and label.says(words.FLAG)
    is_plain = claims[label] == Claim.LABEL or (claims[label] >= Claim.YES_OR_NO and not has_rival and not is_flag)
    return [] if is_plain else [Inference("label", (label.title,))]


def which_label(rivals: list[Profile]) -> InputError:
    return ask(
        _("Which column is the label, the one that says what really happened: {names}?", names=names(rivals)),
        "label",
        [column_answer(column, label=column.title) for column in rivals],
    )


def predictions_only(prediction: Profile, candidate: Profile | None = None) -> InputError:
    message = _(
        "{column} seems to hold the model's predictions, and no other column looks like what really happened. "
        "Add a file with the true outcomes, or choose the label.",
        column=quoted(prediction.title),
    )
    answers = [
        Answer(
            _("{column} is what really happened", column=quoted(column.title)), column.examples, {"label": column.title}
        )
        for column in filter(None, [candidate])
    ]
    return ask(message, "label", answers)


def _no_label() -> InputError:
    return InputError(
        _(
            "No column looks like a label, the true outcome of each row, such as 1 and 0 or yes and no. "
            "Choose the label."
        ),
        "label",
    )
