import csv
import io
import re

import numpy as np
import openpyxl
import polars as pl
from playwright.sync_api import expect
from sklearn.metrics import roc_auc_score

from tests.browser.driver import PAGES
from tests.ingest.test_dialects import dialect_file, workbook
from tests.layouts import ANSWERS, LAYOUTS
from tests.samples import HOSTILE, MODEL_1, csv_of, scored


def test_every_kind_of_file_passes_through_the_upload(visit, write):
    app, packed = visit(), io.BytesIO()
    pl.DataFrame({"label": [True, False, False], "score": [0.7, 0.8, 0.1]}).write_parquet(packed)
    cells = {"B3": "正解", "C3": "スコア", "B4": "あり", "C4": 0.9, "B5": "なし", "C5": 0.1}
    files = {"a.parquet": (packed.getvalue(), 0.5), "b.xlsx": (workbook(Data=cells), 1)}
    for seed in range(12):
        data, pairs = dialect_file(seed)
        files[f"{seed}.txt"] = data, roc_auc_score(*zip(*pairs, strict=True))
    for name, (data, area) in files.items():
        app.upload(write(data, name))
        expect(app.sidebar).to_contain_text(name)
        expect(app.main).to_contain_text(f"AUC {area:.3f}:")


def test_bad_input_names_its_cause_and_leaves_the_data(visit, write):
    app = visit()
    app.upload(write("label,score\n1,0.9\n0,0.2\n0,0.95\n", "good.csv"))
    app.upload(write(bytes(range(256)) * 9, "photo.csv"))
    expect(app.main).to_contain_text("binary file")
    app.upload(write("label,score\n1,0.9\n0,high\n0,0.1\n", "bad.csv"))
    expect(app.main).to_contain_text("“high” (line 3)")
    app.go("roc")
    expect(app.main).to_contain_text("AUC 0.500")
    app.click("Discard")
    app.choose("Data set", "Model 2")
    app.choose("Data set", "good.csv")
    expect(app.main).to_contain_text("AUC 0.500")
    app.click("Clear data")
    expect(app.sidebar).not_to_contain_text("good.csv")


def test_the_data_page_settles_what_is_ambiguous(visit, write, tmp_path):
    app = visit()
    app.upload(write("outcome;points\nsevere;1.250\nmild;980\nmild;2.100\nunsure;5\nmild;\n"))
    expect(app.main).to_contain_text("decimal mark or a thousands mark")
    app.choose("Decimal mark", "Comma")
    expect(app.main).to_contain_text("more than two values")
    app.choose("Positive class", "severe (1)")
    app.page.keyboard.press("Escape")
    app.choose("Label values to leave out", "unsure")
    app.page.keyboard.press("Escape")
    app.click("Show the result")
    expect(app.main).to_contain_text("AUC 0.500")
    app.go("data")
    lines = app.download("Download the rows left out", tmp_path).read_text("utf-8-sig").splitlines()
    assert lines[1:] == ["Label value left out,5,unsure,5", "No score,6,mild,"]


def test_another_sheet_can_be_chosen(visit, write):
    cells = {"A1": "label", "B1": "score", "A2": 1, "B2": 0.9, "A3": 0, "B3": 0.1}
    app = visit()
    app.upload(write(workbook(Cover={}, Results=cells), "book.xlsx"))
    app.choose("Sheet", "Results")
    app.click("Show the result")
    expect(app.main).to_contain_text("AUC 1.000")


def test_pasting_and_joining(visit, write):
    app = visit()
    app.go("data")
    app.page.get_by_text("Paste cells from a spreadsheet").click()
    app.page.get_by_role("textbox", name="Copy the cells").fill(
        "id\tlabel\tscore\na\t1\t0,9\nb\t0\t0,5\nc\t1\t0,4\nd\t0\t0,1\n"
    )
    app.click("Use these cells")
    expect(app.main).to_contain_text("AUC 0.750")
    app.go("data")
    app.page.get_by_text("Add another file to these").click()
    app.upload(write("key,p_new\nd,0.1\nc,0.8\nb,0.2\na,0.7\n", "new.csv"), within=app.main)
    expect(app.main).to_contain_text("rows are matched by “id”, “key”")
    app.choose("Id column of file 2", "p_new")
    expect(app.main).to_contain_text("cannot be used yet")
    app.choose("Id column of file 2", "key")
    app.go("compare")
    expect(app.main).to_contain_text("cannot tell “p_new” from “score”")

    app.upload(write("id,label\n1,1\n2,0\n3,0\n", "y.csv"), write("id,score\n3,0.1\n1,0.5\n2,0.7\n", "s.csv"))
    app.go("roc")
    expect(app.main).to_contain_text("AUC 0.500")


def test_from_upload_through_budget_to_the_list(visit, write, tmp_path):
    labels, scores, _counts = scored(11, 2000)
    new_scores = np.random.default_rng(0).permutation(600) / 60_000
    ids = [f"{number:05}" for number in [1, *range(1, 600)]]
    app = visit()
    app.upload(write(csv_of(label=labels * 1, score=scores)))
    app.go("gain")
    app.drag(0.2)
    expect(app.field("sentence")).to_contain_text("Mailing 39")
    with app.rerun():
        app.page.mouse.up()
    for label, value in {"Cost per item": 10, "Value per response": 1000, "Fixed cost": 100, "Budget": 600}.items():
        app.type(label, value)
    expect(app.main).to_contain_text("The budget sets this number")
    app.toggle("Make the mailing list")
    app.upload(write(csv_of(id=ids, name=["山田"] * 600, score=new_scores), "new.csv"), within=app.main)
    for warning in ("distributed very differently", "repeat an id", "Rows: 0, at 0.5"):
        expect(app.main).to_contain_text(warning)

    best = [[str(place), ids[row], "山田"] for place, row in enumerate(np.argsort(-new_scores)[:50], 1)]
    rows = list(csv.reader(io.StringIO(app.download("Download the list (CSV)", tmp_path).read_text("utf-8-sig"))))
    assert [row[:3] for row in rows[1:]] == best
    sheet = openpyxl.load_workbook(app.download("Download the list (Excel)", tmp_path)).active
    assert [row[1] for row in sheet.values][1:] == [row[1] for row in best]


