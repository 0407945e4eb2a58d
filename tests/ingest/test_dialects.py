"""Files as people save or type them give the result of the clean file."""

import csv
import gzip
import io
import itertools
import random
import unicodedata

import numpy as np
import openpyxl
import polars as pl
import pytest

from rocauc_core import InputError
from rocauc_core.i18n import speaking
from rocauc_core.ingest.readers.files import File, open_table
from rocauc_core.mailing.rows import excluded_rows
from rocauc_core.predictions import Reason
from rocauc_core.review import Review
from rocauc_core.settings import Layout
from tests.samples import load, pairs_in

WIDE = str.maketrans("0123456789.", "０１２３４５６７８９．")
CLEAN = [(True, 0.9), (False, 0.25), (True, 0.6), (False, 0.7), (False, 0.125)]


def dialect_file(seed):
    """A random table, written in a random way; and the pairs that it holds."""
    pick = random.Random(seed)
    size, japanese = pick.choice([4, 12, 200, 900]), pick.random() < 0.3
    pairs = [(pick.random() < 0.4, pick.randrange(1, 1000)) for _row in range(size)]
    pairs[:2] = (True, 701), (False, 125)
    separator, mark = pick.choice(",;\t|"), pick.choice(".,")
    style = pick.choice(["plain", "plain", "percent", "exponent", "thousands", *["wide"] * japanese])
    yes, no = pick.choice(
        [("1", "0"), ("1.0", "0.0"), ("yes", "no"), ("TRUE", "FALSE"), *[("あり", "なし")] * japanese]
    )

    def number(value):
        text = {"percent": f"{value / 10:.1f}%", "exponent": f"{value / 1000:.2E}", "thousands": f"{value * 12.5:,.2f}"}
        text = text.get(style, str(value / 1000))
        text = text.translate(str.maketrans(".,", ",.")) if mark == "," else text
        return text.translate(WIDE) if style == "wide" and pick.random() < 0.5 else text

    names = (
        ["顧客ID", "正解", "スコア", "備考"] if japanese else ["id", pick.choice(["label", "Actual"]), "Score", "note"]
    )
    notes = ["", "ok", "a, b; c", 'said "no"', "two\nlines", "髙橋" if japanese else "Köln"]
    rows = [
        [
            f"C{index:04}",
            pick.choice([str, str.upper, " {} ".format])(yes if label else no),
            number(value),
            pick.choice(notes),
        ]
        for index, (label, value) in enumerate(pairs)
    ]
    for extra in ([], ["", "", "", ""], ["C9999", yes, pick.choice(["NA", "#N/A", "null", ""]), ""]):
        if pick.random() < 0.3:
            rows.insert(pick.randrange(len(rows) + 1), extra)
    if pick.random() < 0.3:
        rows.append(["合計" if japanese else "Total", pick.choice(["", "1", "57"]), number(999), ""])
    order = [0, *pick.sample([1, 2, 3], 3)]
    rows = [[row[column] for column in order] if row else row for row in [names, *rows]]
    top = pick.choice(
        [[], [], [["Model check"], []], [["# exported 2026-03-01"]], [["Rows", "45"], ["Owner", "Risk"], ["", ""]]]
    )

    text, ending = io.StringIO(), pick.choice(["\n", "\r\n", "\r"])
    if pick.random() < 0.15:
        text.write(f"sep={separator}{ending}")
    quoting = csv.QUOTE_ALL if ending == "\r" else pick.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting).writerows(top + rows)
    data = text.getvalue().encode(pick.choice(["utf-8", "utf-8-sig", "utf-16", "cp932" if japanese else "cp1252"]))
    expected = [(label, value * 12.5 if style == "thousands" else value / 1000) for label, value in pairs]
    return gzip.compress(data) if pick.random() < 0.15 else data, expected


