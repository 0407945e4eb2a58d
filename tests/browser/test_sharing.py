import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.driver import PAGES


def test_the_report_works_from_disk_with_the_apps_numbers(visit, tmp_path):
    app = visit()
    app.choose("Data set", "Direct mail")
    opening = app.matrix()
    app.go("report")
    path = app.download("Interactive report", tmp_path)

    reader = visit(path.as_uri(), offline=True)
    assert reader.matrix() == opening
    expect(reader.field("sentence")).to_contain_text("2,836 responses in score order and 1,841 at random")
    reader.drag(0.3)
    assert reader.matrix() != opening
    app.go("roc")
    app.type("Exact threshold", reader.field("value").inner_text())
    assert app.matrix() == reader.matrix()
    assert app.field("f1").inner_text() == reader.field("f1").inner_text()
    assert reader.requests == [path.as_uri()]


def test_two_visitors_have_their_own_language_and_a_switch_loses_nothing(visit, tmp_path):
    japanese, english = visit(locale="ja-JP"), visit(locale="de-DE")
    japanese.choose("データセット", "モデル3")
    japanese.type("閾値を入力", 0.75)
    english.go("gain")
    expect(japanese.main).to_contain_text("混同行列")
    expect(english.main).to_contain_text("Gain chart")
    for page in PAGES[1:]:
        japanese.go(page)
        if page != "learn":  # it shows code
            assert not re.search(r"[a-z]{2,} [a-z]{2,}", japanese.main.inner_text().replace("keyboard_arrow_right", ""))
    japanese.go("report")
    assert "結論" in japanese.download("操作できるレポート", tmp_path).read_text()
    japanese.go("roc")
    japanese.toggle("English")
    expect(japanese.main).to_contain_text("AUC 0.333: a positive")
    expect(japanese.field("value")).to_have_text("0.75")
    expect(japanese.page.get_by_role("combobox", name="Data set")).to_have_value("Model 3 (random)")


def serious_faults(visitor, where):
    if visitor.page.evaluate("!window.axe"):
        visitor.page.evaluate(Axe().axe_script)
    found = visitor.page.evaluate("(where) => axe.run(where, { resultTypes: ['violations'] })", where)["violations"]
    return [
        (fault["id"], node["html"][:200])
        for fault in found
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"]
    ]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_no_serious_fault_in_what_the_project_draws(visit, theme, tmp_path):
    app = visit(color_scheme=theme)
    app.choose("Data set", "Direct mail")
    for page in PAGES:
        app.go(page)
        app.page.wait_for_timeout(400)  # until fading ends, which changes contrast
        assert serious_faults(app, "[class^=rocauc]") == [], page
    app.go("report")
    assert (
        serious_faults(visit(app.download("Interactive report", tmp_path).as_uri(), color_scheme=theme), "html") == []
    )


def test_the_keyboard_alone_reaches_and_works_the_controls(visit):
    app = visit()

    def tab_to(target, key="Tab"):
        for _press in range(60):
            app.page.keyboard.press(key)
            if target.evaluate("(node) => node === document.activeElement"):
                return
        pytest.fail("The Tab key never got there")

    tab_to(app.page.get_by_role("slider"))
    with app.rerun():
        app.page.keyboard.press("Home")
    assert app.matrix() == (2, 4, 0, 0)
    expect(app.page.get_by_role("slider")).to_be_focused()
    tab_to(app.page.get_by_role("button", name="Best F1").last, "Shift+Tab")
    with app.rerun():
        app.page.keyboard.press("Enter")
    expect(app.field("value")).to_have_text("0.7")
    tab_to(app.page.get_by_role("link", name="Gain and mailing"), "Shift+Tab")
    app.page.keyboard.press("Enter")
    expect(app.main).to_contain_text("Gain chart")


def test_no_page_is_wider_than_a_phone(visit):
    app = visit(viewport={"width": 390, "height": 844})
    for page in PAGES:
        app.go(page)
        assert app.main.evaluate("(node) => node.scrollWidth - node.clientWidth") == 0, page
