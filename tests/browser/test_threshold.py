import csv
import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.samples import csv_of, matrix, scored


def test_the_first_screen_is_a_result_that_fits(visit):
    app = visit()
    expect(app.main).to_contain_text("AUC 0.875")
    assert app.matrix() == (2, 1, 3, 0)
    for part in (".rocauc-tiles", ".rocauc-chart"):
        expect(app.page.locator(part).first).to_be_in_viewport(ratio=1)


def test_upload_drag_and_come_back(visit, write):
    labels, scores, _counts = scored(11, 5000)
    app = visit()
    app.upload(write(csv_of(bought=labels * 1, propensity=scores)))
    before, runs = app.matrix(), app.page.evaluate("runs")
    assert before == matrix(labels, scores, 0.5)

    marker = app.page.locator(".rocauc-marker.dot").bounding_box()
    app.drag(0.85)
    threshold, during = float(app.field("value").inner_text()), app.matrix()
    assert during == matrix(labels, scores, threshold) != before
    assert app.page.locator(".rocauc-marker.dot").bounding_box() != marker
    assert app.page.evaluate("runs") == runs
    with app.rerun():
        app.page.mouse.up()

    app.go("gain")
    app.go("roc")
    assert app.matrix() == during
    expect(app.page.get_by_role("textbox", name="Exact threshold")).to_have_value(str(threshold))


def test_typing_clicking_keys_and_suggestions_set_the_threshold(visit):
    app = visit()
    app.type("Exact threshold", 0.9000001)
    expect(app.field("precision")).to_contain_text("–Nobody is flagged")
    expect(app.field("value")).to_have_text("0.9000001")

    point = app.page.locator(".rocauc-plot .point").nth(4).bounding_box()
    app.page.mouse.move(point["x"] + 3, point["y"] + 3)
    expect(app.page.locator(".hovertext")).to_have_text(
        "Threshold 0.4True positive rate (TPR) 100.00%False positive rate (FPR) 50.00%"
    )
    with app.rerun():
        app.page.mouse.click(point["x"] + 3, point["y"] + 3)
    exact = app.page.get_by_role("textbox", name="Exact threshold")
    expect(exact).to_have_value("0.4")

    app.page.get_by_role("slider").focus()
    for _press in range(3):
        app.page.keyboard.press("ArrowRight")
    expect(exact).to_have_value("0.43")
    app.click("Youden")
    expect(app.field("value")).to_have_text("0.7")


def test_a_model_below_chance_is_offered_a_reversal_and_new_data_resets_the_threshold(visit):
    app = visit()
    app.type("Exact threshold", 0.25)
    app.choose("Data set", "Model 3")
    expect(app.main).to_contain_text("AUC 0.333")
    expect(app.field("value")).to_have_text("0.5")
    app.click("Treat lower scores as positive")
    expect(app.main).to_contain_text("AUC 0.667")
    expect(app.main).to_contain_text("at or below the threshold")


def test_prevalence_shows_where_it_applies(visit, write):
    app = visit()
    app.upload(write("label,score,count\n1,0.9,800\n1,0.1,200\n0,0.9,100\n0,0.1,9900\n"))
    expect(app.field("precision")).to_have_text("88.9%")
    app.sidebar.get_by_text("True share of positives").click()
    app.type("Share in the real population", 0.1)
    expect(app.field("precision")).to_have_text("7.4%")
    for page in ("gain", "calibration", "report"):
        app.go(page)
        expect(app.main).to_contain_text("true share of positives of 0.10%")


def test_a_chart_downloads_as_figure_and_table(visit, tmp_path):
    app = visit(color_scheme="dark")
    assert "True positive rate" in app.figure("ROC curve", "SVG", tmp_path).read_text()
    picture = Image.open(app.figure("ROC curve", "PNG", tmp_path))
    assert (picture.width, picture.getpixel((2, 2))[:3]) == (2560, (255, 255, 255))
    rows = list(csv.reader(io.StringIO(app.figure("ROC curve", "CSV", tmp_path).read_text("utf-8-sig"))))
    assert rows[4] == ["Model 1: AUC 0.875", "0.25", "1", "0.7"]


@pytest.mark.parametrize("demo", ["Models 1, 2 and 3", "Five customers", "Breast cancer"])
def test_every_page_and_section_opens(visit, demo):
    app = visit()
    app.choose("Data set", demo)
    for page in ("roc", "gain", "compare", "calibration", "report"):
        app.go(page)
        for title in app.main.locator("summary p").all_inner_texts():
            app.toggle(title)
        expect(app.main.locator(".rocauc-lead").first).not_to_be_empty()
        expect(app.page.get_by_test_id("stException")).to_have_count(0)
        expect(app.page.get_by_test_id("stAlertContentError")).to_have_count(0)


def test_the_learn_page_follows_its_table(visit):
    app = visit()
    app.go("learn")
    expect(app.main).to_contain_text("TPR is 2/2 and FPR is 1/4")
    expect(app.main.locator(".rocauc-table").nth(1).locator("td").last).to_have_text("0.875")
    grid = app.page.get_by_test_id("stDataFrame").bounding_box()
    app.page.mouse.dblclick(grid["x"] + grid["width"] - 40, grid["y"] + 52, delay=80)
    editor = app.page.locator("#portal textarea")
    editor.fill("0.95")
    with app.rerun():
        editor.press("Enter")
    app.go("roc")
    app.go("learn")
    expect(app.main.locator(".rocauc-table").nth(1).locator("td").last).to_have_text("0.625")
    printed = []
    exec(app.page.locator("pre code").inner_text(), {"print": lambda *values: printed.append(values)})
    assert printed[-1] == (0.625,)


def test_the_first_minute(visit, write):
    app = visit()
    strip = app.main.locator(".st-key-welcome")
    expect(strip).to_contain_text("This is demo data")
    app.toggle("Model 3")
    expect(app.main).to_contain_text("AUC 0.333")
    app.toggle("A realistic example")
    expect(app.main).to_contain_text("The starting threshold of 0.5 catches only 2.2%")
    app.click("Youden")
    expect(app.main).not_to_contain_text("The starting threshold")
    for part in (app.page.get_by_role("button", name="Youden").first, app.page.get_by_role("slider"), app.field("f1")):
        expect(part).to_be_in_viewport(ratio=1)

    app.page.set_viewport_size({"width": 390, "height": 844})
    app.upload(write("label,p_weak,p_best\n0,0.6,0.1\n1,0.5,0.8\n0,0.2,0.3\n1,0.9,0.7\n"), within=strip)
    expect(app.main).to_contain_text("“p_best” · AUC 1.000")
    expect(strip).to_have_count(0)
