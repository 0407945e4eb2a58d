import pytest

from rocauc_core import InputError
from rocauc_core.analyses.summary import odd_scores
from rocauc_core.errors import Question
from rocauc_core.review import Review
from tests.samples import csv_of, kinds, load, pairs_in

LABELS, SCORES = [1, 0, 0, 1, 0, 0], [0.9, 0.2, 0.6, 0.4, 0.1, 0.3]
OTHER = {
    "id": [101, 102, 103, 104, 105, 106],
    "class": [1, 0, 1, 0, 0, 0],
    "rest": [0.1, 0.8, 0.4, 0.6, 0.9, 0.7],
    "age": [31, 52, 47, 29, 64, 38],
    "sex": list("MFFMFM"),
}


@pytest.mark.parametrize(
    ("label", "score", "others"),
    [
        ("y_true", "y_prob", {"id": "id", "y_pred": "class"}),
        ("Actual", "PredictedProbability", {"Predicted Label": "class", "Age": "age"}),
        ("target", "prob_1", {"prob_0": "rest"}),
        ("churned", "P(yes)", {"P(no)": "rest", "sex": "sex"}),
        ("y", "1", {"0": "rest"}),
        ("正解ラベル", "予測確率", {"顧客番号": "id", "予測ラベル": "class", "年齢": "age"}),
        ("解約フラグ", "スコア", {"性別": "sex"}),
        ("foo", "bar", {"baz": "id", "qux": "sex", "age": "age"}),
        ("label", "output", {"prediction": "class"}),
    ],
)
def test_label_and_score_are_found(label, score, others):
    columns = load(
        csv_of(**{name: OTHER[kind] for name, kind in others.items()}, **{label: LABELS, score: SCORES})
    ).columns
    assert (columns.label, columns.scores) == (label, (score,))


def test_the_score_follows_the_positive_class():
    text = csv_of(結果=["入会" if label else "非入会" for label in LABELS], 確率_非入会=OTHER["rest"], 確率_入会=SCORES)
    assert load(text).columns.scores == ("確率_入会",)
    assert load(text, positive=("非入会",)).columns.scores == ("確率_非入会",)
    assert load(csv_of(label=LABELS, model_0=SCORES, model_1=SCORES)).columns.scores == ("model_0", "model_1")


@pytest.mark.parametrize(
    ("positive", "negative"),
    [
        *[
            ("1", "0"),
            ("1", "-1"),
            ("Yes", "No"),
            ("T", "F"),
            ("あり", "なし"),
            ("陽性", "陰性"),
            ("入会", "非入会"),
            ("購入あり", "購入なし"),
        ],
        *[
            ("responder", "non-responder"),
            ("abnormal", "normal"),
            ("unhealthy", "healthy"),
            ("+", "-"),
            ("fraud", "none"),
        ],
    ],
)
def test_words_name_the_positive_class_even_when_it_is_common(positive, negative):
    assert load(csv_of(label=[negative, positive, positive], score=[1, 2, 3])).predictions.positive == positive


@pytest.mark.parametrize(("rare", "common"), [("a", "b"), ("b", "a"), ("F", "M")])
def test_without_words_the_rarer_class_is_positive_unless_the_model_runs_backwards(rare, common):
    dataset = load(csv_of(label=[common, rare, common], score=[1, 3, 2]))
    assert (dataset.predictions.positive, kinds(dataset)) == (rare, ["rarer_class"])
    with pytest.raises(Question) as asked:
        load(csv_of(label=[common, rare, common], score=[2, 1, 3]))
    assert {answer.columns["positive"] for answer in asked.value.answers} == {(rare,), (common,)}


def test_two_possible_labels_are_not_guessed_between():
    with pytest.raises(InputError, match="“a”, “b”"):
        load(csv_of(a=LABELS, b=OTHER["class"], score=SCORES))


def test_a_rare_class_in_the_middle_of_a_long_file_is_found():
    flags = [int(row == 1000) for row in range(2000)]
    assert load(csv_of(year=[2026] * 2000, hit=flags, score=[row / 2000 for row in range(2000)])).columns.label == "hit"


def test_a_count_column_is_suggested_only_for_tallies():
    assert load("label,score,count\n1,2,30\n0,2,5\n0,1,60\n").columns.count == "count"
    assert load(csv_of(id=OTHER["id"], label=LABELS, score=SCORES, count=OTHER["age"])).columns.count == ""
    with pytest.raises(Question, match="how many cases"):
        load(csv_of(label=LABELS, score=SCORES, count=OTHER["age"]))


def test_only_an_unmistakable_weight_is_suggested():
    for name, expected in (("Sample Weight", "Sample Weight"), ("weight", "")):
        assert load(csv_of(label=LABELS, score=SCORES, **{name: OTHER["age"]})).columns.weight == expected


def test_a_predicted_class_as_the_score_is_explained():
    dataset = load("label,prediction\nyes,yes\nno,YES\nno,no\nyes,\n")
    assert pairs_in(dataset) == [(True, 1), (False, 1), (False, 0)]
    assert "one corner" in odd_scores(Review(dataset).active)


def test_names_are_matched_loosely_but_never_between_twins():
    assert load(
        csv_of(**{" Label ": LABELS, "ＳＣＯＲＥ": SCORES}), label="label", scores=("score",)
    ).columns.scores == ("ＳＣＯＲＥ",)
    with pytest.raises(InputError, match="More than one column is named"):
        load("label,score,score\n1,2,3\n0,1,1\n", scores=("score",))
