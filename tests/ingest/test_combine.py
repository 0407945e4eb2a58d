import pytest

from rocauc_core import InputError
from rocauc_core.exports.rows import excluded_rows
from rocauc_core.review import Review
from tests.samples import load, pairs_in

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


@pytest.mark.parametrize("index", ["", ",", "Unnamed: 0,"])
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
    assert review.pairs[0].test.difference == pytest.approx(3 / 4 - 4 / 6)
    assert review.pairs[0].test.df is not None
