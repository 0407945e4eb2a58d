"""What is inferred about columns, what is asked, and that the user's word is final."""

from dataclasses import replace

import numpy as np
import pytest

from rocauc_core import InputError
from rocauc_core.analyses.compare import pairs
from rocauc_core.errors import Question
from rocauc_core.ingest.interpret import suggested
from rocauc_core.ingest.labels import label_values
from rocauc_core.ingest.prospects import prospects_of, read_prospects
from rocauc_core.ingest.readers.files import open_table
from rocauc_core.ingest.table import Table
from rocauc_core.mailing.rows import excluded_rows
from rocauc_core.predictions import Reason
from rocauc_core.review import Review
from rocauc_core.settings import Columns, Layout
from tests.layouts import Truth, as_file, labelled_lists, stacked
from tests.samples import aucs_of, kinds, load, load_files

T = Truth.drawn(3, 60)
SIZE, WORDS = len(T.y), ("no", "yes")


def read(columns, **choice):
    return load_files((as_file(columns),), Columns(**choice))


def table_of(columns):
    return open_table(as_file(columns), Layout())


def scores_of(dataset):
    return dataset.predictions.models[0].scores


@pytest.mark.parametrize(
    "columns",
    [
        {"CAPSULE": T.actual(), "predict": T.predicted(cut=0.3), "p0": T.rest, "p1": T.p},
        {"y": T.actual(*WORDS), "no": T.rest, "yes": T.p},
        {"y": T.actual(), "y_pred": T.predicted(), "proba": T.rest},
        {"y": T.actual(), "y_pred": T.predicted(cut=0.3), "score": np.where(T.p >= 0.3, T.p, T.rest)},
        {"churn": T.actual(*WORDS), "prediction_label": T.predicted(), "prediction_score": T.confidence},
        {"Purchase": T.actual(), "Label": T.predicted(), "Score": T.p},
        {"BAD": T.actual(), "P_BAD1": T.p, "P_BAD0": T.rest, "I_BAD": T.predicted()},
        {"Label": T.actual(), "Score": np.log(T.p / T.rest), "Probability": T.p},
        {"churn": T.actual(), "probabilities": T.pairs("[{yes}, {no}]"), "labels": ["['1', '0']"] * SIZE},
        {"y": T.actual(), "predicted": T.predicted(), "prob": T.confidence, "probs": T.pairs("[{yes}, {no}]")},
        {"churn": T.actual(), "predicted_churn": T.pairs('{{"classes":["1","0"],"scores":[{yes},{no}]}}')},
        {"y": T.actual(), "proba": T.pairs("[np.float64({no}), np.float64({yes})]")},
        {"lapse": T.actual(), "lapse_1_PREDICTION": T.p, "lapse_0_PREDICTION": T.rest, "POSITIVE_CLASS": [1] * SIZE},
    ],
    ids=lambda columns: ",".join(columns),
)
def test_the_positive_class_gets_its_probability_to_the_last_digit(columns):
    dataset = read(columns)
    assert len(dataset.predictions.models) == 1
    assert (dataset.predictions.labels == T.y).all()
    assert scores_of(dataset).tolist() == T.p.tolist()


def test_a_confidence_is_said_and_can_be_denied():
    columns = {"churn": T.actual(*WORDS), "guess": T.predicted(*WORDS), "score": T.confidence}
    with pytest.raises(Question, match="how sure") as asked:
        read(columns, label="churn")
    yes, no = (read(columns, label="churn", **answer.columns) for answer in asked.value.answers)
    assert (
        yes.inferences[0].sentence() == "“score” is the confidence in “guess”; converted to the probability of “yes”."
    )
    assert (scores_of(no).tolist(), kinds(no)) == (T.confidence.tolist(), [])


def test_what_the_sample_suggests_is_checked_on_every_row():
    long = Truth.drawn(size=3000)
    high = np.round(0.5 + long.p / 2, 5)
    high[1500:1600] = long.p[1500:1600]
    assert kinds(read({"y": long.actual(), "pred": long.flag(), "score": high})) == []
    by_score = np.argsort(long.p)
    labels = np.where(np.abs(np.arange(3000) - 1500) < 500, long.y[by_score], long.p[by_score] > np.median(long.p))
    assert read({"label": labels * 1, "score": long.p[by_score], "churn": long.flag()}).columns.label == "label"


@pytest.mark.parametrize(
    "columns",
    [
        {"labels": T.predicted(), "p1": T.p, "p0": T.rest},
        {"y_pred": T.predicted(), "y_prob": T.p},
        {"sex": T.flag("F", "M"), "y_pred": T.predicted(), "y_prob": T.p},
        {"is_member": T.flag(), "prediction_label": T.predicted(), "prediction_score": T.confidence},
        {"label": T.predicted("NEGATIVE", "POSITIVE"), "score": T.confidence},
    ],
    ids=lambda columns: ",".join(columns),
)
def test_a_file_of_predictions_only_gets_no_auc(columns):
    with pytest.raises(InputError, match="the model's predictions"):
        read(columns)


