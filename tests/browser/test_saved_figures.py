"""What only a browser shows of the shared report: saved figures, and tables on a phone."""

import re
import sys
from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

from rocauc_core.demos import demos
from tests.samples import MODEL_1, csv_of, run, scored

LONG = [f"gradient_boosting_{kind}_with_bureau_features_and_transactions_calibrated_2024_q3" for kind in ("old", "new")]


@pytest.fixture
def open_report(visit, write, tmp_path):
    def open_report(content, *options, **browser):
        assert run("report", write(content), "--label", "label", *options, "-o", tmp_path / "r.html").exit_code == 0
        return visit((tmp_path / "r.html").as_uri(), **browser)

    return open_report


def test_a_saved_figure_is_valid_xml_and_spells_out_its_names(open_report, tmp_path):
    labels, scores, _counts = scored(2, 200)
    names = [LONG[0], f"{LONG[1]}\x01&"]
    content = csv_of(label=labels * 1, **{names[0]: scores, names[1]: scores[::-1]})
    reader = open_report(content, "--score", names[0], "--score", names[1])
    for title, sign in (("ROC curves", ":AUC"), ("Differences in AUC", "−gradient")):
        picture = ElementTree.parse(reader.figure(title, "SVG", tmp_path))
        words = "".join(picture.getroot().itertext()).replace(" ", "")
        assert [part for part in (LONG[0], f"{LONG[1]}&", sign) if part not in words] == []
        assert LONG[0] in reader.figure(title, "CSV", tmp_path).read_text(encoding="utf-8")


def test_a_table_says_so_only_while_it_hides_columns(open_report):
    page = open_report(MODEL_1, viewport={"width": 390, "height": 844}).page
    hint = page.get_by_role("group", name="Suggested cut-offs").get_by_text("Scroll sideways")
    expect(hint).to_be_visible()
    page.set_viewport_size({"width": 1440, "height": 900})
    expect(hint).to_be_hidden()


def test_the_lowest_float_is_drawn_without_an_error(open_report):
    reader = open_report(csv_of(label=[0, 0, 1, 1], score=[-sys.float_info.max, 0.6, 0.5, 0.7]), "--threshold", 0.5)
    expect(reader.page.locator(".rocauc-plot:empty")).to_have_count(0)
    assert reader.matrix() == (2, 1, 1, 0)


def test_a_figure_for_a_paper_is_square_and_can_say_sensitivity(open_report, tmp_path):
    reader = open_report(MODEL_1)
    width, height = Image.open(reader.figure("ROC curve", "PNG", tmp_path)).size
    assert width == height > 2400
    reader.page.get_by_label("Download: ROC curve").first.click()
    reader.page.get_by_label("specificity on the axes").first.check()
    picture = reader.download("(SVG)", tmp_path).read_text(encoding="utf-8")
    assert "Sensitivity" in picture and "1 − specificity" in picture and "TPR" not in picture


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_summary_prints_on_one_page(visit, write, tmp_path, language):
    path = write(bytes(demos()["loans"].files[0]().data))
    options = "--weak-spots", "--cost-fp", 1, "--cost-fn", 5, "--prevalence", 0.05, "--section", "summary"
    assert run("report", path, *options, "--lang", language, "-o", tmp_path / "r.html").exit_code == 0
    page = visit((tmp_path / "r.html").as_uri()).page
    expect(page.locator(".rocauc-plot .main-svg")).not_to_have_count(0)
    expect(page.locator(".caution")).to_have_count(3)
    assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == 1
