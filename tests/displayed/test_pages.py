"""Every number and verdict on the pages, against the oracle."""

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from tests.displayed import checks
from tests.displayed.media import ROOT, visit


@pytest.fixture(scope="module")
def app(truth):
    app = AppTest.from_file(ROOT / "tests" / "entry.py", default_timeout=60).run()
    files = [(name, content.encode(), "text/plain") for name, content in truth.case.files.items()]
    return app.sidebar.file_uploader[0].set_value(files).run()


def test_roc(app, truth):
    shown, model = visit(app, "roc", "measures", "costs", "rare"), truth.active
    for check in (checks.headline, checks.corrections, checks.threshold_slider, checks.cutoffs, checks.whole_curve):
        check(shown, model)
    checks.at_threshold(shown, model, with_matrix=False)
    checks.roc_charts(shown, truth)


def test_the_cutoff_on_its_own_rows_and_on_others(app, truth):
    shown, at = visit(app, "roc", "honest"), truth.active.cutoffs["youden"]
    title, youden = "How well the cut-off holds up", at["recall"] - at["fpr"]
    values = {"Recall": at["recall"], "Specificity": at["specificity"], "Youden index": youden}
    checks.has_row(shown, title, "The rows that chose it", values)
    assert (
        youden - 2 / truth.active.positives**0.5
        < float(shown.cell(title, "Other rows (out of bag)", "Youden index"))
        <= youden + 0.001
    )


def test_gain(app, truth):
    shown, model = visit(app, "gain", "lift"), truth.active
    for check in (checks.mailing_slider, checks.deciles, checks.campaign, checks.gain_charts):
        check(shown, model)
    x, y, _line = checks.trace(shown.chart("Lift curve"), "In score order")
    assert y[1:] == pytest.approx(model.brought_in(x[1:]) / (x[1:] * model.share), rel=1e-5)
    if model.campaign:
        earned = model.money(mailed := model.gain()["mailed"])
        sentence = "Mailing {}, the number on the slider, earns {} in score order against {} at random"
        checks.says(shown.text, sentence, mailed, earned["profit"], earned["random_profit"])


def test_compare(app, truth):
    shown, model = visit(app, "compare", "catches"), truth.active
    checks.comparison_charts(shown, truth)
    if not truth.pairs:
        return
    for check in (checks.winner, checks.models, checks.differences):
        check(shown, truth)
    other, volume = next(each for each in truth.models.values() if each is not model), model.at_threshold["flagged"]
    a, b = model.chance_flagged(volume), other.chance_flagged(volume)
    parts = np.minimum(a, b), 1 - np.maximum(a, b), np.maximum(a - b, 0), np.maximum(b - a, 0)
    sentence = "When each flags {}, both catch {} positives and neither catches {}. "
    sentence += f"Only “{model.name}” catches {{}}, and only “{other.name}” catches {{}}"
    checks.says(shown.text, sentence, volume, *(part @ (model.people * model.labels) for part in parts))


def test_weak_spots(app, truth):
    checks.segment_chart(visit(app, "weak_spots"), truth.active)


def test_calibration(app, truth):
    shown = visit(app, "calibration", "groups")
    for check in (checks.calibration, checks.reliability, checks.calibration_charts):
        check(shown, truth.active)


def test_data(app, truth):
    checks.account(visit(app, "data"), truth)


def test_report(app, truth):
    shown = visit(app, "report", "conclusion")
    for check in (checks.headline, checks.conclusion, checks.corrections, checks.plan_sentence):
        check(shown, truth.active)
    checks.winner(shown, truth)