def test_a_download_includes_a_value_typed_just_before(visit, tmp_path):
    app = visit()
    app.go("gain")
    app.toggle("Make the mailing list")
    for size in (5, 2, 2, 4):
        app.page.get_by_role("textbox", name="N, the number to list").fill(str(size))
        assert app.download("Download the list (CSV)", tmp_path).read_bytes().count(b"\n") == size + 1
    for label, value in {"Cost per item": 10, "Value per response": 100, "Budget": 30}.items():
        app.type(label, value)
    expect(app.main).to_contain_text("costs 40, which is over the budget of 30")


def test_a_label_that_is_marked_or_empty(visit, write):
    app = visit()
    app.upload(write("顧客,反応,スコア\nA,○,0.9\nB,,0.6\n\nC,○,0.4\nD,,0.1\n"))
    app.toggle("An empty label means negative")
    app.click("Show the result")
    expect(app.main).to_contain_text("AUC 0.750")


def test_settings_repeat_the_review_and_say_what_is_missing(visit, write, tmp_path):
    app = visit()
    app.upload(write(MODEL_1))
    app.type("Exact threshold", 0.25)
    app.go("report")
    settings = app.download("Settings (JSON)", tmp_path)
    later = write("label,score\n1,0.3\n0,0.2\n0,0.9\n", "later.csv")

    together, one_by_one = visit(), visit()
    together.upload(later, settings)
    one_by_one.upload(settings)
    expect(one_by_one.main).to_contain_text("The settings are ready")
    expect(one_by_one.page.get_by_test_id("stAlertContentError")).to_have_count(0)
    one_by_one.upload(later)
    for each in (together, one_by_one):
        expect(each.field("value")).to_have_text("0.25")
        assert each.matrix() == (1, 1, 1, 0)


def test_users_text_stays_text_in_the_app_and_the_report(visit, write, tmp_path):
    labels, scores, _counts = scored(11, 60)
    name, value = "p ![x](//127.0.0.1:9/x) <b>%{x}</b>", "</script><img src=x> %{y} :smile:"
    columns = {
        "label **b**": np.where(labels, value, "no"),
        name: scores,
        "p_2": scores[::-1],
        "area": [value, "*b*"] * 30,
    }
    app = visit()
    app.upload(write(csv_of(**columns), "<i>*f* :smile: www.a.test -> $x$.csv"))

    def check(visitor, *texts):
        shown = visitor.page.locator("body").inner_text().replace("\u2060", "")
        assert [text for text in texts if text not in shown] == []
        markup = "img, i, em, .katex, a[href*='.test'], a[href*=':9/'], .rocauc-plot tspan[style*=bold]"
        expect(
            visitor.page.locator(f":is(main, [data-testid=stMain], [data-testid=stSidebar]) :is({markup})")
        ).to_have_count(0)

    check(app, value, "label **b**", "<i>*f* :smile:", f"{name}: AUC")
    app.go("weak-spots")
    app.choose("Break down by", "area")
    for page in PAGES[:6]:
        app.go(page)
        check(app)
    app.go("report")
    check(visit(app.download("Interactive report", tmp_path).as_uri()), name, value, "*b*")
    app.upload(write(f"label,score\n1,0.5\n0,0.1\n0,{HOSTILE} :smile: www.a.test -> a@b.c\n"))
    check(app, f"{HOSTILE} :smile: www.a.test -> a@b.c")


def test_every_layout_gives_its_true_auc_at_once_or_after_one_answer(visit, write):
    app = visit()
    for kind, layout in LAYOUTS.items():
        files, area = layout()
        app.upload(*(write(file.data, f"{kind} {file.name}") for file in files))
        if kind in ANSWERS:
            expect(app.main).to_contain_text("One question about")
            expect(app.main.locator(".rocauc-cells code").first).to_be_visible()
            with app.rerun():
                app.main.get_by_role("button", name=re.compile(rf"\b{ANSWERS[kind]}\b")).first.click()
        expect(app.sidebar).to_contain_text(kind)
        expect(app.main).to_contain_text(f"AUC {area:.3f}:")


def test_an_inference_is_said_beside_the_result_and_can_be_overridden(visit, write):
    (file,), area = LAYOUTS["confidence"]()
    app, rows = visit(), pl.read_csv(file.data)
    app.upload(write(file.data))
    expect(app.main).to_contain_text("is the confidence in “prediction_label”; converted to the probability of “yes”")
    with app.rerun():
        app.main.get_by_role("link", name="Change").click()
    app.choose("The score is the confidence in", "None")
    app.click("Show the result")
    raw = roc_auc_score(rows["churn"] == "yes", rows["prediction_score"])
    assert abs(raw - area) > 0.1
    expect(app.main).to_contain_text(f"AUC {raw:.3f}:")
