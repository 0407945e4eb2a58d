"""How the rows belong together, read in full: their parts, folds, dates and subjects."""

import re
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from rocauc_core.errors import Answer, Choice, InputError, Question, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import control, memory, words
from rocauc_core.ingest.categories import read_segments
from rocauc_core.ingest.columns import design as signs
from rocauc_core.ingest.columns import parts as part_words
from rocauc_core.ingest.columns.asking import ask, column_answer, names, require_one_role
from rocauc_core.ingest.columns.combined import CombinedTable
from rocauc_core.ingest.columns.ids import count_repeats, id_hash
from rocauc_core.ingest.columns.inference import Inference
from rocauc_core.ingest.columns.profile import Profile, profiles
from rocauc_core.ingest.dates import read_dates
from rocauc_core.ingest.table import Table
from rocauc_core.predictions import Bools, Groups, Indices, Model, Parts, Predictions, Reason, Stage
from rocauc_core.settings import DESIGN_ROLES, Columns

MOST_PARTS, MOST_FOLDS = 60, 1000
# An id is suggested as the subject where so many of its rows are repeats. Fewer are slips.
_LEAST_REPEATS, _LEAST_SUBJECTS = 0.02, 5


@dataclass(eq=False)
class Design:
    predictions: Predictions
    columns: Columns
    inferences: list[Inference] = field(default_factory=list)
    questions: dict[Choice, Question] = field(default_factory=dict)  # that must not keep the file from loading


def read_design(table: Table, predictions: Predictions, choice: Columns) -> Design:
    """`choice` has its label and scores filled in."""
    named = {role: getattr(choice, role) for role in DESIGN_ROLES}
    chosen = {role: profiles(table)[table.find(name, role)] for role, name in named.items() if name}
    taken = {choice.label, *choice.scores, choice.count, choice.weight, choice.confidence_in, choice.model_column}
    require_one_role([*filter(None, taken), *(column.title for column in chosen.values())])
    taken |= {column.title for column in chosen.values()}
    free = [column for column in profiles(table) if column.title not in taken and column.cells]
    design = Design(predictions, replace(choice, **{role: column.title for role, column in chosen.items()}))  # type: ignore[arg-type]
    if choice.split != "" and (split := chosen.get("split") or _suggested_split(free)):
        _read_parts(design, split)
        free = [column for column in free if column is not split]
    elif choice.evaluate_on or choice.choose_on:
        raise InputError(_("A part is chosen, but no column says which part a row is in."), "split")
    if choice.treatment:
        _read_control(design, chosen["treatment"])
    elif choice.control:
        raise InputError(_("A control group is named, but no column says who is in it."), "treatment")
    elif choice.treatment is None:
        _ask_about_control(design, [*free, *(each for each in profiles(table) if each.title == design.columns.split)])
    is_repeated = False
    if choice.fold != "" and (fold := chosen.get("fold") or next(filter(signs.may_be_fold, free), None)):
        is_repeated = _read_folds(design, fold, next(filter(signs.may_be_repeat, free), None))
    if choice.date != "" and (date := chosen.get("date") or signs.likely_date(free)):
        _read_dates(design, date)
    if choice.subject != "":
        _read_subjects(design, [chosen["subject"]] if choice.subject else signs.possible_subjects(free))
        if is_repeated and design.predictions.subjects is None:
            raise _which_id(free)
    return design


def _suggested_split(free: list[Profile]) -> Profile | None:
    def holds_parts(column: Profile) -> bool:
        if isinstance(column.table, CombinedTable) and column.table.parts_in == column.title:
            return True
        return part_words.are_parts(part_words.stages(column.name, _grouped(column, column.table.usable).values))

    found = [column for column in filter(signs.may_be_split, free) if holds_parts(column)]
    doubtful = found or [each for each in free if signs.is_called_split(each) and 1 < len(each.classes) <= 3]
    if len(found) == 1 or not doubtful:
        return next(iter(found), None)
    answers = [column_answer(column, split=column.title) for column in doubtful]
    message = _("Does one of these columns separate training rows from test rows: {columns}?", columns=names(doubtful))
    raise ask(message, "split", [*answers, Answer(_("No, review all rows together"), (), {"split": ""})])