@pytest.mark.parametrize("seed", range(300))
def test_random_dialects_give_the_clean_result(seed):
    data, expected = dialect_file(seed)
    assert pairs_in(load(data)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "1,0.9\n0,0.25\n1,0.6\n0,0.7\n0,0.125",
        "yes;0,9\nno;0,25\nyes;0,6\nno;0,7\nno;0,125\n",
        "ID-1,1,0.9\nID-2,0,0.25\nID-3,1,0.6\nID-4,0,0.7\nID-5,0,0.125\n",
        '"label" "score"\n"1" 1 0.9\n"2" 0 0.25\n"3" 1 0.6\n"4" 0 0.7\n"5" 0 0.125\n',
        "label\tscore\na\t1\t0.9\nb\t0\t0.25\nc\t1\t0.6\nd\t0\t0.7\ne\t0\t0.125\n",
        ",0,1\n0,1,0.9\n1,0,0.25\n2,1,0.6\n3,0,0.7\n4,0,0.125\n",
        "label,score\n1,0.9,\n0,0.25,\n1,0.6,\n0,0.7,\n0,0.125,\n",
        "label,score\n1,0.9\n0,0.25,\n1,0.6\n,,,,,\n0,0.7\n0,0.125\n",
        "label,score\n(0/1),(%)\n1,90%\n0,25%\n1,0.6\n0,70 %\n0,12.5%\n",
        "Truth,Model\nlabel,score\n1,0.9\n0,0.25\n1,0.6\n0,0.7\n0,0.125\n",
        "label   score\n    1   0.9\n    0   0.25\n    1   0.6\n    0   0.7\n    0   0.125\n",
        'item,label,score\n24" tv,1,0.9\nx,0,0.25\n32" tv,1,0.6\ny,0,0.7\nz,0,0.125\n',
        'name, label, score\n"a, b", "yes", 0.9\nc, "no", 0.25\nd, "yes", 0.6\ne, "no", 0.7\nf, "no", 0.125\n',
        "label,score\r\r\n1,0.9\r\r\n0,0.25\r1,0.6\n0,0.7\r\n0,0.125\n",
        "label,score\n1,0.9\n0,0.25\nlabel,score\n1,0.6\n0,0.7\n0,0.125\nAverage,0.515\nSource: CRM\n",
        "id,label,score\na,1,0.9\nb,0,0.25\nEast Total,1,\nc,1,0.6\nTotal,0,0.7\ne,0,0.125\n,2,2.575\n",
        "```csv\nlabel,score\n1,0.9\n0,0.25\n1,0.6\n0,0.7\n0,0.125\n```\n",
        "x^2,label,score\na,1,.9\nb,0,+0.25\nc,1,6e-1\nd,0,0.70\ne,0,0.125\n",
        "label,score\n1,0.9\n-,0.3\n0,0.25\n1,0.6\n0,-\n0,0.7\n0,0.125\n",
    ],
)
def test_typed_forms(text):
    assert pairs_in(load(text)) == CLEAN


