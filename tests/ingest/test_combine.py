import pytest

from rocauc_core import InputError
from rocauc_core.analyses.compare import pairs
from rocauc_core.errors import Question
from rocauc_core.mailing.rows import excluded_rows
from rocauc_core.review import Review
from rocauc_core.settings import Columns
from tests.layouts import Truth, as_file, joined
from tests.samples import aucs_of, kinds, load, load_files, pairs_in

LABELS = "id,label\n001,1\n002,0\n003,1\n004,0\n005,0\n005,1\n,1\n"
SCORES = "ID;score\n004;0,4\n3;0,3\n002;0,2\n001;0,9\n005;0,5\n"


def test_files_are_joined_on_ids_as_text_and_the_rest_is_reported():
    dataset = load(LABELS, SCORES)
    assert pairs_in(dataset) == [(True, 0.9), (False, 0.2), (False, 0.4)]
    assert sorted(
        excluded_rows(dataset.table, dataset.predictions.models[0]).preview().select("Reason", "File", "Line").rows()
    ) == [
        ("Id is not matched in the other file", "a.csv", "4"),
        ("Id is not matched in the other file", "b.csv", "3"),
        ("Id is not matched in the other file", "b.csv", "6"),
        ("Id occurs more than once", "a.csv", "6"),
        ("Id occurs more than once", "a.csv", "7"),
        ("No id", "a.csv", "8"),
    ]


def test_models_in_files_of_their_own_share_the_label():
    first, second = "id,label,score\na,1,0.9\nb,0,0.2\nc,0,0.5\n", "id,label,score\nc,0,0.1\nb,0,0.8\na,1,0.7\n"
    dataset = load(first, second)
    assert dataset.columns.scores == ("score (a.csv)", "score (b.csv)")
    assert pairs_in(dataset, 1) == [(True, 0.7), (False, 0.8), (False, 0.1)]
    with pytest.raises(InputError, match=r"label \(a.csv\).*label \(b.csv\)"):
        load(first, second.replace("c,0", "c,1"))


@pytest.mark.parametrize("index", ["", ",", "Unnamed: 0,", "No,"])
def test_rows_are_never_paired_by_position_unasked(index):
    def numbered(header, cells):
        return (
            index + header + "\n" + "".join(f"{f'{row},' if index else ''}{cell}\n" for row, cell in enumerate(cells))
        )

    files = numbered("label", [1, 0, 0]), numbered("score", [0.9, 0.2, 0.3])
    with pytest.raises(InputError, match="no id column"):
        load(*files)
    assert pairs_in(load(*files, combine="position")) == [(True, 0.9), (False, 0.2), (False, 0.3)]
    with pytest.raises(InputError, match="3, 2 rows"):
        load(files[0], numbered("score", [0.9, 0.2]), combine="position")


def test_ids_that_lost_their_zeros_are_pointed_out():
    with pytest.raises(InputError, match="“001”, “1”"):
        load(LABELS, "id,score\n1,0.5\n2,0.1\n3,0.2\n")


def test_a_fault_names_its_own_file_and_line():
    with pytest.raises(InputError, match=r"line 3 of “b\.csv”"):
        load("id,label\na,1\nb,0\nc,0\n", "id,score\nc,0.5\na,high\nb,0.1\n")


def test_separate_data_sets_get_the_unpaired_test():
    review = Review(
        load("y,score\n1,4\n1,2\n0,3\n0,1\n0,\n", "label,score\n1,9\n1,5\n0,6\n0,7\n0,2\n", combine="separate")
    )
    assert [(model.estimate.n, model.model.excluded_count) for model in review.models] == [(4, 1), (5, 0)]
    assert pairs(review)[0].test.difference == pytest.approx(3 / 4 - 4 / 6)
    assert pairs(review)[0].test.df is not None


@pytest.mark.parametrize("number", ["No", "", "id", None])
@pytest.mark.parametrize("scores", [("score", "score"), ("xgb_score", "Hunch")])
def test_each_file_gives_a_model_joined_on_the_real_id(number, scores):
    truth = Truth.drawn()
    dataset = load_files(joined(truth, number, scores=scores), Columns())
    assert aucs_of(dataset) == pytest.approx(truth.both_aucs)
    assert (dataset.columns.ids, kinds(dataset)) == (("customer_id",) * 3, ["join"])


@pytest.mark.parametrize("ids", [(), ("customer", ""), ("", "cust_no")])
def test_an_id_under_two_names_is_known_by_its_values(ids):
    dataset = load("customer,label\nk7,1\nk2,0\nk5,0\n", "cust_no,score\nk5,0.3\nk7,0.9\nk2,0.1\n", ids=ids)
    assert dataset.columns.ids == ("customer", "cust_no")
    assert pairs_in(dataset) == [(True, 0.9), (False, 0.1), (False, 0.3)]


def test_two_ids_that_pair_the_rows_differently_are_a_question():
    labels = "order_id,user_id,label\na,x,1\nb,y,0\nc,z,0\n"
    assert kinds(load(labels, "order_id,user_id,score\nb,y,0.1\na,x,0.9\nc,z,0.3\n")) == ["join"]
    with pytest.raises(Question, match="“order_id”, “user_id”"):
        load(labels, "order_id,user_id,score\nb,x,0.1\na,y,0.9\nc,z,0.3\n")


def test_a_file_without_a_score_is_named():
    dataset = load("id,label\na,1\nb,0\nc,0\n", "id,score\na,0.9\nb,0.1\nc,0.2\n", "id,age\na,31\nb,52\nc,47\n")
    assert "“c.csv”" in dataset.inferences[-1].sentence()


@pytest.mark.parametrize("way", ["id", "separate"])
def test_each_files_confidence_is_read_with_its_own_prediction(way):
    first = Truth.drawn(size=900)
    second = Truth(first.y, first.q, first.p, first.generator)
    files = tuple(
        as_file({"id": t.ids, "churn": t.actual(), "predicted": t.predicted(), "score": t.confidence}, f"{name}.csv")
        for name, t in zip("abc", (first, second, first), strict=True)
    )
    suggested = load_files(files, Columns(combine=way))
    for dataset in (suggested, load_files(files, suggested.columns)):
        assert aucs_of(dataset) == pytest.approx([first.auc, second.auc, first.auc])


def test_long_ids_count_towards_the_memory_of_a_join(monkeypatch):
    rows = [f"{row:03000},{row % 2}\n" for row in range(1000)]
    monkeypatch.setattr("rocauc_core.ingest.memory.room", lambda: 15 * 2**20)
    with pytest.raises(InputError, match="not enough free memory"):
        load("id,label\n" + "".join(rows), "id,score\n" + "".join(rows))