def _grouped(column: Profile, rows: Bools) -> Groups:
    """The values that these rows have, in natural order. Any other row has -1."""
    found = read_segments(column.table, column.index)
    present = np.flatnonzero(np.bincount(found.codes[rows], minlength=1))
    order = sorted((code for code in present if code), key=lambda code: words.natural_key(found.values[code]))
    places = np.full(len(found.values), -1, np.int32)
    places[order] = np.arange(len(order))
    return Groups(column.title, tuple(found.values[code] for code in order), np.where(rows, places[found.codes], -1))


def _too_many(column: Profile, most: int, role: Choice) -> InputError:
    message = _(
        "Column {column} must have from 1 to {most} different values for this.",
        column=quoted(column.title),
        most=f"{most:,}",
    )
    return InputError(message, role)


def _read_parts(design: Design, column: Profile) -> None:
    predictions, choice = design.predictions, design.columns
    rows = predictions.used
    for model in predictions.models:
        rows[model.excluded.get(Reason.MISSING_LABEL, [])] = True
    found = _grouped(column, rows)
    if not 0 < len(found.values) <= MOST_PARTS:
        raise _too_many(column, MOST_PARTS, "split")
    stages = [Stage.LATER if stage is None else stage for stage in part_words.stages(column.name, found.values)]
    is_plain_test = [words.fold(value) in ("test", "テスト") for value in found.values]
    order = sorted(range(len(stages)), key=lambda at: (stages[at], not is_plain_test[at]))
    values, stages = tuple(found.values[at] for at in order), [stages[at] for at in order]
    codes = np.append(np.argsort(order), -1).astype(np.int8)[found.codes]

    def has_both_classes(part: int) -> bool:
        labels = (predictions.labels[(codes == part) & model.used] for model in predictions.models)
        return all(0 < np.count_nonzero(each) < len(each) for each in labels)

    usable = list(filter(has_both_classes, range(len(values))))

    def pick(role: Choice, by_default: list[int]) -> int:
        wanted = getattr(choice, role)
        picked = (
            [at for at in usable if words.value_key(values[at]) == words.value_key(wanted)] if wanted else by_default
        )
        if picked:
            return picked[0]
        answers = [Answer(quoted(values[at]), (), {role: values[at]}) for at in usable]
        message = _(
            "No part {name} of {column} has both classes for every model. Parts that do: {parts}.",
            name=quoted(wanted or values[-1]),
            column=quoted(column.title),
            parts=listed(quoted(values[at]) for at in usable) or _("None"),
        )
        raise ask(
            message,
            role,
            [
                *answers,
                Answer(_("No, review all rows together"), (), {"split": "", "evaluate_on": None, "choose_on": None}),
            ],
        )

    tests, held_out = ([at for at in usable if stages[at] in kinds] for kinds in ([Stage.TEST], list(Stage)[1:]))
    # Training rows flatter a model, so they stand in for the others only when asked to, or when they are all there is.
    evaluated = pick("evaluate_on", tests or held_out[::-1] or usable[:1] * (set(stages) == {Stage.TRAINING}))
    chosen = pick("choose_on", [*(at for at in usable if stages[at] == Stage.VALIDATION), evaluated])

    def within(model: Model) -> Model:
        return replace(model, scores=np.where(codes == evaluated, model.scores, np.nan), in_all_parts=model.scores)

    parts = Parts(column.title, values, codes, tuple(stages), evaluated, chosen)
    design.predictions = replace(predictions, parts=parts, models=tuple(map(within, predictions.models)))
    design.columns = replace(choice, split=column.title)
    kind = "split" if chosen == evaluated else "split_with_choice"
    design.inferences.append(Inference(kind, (column.title,), (values[evaluated], values[chosen])))


def _ask_about_control(design: Design, columns: list[Profile]) -> None:
    """A flag called "holdout" may mark test rows, or customers who got nothing."""
    for column in filter(control.may_be_treatment, columns):
        is_split = column.title == design.columns.split
        if not is_split or column.says(control.HELD_OUT):
            instead = {"split": "", "evaluate_on": None, "choose_on": None} if is_split else {}
            design.questions["treatment"] = control.control_question(column, instead)
            return


