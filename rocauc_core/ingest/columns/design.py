"""Which columns may say how the rows belong together: split, fold, date and subject. This looks only at the sample."""

import re

from rocauc_core.ingest import words
from rocauc_core.ingest.columns import parts
from rocauc_core.ingest.columns.combined import CombinedTable
from rocauc_core.ingest.columns.profile import Profile
from rocauc_core.ingest.dates import is_typed_as_dates, looks_like_dates

_SPLIT = words.Vocabulary("split partition partind 分割")
_FOLD = words.Vocabulary("fold folds kfold resample cv フォールド")
_REPEAT = words.Vocabulary("repeat rep repetition 繰り返し 反復")
_FILLER = words.Vocabulary("id no nr number num idx index name k data set 番号")
_DATE = words.Vocabulary(
    "date datetime timestamp time day month quarter year period week dt ts yyyymm yyyymmdd ym datum monat fecha "
    "日付 日時 年月 日 月 年 期間"
)
# Dates that say nothing about when a score was made.
_NOT_THE_DATE = words.Vocabulary(
    "birth birthday birthdate dob born geburtsdatum expiry expiration due maturity signup registered registration "
    "joined since built first last previous end 生年 誕生 入会 登録 期限 前回"
)
_SCORING = words.Vocabulary("score scored scoring snapshot asof observation 基準", words.PREDICTED)
SUBJECT = words.Vocabulary(
    "subject subj subjid usubjid patient patientid pid participant person individual customer customerid cust client "
    "user userid member account borrower student animal case kunde kunden kundennr 患者 被験者 顧客 会員 ユーザー 症例"
)
_PLAIN_ID = words.Vocabulary("id uid uuid key no nr number code row rowindex index idx sample obs record 番号 コード")


def _is_called(column: Profile, vocabulary: words.Vocabulary) -> bool:
    """By those words and no others that mean something: `fold_id`, but not `fold_change`."""
    return column.says(vocabulary) and words.Vocabulary("", vocabulary, _FILLER).has_all(column.parts)


def may_be_split(column: Profile) -> bool:
    """The sample may have missed a part, so one word is enough."""
    if isinstance(column.table, CombinedTable) and column.table.parts_in == column.title:
        return True
    first = next(iter(column.cells[:1]), "")
    if parts.stage_of(column.name) is not None and column.says(words.FLAG) and words.polarity(first.casefold()):
        return len(column.classes) == 2 or len(set(column.cells)) == 1
    if first[:1].isdigit() and not any(map(str.isalpha, first)):
        return False
    return 0 < len(column.classes) <= 12 and any(parts.stage_of(value) is not None for value in column.classes)


def is_called_split(column: Profile) -> bool:
    return _is_called(column, _SPLIT)


def may_be_fold(column: Profile) -> bool:
    is_worded = bool(column.cells) and bool(re.match(r"(?i)(fold|resample)[\W_]?\d", column.cells[0]))
    is_numbered_split = is_called_split(column) and column.is_numeric and "0" in column.classes
    return is_worded or ((_is_called(column, _FOLD) or is_numbered_split) and column.is_whole)


def may_be_repeat(column: Profile) -> bool:
    is_worded = bool(column.cells) and bool(re.match(r"(?i)rep(eat)?[\W_]?\d", column.cells[0]))
    return is_worded or (_is_called(column, _REPEAT) and column.is_whole)


def is_evident(column: Profile) -> bool:
    """Such a column is no label, score or name of a model."""
    is_split = may_be_split(column) and parts.are_parts(parts.stages(column.name, sorted(column.classes)))
    return is_split or may_be_fold(column)


def _holds_dates(column: Profile) -> bool:
    is_named = column.says(_DATE) and _DATE.has_all(column.parts[-1:])
    return is_typed_as_dates(column.table, column.index) or looks_like_dates(column.cells, may_be_numbers=is_named)


def likely_date(columns: list[Profile]) -> Profile | None:
    """Among several, only one that is plainly the date of the score."""
    dates = [column for column in columns if not column.says(_NOT_THE_DATE) and _holds_dates(column)]
    dates = [column for column in dates if not column.is_numeric or len(column.cells[0]) > 4] or dates
    plain = [column for column in dates if column.says(_SCORING)] or [
        each for each in dates if _DATE.has_all(each.parts)
    ]
    return next((found[0] for found in (dates, plain) if len(found) == 1), None)


def possible_subjects(columns: list[Profile]) -> list[Profile]:
    """The likeliest first. A shop's or a region's id repeats too, but is no subject."""
    names = words.Vocabulary("", SUBJECT, _PLAIN_ID)
    found = [
        column
        for column in columns
        if column.says(names) and names.has_all(column.parts) and column.is_whole and not _counts_all_rows(column)
        if column.says(SUBJECT) or {"id", "uid", "uuid", "row", "rowindex"} & set(column.parts)
    ]
    return sorted(found, key=lambda column: not column.says(SUBJECT))[:3]


def _counts_all_rows(column: Profile) -> bool:
    """Which saves reading the commonest kind of id in full."""
    numbers = [found[0] for cell in (column.sample[0], column.sample[-1]) if (found := re.search(r"\d{1,18}$", cell))]
    return len(numbers) == 2 and int(numbers[1]) - int(numbers[0]) == column.table.height - 1 and column.is_unique
