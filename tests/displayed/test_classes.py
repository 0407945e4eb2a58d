"""Several classes: how they are read, and what every medium shows."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support, roc_auc_score

from rocauc_core import InputError, evaluate
from tests.displayed.checks import close, has_row, says, trace
from tests.displayed.media import documents, uploaded, visit
from tests.samples import report, run

NAMES = ["cat", "dog", "owl", "yak"]


def animals(names=NAMES, size=900):
    generator = np.random.default_rng(0)
    codes = generator.choice(len(names), size, p=softmax(np.linspace(1, 0, len(names))))
    scores = softmax(generator.normal(np.eye(len(names))[codes] * np.linspace(2.5, 0.8, len(names))), axis=1)
    return np.array(names)[codes], codes, scores


LABELS, CODES, SCORES = animals()
MACRO = roc_auc_score(CODES, SCORES, multi_class="ovr")


def columns(pattern="p_{}", names=NAMES, order=range(4)):
    return {pattern.format(names[at]): SCORES[:, at] for at in order}


@pytest.fixture
def saved(write):
    return lambda cells: write(pd.DataFrame(cells).to_csv(index=False))


def test_every_medium_shows_the_overview(saved):
    path, matrix = saved({"label": LABELS, **columns()}), confusion_matrix(CODES, SCORES.argmax(axis=1))
    aucs, rates = (
        roc_auc_score(CODES, SCORES, multi_class="ovr", average=None),
        precision_recall_fscore_support(CODES, SCORES.argmax(axis=1)),
    )
    both = np.triu(matrix + matrix.T, 1)
    pair = sorted(
        np.unravel_index(both.argmax(), both.shape),
        key=lambda at: matrix[at, at] - matrix[at, list(np.unravel_index(both.argmax(), both.shape))].sum(),
    )
    app = uploaded(path)
    for shown in (*documents(path), visit(app, "classes")):
        says(shown.text, "The mean AUC of 4 classes is {}. The weakest here is “yak”, at {}", MACRO, aucs[3])
        says(shown.text, f"“{NAMES[pair[0]]}” and “{NAMES[pair[1]]}” are confused most often (cases: {{}})", both.max())
        says(shown.text, "900 cases. The most probable class is the right one in {} of them", matrix.trace() / 900)
        for name, options in (
            ("Weighted", {"multi_class": "ovr", "average": "weighted"}),
            ("Hand–Till", {"multi_class": "ovo"}),
        ):
            has_row(shown, "Mean AUCs", name, {"AUC": roc_auc_score(CODES, SCORES, **options)})
        for at, name in enumerate(NAMES):
            own = dict(zip(("Precision", "Recall", "F1", "Cases"), (each[at] for each in rates), strict=True))
            has_row(shown, "Classes", name, own | {"AUC": aucs[at]})
            has_row(shown, "Confusion matrix", name, dict(zip(NAMES, matrix[at], strict=True)))
        assert "ranks better" not in shown.text and "cannot tell" not in shown.text
    x, y, _line = trace(shown.chart("Each class against the rest"), "owl")
    assert np.trapezoid(y, x) == pytest.approx(aucs[2], abs=2e-3)


def test_each_class_has_the_binary_review_with_choices_of_its_own(saved, tmp_path):
    path = saved({"label": LABELS, **columns()})
    every, alone = report(path), report(path, "--positive", "owl", "--one-vs-rest")
    assert every["comparisons"] == [] and "multiclass" not in alone
    assert every["models"][2] == alone["models"][0] | {"name": "owl"}

    space = uploaded(path).session_state["session"].workspace
    for name, threshold, share in (("dog", 0.3, 0.1), ("owl", 0.2, None)):
        space.choose_model(name)
        assert space.model.settings.prevalence is None
        space.set_threshold(threshold)
        space.change(prevalence=share)
    space.choose_model("dog")
    assert [(each.threshold, each.settings.prevalence) for each in space.review.models[1:3]] == [
        (0.3, 0.1),
        (0.2, None),
    ]
    assert "--model" in run("report", path, "--prevalence", 0.1).stderr

    settings = tmp_path / "settings.json"
    first = report(path, "--model", "owl", "--threshold", 0.4, "--save-settings", settings)
    assert report(path, "--settings", settings)["models"] == first["models"]
    listed = run("select", path, "--settings", settings).stdout.splitlines()[1:]
    assert [float(line.split(",")[4]) for line in listed] == close(np.sort(SCORES[SCORES[:, 2] >= 0.4, 2])[::-1])


LAYOUTS = {
    "another order": {"label": LABELS, **columns("prob_{}", order=(2, 0, 3, 1))},
    "bare names and a prediction": {"pred": np.array(NAMES)[SCORES.argmax(axis=1)], "obs": LABELS, **columns("{}")},
    "a label without a telling name": {"species": LABELS, "is_tame": CODES % 2, **columns("{}_probability")},
    "a prediction called label": {"label": np.array(NAMES)[SCORES.argmax(axis=1)], "actual": LABELS, **columns()},
    "logits beside them": {
        "y": LABELS,
        **{f"logit_{name}": np.log(SCORES[:, at]) + CODES for at, name in enumerate(NAMES)},
        **columns(),
    },
    "numbers in the names": {"y_true": CODES + 1, **columns("p{}", range(1, 5), (3, 2, 1, 0))},
    "by position": {"target": CODES, **columns()},
    "names counted from 1": {"target": CODES, **columns("prob_{}", range(1, 5))},
    "a vector": {"label": CODES, "probability": list(map(str, SCORES.tolist()))},
    "named in a cell": {
        "label": LABELS,
        "scores": [json.dumps(dict(zip(NAMES[::-1], row[::-1], strict=True))) for row in SCORES],
    },
    "signs in the names": {"label": np.array(["A", "A+", "A-", "B"])[CODES], **columns("p_{}", ["A", "A+", "A-", "B"])},
    "vectors as NumPy prints them": {
        "id": range(900),
        "label": CODES,
        "probs": [np.array2string(row, 30, 17) for row in SCORES],
    },
    "Japanese": {"正解": np.array(list("猫犬梟牛"))[CODES], **columns("確率_{}", "猫犬梟牛")},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(saved, layout):
    assert report(saved(LAYOUTS[layout]))["multiclass"]["macro"] == close(MACRO)


def test_arrays_as_scikit_learn_gives_them():
    review = evaluate(CODES, SCORES)
    assert (review.metrics()["auc"], review["2"].metrics()["auc"]) == close(
        [MACRO, roc_auc_score(CODES == 2, SCORES[:, 2])]
    )
    assert "The mean AUC of 4 classes" in repr(review) and len(review.classes.frame()) == 4


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"label": CODES + 1, **columns("prob_{}", range(4))}, "“4” has no probability, while that of “0”"),
        ({"label": CODES + 1, "probability": list(map(str, SCORES.tolist()))}, "more than two values"),
        ({"label": LABELS, **columns("p_{}", range(4))}, "more than two values"),
        ({"label": LABELS, **columns("rf_{}"), **columns("xgb_{}")}, "Several sets of columns"),
        ({"label": np.array(NAMES)[SCORES.argmax(axis=1)], **columns()}, "seems to hold the model's predictions"),
        ({"label": np.arange(900) % 250, **{f"p_{at}": SCORES[:, 0] for at in range(250)}}, "At most 200"),
    ],
)
def test_what_is_in_doubt_is_refused(cells, message):
    with pytest.raises(InputError, match=message):
        evaluate(cells)


def test_a_class_without_a_column_or_without_rows(saved):
    path = saved({"label": LABELS, **columns(order=range(3))})
    found, aucs = report(path)["multiclass"], [roc_auc_score(at == CODES, SCORES[:, at]) for at in range(3)]
    assert (found["macro"], found["without_column"]) == (close(np.mean(aucs)), ["yak"])
    assert found["matrix"] == confusion_matrix(CODES, SCORES[:, :3].argmax(axis=1)).tolist()
    assert "No probability is given for “yak”" in run("report", path).stdout

    for pattern in ("p_{}", "{}"):
        path, kept = saved(pd.DataFrame({"label": LABELS, **columns(pattern)})[CODES != 1]), CODES != 1
        found = report(path)["multiclass"]
        assert found["matrix"] == confusion_matrix(CODES[kept], SCORES[kept].argmax(axis=1)).tolist()
        assert found["macro"] == close(
            np.mean([roc_auc_score(CODES[kept] == at, SCORES[kept, at]) for at in (0, 2, 3)])
        )
        assert "No row is of “dog”" in run("report", path).stdout


def test_splits_weights_and_rows_left_out():
    frame = pd.DataFrame(
        {"label": LABELS, **columns(), "split": ["train", "test", "test"] * 300, "sample_weight": CODES + SCORES[:, 0]}
    )
    frame.loc[1, "p_dog"] = np.nan
    test = frame[frame.split == "test"].dropna()
    found = evaluate(frame).results()
    assert found["multiclass"]["macro"] == close(
        roc_auc_score(test.label, test[list(columns())], multi_class="ovr", sample_weight=test.sample_weight)
    )
    assert {(model["n"], model["excluded"]) for model in found["models"]} == {(599, 1)}


@pytest.mark.slow
def test_a_hundred_classes_stay_short(saved):
    labels, codes, scores = animals([f"kind{number}" for number in range(100)], 3000)
    order = np.argsort(codes)  # so that the sample of the file's ends shows few of them
    path = saved({"label": labels[order], **{f"p_kind{at}": scores[order, at].round(5) for at in range(100)}})
    shown = visit(uploaded(path), "classes")
    says(
        shown.text,
        "The mean AUC of 100 classes is {}",
        np.mean([roc_auc_score(codes == at, scores[:, at].round(5)) for at in range(100)]),
    )
    assert sum(each.get("showlegend", True) for each in shown.chart("Each class against the rest")["data"]) == 6
    assert len(shown.table("Most often confused")) == 10
    assert len(run("report", path).stdout.splitlines()) < 320


def test_logits_are_said_to_be_ranked_as_they_are():
    assert "are not probabilities" in evaluate(CODES, np.log(SCORES)).results()["inferences"][-1]["text"]
