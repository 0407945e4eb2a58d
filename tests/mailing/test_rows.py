import csv
import io
import random
import re

import numpy as np
import openpyxl
import polars as pl
import pytest
from python_calamine import CalamineWorkbook

from rocauc_core import InputError
from rocauc_core.mailing.rows import as_xlsx, ranked_rows
from tests.samples import MODEL_1, csv_of, load, run

CUSTOMERS = (
    "id,postcode,name,balance,=head,score\n"
    "00123,0600001,髙橋①,-12.50,=1+1,0.5\n"
    '9007199254740993,1000001," ｻﾄｳ, ""T""",3,@SUM(A1),0.9\n'
    "7,,<r><t>x</t></r>,-3,-2+3,0.7\n"
    "8,1,NA,0,+81 3,\n"
    "Total,,,,,2.1\n"
)


def listed(path, *options):
    result = run("select", path, *options)
    assert result.exit_code == 0, result.stderr
    assert result.stdout_bytes.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(result.stdout_bytes.decode("utf-8-sig")))), result.stderr


def test_csv_keeps_cells_and_disarms_formulas(write):
    rows, notes = listed(write(CUSTOMERS.encode("cp932")), "--top", 3, "--encoding", "cp932")
    assert rows == [
        ["rank", "id", "postcode", "name", "balance", "'=head", "score"],
        ["1", "9007199254740993", "1000001", ' ｻﾄｳ, "T"', "3", "'@SUM(A1)", "0.9"],
        ["2", "7", "", "<r><t>x</t></r>", "-3", "'-2+3", "0.7"],
        ["3", "00123", "0600001", "髙橋①", "-12.50", "'=1+1", "0.5"],
    ]
    assert "no score and cannot be listed: 1" in notes
    assert "cannot run them as formulas: 3." in notes
    assert "formulas" not in listed(write(MODEL_1), "--top", 3)[1]


def test_xlsx_keeps_ids_as_text_and_numbers_as_numbers(write, tmp_path):
    run("select", write(CUSTOMERS), "--threshold", 0.5, "-o", tmp_path / "list.XLSX")
    sheet = openpyxl.load_workbook(io.BytesIO((tmp_path / "list.XLSX").read_bytes())).active
    assert list(sheet.values) == [
        ("rank", "id", "postcode", "name", "balance", "=head", "score"),
        (1, "9007199254740993", "1000001", ' ｻﾄｳ, "T"', 3, "@SUM(A1)", 0.9),
        (2, "7", None, "<r><t>x</t></r>", -3, "-2+3", 0.7),
        (3, "00123", "0600001", "髙橋①", -12.5, "=1+1", 0.5),
    ]
    assert {cell.data_type for row in sheet for cell in row} == {"s", "n"}
    assert sheet["E4"].number_format == "0.00"


@pytest.mark.parametrize("seed", range(5))
def test_any_text_comes_back_from_the_workbook(seed):
    pick = random.Random(seed)
    pieces = ["<", "&amp;", ">", '"', "</t>", "{}", " ", "\n", "\t", "\x01", "_x0041_.", "=", "髙", "😀", "$1", "a"]
    names = ["".join(["n", *pick.choices(pieces, k=pick.randrange(8))]) * (row % 9 > 0) for row in range(200)]
    amounts = [f"{pick.uniform(-9, 9):.{pick.randrange(1, 5)}f}" for _row in names]
    columns = {"label": [0, 1] * 100, "score": np.arange(200) / 200, "amount": amounts, "name": names}
    table = load(pl.DataFrame(columns).write_csv()).table
    content = as_xlsx(ranked_rows(table, np.arange(200)))
    rows = (
        CalamineWorkbook.from_filelike(io.BytesIO(content))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()[1:]
    )
    assert [row[3:] for row in rows] == [[float(amount), name] for amount, name in zip(amounts, names, strict=True)]
    sheet = openpyxl.load_workbook(io.BytesIO(content), read_only=True).active
    formats = [re.sub(r"-?\d", "0", amount) if amount.endswith("0") else "General" for amount in amounts]
    assert [row[3].number_format for row in sheet.iter_rows(2)] == formats


