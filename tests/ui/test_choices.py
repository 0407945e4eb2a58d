"""Nothing that a user chose is lost or changed without a word."""

import json

import pytest
from sklearn.metrics import roc_auc_score

from rocauc_core import InputError
from rocauc_core.ingest.readers.files import File
from rocauc_core.settings import Layout
from rocauc_core.store.settings_file import write_settings
from rocauc_core.ui import workspace
from rocauc_core.ui.customers import Customers
from rocauc_core.ui.workspace import UPLOAD, Workspace
from tests.ui.books import book_file, csv_file, month, said, settled, uploaded

JAN, FEB = month(1, 0.3), month(2, 0.7)
CHOSEN = {"cost_fp": 1, "cost_fn": 9, "prevalence": 0.02, "cost_per_item": 80, "segment": "area", "bootstrap": True}


def with_choices(space, model="p_b"):
    space.change(**CHOSEN, model=model)
    space.reverse()
    space.set_threshold(0.4)
    return space


def assert_kept(space, model="p_b"):
    settings = space.review.settings
    assert space.draft is None, space.reading.error
    assert {name: getattr(settings, name) for name in CHOSEN} == CHOSEN
    assert (space.model.name, space.model.lower, space.model.threshold) == (model, True, 0.4)
    assert space.review.predictions.positive == "解約"


def saved_from(space):
    return File("settings.json", write_settings(space.review, space.source.reading.request.layouts))


def pair(suffix, frame):
    scores = {"champion": "p_a", "challenger": "p_b"}
    return [
        csv_file(f"{name}_{suffix}.csv", frame[["id", "outcome", "area", score]].rename(columns={score: "score"}))
        for name, score in scores.items()
    ]


def test_another_sheet_keeps_the_class_though_the_other_is_rarer_there():
    space = with_choices(uploaded(book_file("book.xlsx", Jan=JAN, Feb=FEB)))
    space.choose_layout(0, Layout(sheet="Feb"))
    assert_kept(settled(space))
    assert space.model.estimate.auc == pytest.approx(roc_auc_score(FEB.outcome == "解約", -FEB.p_b))
    assert said(space) == ""


@pytest.mark.parametrize("layout", [Layout(encoding="cp932"), Layout(separator=","), Layout(header_row=1)])
def test_another_layout_keeps_everything(layout):
    space = with_choices(uploaded(csv_file("jan.csv", JAN, "cp932")))
    space.choose_layout(0, layout)
    assert_kept(settled(space))


def test_a_failed_reading_and_the_way_back_lose_nothing():
    space = with_choices(uploaded(csv_file("jan.csv", JAN)))
    space.choose_layout(0, Layout(separator=";"))
    assert settled(space).reading.error
    space.change(budget=500)
    space.choose_layout(0, Layout(separator=","))
    assert_kept(settled(space))
    assert space.review.settings.budget == 500


@pytest.mark.parametrize("by_hand", [False, True])
def test_adding_and_removing_a_file_follows_the_model_through_its_new_name(by_hand):
    champion, challenger = pair("jan", JAN)
    space = uploaded(champion)
    if by_hand:
        space.choose_columns(scores=("score",))
    with_choices(settled(space), "score")
    space.choose_files((champion, challenger))
    assert_kept(settled(space), "score (champion_jan.csv)")
    assert [model.lower for model in space.review.models] == [True, False]
    space.choose_files((champion,))
    if by_hand:  # the other model had become one of the chosen
        space.choose_columns(**settled(space).reading.error.answers[-1].columns)
    assert_kept(settled(space), "score")


def test_a_removed_files_choices_do_not_pass_to_the_other_model():
    champion, challenger = pair("jan", JAN)
    space = with_choices(uploaded(champion, challenger), "score (champion_jan.csv)")
    space.choose_files((challenger,))
    assert (settled(space).model.lower, space.review.settings.thresholds) == (False, {})
    assert "no model “score (champion_jan.csv)”" in said(space)


def test_settings_for_a_sheet_that_is_not_there_apply_to_the_one_chosen():
    space = uploaded(book_file("jan.xlsx", Other=FEB, Jan=JAN))
    space.choose_layout(0, Layout(sheet="Jan"))
    settled(space).choose_columns(positive=("解約",))
    later = uploaded(book_file("feb.xlsx", Feb=FEB), saved_from(with_choices(settled(space))))
    assert "no sheet “Jan”" in str(later.reading.error)
    later.choose_layout(0, Layout(sheet="Feb"))
    assert_kept(settled(later))


