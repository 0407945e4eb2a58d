import json
import os
import re
import subprocess
import sys
from unittest.mock import Mock

import numpy as np
import pytest

from rocauc_core import auc, compare, rank
from tests.browser.driver import ROCAUC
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
    labels, scores, _counts = scored(1, 1000)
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
        (["--cost-fp", 1], "--cost-fp, --cost-fn"),
        (["--top", 10**400], "Number mailed"),
        (["--fail-under", "nan"], "must be numbers"),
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


@pytest.mark.parametrize(
    "arguments",
    [
        "select new.csv --top 1 -o new.csv",
        "select new.csv --top 1 --reference test.csv -o test.csv",
        "select new.csv --top 1 --reference test.csv -o link.csv",
        "select new.csv --settings s.json -o s.json",
        "report test.csv --settings s.json -o s.json",
        "report test.csv --settings s.json --save-settings ./s.json",
        "report test.csv -o review.txt --save-settings test.csv",
        "report test.csv -o both.json --save-settings both.json",
    ],
)
def test_no_input_is_overwritten_and_nothing_is_written(arguments, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(MODEL_1, "new.csv")
    (tmp_path / "link.csv").symlink_to(write(MODEL_1, "test.csv"))
    write('{"format_version": 1, "settings": {"thresholds": {"score": 0.5}}}', "s.json")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = run(*arguments.split())
    assert (result.exit_code, bool(re.search("overwrite|same file", result.stderr))) == (2, True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.skipif(sys.platform == "win32", reason="It limits the size of files")
@pytest.mark.parametrize("name", ["list.csv", "list.xlsx"])
def test_a_write_that_fails_midway_leaves_the_old_file_and_nothing_else(name, write, tmp_path):
    import resource

    source, old = write(csv_of(id=range(20_000), score=np.arange(20_000) / 7)), write("last month", name)
    result = subprocess.run(
        [ROCAUC, "select", source, "--top", "20000", "-o", old],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)),
        capture_output=True,
        text=True,
    )
    assert (result.returncode, "could not be written" in result.stderr) == (2, True), result.stderr
    assert (old.read_text(), set(tmp_path.iterdir())) == ("last month", {source, old})


def test_a_replaced_file_keeps_its_permissions_and_its_link(write, tmp_path):
    (old := write("old", "list.csv")).chmod(0o600)
    (link := tmp_path / "latest.csv").symlink_to(old)
    assert run("select", write(MODEL_1), "--top", 1, "-o", link).exit_code == 0
    assert (link.is_symlink(), old.stat().st_mode & 0o777, "0.9" in old.read_text()) == (True, 0o600, True)


@pytest.mark.parametrize(("error", "status"), [(KeyError("x"), 3), (MemoryError(), 3), (KeyboardInterrupt(), 130)])
def test_only_the_gate_exits_with_status_1(error, status, write, monkeypatch):
    monkeypatch.setattr("rocauc_core.loading.options.load", Mock(side_effect=error))
    assert run("report", write(MODEL_1), "--fail-under", 0.5).exit_code == status


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a pipe and a terminal")
def test_a_terminal_gets_no_control_codes_and_a_pipe_gets_the_cells(write):
    import pty

    path = write("name,score\nA\x1b[2J\x9b,0.9\n")
    screen, terminal = pty.openpty()
    subprocess.run([ROCAUC, "select", path, "--top", "1"], stdout=terminal, check=True)
    assert "1,A\ufffd[2J\ufffd,0.9" in os.read(screen, 1000).decode()
    assert "A\x1b[2J\x9b" in run("select", path, "--top", 1).stdout
    reader, writer = os.pipe()
    os.close(reader)
    assert subprocess.run([ROCAUC, "select", path, "--top", "1"], stdout=writer).returncode == 141
    for descriptor in (screen, terminal, writer):
        os.close(descriptor)


