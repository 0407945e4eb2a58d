"""Splits, folds, dates and subjects as people write them."""

import datetime
import io

import numpy as np
import polars as pl
import pytest
import xlsxwriter

from rocauc_core.errors import InputError, Question
from rocauc_core.ingest.readers.files import File
from rocauc_core.settings import Columns
from tests.samples import csv_of, load, load_files, scored

DAYS = [datetime.date(2013, 4, 5), datetime.date(2013, 12, 31), datetime.date(2014, 1, 2)] * 4
LABELS, SCORES = [0, 1] * 6, np.arange(12) / 12


def with_column(name, cells, **choices):
    return load(csv_of(label=LABELS, score=SCORES, **{name: [f'"{cell}"' for cell in cells]}), **choices)


@pytest.mark.parametrize(
    "spell",
    [
        *("{:%Y-%m-%d}", "{0.year}/{0.month}/{0.day}", "{:%d.%m.%Y}", "{0.month}/{0.day}/{0.year}", "{:%Y%m%d}"),
        *("{0.year}年{0.month}月{0.day}日", "{:%Y-%m-%dT23:59:00+09:00}", "{:%d/%m/%Y 9:05}", "{:%d-%b-%y}"),
        *("{:%d%b%Y}", "{:%B %d, %Y}", " {:%Y.%m.%d} ", "{:%m/%d/%Y 11:05:00 PM}"),
    ],
)
def test_spellings_of_a_date(spell):
    assert with_column("date", map(spell.format, DAYS)).predictions.dates.tolist() == DAYS


@pytest.mark.parametrize("spell", ["{:%Y%m}", "{:%Y-%m}", "{0.year}年{0.month}月", "{:%m/%Y}", "{:%b %Y}"])
def test_spellings_of_a_month(spell):
    assert with_column("month", map(spell.format, DAYS)).predictions.dates.tolist() == [
        day.replace(day=1) for day in DAYS
    ]


@pytest.mark.parametrize("kind", [pl.Date, pl.Datetime])
def test_typed_dates(kind):
    frame = pl.DataFrame({"label": LABELS, "score": SCORES, "when": pl.Series(DAYS).cast(kind)})
    frame.write_parquet(parquet := io.BytesIO())
    with xlsxwriter.Workbook(book := io.BytesIO()) as workbook:
        frame.write_excel(workbook)
    for name, content in (("a.parquet", parquet), ("a.xlsx", book)):
        assert load_files((File(name, content.getvalue()),), Columns()).predictions.dates.tolist() == DAYS


def test_day_and_month_are_asked_about():
    cells = ["05/04/2013", "06/07/2013"] * 6
    suggested = with_column("date", cells)
    assert suggested.predictions.dates is None
    answers = {
        each.columns["date_order"]: with_column("date", cells, **each.columns)
        for each in suggested.questions["date_order"].answers
    }
    assert {order: str(each.predictions.dates[0]) for order, each in answers.items()} == {
        "dmy": "2013-04-05",
        "mdy": "2013-05-04",
    }
    with pytest.raises(Question, match="cannot be told apart"):
        with_column("date", cells, date="date")


def test_a_cell_that_is_no_date_is_named():
    with pytest.raises(InputError, match=r"“2013-02-30” \(line 4\)"):
        with_column("date", [*DAYS[:2], "2013-02-30", *DAYS[3:]], date="date")


@pytest.mark.parametrize(
    ("name", "values", "evaluated", "chosen"),
    [
        ("split", ["TRAIN", "valid", "Test"], "Test", "valid"),
        ("区分", ["テスト", "学習", "検証"], "テスト", "検証"),
        ("sample", ["dev", "holdout", "oot"], "holdout", "holdout"),
        ("set", ["train", "oot", "train"], "oot", "oot"),
        ("is_train", ["1", "0", "1"], "0", "0"),
    ],
)
def test_words_for_parts(name, values, evaluated, chosen):
    parts = with_column(name, values * 4).predictions.parts
    assert (parts.values[parts.evaluated], parts.values[parts.chosen]) == (evaluated, chosen)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("arm", ["test", "control"]),
        ("topic", ["training", "billing", "sales"]),
        ("fold_change", ["1", "2", "3"]),
        ("birth_date", DAYS[:3]),
        ("store_id", list("123456")),
        ("zip", ["201304", "201305", "201306"]),
    ],
)
def test_what_only_looks_like_a_role_has_none(name, values):
    columns = with_column(name, (values * 6)[:12], label="label", scores=("score",)).columns
    assert not any((columns.split, columns.fold, columns.date, columns.subject))


def test_a_repeating_id_is_the_subject_whatever_the_order():
    (labels, scores, _counts), ids = scored(0, 60), np.arange(60) // 3
    order = np.random.default_rng(0).permutation(60)
    first, second = (
        load(csv_of(patient_id=ids[rows], label=labels[rows], score=scores[rows])).predictions.subjects
        for rows in (np.arange(60), order)
    )
    assert first[order].tolist() == second.tolist()
    assert len(set(zip(first, ids, strict=True))) == len(set(first)) == 20
