"""Parts, periods and folds in every medium, against slow formulas on pandas."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score, roc_curve

from rocauc_core import evaluate
from tests.displayed.checks import close, has_row, says, trace
from tests.displayed.media import documents, uploaded, visit
from tests.samples import report, run


def loans(seed=0, size=1500):
    """Overfitted. The ranking falls in May, the scores move in June, and July has no labels."""
    generator = np.random.default_rng(seed)
    months = np.repeat(np.arange(-2, 7), size)
    part = np.select([months == -2, months == -1, months < 2], ["Train", "Validation", "Test"], "Production")
    labels = generator.random(len(months)) < 0.3
    gap = np.select([part == "Train", months >= 4], [2.0, 0.6], 1.3)
    scores = expit(generator.normal(gap * (labels - 0.3)) - 1 + 0.7 * (months >= 5)).round(3)
    days = np.datetime64("2025-01") + months.astype("m8[M]") + generator.integers(28, size=len(months)).astype("m8[D]")
    frame = pd.DataFrame({"split": part, "date": days, "label": np.where(months < 6, labels, np.nan), "score": scores})
    return frame.assign(mass=1).sample(frac=1, random_state=seed)


def auc(rows):
    known = rows.dropna()
    return roc_auc_score(known.label, known.score, sample_weight=known.mass) if len(known) else np.nan


def ks(rows):
    fpr, tpr, _cuts = roc_curve(rows.label, rows.score, sample_weight=rows.mass)
    return np.abs(tpr - fpr).max()


def variance(rows):
    wins = np.sign(np.subtract.outer(*(rows.score[rows.label == side].to_numpy() for side in (1, 0)))) / 2
    return sum(wins.mean(axis=axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))


def psi(first, other):
    flagged = first.groupby("score").mass.sum()[::-1].cumsum() / first.mass.sum()
    cuts = sorted({flagged.index[flagged >= tenth / 10 - 1e-12][0] for tenth in range(1, 10)})
    bins = (np.bincount(np.digitize(rows.score, cuts), rows.mass, len(cuts) + 1) + 0.5 for rows in (first, other))
    a, b = (each / each.sum() for each in bins)
    return ((a - b) * np.log(a / b)).sum()


def months_of(frame):
    later = frame[frame.split.isin(["Test", "Production"])]
    return dict(list(later.groupby(later.date.dt.strftime("%Y-%m"))))


def rates(rows, threshold):
    flagged, positive = rows.score >= threshold, rows.label == 1
    recall, specificity = flagged[positive].mean(), 1 - flagged[~positive].mean()
    return {"Recall": recall, "Specificity": specificity, "Precision": positive[flagged].mean()}


@pytest.fixture
def saved(write):
    return lambda frame, name="loans.csv": write(frame.drop(columns="mass").to_csv(index=False), name)


def test_every_medium_shows_the_parts_and_the_months(saved):
    path = saved(frame := loans())
    parts, months = dict(list(frame.groupby("split"))), months_of(frame)
    fpr, tpr, cuts = roc_curve(parts["Validation"].label, parts["Validation"].score)
    youden, first = cuts[np.argmax((tpr - fpr).round(12))], months["2025-01"]
    text, page, book = documents(path)
    screen = visit(uploaded(path), "stability", "periods")
    for shown in (text, page, book, screen):
        assert "The review is about the rows where “split” is “Test”; cut-offs are chosen on “Validation”" in shown.text
        sentence = "The model is overfitted: its AUC is {} on “Train” but {} on “Test”"
        says(shown.text, sentence, auc(parts["Train"]), auc(parts["Test"]))
        assert "The ranking is worse from 2025-05 on" in shown.text
        before, after = (np.mean(list(map(auc, list(months.values())[span]))) for span in (slice(4), slice(4, 6)))
        fall = shown.text.partition("the AUC fell by ")[2].split()
        assert [float(fall[at].strip(".,")) for at in (0, 2, 4)] == pytest.approx(
            [before - after, before, after], abs=2e-3
        )
        sentence = "The scores moved from 2025-06 on: their PSI against 2025-01 reaches {}"
        says(shown.text, sentence, max(psi(first, rows) for rows in months.values()))
        for name, rows in parts.items():
            values = {"Cases": rows.label.count(), "AUC": auc(rows), "PSI": psi(parts["Train"], rows)}
            has_row(shown, "Parts", name, values | {"KS": ks(rows.dropna())})
        for name, rows in months.items():
            values = {"AUC": auc(rows), "Gini": 2 * auc(rows) - 1, "PSI": psi(first, rows)}
            values |= {"Share of positives": rows.label.mean(), "Mean score": rows.score.mean()}
            has_row(shown, "Periods", name, values | {"Share flagged": (rows.score >= 0.5).mean()})
        spread = 1.959964 * variance(first) ** 0.5
        has_row(shown, "Periods", "2025-01", {"95% interval": (auc(first) - spread, auc(first) + spread)})
        measured = {
            f"{key}: {name}": value
            for name in ("Validation", "Test")
            for key, value in rates(parts[name], youden).items()
        }
        has_row(shown, "Cut-offs where they were chosen", "Youden", {"Threshold": youden, **measured})
    for shown in (page, screen):
        line = shown.chart("PSI over time")["data"][0]
        assert (line["x"], line["y"]) == (list(months), close([psi(first, rows) for rows in months.values()]))
        line = shown.chart("AUC over time, with 95% intervals")["data"][0]
        assert np.array(line["y"], float) == close(list(map(auc, months.values())))
        x, y, _line = trace(shown.chart("ROC curve of each part"), "Train")
        assert np.trapezoid(y, x) == pytest.approx(auc(parts["Train"]), abs=2e-3)
    says(text.text, "AUC {}: a positive outranks", auc(parts["Test"]))
    assert "Rows left out" not in text.text  # July is not missing from the test rows


@pytest.mark.parametrize("amount", ["count", "weight"])
def test_counts_weights_and_several_models(amount):
    frame = loans(1, 300).assign(mass=lambda rows: np.random.default_rng(0).integers(1, 6, len(rows)))
    frame["points"] = (600 - 90 * frame.score**2).round()
    review = evaluate(frame, label="label", score=["score", "points"], period="month", **{amount: "mass"})
    for found in review.results()["models"]:
        own = frame.assign(score=frame[found["name"]])
        months, train = months_of(own), own[own.split == "Train"]
        assert found["auc"] == close(auc(own[own.split == "Test"]))
        for each in found["splits"]:
            rows = own[own.split == each["value"]]
            assert [each["auc"], each["psi"]] == close([auc(rows), psi(train, rows)])
        assert [each["psi"] for each in found["periods"]] == close(
            [psi(months["2025-01"], each) for each in months.values()]
        )
        assert np.array([each["auc"] for each in found["periods"]], float) == close(list(map(auc, months.values())))
    assert set(review.periods.frame().model) == {"score", "points"}


def test_parts_in_files_of_their_own(saved):
    frame = loans(2, 200).drop(columns="date")
    paths = [saved(rows.drop(columns="split"), f"{name}.csv") for name, rows in frame.groupby("split")]
    together, apart = report(saved(frame))["models"][0], report(*paths)["models"][0]
    assert [apart[key] for key in ("auc", "splits", "cutoffs")] == [
        together[key] for key in ("auc", "splits", "cutoffs")
    ]


def test_parts_can_be_chosen_and_switched_off(saved):
    path = saved(frame := loans(3, 200))
    assert report(path, "--split", "")["models"][0]["auc"] == close(auc(frame))
    found = report(path, "--evaluate-on", "production", "--choose-on", "TEST")
    assert (found["evaluated_on"], found["chosen_on"]) == ("Production", "Test")
    assert found["models"][0]["auc"] == close(auc(frame[frame.split == "Production"]))
    assert "Parts that do: “Train”" in run("report", path, "--evaluate-on", "later").stderr


def test_next_month_is_measured_at_the_threshold_that_the_rule_chose(saved, tmp_path):
    frame, settings = loans(4, 400), tmp_path / "settings.json"
    chosen = report(saved(frame), "--min-recall", "0.9", "--save-settings", settings)["models"][0]["cutoffs"][
        "min_recall"
    ]
    positives = np.sort(frame.score[(frame.split == "Validation") & (frame.label == 1)])[::-1]
    assert chosen["threshold"] == positives[int(np.ceil(0.9 * len(positives))) - 1]
    june = months_of(frame)["2025-06"].drop(columns="split")
    at = report(saved(june, "june.csv"), "--settings", settings)["models"][0]["at_threshold"]
    assert [at["threshold"], at["recall"]] == close([chosen["threshold"], rates(june, chosen["threshold"])["Recall"]])


def test_gates_on_psi_and_on_a_fall(saved):
    path, months = saved(frame := loans(5, 500)), months_of(loans(5, 500))
    moved, fall = psi(months["2025-01"], months["2025-07"]), auc(months["2025-01"]) - auc(months["2025-06"])
    for option, value in (("--fail-psi", moved), ("--fail-auc-fall", fall)):
        statuses = [run("report", path, "--period", "month", option, value + step).exit_code for step in (-1e-6, 1e-6)]
        assert statuses == [1, 0]
        assert run("report", saved(frame[["label", "score", "mass"]], "plain.csv"), option, 0.1).exit_code == 2


def test_a_word_among_the_unlabelled_scores_stops_only_a_gate(saved):
    frame = loans(6, 200).astype({"score": object})
    frame.loc[frame.index[frame.label.isna()][0], "score"] = "pending"
    assert (
        "The rows without a label are left out here. Column “score” holds “pending”"
        in run("report", saved(frame)).stdout
    )
    assert run("report", saved(frame), "--fail-psi", 9).exit_code == 2


def folded(repeats):
    generator = np.random.default_rng(0)
    labels = generator.random(600) < 0.4
    once = pd.DataFrame({"id": range(600), "label": labels * 1, "score": expit(generator.normal(labels)), "mass": 1})
    return pd.concat(once.assign(fold=generator.permutation(600) % 10 + 1, repeat=each) for each in range(repeats))


def test_every_medium_shows_the_folds(saved):
    path = saved(frame := folded(1).drop(columns="repeat"))
    folds = [rows for _name, rows in frame.groupby("fold")]
    mean, sd = np.mean(aucs := list(map(auc, folds))), np.std(aucs, ddof=1)
    spread = 1.959964 * sum(map(variance, folds)) ** 0.5 / 10
    for shown in (*documents(path), visit(uploaded(path), "stability", "folds")):
        sentence = "Over 10 folds, the AUC is {} ± {} (mean ± SD). 95% interval of the mean: {} to {}"
        says(shown.text, sentence, mean, sd, mean - spread, mean + spread)
        says(shown.text, "the AUC of the pooled out-of-fold scores was {}", auc(frame))
        for number, each in enumerate(aucs):
            has_row(shown, "Folds", number, {"Fold": str(number + 1), "AUC": each})
    x, y, _line = trace(shown.chart("ROC curve of each fold"), "Mean of the folds")
    assert np.trapezoid(y, x) == pytest.approx(mean, abs=5e-3)


def test_repeating_a_cross_validation_adds_no_cases(saved):
    once, often = (report(saved(folded(repeats)))["models"][0] for repeats in (1, 5))
    assert (often["subjects"], len(often["folds"]["each"])) == (600, 50)
    assert often["auc_ci"] == close(once["auc_ci"])
    assert np.ptp(often["folds"]["mean_ci"]) == pytest.approx(np.ptp(once["folds"]["mean_ci"]), rel=0.1)
    assert "--subject" in run("report", saved(folded(5).drop(columns="id"))).stderr


def test_a_month_that_has_only_begun_decides_no_gate(saved):
    frame = loans(5, 500).dropna()
    begun = pd.DataFrame(
        {
            "split": "Production",
            "date": pd.Timestamp("2025-07-01"),
            "label": [0, 0, 1, 1],
            "score": [0.1, 0.2, 0.8, 0.9],
            "mass": 1,
        }
    )
    result = run("report", saved(pd.concat([frame, begun])), "--fail-auc-fall", 0.05)
    assert result.exit_code == 1 and "to “2025-06”" in result.stderr


@pytest.mark.parametrize(
    ("cell", "said"),
    [("0000-00-00", "Rows without a date"), ("9999-12-31", "Rows without a date"), ("soon", "“soon” (line 9)")],
)
def test_one_odd_date_does_not_hide_time_without_a_word(saved, cell, said):
    frame = loans(7, 200).query("split == 'Test'").astype({"date": str}).reset_index(drop=True).drop(columns="split")
    frame.loc[7, "date"] = cell
    assert said in run("report", saved(frame)).stdout


def test_subjects_in_training_are_warned_of_and_never_named_as_folds(saved):
    frame = (
        loans(8, 200)
        .drop(columns="date")
        .assign(patient=lambda rows: [f"secret{row % 40}" for row in range(len(rows))])
    )
    assert (
        "100.0% of the reviewed rows have a “patient” that is also in the training"
        in run("report", saved(frame)).stdout
    )
    assert "secret" not in str(report(saved(frame), "--fold", "patient"))