@pytest.mark.parametrize(("arguments", "port"), [([], 9123), (["serve"], 9123), (["serve", "--port", 9200], 9200)])
def test_streamlits_own_variables_set_the_server(arguments, port, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_PORT", "9123")
    monkeypatch.setenv("STREAMLIT_SERVER_MAX_UPLOAD_SIZE", "7")
    monkeypatch.setattr(os, "execve", start := Mock())
    run(*arguments)
    assert {f"--server.port={port}", "--server.maxUploadSize=7"} <= set(start.call_args.args[1])


def test_saved_choices_that_do_not_apply_are_named_and_the_rest_apply(write, tmp_path):
    saved, options = tmp_path / "settings.json", ("--lower-is-positive", "--threshold", 0.3, "--bootstrap")
    first = write("label,score,area\n0,0.1,a\n0,0.4,b\n1,0.7,a\n0,0.8,b\n1,0.2,b\n", "first.csv")
    report(first, *options, "--segment", "area", "--save-settings", saved)
    later = write(MODEL_1.replace("score", "p"))
    result = run("report", later, "--settings", saved, "--score", "p", "--format", "json")
    assert json.loads(result.stdout)["models"] == report(later, *options)["models"]
    assert "breakdown by “area” does not apply" in result.stderr
    assert "“score” now applies to “p”" in result.stderr


def test_a_score_that_the_user_reverses_is_not_also_converted(write):
    path = write("churn,prob_no\nyes,0.1\nyes,0.6\nno,0.5\nno,0.9\n")
    stored = write('{"format_version": 1, "settings": {"lower_is_positive": ["prob_no"]}}', "s.json")
    found = [report(path, *options) for options in ([], ["--lower-is-positive"], ["--settings", stored])]
    assert [(each["models"][0]["auc"], len(each["inferences"])) for each in found] == [(0.75, 1), (0.75, 0), (0.75, 0)]
    assert found[0]["inferences"][0]["text"] in run("report", path).stdout


@pytest.mark.parametrize(
    ("tested", "new", "best"),
    [
        ("churn,prob_no\nyes,0.1\nno,0.9\n", "id,prob_no\na,0.8\nb,0.3\n", "b"),
        (
            "churn,prediction_label,prediction_score\nyes,yes,0.9\nno,no,0.8\nyes,no,0.6\nno,yes,0.7\n",
            "id,prediction_label,prediction_score\na,no,0.99\nb,yes,0.6\nc,no,0.55\n",
            "b",
        ),
        (
            "churn,prediction_label,prediction_score\nyes,yes,0.9\nno,no,0.8\nyes,no,0.6\nno,yes,0.7\n",
            "id,prediction_score\na,0.99\nb,0.6\n",
            None,
        ),
    ],
)
def test_a_list_reads_its_score_as_the_review_did(tested, new, best, write, tmp_path):
    report(write(tested), "--save-settings", tmp_path / "s.json")
    result = run("select", write(new, "new.csv"), "--settings", tmp_path / "s.json", "--top", 1)
    assert f"\n1,{best}," in result.stdout if best else "no column “prediction_label”" in result.stderr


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
    again = json.loads((tmp_path / "out.json").read_text())
    assert again["layouts"] == stored["layouts"]
    for part in ("columns", "settings"):
        assert {name: again[part][name] for name in stored[part]} == stored[part]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("not json", "not a valid"),
        ("{}", "format_version"),
        ('{"format_version": 3}', "newer"),
        ('{"format_version": 1, "layouts": [{"shet": "Jan"}]}', "“shet”"),
        ('{"format_version": 1, "label": "y", "models": []}', "results of a review"),
        ('{"format_version": 1, "settings": {"list_size": 1' + "0" * 400 + "}}", "List size"),
        ('{"format_version": 1, "settings": {"budget": "lots"}}', "budget"),
        ('{"format_version": 1, "settings": {"prevalence": 3}}', "prevalence"),
        ('{"format_version": 1, "settings": {"prevalance": 0.1}}', "prevalance"),
    ],
)
def test_bad_settings_files_are_refused(write, text, cause):
    result = run("report", write(MODEL_1), "--settings", write(text, "settings.json"))
    assert result.exit_code == 2
    assert cause in result.stderr
