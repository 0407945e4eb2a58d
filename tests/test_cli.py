import json

import pytest

from rocauc_core import auc, compare, rank
from tests.samples import LETTERS, MODEL_1, csv_of, report, run, scored


def test_the_command_and_the_api_agree(write):
    labels, scores, _counts = scored(1, 90)
    found = report(write(csv_of(label=labels, p_a=scores, p_b=scores[::-1])))
    assert found["models"][0]["auc"] == auc(rank(labels, scores))
    assert found["comparisons"][0]["p"] == compare(labels, scores, scores[::-1]).p


def test_undefined_is_null_and_zero_is_a_value(write):
    model = report(write(MODEL_1), "--threshold", 0.95, "--top", 0, "--cost-fp", 1, "--cost-fn", 0)["models"][0]
    assert (model["at_threshold"]["precision"], model["gain"]["mailed"]) == (None, 0)
    assert model["cutoffs"]["min_cost"]["threshold"] is None
    assert report(write(MODEL_1), "--threshold", 0)["models"][0]["at_threshold"]["fp"] == 4
    assert (
        report(write("label,score\n0,9\n1,5\n"), "--min-precision", 0.9)["models"][0]["cutoffs"]["min_precision"]
        is None
    )


def test_text_output(write):
    options = "--cost-per-item", 80, "--value-per-response", 1000, "--fixed-cost", 50_000
    assert "Mail 15,000 for a profit of 1,586,000" in run("report", write(LETTERS), *options).stdout
    assert "適合率" in run("report", write(MODEL_1), "--lang", "ja").stdout
    assert "\x1b" not in run("report", write(MODEL_1.replace("score", "score\x1b[2J"))).stdout


def test_bootstrap_intervals_hold_the_estimates(write):
    labels, scores, _counts = scored(1, 90)
    model = report(write(csv_of(label=labels, score=scores)), "--bootstrap")["models"][0]
    low, high = model["bootstrap"]["average_precision_ci"]
    assert low < model["average_precision"] < high
    assert 0 < model["cutoffs"]["youden"]["out_of_bag"]["recall"] < 1


@pytest.mark.parametrize(("least", "status"), [(0.875, 0), (0.876, 1)])
def test_the_gate_still_writes_its_report(write, least, status):
    result = run("report", write(MODEL_1), "--fail-under", least)
    assert (result.exit_code, "AUC 0.875" in result.stdout) == (status, True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--score", "p"], "“label”, “score”"),
        (["--positive", "yes"], "no value “yes”"),
        (["--prevalence", 5], "prevalence"),
        (["--threshold", "nan"], "finite"),
        (["--min-recall", 90], "between 0 and 1"),
        (["--cost-fp", 1], "both"),
        (["--budget", 1], "--cost-per-item"),
        (["--cost-per-item", -1, "--value-per-response", 1], "Cost per item"),
        (["--segment", "area"], "no column"),
        (["--encoding", "klingon"], "no encoding"),
        (["--encoding", "hex"], "no encoding"),
        (["--score", "label", "--label", "label"], "two roles"),
        (["-o", "review.pdf"], "does not write .pdf"),
        (["-o", "no/such/folder.txt"], "No such file"),
    ],
)
def test_bad_options_are_refused(write, options, cause):
    result = run("report", write(MODEL_1), *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_the_input_is_never_overwritten(write):
    path = write(MODEL_1)
    assert run("select", path, "--top", 1, "-o", path).exit_code == 2
    assert path.read_text() == MODEL_1


def test_settings_repeat_a_review_on_another_file(write, tmp_path):
    saved = tmp_path / "settings.json"
    options = (
        "--positive",
        0,
        "--lower-is-positive",
        "--threshold",
        0.3,
        "--prevalence",
        0.2,
        "--cost-fp",
        1,
        "--cost-fn",
        5,
    )
    report(write(MODEL_1), *options, "--save-settings", saved)
    later = write("Score;LABEL\n0,15;0\n0,35;0\n0,25;1\n0,9;1\n", "later.csv")
    assert report(later, "--settings", saved) == report(later, *options)
    assert report(later, "--settings", saved, "--threshold", 0.2)["models"][0]["at_threshold"]["threshold"] == 0.2
    assert run("select", later, "--settings", saved).stdout.count("\n") == 3
    refusal = run("report", write("y,p\n1,2\n0,1\n"), "--settings", saved)
    assert "Missing columns: “label”, “score”" in refusal.stderr


def test_a_settings_file_of_format_1_opens_whole(write, tmp_path):
    """This text is what users have stored. It must keep opening as it is."""
    stored = {
        "format_version": 1,
        "layouts": [{"encoding": "utf-8", "separator": ",", "header_row": 1, "sheet": None}],
        "columns": {
            **{
                "label": "y",
                "scores": ["s"],
                "positive": ["a"],
                "negative": ["b", "c"],
                "left_out": ["d"],
                "one_vs_rest": False,
            },
            **{"count": "n", "weight": "w", "decimal": ".", "combine": "id", "ids": []},
        },
        "settings": {
            **{
                "model": "s",
                "lower_is_positive": ["s"],
                "thresholds": {"s": 2.5},
                "prevalence": 0.1,
                "cost_fp": 1,
                "cost_fn": 2,
            },
            **{
                "constraints": {"min_recall": 0.5},
                "mailed": 2,
                "list_size": 9,
                "cost_per_item": 1,
                "value_per_response": 3,
            },
            **{"value_column": "v", "fixed_cost": 1, "budget": 5, "max_fpr": 0.2, "segment": "g"},
        },
    }
    data = write("y,s,n,w,v,g\na,1,1,1,9,x\nb,2,1,1,9,x\nc,3,2,1,9,x\nd,4,1,1,9,x\n")
    report(data, "--settings", write(json.dumps(stored), "in.json"), "--save-settings", tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text()) == stored


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("not json", "not a valid"),
        ("{}", "format_version"),
        ('{"format_version": 2}', "newer"),
        ('{"format_version": 1, "settings": {"budget": "lots"}}', "budget"),
        ('{"format_version": 1, "settings": {"prevalence": 3}}', "prevalence"),
        ('{"format_version": 1, "settings": {"prevalance": 0.1}}', "prevalance"),
    ],
)
def test_bad_settings_files_are_refused(write, text, cause):
    result = run("report", write(MODEL_1), "--settings", write(text, "settings.json"))
    assert result.exit_code == 2
    assert cause in result.stderr
