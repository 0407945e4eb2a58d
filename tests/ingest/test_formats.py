"""Every format gives the result of the clean CSV, and gives its other cells back as they came."""

import datetime
import gzip
import io
import json
import uuid
import zipfile
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from rocauc_core import InputError
from rocauc_core.ingest.readers.files import File, open_table
from rocauc_core.ingest.table import UNCALCULATED
from rocauc_core.predictions import Reason
from rocauc_core.settings import Layout
from tests.ingest.test_dialects import CLEAN, workbook
from tests.samples import load, pairs_in

FRAME = pd.DataFrame([(int(label), score) for label, score in CLEAN], columns=["label", "score"])
CSV = FRAME.to_csv(index=False)
WORKBOOKS = Path(__file__).with_name("workbooks")  # each is named after the library that wrote it


def table_of(content, **layout):
    return open_table(File("a.dat", content.encode() if isinstance(content, str) else content), Layout(**layout))


def cells_of(content, **layout):
    table = table_of(content, **layout)
    cells = table.read_rows(np.arange(table.height), *table.all_text)
    return {header: column.to_list() for header, column in zip(table.headers, cells, strict=True)}


def zipped(members, method=zipfile.ZIP_DEFLATED):
    target = io.BytesIO()
    with zipfile.ZipFile(target, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return target.getvalue()


def parquet_of(columns, **options):
    target = io.BytesIO()
    pq.write_table(pa.table(columns), target, **options)
    return target.getvalue()


def sheet_of(rows, formats=(), merges=()):
    book, target = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for address, code in dict(formats).items():
        book.active[address].number_format = code
    for merge in merges:
        book.active.merge_cells(merge)
    book.save(target)
    return target.getvalue()


LINES = FRAME.to_json(orient="records", lines=True)
SHEET = sheet_of([["label", "score"], *FRAME.to_numpy().tolist()])
FORMS = {
    "JSON Lines": LINES,
    "JSON Lines from PowerShell": LINES.replace("\n", "\r\n\r\n").encode("utf-16"),
    "JSON Lines with a mark": LINES.encode("utf-8-sig"),
    "JSON Lines with carriage returns": LINES.replace("\n", "\r"),
    "JSON Lines as pasted": f"```json\n// scores\n{LINES}```\n",
    "JSON Lines in gzip": gzip.compress(LINES.encode()),
    "records": FRAME.to_json(orient="records"),
    "indented records": FRAME.to_json(orient="records", indent=2),
    "wrapped records": json.dumps({"model": "a", "rows": FRAME.to_dict("records")}),
    "pandas' columns": FRAME.to_json(),
    "pandas' table": FRAME.to_json(orient="table"),
    "lists": json.dumps(FRAME.to_dict("list")),
    "zip": zipped({"a.csv": CSV}),
    "zip from a Mac": zipped({"out/": "", "out/a.csv": CSV, "__MACOSX/out/._a.csv": "\0", "out/.DS_Store": "\0"}),
    "zip with notes": zipped({"README.txt": "Read me", "roc.png": "\0", "a.txt": CSV.encode("utf-16")}),
    "zip of JSON": zipped({"a": LINES}),
    "zip of a workbook": zipped({"a.xlsx": SHEET}, zipfile.ZIP_STORED),
    "zip of Parquet": zipped({"a.parquet": parquet_of(FRAME)}),
    "zip of gzip": zipped({"a.csv.gz": gzip.compress(CSV.encode())}),
    "CSV parts": zipped(
        {
            "out/part-00002-a.csv": FRAME[2:].to_csv(index=False),
            "out/part-00000-a.csv": "",
            "out/part-00001-a.csv": FRAME[:2].to_csv(index=False).strip(),
            "out/.part-00001-a.csv.crc": "\0",
            "out/_SUCCESS": "",
        }
    ),
    "Parquet parts": zipped({"part-0.parquet": parquet_of(FRAME[:3]), "part-1.parquet": parquet_of(FRAME[3:])}),
    **{path.suffix: path.read_bytes() for path in sorted(WORKBOOKS.iterdir())},
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_result(form, tmp_path):
    dataset = load(FORMS[form])
    assert pairs_in(dataset) == CLEAN
    assert dataset.predictions.models[0].excluded == {}
    path = tmp_path / "a[1].dat"
    path.write_bytes(dataset.files[0].data)
    assert open_table(File.at(path), Layout()).sample == dataset.table.sample


def test_json_cells_come_back_as_they_came():
    first = '{"id": 12345678901234567890123, "x": 1.10, "p": [0.12345678901234567, 1E-7, "1", {"あ": null}]}\n'
    second = '{"x": "007", "id": true, "p": NaN}\n'
    cells = cells_of(first + second + '{"x": null}\n' * 6000 + '{"late": "\\ud83d \\"a\\""}')
    assert list(cells) == ["id", "x", "p", "late"]
    assert cells["id"][:3] == ["12345678901234567890123", "true", None]
    assert cells["x"][:3] == ["1.10", "007", None]
    assert cells["p"][:2] == ['[0.12345678901234567,1E-7,"1",{"あ":null}]', "NaN"]
    assert cells["late"][-2:] == [None, '? "a"']


def test_a_point_in_json_is_a_decimal_point():
    assert pairs_in(load('[{"label": 1, "score": 1.250}, {"label": 0, "score": 980}]')) == [(True, 1.25), (False, 980)]


@pytest.mark.parametrize("first", ["[id],[label]\n[a],1\n", "[0.8 0.2],1\n[0.3 0.7],0\n", "{a},label\n{b},1\n"])
def test_a_bracket_does_not_make_a_csv_json(first):
    assert table_of(first).reading.separator == ","


def with_password():
    data = bytearray(zipped({"a.csv": CSV}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


REFUSALS = {
    "settings": ('{"version": 1, "columns": {"label": "y"}, "costs": {"miss": 5}}', "not a table"),
    "one object": ('{"auc": 0.9}', "not a table"),
    "numbers": ("[0.1, 0.9]", "not a table"),
    "no records": ("[]", "not a table"),
    "lists in a list": ("[[1, 0.9], [0, 0.1]]", "not a table"),
    "uneven lists": ('{"label": [1, 0], "score": [0.5]}', "not a table"),
    "deep": ("[" * 100_000, "not a table"),
    "cut records": ('[\n{"label": 1},\n{"lab', "not valid at line 3"),
    "cut lines": (LINES + '\n{"label": 1, ', "not valid at line 7"),
    "stray line": (LINES + "5\n", "Line 6 is not a JSON record"),
    "word in lines": (LINES + '\n{"label": 1, "score": "high"}', "“high” \\(line 7\\)"),
    "two tables": (zipped({"a.csv": CSV, "予測.csv": CSV}), "more than one.*“a.csv”, “予測.csv”"),
    "parts of two tables": (zipped({"a/part-0.csv": CSV, "b/part-0.csv": CSV}), "more than one"),
    "unlike parts": (zipped({"part-0": parquet_of(FRAME), "part-1": parquet_of({"a": [1]})}), "same columns"),
    "empty zip": (zipped({}), "no table"),
    "only a folder": (zipped({"a/": ""}), "no table"),
    "password": (with_password(), "password"),
    "bzip2": (zipped({"a.csv": CSV}, zipfile.ZIP_BZIP2), "unusual method"),
    "changed zip": (zipped({"a.csv": CSV}, zipfile.ZIP_STORED).replace(b"0.25", b"0.35"), "damaged"),
    "cut xls": (FORMS[".xls"][:1500], "damaged"),
    "empty sheet": (workbook(Results={}), "The sheet “Results” is empty"),
    "blank sheet": (workbook(Results={"B2": " "}), "The sheet “Results” is empty"),
}


@pytest.mark.parametrize("kind", REFUSALS)
def test_refusals_name_the_cause(kind):
    content, cause = REFUSALS[kind]
    with pytest.raises(InputError, match=cause):
        load(content)


def test_parts_that_begin_with_equal_rows_keep_them():
    assert table_of(zipped({"part-0.csv": "1,0.5\n0,0.2\n", "part-1.csv": "1,0.5\n0,0.1\n"})).height == 4


@pytest.mark.parametrize("delimiter", [" ", ",", "\t", ";"])
@pytest.mark.parametrize(
    "header", ["y_true y_score", "y_true,y_score", "y_true, y_score", "Model 2, run on a Monday\n\ny_true\ty_score"]
)
@pytest.mark.parametrize("footer", ["", "the end, at last"])
def test_numpy_savetxt(delimiter, header, footer):
    target = io.BytesIO()
    np.savetxt(target, FRAME, delimiter=delimiter, header=header, footer=footer)
    dataset = load(target.getvalue())
    assert (dataset.table.headers, pairs_in(dataset)) == (("y_true", "y_score"), CLEAN)


@pytest.mark.parametrize("first", ["#", "# of visits", "#id"])
def test_a_hash_may_begin_a_name(first):
    assert table_of(f"{first},label,score\n1,1,0.9\n2,0,0.2\n").headers == (first, "label", "score")


def test_a_comment_above_a_header_is_not_the_header():
    assert table_of("# made by hand\nlabel 0 1\n1 0.1 0.9\n0 0.8 0.2\n").headers == ("label", "0", "1")


@pytest.mark.parametrize("top", ["", "\n=== Predictions on test data ===\n\n"])
def test_wekas_distribution(top):
    rows = "1,2:no,2:no,,0.141,*0.859\n2,1:yes,1:yes,,*0.939,0.061\n3,2:no,1:yes,+,*0.581,0.419\n"
    cells = cells_of(f"{top}inst#,actual,predicted,error,distribution,\n{rows}")
    assert list(cells) == ["inst#", "actual", "predicted", "error", "distribution", ""]
    assert (cells["distribution"], cells[""]) == (["0.141", "*0.939", "*0.581"], ["*0.859", "0.061", "0.419"])


@pytest.mark.parametrize(("yes", "no"), [("1", "0"), ("0", "1"), ("1", "-1"), ("2", "4")])
@pytest.mark.parametrize("sure", ["", "{yes} 1 0\n{no} 0 1\n" * 3])
def test_libsvms_labels(yes, no, sure):
    table = table_of(("labels {yes} {no}\n{yes} 0.851 0.149\n{no} 0.123 0.877\n" + sure).format(yes=yes, no=no))
    assert (table.headers, table.sample[1][0]) == (("labels", yes, no), "0.851")


NOON = datetime.datetime(2024, 1, 2, 12)
VECTOR = {"type": 1, "size": None, "values": [0.12345678901234568, 1e-300]}
ODD_COLUMNS = {
    "bare text": (pa.array(["髙橋".encode(), None]), "髙橋"),
    "bytes": (pa.array([b"\xff\x00", None]), "ff00"),
    "uuid": (pa.array([uuid.UUID(int=10).bytes, None], pa.uuid()), str(uuid.UUID(int=10))),
    "vector": (pa.array([VECTOR, None]), json.dumps(VECTOR, separators=(",", ":"))),
    "float32 list": (pa.array([[0.7], None], pa.list_(pa.float32())), "[0.7]"),
    "list view": (pa.array([[1], None], pa.list_view(pa.int8())), "[1]"),
    "map": (pa.array([[("a", 2.5)], None], pa.map_(pa.string(), pa.float64())), '{"a":2.5}'),
    "integer map": (pa.array([[(1, b"x")], None], pa.map_(pa.int32(), pa.binary())), '[{"key":1,"value":"x"}]'),
    "period": (pa.array(pd.Series([pd.Period("2024-01"), None])), "2024-01"),
    "interval": (pa.array(pd.Series([pd.Interval(0.0, 1.0), None])), '{"left":0.0,"right":1.0}'),
    "json": (pa.array(['{"a": 1}', None], pa.json_()), '{"a": 1}'),
    "nested bytes": (pa.array([{"image": [b"\xff", b"a"]}, None]), '{"image":["ff","a"]}'),
    "array of bytes": (pa.array([[b"a"], None], pa.list_(pa.binary(), 1)), '["a"]'),
    "offset": (pa.array([NOON, None], pa.timestamp("ms", "+05:30")), "2024-01-02 17:30:00.000+05:30"),
    "west": (pa.array([[NOON], None], pa.list_(pa.timestamp("ms", "-03:30"))), '["2024-01-02 08:30:00.000-03:30"]'),
    "named zone": (pa.array([NOON, None], pa.timestamp("ms", "Asia/Tokyo")), "2024-01-02 21:00:00.000+09:00"),
    "unknown zone": (pa.array([NOON, None], pa.timestamp("ms", "Mars/Olympus")), "2024-01-02 12:00:00.000+00:00"),
    "duration": (pa.array([datetime.timedelta(1), None]), "P1D"),
    "endless date": (pa.array([2**31 - 1, None], pa.date32()), None),
    "endless time": (pa.array([2**63 - 1, None], pa.timestamp("us")), None),
    "long decimal": (pa.array([Decimal("1.5"), None], pa.decimal256(76, 2)), "1.50"),
    "nested long decimal": (
        pa.array([[Decimal(1)], None], pa.list_(pa.decimal256(76, 2))),
        "#NESTED DECIMAL OF MORE THAN 38 DIGITS",
    ),
    "nothing": (pa.nulls(2), None),
}


@pytest.mark.parametrize("kind", ODD_COLUMNS)
def test_an_odd_parquet_column_loads_and_is_listed(kind):
    column, text = ODD_COLUMNS[kind]
    data = parquet_of({"^.*$": column, "label": [1, 0], "score": [0.9, 0.1]})
    assert pairs_in(load(data, label="label", scores=("score",))) == [(True, 0.9), (False, 0.1)]
    assert cells_of(data)["^.*$"] == [text, text if kind == "nested long decimal" else None]


def test_odd_parquet_columns_load_together():
    columns = {kind: column for kind, (column, _text) in ODD_COLUMNS.items()}
    for left_out in ("list view", "nothing"):
        cells = cells_of(parquet_of({kind: column for kind, column in columns.items() if kind != left_out}))
        assert len(cells) == len(columns) - 1


def test_sparks_dates_reach_the_year_9999():
    far = datetime.datetime(9999, 12, 31)
    cells = cells_of(
        parquet_of({"to": [far], "in": [{"a": [far]}]}, use_deprecated_int96_timestamps=True, store_schema=False)
    )
    assert cells["to"] == ["9999-12-31 00:00:00.000000"]
    assert "9999-12-31" in cells["in"][0]


def test_a_workbooks_zip_times_may_disagree():
    data = bytearray(SHEET)
    for member in zipfile.ZipFile(io.BytesIO(SHEET)).infolist():
        data[member.header_offset + 10] ^= 1
    assert pairs_in(load(bytes(data))) == CLEAN


@pytest.mark.parametrize(
    ("code", "value", "shown"),
    [
        ("000000", 79, "000079"),
        ("000", 12345, "12345"),
        ("000-0000", 600001, "060-0001"),
        ("000\\-0000", 123456789, "12345-6789"),
        ("[<=999]000;[<=9999]000\\-00;000\\-0000", 600001, "060-0001"),
        ('"A&"0000', 7, "A&0007"),
        ("0000_ ;[Red]\\-0000\\ ", 7, "0007"),
        ("000", 0.123456789012345, "0.123456789012345"),
        ("000", -5, "-5"),
        ("000", "text", "text"),
        ("000", True, "TRUE"),
        ("00.000", 2, "2"),
        ("00%", 1, "1"),
        ('00"点"', 7, "7"),
    ],
)
def test_a_number_keeps_the_zeros_of_its_format(code, value, shown):
    rows = [["id", "score"], [value, 0.5], [79, 0.25]]
    assert cells_of(sheet_of(rows, {"A2": code}), header_row=1) == {"id": [shown, "79"], "score": ["0.5", "0.25"]}


def written_by_xlsxwriter(rows, results=None):
    target = io.BytesIO()
    with xlsxwriter.Workbook(target) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        for address, result in (results or {}).items():
            sheet.write_formula(address, "=B2", None, result)
    return target.getvalue()


@pytest.mark.parametrize("write", [sheet_of, written_by_xlsxwriter])
def test_formulas_without_values_matter_only_where_they_are_used(write):
    rows = [[int(label), score, "=B2*2"] for label, score in CLEAN]
    data = write([["label", "score", "risk"], *rows, [None, "=SUM(B2:B6)"]])
    dataset = load(data, scores=("score",))
    assert pairs_in(dataset) == CLEAN
    assert set(dataset.predictions.models[0].excluded) == {Reason.TOTAL}
    assert dataset.table.sample[2] == [UNCALCULATED] * 5
    dataset.table.require_values(0, 1)
    for choice in ({"scores": ("risk",)}, {"label": "risk"}):
        with pytest.raises(InputError, match="“risk” holds formulas without stored values"):
            load(data, **choice)


def test_formulas_with_values_are_read():
    data = written_by_xlsxwriter([["label", "score"], [1], [0], [0]], {"B2": 0.5, "B3": 0, "B4": 0.25})
    assert pairs_in(load(data)) == [(True, 0.5), (False, 0), (False, 0.25)]


def test_a_merged_cell_covers_its_rows():
    rows = [["Title"], ["id", "Model"], [None, "label", "score"], ["a", 1, 0.9], ["b", None, 0.6], ["c", 0, 0.2]]
    data = sheet_of([[None, *row] for row in rows], merges=["B1:D1", "B2:B3", "C2:D2", "C4:C5", "A4:A5", "F5:F9"])
    assert cells_of(data) == {"id": ["a", "b", "c"], "label": ["1", "1", "0"], "score": ["0.9", "0.6", "0.2"]}


@pytest.mark.parametrize("ending", [".xls", ".ods"])
def test_merged_cells_in_other_workbooks(ending):
    cells = cells_of(FORMS[ending])
    assert (cells["region"], cells["id"][0]) == (["East"] * 3 + ["West"] * 2, "007")