@pytest.mark.parametrize("order", [1, -1])
def test_settings_from_joined_files_fit_next_months_files(order):
    saved = saved_from(with_choices(uploaded(*pair("jan", JAN)), "score (challenger_jan.csv)"))
    later = uploaded(*pair("feb", FEB)[::order], saved)
    assert_kept(later, "score (challenger_feb.csv)")
    assert later.model.estimate.auc == pytest.approx(roc_auc_score(FEB.outcome == "解約", -FEB.p_b))
    assert "“score (challenger_jan.csv)” now applies to “score (challenger_feb.csv)”" in said(later)


@pytest.mark.parametrize("way", ["answer", "form"])
def test_a_renamed_score_is_asked_about_and_inherits_its_choices(way):
    saved = saved_from(with_choices(uploaded(csv_file("jan.csv", JAN))))
    later = uploaded(csv_file("feb.csv", FEB.rename(columns={"p_b": "p_new"})), saved)
    question = later.reading.error
    assert [answer.text for answer in question.answers] == ["“p_new”", "None: go on without it"]
    later.choose_columns(**(question.answers[0].columns if way == "answer" else {"scores": ("p_a", "p_new")}))
    assert_kept(settled(later), "p_new")


def test_a_renamed_label_keeps_its_positive_class():
    saved = saved_from(with_choices(uploaded(csv_file("jan.csv", JAN))))
    later = uploaded(csv_file("feb.csv", FEB.rename(columns={"outcome": "result"})), saved)
    later.choose_columns(label="result")
    assert_kept(settled(later))


def test_a_missing_segment_is_named_and_the_rest_applies():
    saved = saved_from(with_choices(uploaded(csv_file("jan.csv", JAN))))
    later = uploaded(csv_file("feb.csv", FEB.drop(columns="area")), saved)
    assert (later.review.settings.segment, later.review.settings.cost_fn, later.model.threshold) == (None, 9, 0.4)
    assert "breakdown by “area” does not apply" in said(later)


def test_names_in_a_settings_file_ignore_case():
    settings = {"thresholds": {"P_B": 0.4}, "lower_is_positive": ["P_b"], "model": "P_B", "segment": "AREA"}
    saved = File("s.json", json.dumps({"format_version": 1, "settings": CHOSEN | settings}).encode())
    assert_kept(uploaded(csv_file("jan.csv", JAN), saved))


def test_a_header_row_belongs_to_its_sheet():
    space = uploaded(book_file("book.xlsx", titled=["Jan"], Jan=JAN, Feb=FEB))
    space.choose_layout(0, Layout(header_row=3))
    settled(space).choose_layout(0, Layout(header_row=3, sheet="Feb"))
    assert settled(space).model.rows_used == len(FEB)
    assert "Header row 3 was chosen for another sheet" in said(space)


@pytest.mark.parametrize("wrong", ["plan", "area", "p_b", "id"])
@pytest.mark.parametrize("by_hand", [False, True])
def test_a_wrong_label_and_then_the_right_one_give_the_earlier_model(wrong, by_hand):
    space = uploaded(csv_file("feb.csv", FEB))
    space.choose_columns(positive=("解約",), **({"scores": ("p_b",)} if by_hand else {}))
    before = with_choices(settled(space)).review.dataset.columns
    space.choose_columns(label=wrong)
    settled(space).choose_columns(label="outcome")
    assert_kept(settled(space))
    assert space.review.dataset.columns == before


def test_another_positive_class_sets_aside_what_was_about_the_first_and_says_so():
    space = with_choices(uploaded(csv_file("jan.csv", JAN)))
    space.choose_columns(positive=("継続",))
    settings = settled(space).review.settings
    assert (settings.thresholds, settings.prevalence, settings.cost_fn) == ({}, None, 9)
    assert "threshold was for another outcome" in said(space) and "true share" in said(space)
    space.choose_columns(positive=("解約",))
    assert_kept(settled(space))


