"""Weak spots, groups and mistakes in every medium, against pandas and SciPy."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from scipy.stats import binomtest, norm
from sklearn.metrics import roc_auc_score

from rocauc_core import evaluate
from rocauc_core.ingest import features
from tests.displayed.checks import close, has_row, says, trace
from tests.displayed.media import documents, uploaded, visit
from tests.displayed.reading import reads_as
from tests.samples import report, run, scored

PLACE = "“contact” is “unknown” and “age” is over 60"


def calls(seed=0, size=6000):
    """The model guesses among old customers of unknown contact, and flags the north too often."""
    generator = np.random.default_rng(seed)
    frame = pd.DataFrame({"customer_id": generator.permutation(size), "label": (generator.random(size) < 0.3) * 1})
    frame["contact"] = generator.choice(["mobile", "phone", "unknown"], size)
    frame["age"] = generator.integers(1, 16, size) * 5
    frame["area"] = generator.choice(["east", "north", "west"], size)
    gap = np.where(is_weak(frame), 0, 1.6)
    return frame.assign(
        score=expit(generator.normal(gap * (frame.label - 0.5)) + 0.6 * (frame.area == "north")).round(4)
    )


def is_weak(frame):
    return (frame.contact == "unknown") & (frame.age > 60)


def auc(rows):
    return roc_auc_score(rows.label, rows.score, sample_weight=rows.get("mass"))


def shares(rows, threshold):
    flagged, positive = rows.score >= threshold, rows.label == 1
    return {
        "flagged_share": ("Share flagged", flagged),
        "recall": ("Recall", flagged[positive]),
        "fpr": ("False positive rate", flagged[~positive]),
        "precision": ("Precision", positive[flagged]),
    }


def wilson(hits):
    return tuple(binomtest(int(hits.sum()), len(hits)).proportion_ci(method="wilson"))


def test_every_medium_names_the_spot_and_the_gap(write):
    path = write((frame := calls()).to_csv(index=False))
    weak, rest, areas = frame[is_weak(frame)], frame[~is_weak(frame)], dict(list(frame.groupby("area")))
    app = uploaded(path)
    app.session_state["session"].workspace.change(segment="area")
    text, page, book = documents(path, "--weak-spots", "--segment", "area")
    screen = visit(app, "weak_spots", "spot.0")
    interval = evaluate(weak).results()["models"][0]["auc_ci"]
    for shown in (text, page, book, screen):
        sentence = f"Where {PLACE} ({{}} cases), the AUC is {{}} (95% interval {{}} to {{}}), against {{}} elsewhere"
        says(shown.text, sentence, len(weak), auc(weak), *interval, auc(rest))
        assert "Left out as ids, dates or free text: “customer_id”." in shown.text
        for name, rows in areas.items():
            values = {"AUC": auc(rows), "Predicted probability": rows.score.mean(), "Observed share": rows.label.mean()}
            has_row(shown, "Segments", name, values | {"Interval: Observed share": wilson(rows.label)})
    fpr, flagged = (
        {name: shares(rows, 0.5)[key][1].mean() for name, rows in areas.items()} for key in ("fpr", "flagged_share")
    )
    lowest, least = min(fpr, key=fpr.get), min(flagged, key=flagged.get)
    for shown in (text, page, book):
        sentence = f"gap beyond chance is in “False positive rate”: {{}} for “north”, against {{}} for “{lowest}”"
        says(shown.text, sentence, fpr["north"], fpr[lowest])
        says(shown.text, f"flagged (“{least}”) is {{}} times the highest (“north”)", flagged[least] / flagged["north"])
        for name, rows in areas.items():
            for header, hits in shares(rows, 0.5).values():
                has_row(shown, "Rates by segment", name, {header: hits.mean(), f"Interval: {header}": wilson(hits)})
    for shown in (page, screen):
        x, y, _line = trace(shown.chart(f"Where {PLACE}"), "Here")
        assert np.trapezoid(y, x) == pytest.approx(auc(weak), abs=2e-3)
        view = shown.view("segments")
        stops = view["slider"]["stops"]
        for at in range(10, len(stops["value"]) - 10, 40):
            for row, name in enumerate(view["table"]["rows"]):
                for key, (_header, hits) in shares(areas[name], stops["value"][at]).items():
                    assert all(map(reads_as, stops[f"{key}.{row}_text"][at].split("\n"), (hits.mean(), wilson(hits))))


def spots(frame, **options):
    return evaluate(frame, label="label", score="score", weak_spots=True, **options).results()["models"][0]


def test_order_counts_and_other_parts_change_nothing():
    frame = calls(1).drop(columns="customer_id").round({"score": 1})
    plain = spots(frame)["weak_spots"]
    assert [each["description"] for each in plain] == [PLACE]
    assert spots(frame.sample(frac=1, random_state=0))["weak_spots"] == plain
    training = calls(2).drop(columns="customer_id").assign(split="train", age=70)
    assert spots(pd.concat([frame.assign(split="test"), training]))["weak_spots"] == plain
    (counted,) = spots(frame.value_counts().reset_index(), count="count")["weak_spots"]
    assert (counted["description"], counted["n"], counted["auc_ci"]) == (
        PLACE,
        plain[0]["n"],
        close(plain[0]["auc_ci"]),
    )


def test_weights_weigh_the_spot():
    frame = calls(3, 12_000).assign(mass=np.random.default_rng(0).uniform(1, 4, 12_000))
    (found,) = spots(frame, weight="mass")["weak_spots"]
    assert [found["auc"], found["auc_elsewhere"]] == close([auc(frame[is_weak(frame)]), auc(frame[~is_weak(frame)])])


def test_two_failing_stores_of_thirty_are_found_and_charted():
    generator = np.random.default_rng(0)
    frame = pd.DataFrame({"store_id": generator.integers(30, size=30_000), "label": generator.integers(2, size=30_000)})
    frame["score"] = generator.normal(1.4 * (frame.label - 0.5) * ~frame.store_id.isin([7, 29]))
    assert {each["description"] for each in spots(frame)["weak_spots"]} == {"“store_id” is “7”", "“store_id” is “29”"}
    assert set(evaluate(frame, segment="store_id").segments.figure().layout.yaxis.ticktext[:2]) == {"7", "29"}


def test_columns_that_give_the_answer_away_are_left_out():
    frame = calls(4)
    flagged = frame.score >= 0.5
    telling = {"a": flagged, "b": flagged == frame.label, "c": frame.label - frame.score, "d": logit(frame.score)}
    telling |= {"e": frame.label * frame.age, "f": pd.qcut(frame.score, 10, labels=False), "predicted": flagged}
    found = spots(frame.assign(**telling, note=[f"called on day {number}" for number in range(len(frame))]))
    left_out = {reason: set(names) for reason, names in found["weak_spot_search"]["left_out"].items()}
    assert left_out == {"ids": {"customer_id", "note"}, "telling": set(telling)}
    assert [each["description"] for each in found["weak_spots"]] == [PLACE]


def test_a_wide_file_gets_a_bounded_search(monkeypatch):
    monkeypatch.setattr(features, "MOST_COLUMNS", 40)
    noise = pd.DataFrame(np.random.default_rng(0).integers(3, size=(6000, 50))).add_prefix("f")
    review = evaluate(calls(5).join(noise), label="label", score="score")
    assert "Pairs were tried among 30 of them" in repr(review.weak_spots)
    assert "Left out to keep the search short: “f37”, " in repr(review.weak_spots)
    assert review.weak_spots.frame().description.tolist() == [PLACE]


@pytest.mark.slow
def test_a_weakness_as_large_as_what_could_be_missed_is_mostly_found():
    def rows(seed, weak_auc):
        generator = np.random.default_rng(seed)
        frame = pd.DataFrame(
            {
                "shop": generator.choice(list("abcdefghijklmnopqrst"), 12_000),
                "label": generator.integers(2, size=12_000),
            }
        )
        return frame.assign(
            score=generator.normal(2**0.5 * norm.ppf(np.where(frame.shop == "a", weak_auc, 0.85)) * (frame.label - 0.5))
        )

    assert "Nothing stands out" in repr(evaluate(rows(0, 0.85)).weak_spots)
    gap = spots(rows(0, 0.85))["weak_spot_search"]["missable"][0]["gap"]
    found = [
        np.mean([len(spots(rows(seed, 0.85 - size))["weak_spots"]) for seed in range(15)]) for size in (gap / 2, gap)
    ]
    assert found[0] < 0.7 <= found[1]


def test_alike_groups_seldom_show_a_gap():
    def has_gap(seed):
        labels, scores = scored(seed, 1500)[:2]
        groups = np.random.default_rng([seed, 1]).integers(6, size=1500)
        return evaluate(label=labels, score=scores, segment=groups).results()["models"][0]["segment_gaps"]["largest"]

    assert sum(bool(has_gap(seed)) for seed in range(40)) <= 2


def test_amounts_are_grouped_into_ranges():
    frame = calls(6).assign(age=lambda rows: rows.age.where(rows.index > 20))
    found = evaluate(frame, segment="age").segments.frame()
    assert found.segment.tolist() == ["≤ 20", "21–30", "31–50", "51–60", "> 60", "(empty)"]
    assert found.n.tolist() == [*pd.cut(frame.age, [0, 20, 30, 50, 60, 99]).value_counts(sort=False), 21]


def test_a_column_of_names_is_not_searched():
    frame = calls(7).assign(buyer=lambda rows: np.where(is_weak(rows), "secret", rows.customer_id.astype(str) + "x"))
    assert "secret" not in str(spots(frame.sort_values("buyer", ascending=False).drop(columns=["age", "contact"])))


def test_no_report_names_a_person(write):
    """Even one with so many rows that the model's failure on them is beyond doubt."""
    frame = calls(7).drop(columns="customer_id")
    frame["patient"] = np.where(is_weak(frame), "secret", [f"p{number // 60}" for number in range(len(frame))])
    frame["ward"] = np.where(is_weak(frame), "secret", "other")
    path = write(frame.to_csv(index=False))
    for options in (["--segment", "ward"], ["--segment", "patient"]):
        assert all("secret" not in str(shown) for shown in documents(path, "--weak-spots", *options))
    assert "secret" not in str(
        documents(
            write(frame.drop(columns="ward").to_csv(index=False)),
            "--weak-spots",
            "--segment",
            "patient",
            "--subject",
            "",
        )
    )


@pytest.mark.parametrize("lower", [False, True])
def test_the_worst_mistakes_come_first_with_their_cells(write, tmp_path, lower):
    frame = calls(8, 300)
    alarms = frame[(frame.label == 0) & (frame.score >= 0.5)].sort_values("score", ascending=False, kind="stable")
    misses = frame[(frame.label == 1) & (frame.score < 0.5)].sort_values("score", kind="stable")
    path = write(frame.assign(score=-frame.score if lower else frame.score).to_csv(index=False))
    options = ["--lower-is-positive", "--threshold", -0.5] * lower
    assert run("report", path, "--mistakes", tmp_path / "worst.csv", *options).exit_code == 0
    written = pd.read_csv(tmp_path / "worst.csv")
    assert written.customer_id.tolist() == [*alarms.customer_id, *misses.customer_id]
    assert written.Mistake.tolist() == ["False alarm"] * len(alarms) + ["Miss"] * len(misses)
    assert evaluate(frame).mistakes(3).index.tolist() == [*alarms.index[:3], *misses.index[:3]]
    assert "weak_spots" not in report(path)["models"][0]
