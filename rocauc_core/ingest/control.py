"""Who was mailed, and who was held out. It is never assumed: a patient's treatment is no control group."""

from dataclasses import replace

import numpy as np

from rocauc_core.errors import Answer, InputError, Question, listed, quoted
from rocauc_core.i18n import _
from rocauc_core.ingest import words
from rocauc_core.ingest.categories import read_segments
from rocauc_core.ingest.columns.asking import ask
from rocauc_core.ingest.columns.profile import Profile
from rocauc_core.predictions import Bools, Model

HELD_OUT = words.Vocabulary(
    "control controls ctrl ctl cg holdout held kontrolle kontrollgruppe 対照 統制 コントロール ホールドアウト"
)
_MAILED = words.Vocabulary(
    "treatment treated treat trt mailed mail email emailed mailing mailer dm sent contacted exposed exposure targeted "
    "promo promotion offer coupon 介入 施策 配信 送付 発送 郵送"
)
_GROUP = words.Vocabulary(
    "group grp arm variant cell flag was is has received got campaign test e グループ 群 有無 フラグ 対象 区分"
)
_NOT = words.Vocabulary("no not non none without untreated unmailed 非 未 なし 無")
_MOST_GROUPS = 8


def _control_among(column: Profile, values: list[str]) -> str | None:
    """By a value's own words or, for yes and no, by the column's name."""
    signs = {words.polarity(key): value for value in values if (key := words.value_key(value)) not in HELD_OUT}
    if len(values) == 2 and set(signs) == {-1, 1} and column.says(HELD_OUT) != column.says(_MAILED):
        return signs[1 if column.says(HELD_OUT) != column.says(_NOT) else -1]
    for vocabulary in (HELD_OUT, _NOT, words.Vocabulary("c") if "t" in map(words.value_key, values) else _NOT):
        if len(found := [value for value in values if value in vocabulary]) == 1:
            return found[0]
    return None


def may_be_treatment(column: Profile) -> bool:
    """The sample may show only one of the groups, where the other is small."""
    is_named = (column.says(_MAILED) or column.says(HELD_OUT)) and words.Vocabulary(
        "", _MAILED, HELD_OUT, _GROUP, _NOT
    ).has_all(column.parts)
    if not is_named and (not column.cells or column.cells[0][:1].isdigit()):
        return False
    values = column.classes and column.classes | {"none"} & {cell.casefold() for cell in column.cells}
    is_group = column.says(_GROUP) and _GROUP.has_all(column.parts)
    has_none = any(value in _NOT for value in values) and (is_group or any(value in _MAILED for value in values))
    is_worded = has_none or any(value in HELD_OUT for value in values) or values <= {"treatment", "treated"}
    return 0 < len(values) <= _MOST_GROUPS and (is_named or is_worded or (is_group and values == {"t", "c"}))


def control_question(column: Profile, instead: dict[str, str | None]) -> Question:
    return Question(
        _(
            "Does {column} say who was mailed and who was held out as a control? If so, only the extra responses count "
            "towards a profit.",
            column=quoted(column.title),
        ),
        "treatment",
        [
            Answer(_("Yes, some were held out at random"), column.examples, {"treatment": column.title, **instead}),
            Answer(_("No, it is something else"), (), {"treatment": ""}),
        ],
    )


def read_control(column: Profile, named: str | None, rows: Bools) -> tuple[str, Bools]:
    """The value that means "held out", and who has it. Any other value is a mailing."""
    found, title = read_segments(column.table, column.index), quoted(column.title)
    if (lacking := rows & (found.codes == 0)).any():
        place = column.table.place(lacking.argmax(), column.index)
        raise InputError(
            _("Column {column} does not say whether a row was mailed ({place}).", column=title, place=place),
            "treatment",
        )
    values = [found.values[code] for code in np.flatnonzero(np.bincount(found.codes[rows]))]
    if not 2 <= len(values) <= _MOST_GROUPS:
        message = _(
            "Column {column} must have from 2 to {most} values, one of them for those held out, but holds {values}.",
            column=title,
            most=_MOST_GROUPS,
            values=listed(map(quoted, values), 8),
        )
        raise InputError(message, "treatment")
    chosen = (value for value in values if words.value_key(value) == words.value_key(named or ""))
    if (control := next(chosen, None) if named else _control_among(column, values)) is None:
        message = _(
            "Which value of {column} marks those who were not mailed: {values}?",
            column=title,
            values=listed(map(quoted, values)),
        )
        raise ask(message, "control", [Answer(value, (), {"control": value}) for value in values])
    return control, found.among([control])


def mailed_only(model: Model, is_held_out: Bools, labels: Bools) -> Model:
    scores, of_controls = (np.where(rows, np.nan, model.scores) for rows in (is_held_out, ~is_held_out))
    is_mailed = ~np.isnan(scores)
    if not 0 < np.count_nonzero(labels & is_mailed) < np.count_nonzero(is_mailed) or np.isnan(of_controls).all():
        message = _(
            "{model} needs scores for the control group, and for mailed rows of both classes.", model=quoted(model.name)
        )
        raise InputError(message, "treatment")
    in_all_parts = None if model.in_all_parts is None else np.where(is_held_out, np.nan, model.in_all_parts)
    controls = int(np.count_nonzero(is_held_out & ~np.isnan(model.all_scores)))
    return replace(model, scores=scores, in_all_parts=in_all_parts, of_controls=of_controls, controls=controls)