def test_a_file_added_to_a_demo_leaves_the_upload():
    space = with_choices(uploaded(csv_file("jan.csv", JAN)))
    space.show("five_customers")
    other = File("more.csv", b"customer,p_other\nA,.3\nB,.2\nC,.9\nD,.1\nE,.5\n")
    space.choose_files((*space.reading.request.files, other))
    assert len(settled(space).review.models) == 2
    space.show(UPLOAD)
    assert_kept(space)


def test_new_customers_outlast_another_reading_and_another_test_set():
    space = uploaded(csv_file("jan.csv", JAN))
    customers = space.source.customers = Customers(csv_file("new.csv", FEB), top=7)
    space.choose_columns(scores=("p_b",))
    assert settled(space).source.customers is customers
    space.receive([csv_file("again.csv", JAN)])
    assert settled(space).source.customers is customers


def test_new_data_starts_afresh_and_offers_the_choices_it_left_behind():
    space = with_choices(uploaded(csv_file("jan.csv", JAN)))
    space.receive([csv_file("corrected.csv", JAN)])
    assert settled(space).review.settings.thresholds == {}
    space.apply(space.source.left_behind)
    assert_kept(settled(space))
    assert space.source.left_behind is None


def test_settings_that_come_first_wait_for_the_data():
    space = uploaded(saved_from(with_choices(uploaded(csv_file("jan.csv", JAN)))))
    assert (space.draft, space.model.threshold) == (None, 0.5)
    space.receive([csv_file("feb.csv", FEB)])
    assert_kept(settled(space))
    assert space.saved is None


def test_the_only_score_can_be_removed_and_is_not_put_back():
    space = uploaded(csv_file("jan.csv", JAN.drop(columns="p_b")))
    space.choose_columns(scores=("",))
    assert "No score is chosen" in str(settled(space).reading.error)


def test_an_error_follows_the_language():
    space = uploaded(File("one.csv", b"label,score\n1,0.5\n1,0.2\n"))
    space.speak("ja")
    assert "ラベル" in str(space.reading.error)


def test_a_value_column_that_cannot_serve_is_refused_and_changes_nothing():
    space = Workspace()
    space.show("direct_mail")
    with pytest.raises(InputError, match="not a number"):
        space.change(value_column="region")
    assert space.review.settings.value_column is None


def test_data_above_a_chosen_header_is_counted():
    space = uploaded(File("two.csv", (FEB.head(5).to_csv(index=False) + "\n" + JAN.to_csv(index=False)).encode()))
    space.choose_layout(0, Layout(header_row=8))
    assert settled(space).model.rows_used == len(FEB)
    assert "are not read: 5." in said(space)


def test_a_converted_score_stays_converted_once_it_is_chosen_by_hand():
    space = uploaded(File("a.csv", b"churn,prob_no,p_b\nyes,0.1,0.9\nyes,0.6,0.2\nno,0.5,0.3\nno,0.9,0.1\n"))
    for choice in ({"scores": ("prob_no",)}, {"positive": ("yes",)}, {"scores": ("prob_no", "p_b")}):
        space.choose_columns(**choice)
        assert settled(space).review.models[0].estimate.auc == 0.75
    assert space.review.models[1].estimate.auc == 0.75


def test_weights_too_small_to_work_with_are_refused_on_reading():
    space = uploaded(File("a.csv", b"label,score,sample_weight\n1,0.9,1e-170\n0,0.2,1e-170\n"))
    assert "too small to work with (line 2)" in str(space.reading.error)


def test_cleared_data_cannot_be_chosen_by_a_page_that_lags():
    space = uploaded(csv_file("march.csv", month(0, 0.3)))
    space.clear()
    space.show("upload")
    assert space.model.estimate.auc == 0.875


@pytest.mark.parametrize("meanwhile", ["clear", "upload"])
def test_a_slow_reading_does_not_undo_what_was_done_meanwhile(meanwhile, monkeypatch):
    space, load = Workspace(), workspace.load

    def overtaken(*arguments):
        monkeypatch.setattr(workspace, "load", load)
        space.clear() if meanwhile == "clear" else space.receive([csv_file("april.csv", month(1, 0.3))])
        return load(*arguments)

    monkeypatch.setattr(workspace, "load", overtaken)
    space.receive([csv_file("march.csv", month(0, 0.3))])
    space.settle()
    assert settled(space).review.dataset.table.name == ("model_1.csv" if meanwhile == "clear" else "april.csv")
