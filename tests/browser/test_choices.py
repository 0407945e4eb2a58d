"""What is typed and chosen in the browser is what counts."""

from playwright.sync_api import expect

from tests.samples import csv_of
from tests.ui.books import book_file, month

TEN = csv_of(label=[1] * 10 + [0] * 10, score=[*range(20, 0, -2), *range(19, 0, -2)])


def type_then_tap(app, label, value, button):
    app.page.get_by_role("textbox", name=label).fill(str(value))
    app.page.get_by_role("button", name=button).first.click()


def test_a_button_uses_the_value_typed_just_before_it(visit, write):
    app = visit()
    app.upload(write(TEN))
    app.toggle("Add costs")
    app.type("Cost of a false alarm", 1)
    expect(app.main).to_contain_text("Enter the other cost too")
    app.type("Recall at least", 80)
    for recall, threshold in ((90, "4"), (50, "12"), (70, "8")):
        type_then_tap(app, "Recall at least", recall, "Recall at least")
        expect(app.field("value")).to_have_text(threshold)
    expect(app.page.get_by_role("button", name="Recall at least").first).to_contain_text("check")
    expect(app.page.get_by_role("button", name="Youden").first).not_to_contain_text("check")
    app.go("gain")
    app.type("Cost per item", 1)
    app.type("Value per response", 100)
    for budget in (5, 9):
        type_then_tap(app, "Budget", budget, "Move the slider to the best number")
        expect(app.page.get_by_role("textbox", name="Exact number")).to_have_value(str(budget))


def test_a_decimal_comma_is_read_and_part_of_a_person_is_refused(visit):
    app = visit(locale="en-US")
    app.go("gain")
    app.type("Value per response", 3)
    cost = app.page.get_by_role("textbox", name="Cost per item")
    cost.press_sequentially("0,85")
    cost.press("Enter")
    expect(app.main).to_contain_text("Mail 3 for a profit of 3.45")
    expect(cost).to_have_value("0.85")
    app.type("Exact number", 2.5)
    expect(app.main).to_contain_text("“2.5” is not a whole number")
    expect(app.page.get_by_role("textbox", name="Exact number")).to_have_value("3")


def test_a_sheet_keeps_the_class_and_an_error_survives_two_languages(visit, write):
    app = visit()
    book = book_file("", Jan=month(1, 0.3), Feb=month(2, 0.7), Blank=month(3, 0))
    app.upload(write(book.data, "book.xlsx"))
    app.choose("Model", "p_b")
    app.go("data")
    app.choose("Sheet", "Feb")
    expect(app.page.get_by_role("combobox", name="Positive class")).to_have_value("解約 (56)")
    app.choose("Sheet", "Blank")
    expect(app.main).to_contain_text("only one class")
    app.toggle("日本語")
    expect(app.main).not_to_contain_text("only one class")
    app.toggle("English")
    for label, value in {
        "Sheet": "Blank",
        "Label": "outcome",
        "Model": "p_b",
        "Data set": "Your file: book.xlsx",
    }.items():
        expect(app.page.get_by_role("combobox", name=label).first).to_have_value(value)


def test_the_list_stays_the_new_customers_and_its_number_goes_with_them(visit, write, tmp_path):
    app = visit()
    app.upload(write(month(1, 0.3).to_csv(index=False)))
    app.go("gain")
    app.toggle("Make the mailing list")
    app.upload(write("id,age\na,31\nb,64\nc,47\n", "unscored.csv"), within=app.main)
    expect(app.page.get_by_role("button", name="Download the list")).to_have_count(0)
    app.upload(write("id,p_a\n-ZgsnE,0.9\nb,0.2\nc,0.5\n", "new.csv"), within=app.main)
    app.type("N, the number to list", 1)
    expect(app.main).to_contain_text("cannot run them as formulas: 1.")
    app.go("data")
    with app.rerun():
        app.page.get_by_role("button", name="Remove p_b").click()
    app.go("gain")
    assert app.download("Download the list (CSV)", tmp_path).read_text("utf-8-sig").split()[1:] == ["1,'-ZgsnE,0.9"]
    app.click("Remove the new file")
    expect(app.page.get_by_role("textbox", name="N, the number to list")).to_have_value("40")


def test_a_shortened_list_of_rows_says_so_and_a_file_can_be_removed(visit, write):
    app = visit()
    labels = write("id,label\n" + "".join(f"r{row},{row % 2}\n" for row in range(71)), "labels.csv")
    scores = write("id,score\n" + "".join(f"r{row},{row / 10}\n" for row in range(10)), "scores.csv")
    app.upload(labels, scores)
    app.go("data")
    expect(app.main).to_contain_text("20 of 61 rows are shown")
    with app.rerun():
        app.page.locator(".st-key-remove-1 button").first.click()
    expect(app.main).to_contain_text("“labels.csv” cannot be used yet")


def test_the_lesson_keeps_its_threshold_and_reads_a_decimal_comma(visit):
    app = visit()
    app.go("learn")
    grid = app.page.get_by_test_id("stDataFrame").bounding_box()
    app.page.mouse.dblclick(grid["x"] + grid["width"] - 40, grid["y"] + 52, delay=80)
    editor = app.page.locator("#portal textarea")
    editor.fill("0,75")
    with app.rerun():
        editor.press("Enter")
    expect(app.main).to_contain_text("TPR is 2/2 and FPR is 2/4")