def _read_control(design: Design, column: Profile) -> None:
    predictions = design.predictions
    rows = predictions.used
    value, is_held_out = control.read_control(column, design.columns.control, rows)
    models = tuple(control.mailed_only(model, is_held_out, predictions.labels) for model in predictions.models)
    design.predictions, design.columns = replace(predictions, models=models), replace(design.columns, control=value)


def _read_folds(design: Design, column: Profile, repeat: Profile | None) -> bool:
    """Whether the cross-validation is repeated."""
    rows = design.predictions.used
    folds, is_named = _grouped(column, rows), bool(design.columns.fold)
    repeats = _grouped(repeat, rows) if repeat and repeat is not column else None
    if repeats and len(repeats.values) > 1:
        is_known = (folds.codes >= 0) & (repeats.codes >= 0)
        pairs, codes = np.unique(
            (repeats.codes * np.int64(len(folds.values)) + folds.codes)[is_known], return_inverse=True
        )
        places = np.full(len(rows), -1, np.int32)
        places[is_known] = codes
        values = (
            f"{repeats.values[at]} / {folds.values[fold]}"
            for at, fold in zip(*np.divmod(pairs, len(folds.values)), strict=True)
        )
        folds = Groups(folds.column, tuple(values), places)
    if not 2 - is_named <= len(folds.values) <= MOST_FOLDS:
        if is_named:
            raise _too_many(column, MOST_FOLDS, "fold")
        return False
    design.predictions = replace(design.predictions, folds=folds)
    design.columns = replace(design.columns, fold=column.title)
    worded = {found[1] for value in folds.values if (found := re.search(r"(?i)rep(?:eat)?[\W_]?(\d+)", value))}
    return len(worded) > 1 or bool(repeats and len(repeats.values) > 1)


def _read_dates(design: Design, column: Profile) -> None:
    memory.require(column.table.height * 60)
    try:
        dates = read_dates(column.table, column.index, design.columns.date_order)
    except InputError as error:
        if design.columns.date:
            raise
        if isinstance(error, Question):
            answers = [replace(each, columns=each.columns | {"date": column.title}) for each in error.answers]
            design.questions["date_order"] = Question(str(error), "date_order", answers)
        else:
            without = Answer(_("Go on without dates"), (), {"date": ""})
            design.questions["date_order"] = Question(str(error), "date", [without])
        return
    is_known, numbers = ~np.isnat(dates), dates.view(np.int64)
    if design.columns.date or (is_known & (numbers != numbers[is_known.argmax()])).any():
        design.predictions = replace(design.predictions, dates=dates)
        design.columns = replace(design.columns, date=column.title)


def _read_subjects(design: Design, candidates: list[Profile]) -> None:
    rows = design.predictions.models[0].used
    for column in candidates:
        memory.require(column.table.height * 60)
        ids = column.table.read(id_hash(column)).to_series()
        own = ids.filter(rows).drop_nulls()
        # A few words under "subject" are more likely school subjects than people.
        least = _LEAST_SUBJECTS if any(map(str.isdigit, "".join(column.examples))) else 4 * _LEAST_SUBJECTS
        if design.columns.subject or least <= len(own) - count_repeats(own) <= (1 - _LEAST_REPEATS) * len(own):
            design.predictions = replace(design.predictions, subjects=_codes(ids))
            design.inferences += [] if design.columns.subject else [Inference("subject", (column.title,))]
            design.columns = replace(design.columns, subject=column.title)
            return


def _codes(ids: pl.Series) -> Indices:
    """In an order that the rows' own cannot sway. A row without an id is a subject of its own."""
    codes: Indices = ids.rank("dense").cast(pl.Int64).fill_null(0).to_numpy(writable=True) - 1
    codes[codes < 0] = codes.max() + 1 + np.arange(ids.null_count())
    return codes


def _which_id(free: list[Profile]) -> InputError:
    ids = [column for column in free if column.is_whole and len(set(column.cells)) > 30][:6]
    answers = [column_answer(column, subject=column.title) for column in ids]
    message = _(
        "The cross-validation is repeated, so each case has several rows. Which column says what case a row is?"
    )
    return ask(
        message, "subject", [*answers, Answer(_("None: count every row as a case of its own"), (), {"subject": ""})]
    )
