import hashlib
import io
import json
import re
import subprocess
import sys

import numpy as np
import openpyxl
import plotly.graph_objects as go
import pytest

from rocauc_core.analyses import compare, gain, lesson, roc
from rocauc_core.i18n import speaking
from rocauc_core.metrics.lesson import walk
from rocauc_core.render.live import view
from rocauc_core.report import render, sections
from tests.samples import HOSTILE, MODEL_1, csv_of, review_of, scored

EVERYTHING = {"cost_fp": 1, "cost_fn": 4, "cost_per_item": 1, "value_per_response": 5, "budget": 30}


def full_review(size=200, name="score", segment="area"):
    labels, scores, counts = scored(2, size)
    scores = np.clip(scores + np.random.default_rng(0).normal(0, 0.01, size), 0, 1)
    ids = [f"secret{number}" for number in range(size)]
    text = csv_of(id=ids, label=labels * 1, area=counts, other=scores[::-1], **{name: scores})
    return review_of(text, {"scores": (name, "other")}, segment=segment, **EVERYTHING)


def html_report(review):
    return render(review, "html")


def test_the_report_holds_no_ids_and_stays_small():
    review = full_review(150_000, segment="id")
    page = html_report(review)
    assert b"secret" not in page
    assert len(page) < 6_700_000
    assert hashlib.sha256(review.dataset.files[0].data).hexdigest().encode() in page
    assert page.index(b"<h2>Conclusion") < page.index(b"<h2>ROC and threshold") < page.index(b"<h2>Methods")


def test_a_large_count_does_not_bring_a_rows_id_into_the_report():
    text = "id,label,score,n\nsecret1,1,0.9,50\nsecret2,0,0.2,70\nsecret3,0,0.95,30\n"
    assert b"secret" not in html_report(review_of(text, {"count": "n"}, segment="id"))


def test_a_table_of_counts_names_its_segments_but_not_its_ids():
    text = csv_of(
        area=["north", "north", "south", "south", "tiny", "tiny"],
        customer_id=[f"secret{number // 2}" for number in range(6)],
        label=[1, 0] * 3,
        score=[0.9, 0.2] * 3,
        n=[40, 700, 80, 1400, 2, 3],
    )
    page = html_report(review_of(text, {"count": "n"}, segment="area")).split(b"</main>")[0]
    assert [name in page for name in (b"north", b"south", b"tiny")] == [True, True, False]
    assert b"secret" not in html_report(review_of(text, {"count": "n"}, segment="customer_id"))


def test_the_reports_tables_say_that_they_do_not_follow_the_sliders():
    page = html_report(review_of(MODEL_1, thresholds={"score": 0.75}, mailed=2)).decode()
    assert '">The tables below are for a threshold of 0.75.' in page
    assert '">The next table is for mailing 2.' in page


def test_control_codes_reach_no_report():
    review = full_review(name="a\x01b\x1b\x9bc")
    book = openpyxl.load_workbook(io.BytesIO(render(review, "xlsx")))
    cells = " ".join(str(cell.value) for sheet in book for row in sheet for cell in row)
    page = html_report(review).split(b"</main>")[0].decode()
    for text in (cells, page, render(review, "text").decode()):
        assert "a b  c" in text
        assert not re.search(r"[\x01\x1b\x9b]|_x00|\\u0001", text)
    assert "\x9b" not in render(review, "json").decode()
    assert json.loads(render(review, "json"))["models"][0]["name"] == review.active.name


@pytest.mark.parametrize(("letter", "kept"), [("x", 27), ("語", 13)])
def test_a_difference_of_long_names_keeps_its_sign(letter, kept):
    (tick,) = view(compare.difference_chart(full_review(name=letter * 90)))["charts"][0]["layout"]["yaxis"]["ticktext"]
    assert "− " in tick and "other" in tick
    assert tick.count(letter) == kept


def test_json_and_text_need_no_heavy_library(write):
    code = "import sys; from click.testing import CliRunner; from rocauc_core.cli import main; "
    code += "print([CliRunner().invoke(main, ['report', sys.argv[1], '--format', kind]).exit_code "
    code += "for kind in ('json', 'text')], {'sklearn', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code, write(MODEL_1)], text=True).strip() == "[0, 0] set()"


def test_the_workbook_has_real_numbers_and_no_formulas():
    name = f"=1+1 {HOSTILE}"
    review = full_review(name=name)
    book = openpyxl.load_workbook(io.BytesIO(render(review, "xlsx")))
    assert book.sheetnames[:6] == [
        "Summary",
        "ROC and threshold",
        "Gain and mailing",
        "Calibration",
        "Segments",
        "Compare",
    ]
    row = next(row for row in book["Compare"] if row[0].value == name)
    assert [cell.value for cell in row[1:4]] == pytest.approx([review.active.estimate.auc, *review.active.estimate.ci])
    assert row[1].number_format == "0.000"
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}


def test_every_figure_fits_plotlys_schema():
    review = full_review().changed(bootstrap=True)
    model, steps = review.active, walk(review_of(MODEL_1).active.sample)
    drawings = [
        block()
        for section in sections(review)
        if section.model != "other"
        for block in section.blocks
        if callable(block)
    ]
    drawings += [gain.slider(model, in_percent=True), roc.slider(model, logarithmic=True)]
    drawings += [lesson.pieces_chart(steps), lesson.progress_chart(steps, 2)]
    charts = [chart for drawing in drawings for chart in view(drawing)["charts"]]
    assert len(charts) == 19
    for chart in charts:
        assert go.Figure(chart["data"], chart["layout"]).data


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize(
    "scores",
    [
        [0, 0, 0, 0],
        [1, 1, 1, 1],
        [1, 0, 1, 0],
        [0, 1, 0, 1],
        [1e300, -1e300, 0.5, 1],
        [-sys.float_info.max, 0.2, 0.5, 0.7],
        [sys.float_info.max, -sys.float_info.max, 0.5, 0.7],
        [1e-300, 0, 5e-324, 1e-200],
        [-5, -7, 1e-9, 3],
    ],
)
@pytest.mark.parametrize("labels", [[1, 0, 1, 0], [1, 0, 0, 0]])
@pytest.mark.parametrize("lower", [(), ("score",)])
@pytest.mark.slow
def test_odd_scores_still_give_every_report(scores, labels, lower, language):
    text = csv_of(label=labels, score=scores, p=scores[::-1], area=list("aabb"))
    review = review_of(
        text, {"scores": ("score", "p")}, segment="area", prevalence=0.01, lower_is_positive=lower, **EVERYTHING
    )
    with speaking(language):
        assert b"NaN" not in render(review, "json")
        assert b"nan" not in render(review, "text")
        assert not re.search(b"NaN|Infinity", html_report(review).split(b"</main>")[0])
        assert render(review, "xlsx").startswith(b"PK")
