"""Every number and verdict in the command's four formats, against the oracle."""

import io
import json

import numpy as np
import openpyxl
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from tests.displayed import checks
from tests.displayed.cases import CASES
from tests.displayed.oracle import Review
from tests.displayed.reading import read_html, read_text, read_workbook, reads_as
from tests.samples import run


@pytest.fixture
def report(write, tmp_path):
    def report(case, kind, *options):
        rows, settings = (write(content, name) for name, content in case.files.items())
        result = run("report", rows, "--settings", settings, "--format", kind, "-o", tmp_path / kind, *options)
        assert result.exit_code == 0, result.stderr
        return (tmp_path / kind).read_bytes()

    return report


OF_MODEL = (
    checks.headline,
    checks.conclusion,
    checks.corrections,
    checks.at_threshold,
    checks.whole_curve,
    checks.cutoffs,
)
OF_MODEL += (checks.responses, checks.deciles, checks.campaign, checks.segments, checks.reliability)


def test_every_document_has_the_same_true_content_for_every_model(truth, report):
    text, page = read_text(report(truth.case, "text").decode()), report(truth.case, "html").decode()
    book = openpyxl.load_workbook(io.BytesIO(report(truth.case, "xlsx")))
    for name, model in truth.models.items():
        in_page, in_book = read_html(page, name), read_workbook(book, set(truth.models) - {name})
        for shown in (text[name], in_page, in_book):
            for check in OF_MODEL:
                check(shown, model)
            checks.gain_sentence(shown.text, model.gain())
            checks.calibration(shown, model, is_active=model is truth.active)
        for check in (checks.threshold_slider, checks.mailing_slider, checks.gain_charts, checks.calibration_charts):
            check(in_page, model)
        checks.segment_chart(in_page, model)
        checks.says(in_page.text, "The tables below are for a threshold of {}.", model.threshold)
        headers = checks.CELLS | {"Recall": "recall", "False positive rate": "fpr", "Precision": "precision"}
        for number, row in enumerate(in_book.table("Points of the curve")):
            checks.has_row(
                in_book, "Points of the curve", number, checks.under(headers, model.at(float(row["Threshold"])))
            )

    documents = text[None], read_html(page), read_workbook(book)
    for shown in documents:
        for check in (checks.winner, checks.models, checks.differences, checks.account):
            check(shown, truth)
        for name, model in truth.models.items():
            (methods,) = (line for line in shown.sentences if line.startswith(f"The score “{name}” was judged"))
            checks.says(methods, "The threshold is {}.", model.threshold)
            assert ("its 95% interval is DeLong's" in methods) == (model.area["auc_ci_method"] == "delong")
    checks.roc_charts(read_html(page, truth.active.name), truth)
    checks.comparison_charts(read_html(page, truth.active.name), truth)

    def tables(shown):
        own = (table for table in shown.tables if not table[0].startswith("Points of the curve"))
        return sorted(
            repr((title, [{name: cell for name, cell in row.items() if cell} for row in rows])) for title, rows in own
        )

    assert tables(documents[0]) == tables(documents[1]) == tables(documents[2])
    sentences = [line for line in documents[0].sentences if line.endswith(".") and not line.startswith(" ")]
    assert [line for line in sentences if not all(line in shown.sentences for shown in documents)] == []


def assert_holds(found, expected, path=""):
    """None in `expected` is no opinion. What is not finite must be null."""
    if isinstance(expected, dict):
        for name, value in expected.items():
            if value is not None:
                assert_holds(found[name], value, f"{path}.{name}")
    elif isinstance(expected, list | tuple):
        for index, pair in enumerate(zip(found, expected, strict=True)):
            assert_holds(*pair, f"{path}[{index}]")
    elif isinstance(expected, str | bool):
        assert found == expected, path
    else:
        assert found == (pytest.approx(expected, rel=1e-7, abs=1e-11) if np.isfinite(expected) else None), path


def only(values, *names):
    return {name: values.get(name) for name in names}


def expected_json(model):
    cells, gain = ("tp", "fp", "tn", "fn", "recall", "precision"), model.gain()
    expected = {"name": model.name, "lower_is_positive": model.sign == -1, **model.area, **model.curve}
    expected |= {
        "excluded": model.case.unscored,
        "population": model.population,
        "runs_backwards": bool(model.area["auc_ci"][1] < 0.5),
        "at_threshold": model.at_threshold
        | {"net_benefit": model.net_benefit(model.threshold) if model.is_probability else np.nan},
        "cutoffs": {
            goal: only(at, "threshold", "flagged", "specificity", "f1", "cost", *cells)
            | {"in_force": model.is_in_force(goal)}
            for goal, at in model.cutoffs.items()
        },
        "gain": gain | only(model.money(gain["mailed"]) if model.campaign else {}, "profit", "random_profit"),
        "deciles": model.deciles,
        "campaign": model.campaign,
        "segments": [
            {"value": name, **segment.area, "at_threshold": only(segment.at(model.threshold), *cells)}
            for name, segment in model.segments.items()
        ]
        or None,
    }
    if model.is_probability:
        return expected | model.losses | {"calibration": model.calibration}
    return expected | dict.fromkeys(("brier", "log_loss", "calibration"), np.nan)


def test_json(truth, report):
    found = json.loads(report(truth.case, "json"))
    assert_holds(found["models"], [expected_json(model) for model in truth.models.values()])
    assert 2 * len(found["comparisons"]) == len(truth.pairs)
    for pair in found["comparisons"]:
        assert_holds(pair, truth.pairs[pair["a"], pair["b"]] | {"paired": True})
    fit = next(model for model in found["models"] if model["name"] == truth.active.name)["calibration"] or {}
    faults = {fit.get("level"), fit.get("spread")} - {None, "about_right", "unclear", "not_judged"}
    faults = {"backwards"} & faults or faults  # the level of a model that runs backwards is beside the point
    assert faults == {fault.removeprefix("run ").replace(" ", "_") for fault in [truth.case.calibration] if fault}


@pytest.mark.slow
def test_bootstrap_intervals_are_those_of_resampled_rows(report):
    case = CASES["plain"]
    model, generator = Review(case).active, np.random.default_rng(0)
    draws = [
        np.concatenate([generator.choice(np.flatnonzero(own), own.sum()) for own in model.classes])
        for _draw in range(300)
    ]
    measures = {
        "Average precision": ("average_precision_ci", average_precision_score),
        "Partial AUC, McClish": ("partial_standardized_ci", lambda *given: roc_auc_score(*given, max_fpr=0.1)),
    }
    found = json.loads(report(case, "json", "--bootstrap"))["models"][0]["bootstrap"]
    page = read_html(report(case, "html", "--bootstrap").decode())
    for row, (name, measure) in measures.items():
        ends = np.quantile([measure(model.labels[rows], model.scores[rows]) for rows in draws], [0.025, 0.975])
        assert found[name] == pytest.approx(ends, abs=0.015)
        checks.has_row(page, "Over all thresholds", row, {checks.INTERVAL: tuple(found[name])})
    x, y, _line = checks.trace(page.chart("ROC curve"), "95")
    for point in found["band"]:
        assert np.sort(y[np.isclose(x, point["fpr"])]) == checks.close(point["tpr_ci"])


@pytest.mark.parametrize(
    ("text", "value"),
    [("0.000", 0.0004), ("12.4%", 0.1234), ("0.5", -0.5), ("8", 8.4), ("–", 1.0), ("0", np.nan), ("< 0.001", 0.002)],
)
def test_a_wrong_number_does_not_pass_for_a_rounded_one(text, value):
    assert not reads_as(text, value)
