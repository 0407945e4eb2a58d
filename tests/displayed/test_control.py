"""A campaign with a control group, against brute force."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from rocauc_core import InputError, evaluate
from tests.displayed.checks import close, has_row, says, trace
from tests.displayed.media import documents, uploaded, visit
from tests.samples import report, run

COSTS = {"cost_per_item": 1, "value_per_response": 12}
OPTIONS = ["--cost-per-item", 1, "--value-per-response", 12]


def experiment(size=12_000, effect=0.3):
    generator = np.random.default_rng(0)
    scores, is_mailed = generator.random(size).round(2), generator.random(size) < 0.7
    responded = generator.random(size) < 0.1 + 0.2 * scores + is_mailed * effect * scores**2
    frame = pd.DataFrame(
        {"id": range(size), "group": np.where(is_mailed, "mailed", "control"), "responded": responded * 1}
    )
    return frame.assign(score=scores, worth=generator.integers(5, 20, size))


def per_person(frame, top, outcome="responded", mass=1):
    """Each row of a tie at the cut is in by the same share."""
    mass = pd.Series(mass, frame.index)
    tied = mass.groupby(frame.score).sum()[::-1]
    taken = mass * frame.score.map(((top - tied.cumsum() + tied) / tied).clip(0, 1))
    mailed, held_out = (
        np.average(frame[outcome][rows], weights=taken[rows])
        for rows in (frame.group != "control", frame.group == "control")
    )
    return mailed - held_out


def test_every_medium_shows_extra_responses_and_their_profit(write):
    path, frame = write(experiment().to_csv(index=False)), experiment()
    app = uploaded(path)
    app.session_state["session"].workspace.change(mailed=2500, **COSTS)
    assert "Does “group” say who was mailed" in (asking := visit(app, "gain").text) and "for a profit" not in asking
    assert "No profit is given until" in visit(app, "report", "conclusion").text
    visit(app, "gain")
    app.button(key="answer.treatment.0").click().run()
    options = "--treatment", "group", "--top", 2500, *OPTIONS
    found = report(path, *options)["models"][0]
    extra, at_random, plan = 2500 * per_person(frame, 2500), 2500 * per_person(frame, 12_000), found["campaign"]
    mailed, observed = frame[frame.group == "mailed"], plan["mailed"] * (12 * per_person(frame, plan["mailed"]) - 1)
    assert [found[key] for key in ("n", "population", "auc")] == close(
        [len(mailed), 12_000, roc_auc_score(mailed.responded, mailed.score)]
    )
    best = frame.nlargest(2500, "score").groupby("group").responded
    assert np.ptp(found["uplift"]["extra_ci"]) == pytest.approx(
        2 * 1.96 * 2500 * (best.var() / best.size()).sum() ** 0.5, rel=0.02
    )
    assert plan["profit"] == close(observed - np.ptp(plan["profit_ci"]) / 2 / 1.959964)
    text, page, book = documents(path, *options)
    screen = visit(app, "gain")
    for shown in (text, page, book, screen):
        says(shown.text, "Mail {} for a profit of about {} from the extra responses", plan["mailed"], plan["profit"])
        says(shown.text, "these rows show {} (95%", observed)
        says(
            shown.text,
            "the number on the slider, earns {} in score order against {} at random",
            12 * extra - 2500,
            12 * at_random - 2500,
        )
        assert "not assigned at random" not in shown.text
    for shown in (text, page, book):
        has_row(shown, "Extra responses", 0, {"Mailed": 2500, "Extra responses": extra, "At random": at_random})
        has_row(shown, "Account of rows", "In the control group", {"score": 12_000 - len(mailed)})
    for shown in (page, screen):
        x, y, _line = trace(shown.chart("Extra responses"), "In score order")
        assert y[1::50] == close([top * per_person(frame, top) for top in x[1::50]])
        slider = shown.view("mailed")["slider"]
        says(slider["stops"]["sentence_text"][slider["index"]], "Mailing 2,500 brings {} extra responses", extra)


def model(frame, **options):
    return evaluate(frame, label="responded", **{"score": "score", "treatment": "group", **options}).results()[
        "models"
    ][0]


def test_weights_values_directions_and_list_sizes():
    frame = experiment().assign(mass=lambda rows: rows.id % 3 + 1, earned=lambda rows: rows.worth * rows.responded)
    for amount in ("count", "weight"):
        found = model(frame, top=5000, cost_per_item=1, value_column="worth", **{amount: "mass"})
        assert found["uplift"]["per_person"] == close(per_person(frame, 5000, mass=frame.mass))
        assert found["gain"]["profit"] == close(5000 * (per_person(frame, 5000, "earned", frame.mass) - 1))
    turned = model(frame.assign(score=-frame.score), lower_is_positive=True, top=30_000, list_size=120_000)
    assert turned["uplift"]["extra"] == close(30_000 * per_person(frame, 3000))
    both = pd.concat([frame.assign(split="test"), frame.assign(split="train", responded=1 - frame.responded)])
    assert model(both, top=3000, subject="")["uplift"] == model(frame, top=3000)["uplift"]


def test_responses_that_would_have_come_anyway_earn_nothing():
    frame = experiment(effect=0)
    assert model(frame, treatment="", **COSTS)["campaign"]["profit"] > 10_000
    assert [model(rows, **COSTS)["campaign"]["verdict"] for rows in (frame, experiment(200, 0.2))] == [
        "nobody",
        "too_small",
    ]


@pytest.mark.parametrize(
    ("name", "mailed", "held_out"),
    [
        ("treated", 1, 0),
        ("is_control", "no", "yes"),
        ("holdout", 0, 1),
        ("segment", "Womens E-Mail", "No E-Mail"),
        ("campaign", "email", "none"),
        ("cell", "TG", "CG"),
        ("grp", "T", "C"),
        ("arm", "Test", "Control"),
        ("DM送付", "あり", "なし"),
    ],
)
def test_a_column_that_may_mark_a_control_holds_back_any_profit(name, mailed, held_out):
    frame = experiment(2000)
    spelled = frame.drop(columns="group").assign(**{name: frame.group.map({"mailed": mailed, "control": held_out})})
    with pytest.raises(InputError, match=r"\[treatment=\]"):
        model(spelled, treatment=None, **COSTS)
    assert "uplift" not in model(spelled, treatment=None)
    assert model(spelled, treatment=name)["uplift"]["per_person"] == close(per_person(frame, 1000))


def test_groups_without_telling_words_are_asked_about():
    frame = experiment(2000)
    coded = frame.replace({"group": {"mailed": "A", "control": "B"}})
    with pytest.raises(InputError, match=r"Which value of “group”.*\[control=\]"):
        model(coded)
    assert model(coded, control="b")["uplift"] == model(frame)["uplift"]


def test_a_control_group_of_the_low_scores_is_warned_of():
    frame = experiment()
    picked = frame[(frame.group == "mailed") | (frame.score < 0.7)]
    assert "not assigned at random" in repr(evaluate(picked, treatment="group"))


def test_the_list_holds_out_the_same_people_in_any_order(write, tmp_path):
    frame = experiment(3000)[["id", "score"]]

    def listed(rows):
        result = run(
            "select", write(rows.to_csv(index=False)), "--top", 1000, "--hold-out", 0.1, "-o", tmp_path / "list.csv"
        )
        assert "100 are held out" in result.stderr
        return [pd.read_csv(tmp_path / name) for name in ("list.csv", "list_control.csv")]

    to_mail, held_out = listed(frame)
    assert (len(to_mail), set(to_mail.group), set(held_out.group)) == (900, {"mailed"}, {"control"})
    assert sorted([*to_mail["rank"], *held_out["rank"]]) == list(range(1, 1001))
    assert set(to_mail.id).isdisjoint(held_out.id) and 400 < held_out["rank"].mean() < 600
    assert listed(frame[::-1])[1].equals(held_out)
    assert run("select", write(frame.to_csv(index=False)), "--top", 10, "--hold-out", 0.1).exit_code == 2