def test_a_perfect_model_and_high_probabilities_are_plain():
    assert aucs_of(read({"label": T.predicted(), "score": T.p})) == [1]
    assert aucs_of(read({"y_true": T.predicted(), "p0": T.rest, "p1": T.p})) == [1]
    assert kinds(read({"label": T.actual(), "score": 0.5 + T.p / 2})) == []


def test_a_named_score_and_class_are_never_turned_round():
    columns = {"label": T.actual(*WORDS), "prob_no": T.rest}
    assert scores_of(read(columns, scores=("prob_no",), positive=("yes",))).tolist() == T.rest.tolist()
    assert scores_of(read(columns, score_class="")).tolist() == T.rest.tolist()
    assert scores_of(read(columns, scores=("prob_no",), positive=("yes",), score_class="no")).tolist() == T.p.tolist()


def test_models_for_different_classes_are_repeatable():
    dataset = read({"y": T.actual(*WORDS), "rf_prob_no": T.rest, "xgb_prob_yes": T.q})
    assert aucs_of(dataset) == aucs_of(load_files(dataset.files, dataset.columns)) == pytest.approx(T.both_aucs)


def test_columns_named_for_other_words_than_the_classes_are_not_read_by_position():
    with pytest.raises(Question, match="“p_stay”") as asked:
        read({"label": T.actual(), "p_leave": T.p, "p_stay": T.rest})
    assert asked.value.choice == "score_class"


@pytest.mark.parametrize(
    ("columns", "choice", "message"),
    [
        ({"prediction": T.predicted(), "probability": T.pairs("(2,[0,1],[{no},{yes}])")}, {}, "no probability can"),
        ({"prediction": T.predicted(), "probability": T.pairs("no={no}|yes={yes}")}, {}, "no probability can"),
        ({"proba": [*T.pairs("[{no} {yes}]")[:-1], "[0.2 0.3 0.5]"]}, {}, "line 61"),
        ({"pred": T.predicted("cat", "dog"), "score": T.confidence}, {}, "are not the classes"),
        ({"score": T.p * 1000}, {"score_class": "0"}, "cannot be converted"),
        ({"score": T.p}, {"score_class": "maybe"}, "the classes are"),
        ({"prob_0": T.p**40}, {}, "too close to 0"),
        ({"score": [2**53 + row for row in range(SIZE)]}, {}, "too many digits"),
    ],
)
def test_what_cannot_be_read_rightly_is_refused(columns, choice, message):
    with pytest.raises(InputError, match=message):
        read({"label": T.actual(), **columns}, **choice)


def test_huge_scores_that_stay_apart_are_read():
    assert aucs_of(load("label,score\n0,9007199254740992\n1,9007199254740994\n1,1e300\n")) == [1]


def test_a_confidence_among_three_classes_is_refused():
    columns = {"y": T.whole(0, 3), "pred": T.whole(0, 3), "score": 0.34 + 0.6 * T.p}
    with pytest.raises(InputError, match="more than two classes"):
        read(columns, positive=("1",), one_vs_rest=True)


def test_stacked_models_are_paired_and_every_row_is_accounted_for():
    columns = {name: values.tolist() for name, values in stacked(T).items()} | {"region": T.flag("N", "S").tolist() * 2}
    columns["score"][SIZE + 1], columns["id"][2], columns["id"][SIZE + 4] = "", "", "K0005"
    columns["label"][SIZE + 4] = columns["label"][5]
    dataset = read(columns)
    forest, logistic = dataset.predictions.models
    assert (forest.name, logistic.name, dataset.table.height) == ("forest", "logistic", len(forest.scores))
    assert set(forest.excluded) == {Reason.MISSING_ID}
    assert sorted(map(int, excluded_rows(dataset.table, logistic).preview()["Line"])) == [63, 66, 67]
    for model in (forest, logistic):
        assert np.count_nonzero(~np.isnan(model.scores)) + model.excluded_count == SIZE
    assert pairs(Review(dataset))[0].test.n == SIZE - 4
    ids = dataset.table.read(dataset.table.text(dataset.table.find("id"))).to_series().to_list()
    assert logistic.scores[ids.index("K0009")] == T.q[9]


def test_stacked_models_are_found_in_any_order_and_without_an_id():
    long = Truth.drawn(size=4000)
    columns = stacked(long, ("customer_id", "variant", "label", "score"), ("v1", "v2"))
    shuffled = load_files((as_file(columns, rows=np.argsort(columns["score"])),), Columns())
    assert sorted(aucs_of(shuffled)) == pytest.approx(sorted(long.both_aucs))
    unpaired = read({name: values for name, values in stacked(T).items() if name != "id"})
    assert (aucs_of(unpaired), kinds(unpaired)) == (pytest.approx(T.both_aucs), ["stacked_unpaired"])
    assert len(read(stacked(T), model_column="").predictions.models) == 1


def test_a_patients_visits_are_not_models():
    visits = stacked(T, ("patient", "visit", "outcome", "score"), (1, 2))
    for outcome in (visits["outcome"], np.concatenate([T.actual(), T.flag()])):
        dataset = read(visits | {"outcome": outcome})
        assert (kinds(dataset), dataset.columns.subject, dataset.columns.model_column) == (["subject"], "patient", "")