def test_every_row_is_accounted_for_with_its_line():
    dataset = load('Title\n\nnote,label,score\n"a\nb",1,0.9\nc,,0.5\n\nd,0,NA\ne,0,0.1\n,,\nTotal,,1.5\n')
    model = dataset.predictions.models[0]
    assert set(model.excluded) == {Reason.TOTAL, Reason.MISSING_LABEL, Reason.MISSING_SCORE}
    assert sorted(map(int, excluded_rows(dataset.table, model).preview()["Line"])) == [6, 8, 11]
    assert (dataset.table.reading.header_row, len(pairs_in(dataset))) == (3, 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("label,score\n,\n", "no data rows"),
        ("label,score\n1,about 0.7\n0,0.2\n1,0.3\n0,0.4\n", "“about 0.7” \\(line 2\\)"),
        ("1,about 0.7\n0,0.2\n1,0.3\n0,0.4\n1,0.5\n", "“about 0.7” \\(line 1\\)"),
        ("label,score\n1,2\n0,-Inf\n", "infinite.*line 3"),
        ("label,score\n1,0.5\n0,1e999\n", "infinite.*line 3"),
        ("label,score\n1,0,53\n0,0,21\n1,0,77\n", "3 cells on line 2"),
        ("id,label,score\n1,1,0,53\n2,0,0,21\n3,1,0,77\n", "4 cells on line 2"),
        ("label,amount,score,note\n1,5,0.9,\n0,1,250,0.2,\n0,7,0.1,x\n", "5 cells on line 3"),
        ('label,score,note\n1,0.9,a\n0,0.2,"b\n1,0.3,c\n0,0.4,d\n', "quote.*line 3"),
        ("label;score\n1;1.250\n0;980\n1;2.100\n", "ambiguous.*1.250"),
        ('label,score\n1,"1,250"\n0,"2,375"\n', "ambiguous"),
        ('label,score\n1,0.5\n0,0.2\n1,"0,7"\n', "line 4.*decimal mark"),
        ("label,score\n1,70%\n0,65\n1,20%\n", "mixes percents"),
        ("0,1\n1,0.9\n0,0.2\n1,0.4\n", "names or data"),
        ("label,score\n1,0.9\n1,0.2\n", "only one class"),
        ("label,score\nyes,0.9\nno,0.2\nyes.,0.3\n", "more than two.*“yes.” \\(1; line 4\\)"),
        ("label,score\ncat,0.9\ndog,0.2\n", "Choose which"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        load(text)


def test_a_choice_settles_each_ambiguity():
    text = "label;score\n1;1.250\n0;980\n"
    assert pairs_in(load(text, decimal=",")) == [(True, 1250), (False, 980)]
    assert pairs_in(load(text, decimal=".")) == [(True, 1.25), (False, 980)]
    assert [len(pairs_in(load("0,1\n1,0.9\n0,0.2\n", layout=Layout(header_row=row)))) for row in (0, 1)] == [3, 2]
    ratings = "label,score\nhigh,4\nmid,3\nlow,2\nunsure,1\n"
    dataset = load(ratings, positive=("HIGH", "mid"), left_out=("unsure",))
    assert pairs_in(dataset) == [(True, 4), (True, 3), (False, 2)]
    assert len(pairs_in(load(ratings, positive=("high",), one_vs_rest=True))) == 4


def test_a_currency_sign_shows_that_three_digits_are_thousands():
    assert pairs_in(load('label,score\n1,"¥3,462"\n0,¥980\n')) == [(True, 3462), (False, 980)]


def test_an_empty_label_can_be_the_negative_class():
    text = "id,label,score\na,x,0.9\nb,,0.6\n,,\nc,x,0.4\nd,x,0.3\n"
    with pytest.raises(InputError, match="If empty means negative"):
        load(text)
    dataset = load(text, negative=("",))
    assert pairs_in(dataset) == [(True, 0.9), (False, 0.6), (True, 0.4), (True, 0.3)]
    assert pairs_in(load(text, **vars(dataset.columns))) == pairs_in(dataset)
    assert dataset.predictions.models[0].excluded == {}


def test_faults_far_down_a_file_are_found():
    body = "label,score\n" + "1,5\n0,3\n" * 200_000
    assert pairs_in(load(body + "1,0.7\n" + "0,3\n" * 500))[400_000] == (True, 0.7)
    with pytest.raises(InputError, match="line 400002"):
        load(body + "1,3,4\n" + "0,3\n" * 500)
    with pytest.raises(InputError, match="Line 400002 is not valid utf-8"):
        load(body.encode() + b"\xff,3\n", layout=Layout(encoding="utf-8"))


def test_a_japanese_visitor_gets_japanese_where_the_bytes_could_be_either():
    with speaking("ja"):
        assert load("label,score,ｱ\n1,0.9,1\n0,0.1,2\n".encode("cp932")).table.columns[2] == "ｱ"


def workbook(**sheets):
    book, target = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for address, value in cells.items():
            sheet[address] = value
    book.save(target)
    return target.getvalue()


def test_a_workbook_keeps_exact_values_and_row_numbers():
    cells = {"C2": "Title\nin two lines", "C4": "label", "D4": "score", "C10": True, "D10": "#DIV/0!"}
    exact = [(True, 0.1234567890123456), (False, 1.125), (True, 1e-15), (False, 2), (False, 3)]
    for row, (label, score) in enumerate(exact, 5):
        cells |= {f"C{row}": label, f"D{row}": score}
    data = workbook(Cover={"A1": "Read me"}, Data=cells, Empty={})
    dataset = load(data)
    assert pairs_in(dataset) == exact
    assert (dataset.table.reading.sheet, dataset.table.reading.header_row) == ("Data", 4)
    assert excluded_rows(dataset.table, dataset.predictions.models[0]).preview()["Line"].to_list() == ["10"]
    for sheet, cause in (("empty", "is empty"), ("Other", "“Cover”, “Data”")):
        with pytest.raises(InputError, match=cause) as refusal:
            load(data, layout=Layout(sheet=sheet))
        assert refusal.value.sheets == ("Cover", "Data", "Empty")


def test_parquet_float32_reads_as_it_is_seen():
    target = io.BytesIO()
    columns = {
        "^.*$": [[1], [], None],
        "raw": [b"\xff"] * 3,
        "label": [True, False, None],
        "score": np.float32([0.7, 0.1, 0.5]),
    }
    pl.DataFrame(columns).write_parquet(target)
    assert pairs_in(load(target.getvalue())) == [(True, 0.7), (False, 0.1)]


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.slow
def test_fuzzed_files_give_a_result_or_a_refusal(seed):
    pick = random.Random(seed)
    pieces = [
        *'0011,,;\t\n\n\r". %-#',
        "0.5",
        "1,5",
        "1.250",
        "label",
        "score",
        "Total",
        "NA",
        "e9",
        "１",
        "sep=",
        "\0",
        "yes",
        "²",
    ]
    outcomes = set()
    for attempt in range(20):
        text = list("id,label,score\n1,1,0.9\n2,0,0.2\n3,1,0.4\n4,0,0.6\n" if attempt % 4 else "")
        for _edit in range(pick.randrange(4) if text else pick.randrange(40)):
            at = pick.randrange(len(text) + 1)
            text[at : at + pick.randrange(3)] = pick.choice(pieces)
        try:
            assert 0 <= Review(load("".join(text))).active.estimate.auc <= 1
            outcomes.add("result")
        except InputError as error:
            assert "damaged" not in str(error), repr("".join(text))
            outcomes.add("refusal")
    assert outcomes == {"result", "refusal"}


def with_rows(*rows, at=None, repeats=1):
    body = [f"C{number},{number % 2},0.{number + 1},x{number}" for number in range(8 * repeats)]
    at = len(body) if at is None else at
    return "\n".join(["id,label,score,note", *body[:at], *rows, *body[at:]]) + "\n"


@pytest.mark.parametrize(
    "word",
    ["合計（300件）", "合計(８件)", "合計値", "全体", "全社計", "累計", "総計", "【合計】", "営業部計", "Total (n=8)"],
)
@pytest.mark.parametrize(("cells", "at"), [("4,3.6,x", None), ("0.5,0.45,", None), (",0.45,", 400), ("4,3.6,", 400)])
def test_totals_rows_are_set_aside(word, cells, at):
    dataset = load(with_rows(f"{word},{cells}", at=at, repeats=100))
    assert dataset.predictions.models[0].excluded[Reason.TOTAL].tolist() == [at or 800]


@pytest.mark.parametrize(
    "word", ["会計", "腕時計", "山田設計", "合計商事", "全体", "累計", "Total (France)", "Totally"]
)
@pytest.mark.parametrize("at", [None, 3])
def test_a_row_of_data_is_not_a_total(word, at):
    assert len(pairs_in(load(with_rows(f"{word},1,0.5,", at=at)))) == 9


def test_a_segment_may_be_called_overall():
    text = "segment,score,note\n" + "全体,0.5,a\n東,0.2,b\n西,0.3,c\n北,0.1,d\n" * 2 + "全体,0.4,\n"
    assert open_table(File("a.csv", text.encode()), Layout()).set_aside == {}


@pytest.mark.parametrize("row", [2, 5])
def test_a_header_row_among_the_data_is_refused(row):
    with pytest.raises(InputError, match=f"Line {row} looks like data"):
        load(with_rows(), layout=Layout(header_row=row))


def test_a_header_row_beyond_the_end_is_named():
    with pytest.raises(InputError, match="no row 50 "):
        load(with_rows(), layout=Layout(header_row=50))


def test_data_above_a_chosen_header_is_counted():
    table = load("Title\nlabel,score\n1,0.3\n0,0.4\n\nlabel,score\n1,0.9\n0,0.2\n", layout=Layout(header_row=6)).table
    assert (table.lines_above_header, table.height) == ((3, 4), 2)
    assert load("Rows,8\n" + with_rows(), layout=Layout(header_row=2)).table.lines_above_header == ()


@pytest.mark.parametrize("named", [True, False])
def test_a_wide_file_is_judged_by_few_of_its_cells(monkeypatch, named):
    names = [f"f{column}" if named else str(column) for column in range(1500)]
    names[700:702] = "label", "score"
    cells = np.random.default_rng(0).random((200, 1500)).round(4)
    text = "Title\n" + "\n".join(",".join(map(str, row)) for row in [names, *cells.tolist()])
    calls, normalize = itertools.count(), unicodedata.normalize
    monkeypatch.setattr(unicodedata, "normalize", lambda *given: (next(calls), normalize(*given))[1])
    table = open_table(File("a.csv", text.encode()), Layout())
    assert (table.headers, table.height) == (tuple(names), 200)
    assert next(calls) < cells.size / 5


def test_a_space_in_a_title_does_not_split_a_single_column():
    table = open_table(File("a.csv", b"risk score\n0.5\n0.25\n0.7\n"), Layout())
    assert (table.headers, table.height) == (("risk score",), 3)
