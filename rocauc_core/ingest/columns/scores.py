"""Which columns are models' scores, and not features with a telling name."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from rocauc_core.errors import Answer, InputError, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import words
from rocauc_core.ingest.columns import predicted
from rocauc_core.ingest.columns.asking import ask, column_answer, names
from rocauc_core.ingest.columns.combined import CombinedTable
from rocauc_core.ingest.columns.inference import Inference
from rocauc_core.ingest.columns.outputs import Output, class_in_name, find_outputs
from rocauc_core.ingest.columns.profile import Profile, titles
from rocauc_core.predictions import BIN_TOP

MOST_MODELS = 12


class Evidence(IntEnum):
    """How strongly an output's name and values say that it is a model's."""

    UNLIKELY = 0  # age
    NUMBER = 1  # tenure
    PROBABILITY = 2  # discount, from 0 to 1
    NAME = 3  # CreditScore
    SURE = 4


@dataclass
class Candidates:
    taken: list[Output] = field(default_factory=list)
    doubtful: list[Output] = field(default_factory=list)  # the user must choose among these
    inferences: list[Inference] = field(default_factory=list)


def find_scores(columns: list[Profile], label: Profile) -> tuple[list[Output], list[Inference]]:
    found = _of_each_file(columns, label) if isinstance(label.table, CombinedTable) else candidates(columns, label)
    return _settled(found), found.inferences


def find_list_score(columns: list[Profile], classes: frozenset[str]) -> Output:
    """Without a label to show a poor result, only an evident score will do."""
    evidence = _evidence(columns, classes)
    sure = _without_twins([output for output in evidence if evidence[output] == Evidence.SURE])
    if len(sure) == 1:
        return sure[0]
    if not sure:
        _refuse_unreadable(columns)
    doubtful = sure or sorted(evidence, key=lambda output: -evidence[output])
    raise _which(Candidates([], doubtful), offer_all=False) if doubtful else _no_score()


def candidates(columns: list[Profile], label: Profile) -> Candidates:
    evidence = _evidence(columns, label.classes)
    sure, named, probabilities, numbers, unlikely = (
        [output for output in evidence if evidence[output] == level] for level in reversed(Evidence)
    )
    if sure:
        return _only_sure(evidence)
    _refuse_unreadable(columns)
    # Predicted classes, or two grades, make a curve with one corner.
    coarse = [Output((column,)) for column in columns if _is_coarse_score(column, label)]
    # A column called just "score" is one even if its cells are faulty; reading it then names the fault.
    faulty = [Output((column,)) for column in columns if _is_faulty_score(column)]
    if faulty and not coarse:
        return Candidates(faulty[:1])
    rivals = named + probabilities + numbers
    if not rivals:
        rivals = (
            coarse or unlikely or [Output((column,)) for column in columns if column.is_numeric and not column.is_id]
        )
        is_plain = rivals is coarse or (len(columns) == 1 and len(rivals) == 1)
        return Candidates(rivals) if is_plain else Candidates([], rivals)
    if not coarse and (len(rivals) == 1 or (rivals in (named, probabilities) and _rise_together(rivals))):
        is_plain = len(rivals) == len(evidence) or rivals != numbers
        taken = titles(output.last for output in rivals)
        return Candidates(rivals, [], [] if is_plain else [Inference("score", taken)])
    return Candidates([], rivals + coarse)


def _only_sure(evidence: dict[Output, Evidence]) -> Candidates:
    """The evident models, with any probability that is called a score and goes with one of them."""
    sure = [output for output in evidence if evidence[output] == Evidence.SURE]

    def is_model(output: Output) -> bool:
        is_alike = evidence[output] == Evidence.NAME and output.last.is_probability
        return output in sure or (is_alike and any(_rise_together([output, other]) for other in sure[:MOST_MODELS]))

    models = list(filter(is_model, evidence))
    unused = titles(out.last for out in evidence if evidence[out] >= Evidence.PROBABILITY and out not in models)
    return Candidates(_without_twins(models), [], [Inference("unused_scores", unused)] if unused else [])


def _evidence(columns: list[Profile], classes: frozenset[str]) -> dict[Output, Evidence]:
    predictions = [column for column in columns if predicted.is_named_prediction(column) and len(column.classes) == 2]

    def of(output: Output) -> Evidence:
        column = output.last
        if output.width > 1 or column.vectors:
            # The shares of a whole also add to one, but are not named for the classes.
            is_named = any(each.is_named_score or class_in_name(each.name, classes) for each in output.columns)
            is_nameless = all(part.isdigit() for part in column.parts)
            return Evidence.SURE if is_named or is_nameless or decides(output) else Evidence.PROBABILITY
        if column.is_named_score:
            says_model = any(map(column.says, (words.PROBABILITY, words.PREDICTED, words.MODEL)))
            if column.says_only_its_role or (says_model and (column.is_probability or not column.classes)):
                return Evidence.SURE
            is_of_class = column.is_probability and class_in_name(column.name, classes)
            return Evidence.SURE if is_of_class or decides(output) else Evidence.NAME
        if _is_unlikely(column):
            return Evidence.UNLIKELY
        if decides(output):
            return Evidence.SURE
        return Evidence.PROBABILITY if column.is_probability else Evidence.NUMBER

    def decides(output: Output) -> bool:
        return any(predicted.is_clear_cut(column, output.scores) for column in predictions[:MOST_MODELS])

    # Beyond two classes, a predicted class is a number with several values, like a score.
    usable = [
        column
        for column in columns
        if column.name != BIN_TOP
        and not (predicted.is_named_prediction(column) and predicted.match_classes(column.classes, classes))
    ]
    return {output: of(output) for output in find_outputs(usable, classes)}


def _rise_together(outputs: list[Output]) -> bool:
    """Models of one outcome agree with each other more than chance would have it. A discount does not."""
    if len(outputs) > MOST_MODELS:
        return False
    numbers = np.column_stack([output.scores for output in outputs])
    numbers = numbers[np.isfinite(numbers).all(axis=1)]
    if len(numbers) < 3 or not np.ptp(numbers, axis=0).all():
        return False
    ranks = np.column_stack([np.searchsorted(np.sort(column), column) for column in numbers.T])
    return bool(np.corrcoef(ranks.T).min() > min(max(0.2, 3 / len(numbers) ** 0.5), 0.6))


def _without_twins(outputs: list[Output]) -> list[Output]:
    """A logit beside its probability is the same model, and so is one probability beside all of them."""
    probabilities = [output for output in outputs if output.is_distribution or output.last.is_probability]

    def is_twin(raw: Output, probability: Output) -> bool:
        if raw.last.files != probability.last.files:
            return False
        if raw.last.vectors:
            return True
        known = ~np.isnan(raw.scores + probability.scores)
        order = np.lexsort((probability.scores[known], raw.scores[known]))
        return len(order) >= 10 and bool((np.diff(probability.scores[known][order]) >= 0).all())

    def is_part(single: Output, whole: Output) -> bool:
        if single.width > 1 or whole.width == 1 or single.last.files != whole.last.files:
            return False
        parts = (*whole.numbers.T, whole.numbers.max(axis=1))
        return any(np.allclose(single.scores, part, atol=1e-3, equal_nan=True) for part in parts)

    return [
        output
        for output in outputs
        if (output in probabilities or not any(is_twin(output, other) for other in probabilities[:MOST_MODELS]))
        and not any(is_part(output, other) for other in probabilities[:MOST_MODELS])
    ]


def _is_coarse_score(column: Profile, label: Profile) -> bool:
    if not column.is_named_score or not column.classes or column.is_id:
        return False
    if column.says(words.PREDICTED) and predicted.match_classes(column.classes, label.classes):
        return True
    return column.is_numeric and not column.is_graded and column.says_only_its_role


def _is_faulty_score(column: Profile) -> bool:
    is_called_score = column.says(words.SCORE) and column.says_only_its_role and not column.says(words.MODEL)
    return is_called_score and not column.is_numeric and (len(column.finite) > 0 or not column.cells)


def _refuse_unreadable(columns: list[Profile]) -> None:
    """Neither the predicted class nor a feature may stand in for probabilities that cannot be read."""
    for column in columns:
        is_named = column.says(words.PROBABILITY) and column.says_only_its_role
        is_text = is_named and not len(column.finite) and any(map(str.isdigit, "".join(column.examples)))
        if column.is_named_score and (column.is_bracketed or is_text) and len(set(column.cells)) > 2:
            raise InputError(
                _(
                    "Column {column} seems to hold the scores, but no probability can be read from cells like {value}. "
                    "Export the positive class's probability as a plain number.",
                    column=quoted(column.title),
                    value=quoted(column.examples[0]),
                ),
                "score",
            )


def _of_each_file(columns: list[Profile], label: Profile) -> Candidates:
    """Each file is judged by itself, so that a familiar name in one does not hide the model in another."""
    table, total = label.table, Candidates()
    assert isinstance(table, CombinedTable)
    only_labels = label.files if len(label.files) == 1 and not table.spans else set()
    for number, file in enumerate(table.file_names):
        own = [column for column in columns if number in column.files and not column.is_id]
        foreign = [column for column in columns if number not in column.files]
        # What several files agree on is a fact about the row, unless it is all that they have.
        found = candidates([column for column in own if len(column.files) == 1], label)
        if not found.taken:
            shared = candidates(own, label)
            found = shared if shared.taken or not found.doubtful else found
        if number in only_labels and (elsewhere := _evidence(foreign, label.classes)):
            # Beside other files' scores, those in the file of labels are features unless they look more like scores.
            here = _evidence(own, label.classes)
            is_rival = max(elsewhere.values()) < max(here.values(), default=Evidence.UNLIKELY) < Evidence.SURE
            found = Candidates([], found.taken + found.doubtful) if is_rival else _only_sure(here)
        elif all(_is_unlikely(output.last) for output in found.taken + found.doubtful):
            found = Candidates([], [], [Inference("file_without_score", (), (file,))])
        known = {output.last for output in total.taken + total.doubtful}
        total.taken += [output for output in found.taken if output.last not in known]
        total.doubtful += [output for output in found.doubtful if output.last not in known]
        total.inferences += [inference for inference in found.inferences if inference not in total.inferences]
    return total


def _is_unlikely(column: Profile) -> bool:
    return column.says(words.NOT_A_SCORE) and not column.is_named_score


def _settled(found: Candidates) -> list[Output]:
    if len(found.taken) > MOST_MODELS:
        raise _which(Candidates([], found.taken), offer_all=False)
    if found.doubtful:
        raise _which(found, offer_all=True)
    if not found.taken:
        raise _no_score()
    return found.taken


def _which(found: Candidates, *, offer_all: bool) -> InputError:
    taken = tuple(column.title for output in found.taken for column in output.columns)
    doubtful = [output.last for output in found.doubtful]
    answers = [column_answer(out.last, scores=taken + titles(out.columns)) for out in found.doubtful]
    if offer_all and 1 < len(doubtful) <= MOST_MODELS - len(taken):
        every = tuple(column.title for output in found.doubtful for column in output.columns)
        answers.append(Answer(_("All of them, as models to compare"), (), {"scores": taken + every}))
    if taken:
        answers.append(Answer(_("None of them"), (), {"scores": taken}))
    message = _("Which column is the score, the model's number for ranking the rows: {names}?", names=names(doubtful))
    return ask(message, "score", answers)


def _no_score() -> InputError:
    return InputError(_("No column looks like a score, a number that ranks the rows. Choose the score."), "score")
