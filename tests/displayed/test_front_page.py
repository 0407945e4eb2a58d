"""The summary that a report opens on, and the sections that follow it."""

import pytest

from tests.displayed.checks import says
from tests.displayed.media import documents, uploaded, visit
from tests.displayed.test_weak_spots import PLACE, calls
from tests.samples import csv_of, matrix, run, scored


def titles(shown):
    return {title for title, _rows in shown.tables}


@pytest.mark.parametrize(
    ("label", "options", "is_mailed"),
    [("diagnosis", [], False), ("responded", [], True), ("diagnosis", ["--top", 9], True)],
)
def test_only_a_mailing_is_told_how_many_to_mail(write, label, options, is_mailed):
    labels, scores, _counts = scored(2, 200)
    for shown in documents(write(csv_of(**{label: labels * 1}, score=scores)), *options):
        assert ("Deciles" in titles(shown), "Mailing" in shown.text) == (is_mailed, is_mailed)


def test_the_sections_are_the_users_choice(write):
    path = write(calls().to_csv(index=False))
    for shown in documents(path, "--section", "account", "--section", "mailing", "--weak-spots"):
        assert titles(shown) == {"Responses", "Deciles", "Account of rows"}
        assert PLACE in shown.text
    app = uploaded(path)
    visit(app, "report")
    app.pills[0].set_value(["account"]).run()
    space = app.session_state["session"].workspace
    space.change(segment="area")
    visit(app, "report")
    assert app.pills[0].value == ["segments", "account"]  # one that was not on offer has not been turned down


def test_the_summary_is_of_the_best_model_and_says_what_needs_attention(write):
    frame = calls().assign(p_timid=lambda rows: (rows.score / 1.8).round(4), p_backwards=lambda rows: 1 - rows.score)
    options = "--score", "p_backwards", "--score", "p_timid", "--section", "summary", "--min-recall", 0.8
    path, labels = write(frame.to_csv(index=False)), frame.label == 1
    text = run("report", path, *options).stdout
    tp, _fp, _tn, fn = matrix(labels, frame.p_timid, 0.5)
    assert text.startswith("== p_timid ==") and "Needs attention" in text
    says(text, "The starting threshold of 0.5 catches only {} of the positives", tp / (tp + fn))
    cut = frame.p_timid[labels].quantile(0.2, "lower")
    tp, fp, _tn, fn = matrix(labels, frame.p_timid, cut)
    says(
        text,
        "calls for a threshold of {}: {} flagged, recall {}, precision {}",
        cut,
        tp + fp,
        tp / (tp + fn),
        tp / (tp + fp),
    )
    assert "starting threshold" not in run("report", path, *options, "--threshold", 0.5).stdout
    assert (
        "worse than guessing"
        in run("report", path, *options, "--model", "p_backwards").stdout.partition("Needs attention")[2]
    )
    assert "too few cases" in run("report", write(frame[:40].to_csv(index=False)), *options).stdout