def test_unnamed_probabilities_are_models_only_if_they_agree():
    assert read({"label": T.actual(), "alice": T.p, "bob": T.p**2}).columns.scores == ("alice", "bob")
    with pytest.raises(Question, match="“alice”, “discount”"):
        read({"label": T.actual(), "alice": T.p, "discount": T.share()})


@pytest.mark.parametrize("names", [("label", "score"), ("Lapsed", "Hunch")])
def test_a_wide_sparse_file_is_not_read_column_by_column(monkeypatch, names):
    long, reads = Truth.drawn(size=700), []
    flags = {f"f{number}": (np.arange(700) == 300 + number % 100) * 1 for number in range(200)}
    file, original = as_file({names[0]: long.actual(), names[1]: long.p, **flags}), Table.read
    monkeypatch.setattr(Table, "read", lambda table, *columns: reads.extend(columns) or original(table, *columns))
    try:
        assert load_files((file,), Columns()).columns.label == "label"
    except InputError as error:
        assert "“Lapsed”" in str(error)
    assert len(reads) < 10


def test_a_form_can_be_drawn_while_a_question_is_open():
    table = table_of({"CreditScore": T.whole(300, 850), "default": T.actual(*WORDS), "PRE_1": T.p})
    assert suggested(table, Columns()) == Columns(label="default", positive=("yes",))
    assert suggested(table, Columns(label="absent")) == Columns(label="absent")
    assert [(value.text, value.size) for value in label_values(table, "default")] == [("no", 39), ("yes", 21)]
    assert label_values(table, "absent") == []


@pytest.mark.parametrize(
    ("columns", "choice"),
    [
        ({"age": T.whole(20, 70), "score": T.p}, {}),
        ({"prediction_label": T.predicted(*WORDS), "prediction_score": T.confidence}, {}),
        ({"pred": T.predicted("CH", "MM"), "score": T.confidence}, {"positive": ("MM",), "scores": ("score",)}),
        ({"probability": T.pairs("[{no},{yes}]")}, {}),
        ({"probability": T.pairs("[{yes},{no}]")}, {"positive": ("cat",), "score_class": "dog"}),
        ({"probs": labelled_lists(T)}, {}),
        ({".pred_stayed": T.rest, ".pred_left": T.p}, {"positive": ("left",)}),
        ({"prob_Good": T.rest}, {"positive": ("Bad",), "score_class": "Good"}),
        ({"prob_no": T.p}, {"scores": ("prob_no",)}),
    ],
)
def test_a_list_is_ranked_by_the_positive_class(columns, choice):
    assert read_prospects(table_of({"id": T.ids, **columns}), Columns(**choice)).scores.tolist() == T.p.tolist()


@pytest.mark.parametrize(
    "columns",
    [
        {"id": T.ids, "name": T.ids[::-1], "age": T.whole(20, 70)},
        {"id": T.ids, "CreditScore": T.whole(300, 850)},
        {"pred": T.predicted("CH", "MM"), "score": T.confidence},
        {".pred_stayed": T.rest, ".pred_left": T.p},
        stacked(T),
    ],
    ids=lambda columns: ",".join(columns),
)
def test_a_doubtful_list_is_a_question_that_its_answers_settle(columns):
    with pytest.raises(Question) as asked:
        read_prospects(table_of(columns), Columns())
    for answer in asked.value.answers:
        assert read_prospects(table_of(columns), replace(Columns(), **answer.columns)).size


def test_the_list_of_the_data_in_use_has_the_rows_without_a_label():
    dataset = read({"label": ["", *T.actual()[1:]], "pred": T.predicted(), "score": T.confidence})
    assert np.isnan(scores_of(dataset)[0])
    assert prospects_of(dataset, "score").scores.tolist() == T.p.tolist()


def test_shuffled_models_are_found_in_a_very_long_file(monkeypatch):
    monkeypatch.setattr("rocauc_core.ingest.columns.stacked._QUICK_TO_SEARCH", 1000)
    long = Truth.drawn(size=20_000)
    columns = stacked(long, ("customer_id", "variant", "label", "score"), ("v1", "v2"))
    shuffled = load_files((as_file(columns, rows=np.random.default_rng(0).permutation(40_000)),), Columns())
    assert sorted(aucs_of(shuffled)) == pytest.approx(sorted(long.both_aucs))


def test_a_feature_that_the_model_follows_is_not_taken_for_the_outcome():
    generator = np.random.default_rng(0)
    garage, age = generator.integers(2, size=300), generator.integers(20, 70, 300)
    score = 1 / (1 + np.exp(1.5 - 3 * garage - generator.normal(size=300)))
    scored = {"id": np.arange(300), "garage": garage, "prediction": (score > 0.5) * 1, "score": score}
    with pytest.raises(InputError, match="no other column looks like what really happened"):
        read(scored | {"age": age})
    assert read(scored).columns.label == "garage"