def test_a_cell_that_excel_would_cut_short_is_refused():
    table = load(csv_of(label=[0, 1], score=[0.1, 0.2], note=["a", "x" * 32_768])).table
    with pytest.raises(InputError, match="longer than the 32,767"):
        as_xlsx(ranked_rows(table, np.arange(2)))


def test_a_list_too_long_for_a_sheet_continues_on_the_next():
    book = openpyxl.load_workbook(io.BytesIO(as_xlsx(ranked_rows(load(MODEL_1).table, np.arange(6)), rows_per_sheet=4)))
    assert [[row[0] for row in sheet.values] for sheet in book] == [["rank", 1, 2, 3, 4], ["rank", 5, 6]]


def test_a_tie_is_broken_without_the_label_or_the_row_order(write):
    ids = [f"C{number}" for number in range(1000)]
    first, notes = listed(write(csv_of(id=ids, label=[1] * 500 + [0] * 500, score=[0.3] * 1000)), "--top", 200)
    random.Random(0).shuffle(ids)
    second, _notes = listed(write(csv_of(id=ids, label=[0, 1] * 500, score=[0.3] * 1000)), "--top", 200)
    assert [row[1] for row in first] == [row[1] for row in second]
    assert len(first) == 201
    assert 75 < sum(row[2] == "1" for row in first) < 125
    assert "1,000 rows tie at the cut. A fixed draw on “id” chose 200 of them." in notes


def test_direction_repeats_drift_and_a_rank_column_of_the_files_own(write):
    path = write(csv_of(id=[1, 1, *range(2, 100)], rank=["gold"] * 100, score=range(100, 200)))
    reference = write(csv_of(label=[0, 1] * 50, score=np.arange(100) / 100), "test.csv")
    rows, notes = listed(path, "--threshold", 101, "--lower-is-positive", "--reference", reference)
    assert rows == [["rank (rocauc)", "id", "rank", "score"], ["1", "1", "gold", "100"], ["2", "1", "gold", "101"]]
    assert "repeat an id" in notes
    assert "distributed very differently" in notes


@pytest.mark.parametrize(
    ("options", "cause"), [(["--top", 7], "only 6 rows"), ([], "either"), (["--top", 1, "--threshold", 1], "either")]
)
def test_an_impossible_list_is_refused(write, options, cause):
    result = run("select", write(MODEL_1), *options)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_excel_subtotals_are_never_listed(write):
    path = write(
        "顧客,支店,スコア\nA1,東,0.3\nA2,東,0.5\n東 集計,,0.8\nA3,西,0.1\nA4,西,0.6\n西 集計,,0.7\n総計,,1.5\n"
    )
    assert [row[1] for row in listed(path, "--threshold", 0)[0][1:]] == ["A4", "A2", "A1", "A3"]


def test_a_saved_campaign_sets_the_list_and_is_never_ignored(write, tmp_path):
    tested, saved = write(MODEL_1, "test.csv"), tmp_path / "settings.json"
    run("report", tested, "--cost-per-item", 1, "--value-per-response", 9, "--budget", 7, "--save-settings", saved)
    new = write(csv_of(score=np.arange(60) / 60))
    rows, notes = listed(new, "--settings", saved, "--reference", tested)
    assert (len(rows) - 1, "expected profit of 56" in notes) == (7, True)
    assert "--reference" in run("select", new, "--settings", saved).stderr


def test_saved_settings_make_the_list_with_the_model_that_the_report_was_about(write, tmp_path):
    tested = write(csv_of(label=[0, 1, 0, 1], p_old=[0.1, 0.4, 0.5, 0.9], p_new=[0.1, 0.6, 0.5, 0.9]), "test.csv")
    assert run("report", tested, "--save-settings", tmp_path / "s.json").stdout.startswith("== p_new")
    new = write(csv_of(id=["a", "b"], p_old=[0.9, 0.1], p_new=[0.1, 0.9]))
    assert listed(new, "--settings", tmp_path / "s.json", "--top", 1)[0][1][1] == "b"


def test_an_empty_list_has_its_header(write):
    empty = as_xlsx(ranked_rows(load(MODEL_1).table, np.arange(0)))
    assert list(openpyxl.load_workbook(io.BytesIO(empty)).active.values) == [("rank", "label", "score")]
    assert listed(write(MODEL_1), "--threshold", 2)[0] == [["rank", "label", "score"]]
