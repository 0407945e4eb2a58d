"""What the numbers of a model's output mean. A review and a list read them alike."""

from dataclasses import dataclass, replace

from rocauc_core.errors import InputError, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import words
from rocauc_core.ingest.columns import confidence, predicted, score_class
from rocauc_core.ingest.columns.outputs import Output, last_score
from rocauc_core.ingest.columns.profile import Profile
from rocauc_core.ingest.columns.scores import MOST_MODELS
from rocauc_core.ingest.columns.wrapped import Vectors
from rocauc_core.predictions import Floats
from rocauc_core.settings import Columns


@dataclass(frozen=True, eq=False)
class Reading:
    output: Output
    confidence_in: Profile | None = None
    classes: tuple[str, ...] = ()  # for each of the output's numbers; none for a plain score
    hint: str | None = None  # a class that a plain score's name may or may not mean

    @property
    def own_class(self) -> str | None:
        """The one class that it gives a score for."""
        return self.classes[0] if len(self.classes) == 1 else None

    @property
    def serves_any_class(self) -> bool:
        return bool(self.confidence_in) or len(self.classes) > 1


@dataclass(frozen=True, eq=False)
class Context:
    """What is known about the file around an output."""

    choice: Columns
    others: list[Profile]  # the columns without a role
    classes: frozenset[str]
    expected: tuple[str, ...]  # the positive classes, where the user or the words say
    has_label: bool
    outputs: list[Output]


def read_output(output: Output, cells: Floats | Vectors, context: Context) -> Reading:
    """`cells` are those of the output's last column, for every row."""
    column, choice, classes = output.last, context.choice, context.classes
    possible = confidence.possible_predictions(column, context.others, classes)
    predictions = list(filter(confidence.is_called_prediction, possible))
    given = None if column.title in choice.as_is else choice.score_class
    if isinstance(cells, Vectors) and cells.are_predictions:
        return Reading(output, classes=tuple(sorted(classes)))
    if isinstance(cells, Vectors) or output.width > 1:
        written = cells.names if isinstance(cells, Vectors) else ()
        found = (
            score_class.classes_by_name(output, classes, written)
            or (given and output.width == 2 and score_class.pair_ending_in(_known_class(given, classes), classes))
            or (not written and score_class.classes_by_prediction(output, last_score(cells), predictions, classes))
            or (not written and score_class.classes_by_list(output, context.others, classes))
            or (not written and score_class.classes_by_position(output, classes))
        )
        if not found:
            raise score_class.which_class(output, classes)
        return Reading(output, classes=found)

    reading = Reading(output)
    named = score_class.named_class(column, classes)
    # A score that has a class of its own is not the confidence in another column.
    has_class = bool(given) or (named is not None and named[1])
    may_be_confidence = bool(choice.confidence_in) or (choice.confidence_in is None and not has_class)
    if may_be_confidence and (found_in := _confidence_in(column, cells, possible, context)):
        return replace(reading, confidence_in=found_in)
    if given:
        return replace(reading, classes=(_known_class(given, classes),))
    # Who names both the score and the positive class may also say that lower means positive.
    if given == "" or column.title in choice.as_is or (choice.scores and choice.positive):
        return reading
    if named and named[1]:
        return replace(reading, classes=(named[0],))
    if len(classes) == 2 and (
        upper := score_class.class_above_cut(output, cells, predictions, classes, context.expected)
    ):
        return replace(reading, classes=(upper,))
    return replace(reading, hint=named[0] if named else None)


def _confidence_in(score: Profile, scores: Floats, possible: list[Profile], context: Context) -> Profile | None:
    table, name = score.table, context.choice.confidence_in
    chosen = Profile(table, table.find(name, "confidence_in")) if name else None
    if chosen and len(context.outputs) == 1:
        return chosen
    if chosen:
        # Among several scores, it is meant for those that fit it.
        others = [*context.others, chosen]
        possible = confidence.possible_predictions(score, others, context.classes)
    # A class that is a cut of another score is that model's prediction.
    rivals = [output for output in context.outputs if output.last is not score and output.last.files == score.files]
    possible = [
        column
        for column in possible[:MOST_MODELS]
        if column is chosen or not any(predicted.is_clear_cut(column, output.scores) for output in rivals)
    ]
    return confidence.find_confidence(score, scores, possible, chosen, has_label=context.has_label)


def _known_class(text: str, classes: frozenset[str]) -> str:
    exact = [known for known in classes if words.value_key(known) == words.value_key(text)]
    if found := exact or list(predicted.match_classes([text], classes, by_meaning=True).values()):
        return found[0]
    raise InputError(
        _(
            "The score cannot be the probability of {value}: the classes are {values}.",
            value=quoted(text),
            values=listed(map(quoted, sorted(classes))),
        ),
        "score_class",
    )
