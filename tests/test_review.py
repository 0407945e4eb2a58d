import re

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

from rocauc_core import InputError, Rule
from rocauc_core.analyses import calibration, campaign, compare, cutoffs, gain, overlap, segments, summary, threshold
from rocauc_core.analyses.basics import correction
from rocauc_core.demos import demos, sample_file
from rocauc_core.formatting import count, exact, percent
from rocauc_core.i18n import speaking
from rocauc_core.mailing.notes import list_outlook
from rocauc_core.render.html import table_html
from rocauc_core.render.live import view
from rocauc_core.report import render, sections
from rocauc_core.review import Review
from tests.samples import MODEL_1, csv_of, load, matrix, review_of, scored


def demo(key):
    chosen = demos()[key]
    return Review(load(*(make().data for make in chosen.files), **vars(chosen.columns)), chosen.settings)


def test_the_teaching_demos():
    assert [model.estimate.auc for model in demo("three_models").models] == pytest.approx([0.875, 1, 1 / 3])
    assert all(pair.test.df is not None for pair in compare.pairs(demo("three_models")))
    at = threshold.confusion_of(demo("model_1").active)
    assert (at.threshold, at.tp, at.fp, at.tn, at.fn) == (0.5, 2, 1, 3, 0)
    at = threshold.confusion_of(demo("five_customers").active)
    assert (at.threshold, at.recall, at.fpr) == (0.75, 1 / 2, 1 / 3)


def test_the_larger_demos():
    model = demo("direct_mail").changed(cost_per_item=80, value_per_response=1000, fixed_cost=50_000).active
    expected = "Mailing 15,000 brings 2,836 responses in score order and 1,841 at random: 995 more, 1.54 times as many."
    assert gain.sentence(gain.mailed(model)) == expected
    assert "1,586,000 in score order against 591,000" in next(campaign.blocks(model)).detail
    cancer = demo("breast_cancer")
    assert (cancer.predictions.positive, cancer.active.estimate.n, cancer.active.estimate.positives) == (
        "malignant",
        569,
        212,
    )
    assert not load(sample_file().data).inferences


def test_the_threshold_starts_at_half_only_where_that_splits_probabilities():
    assert review_of(MODEL_1).active.threshold == 0.5
    assert review_of("label,score\n1,0.04\n1,0.03\n0,0.02\n0,0.01\n").active.threshold == 0.03
    assert review_of("label,score\n1,480\n0,590\n0,720\n", lower_is_positive=("score",)).active.threshold == 480


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.slow
def test_remembered_results_follow_every_setting(seed):
    labels, scores, counts = scored(seed, 80)
    review = review_of(csv_of(label=labels * 1, score=scores, p=scores[::-1], value=counts, area=counts % 2))
    changes = [
        {"cost_per_item": 1, "value_per_response": 4, "cost_fp": 1, "cost_fn": 3},
        {"prevalence": 0.2},
        {"segment": "area", "constraints": {"min_precision": 0.3}},
        {"value_column": "value"},
        {"lower_is_positive": ("score",)},
        {"list_size": 500, "budget": 60},
        {"constraints": {"max_flagged": 40}},
        {"list_size": 90},
        {"thresholds": {"score": 0.3}, "cost_fn": 30, "max_fpr": 0.5},
        {"prevalence": None, "model": "p"},
    ]

    def results(review):
        drawings = [view(block()) for section in sections(review) for block in section.blocks if callable(block)]
        a, b = review.models
        return render(review, "json"), render(review, "text"), repr(drawings), overlap.caught(a, b.name)

    for change in changes:
        review = review.changed(**change)
        with speaking("ja" if "list_size" in change else "en"):
            assert results(review) == results(Review(review.dataset, review.settings))


def test_weights_and_prevalence_correct_alike():
    text = "label,score,w\n1,0.9,1\n1,0.4,1\n0,0.6,9\n0,0.1,9\n"
    costs = {"cost_per_item": 1, "value_per_response": 30, "list_size": 1000}
    weighted, corrected = (
        review_of(text, {"weight": "w"}, **costs).active,
        review_of(text, prevalence=0.1, **costs).active,
    )
    for read in (
        lambda m: threshold.confusion_of(m).precision,
        lambda m: threshold.confusion_of(m).npv,
        lambda m: threshold.confusion_of(m).f1,
        lambda m: gain.mailed(m).lift,
        lambda m: campaign.plan(m).profit,
    ):
        assert read(weighted) == pytest.approx(read(corrected))
    assert "10.0%" in correction(corrected.review)


def test_segments_match_their_own_rows_and_a_long_tail_is_pooled():
    labels, scores, _counts = scored(4, 6000)
    area = np.where(np.arange(6000) < 3000, np.arange(6000) % 12, np.arange(6000))
    model = review_of(csv_of(label=labels * 1, score=scores, area_code=area), segment="area_code").active
    *named, rest = segments.found(model)
    assert [segment.value for segment in named[:12]] == list(map(str, range(12)))
    for value, segment in enumerate(named[:12]):
        rows, at = area == value, segment.at(model.ranking, 0.5)
        assert segment.estimate.auc == pytest.approx(roc_auc_score(labels[rows], scores[rows]))
        assert (at.tp, at.fp, at.tn, at.fn) == matrix(labels[rows], scores[rows], 0.5)
    assert np.isnan(named[-1].estimate.auc)
    assert (len(named), rest.value, rest.pooled, rest.estimate.n) == (200, None, 2812, 2812)


def test_what_each_model_catches_at_equal_volume():
    review = review_of("label,p_a,p_b\n1,.9,.9\n1,.8,.1\n1,.7,.2\n1,.2,.4\n1,.1,.05\n0,.3,.3\n0,.15,.02\n0,.99,\n")
    assert vars(overlap.caught(review.active, "p_b")) == {
        "population": 7,
        "flagged": 3,
        "both": 1,
        "only_a": 2,
        "only_b": 1,
        "neither": 1,
    }


def markers(*shifts, size=200, **settings):
    labels, generator = np.arange(size) % 2, np.random.default_rng(0)
    scores = {name: generator.normal(size=size) + shift * labels for name, shift in zip("abc", shifts, strict=False)}
    return review_of(csv_of(label=labels, **scores), {"scores": tuple(scores)}, **settings)


def leading(review):
    return compare.ranked_pairs(review)[0].withheld_for({model.name: model.estimate for model in review.models})


@pytest.mark.parametrize("shifts", [(0.7, -1.8), (0.7, -1.8, 0.1)])
def test_there_is_no_winner_while_a_model_runs_backwards(shifts):
    review = markers(*shifts)
    assert (leading(review).verdict, leading(review).better) == ("backwards", None)
    assert compare.headline(review).startswith("No model is named better while an AUC is below 0.5: “b”")
    assert "direction is in doubt" in compare.differences(review).notes[0]
    assert leading(review.changed(lower_is_positive=("b",))).better == "b"


def test_a_model_just_below_half_matters_only_if_turning_it_round_could():
    clear, close = markers(2, -0.05), markers(0.8, -0.3, size=60)
    for review in (clear, close):
        assert review.models[1].estimate.is_below_half and not review.models[1].estimate.runs_backwards
        assert leading(review).test.p < 0.05
    assert (leading(clear).verdict, leading(close).verdict) == ("different", "backwards")


def test_flagged_and_cost_are_for_the_list():
    review = markers(1, 0.5, size=2000, prevalence=0.01, cost_fp=1, cost_fn=50, constraints={"max_flagged": 5000})
    small, large = review.active, review.changed(list_size=1_000_000).active
    few, many = (threshold.results(model)["at_threshold"] for model in (small, large))
    assert (many["flagged"], many["cost"]) == pytest.approx((500 * few["flagged"], 500 * few["cost"]))
    assert 0 < large.cutoff(Rule("max_flagged", 5000)).at.flagged <= 5000
    assert next(cutoffs.holding_up(large, Rule("max_flagged", 5000))).records[1]["recall"] < 0.2
    assert overlap.caught(large, "b").flagged == pytest.approx(many["flagged"])
    assert "list of 1,000,000" in cutoffs.table(large).notes[0]
    assert "2,000 cases" in cutoffs.table(small).notes[0]


@pytest.mark.parametrize(("value", "marked"), [(0.5, [0, 1, 2]), (0.7, [0, 1, 2]), (0.75, []), (0.9, [4]), (2, [3])])
def test_the_rules_in_force_are_those_that_flag_the_same_rows(value, marked):
    limits = {"max_flagged": 0, "min_precision": 1}
    model = review_of(MODEL_1, thresholds={"score": value}, constraints=limits).active
    assert [number for number, row in enumerate(cutoffs.table(model).records) if row["in_force"]] == marked
    assert table_html(cutoffs.table(model), titled=False).count('class="marked"') == len(marked)


def test_a_wrong_level_is_never_softened_by_a_right_spread():
    generator = np.random.default_rng(0)
    truth = 1.2 + generator.normal(size=5000)
    labels = generator.random(5000) < 1 / (1 + np.exp(-truth))
    for scores, words in ((1 / (1 + np.exp(-truth - 1.1)), "too high"), (1 / (1 + np.exp(truth)), "run backwards")):
        model = review_of(csv_of(label=labels * 1, score=scores)).active
        sentence = next(calibration.overview(model)).text
        assert words in sentence and "slope" not in sentence


def test_the_rows_behind_the_matrix():
    model = review_of(MODEL_1 + "1,\n").active
    cells = [threshold.rows_in_cell(model, cell).tolist() for cell in ("tp", "fn", "fp", "tn")]
    assert cells == [[3, 5], [], [4], [0, 1, 2]]


def test_a_response_without_a_value_is_refused():
    with pytest.raises(InputError, match="line 3"):
        campaign.plan(
            review_of("label,score,value\n1,0.9,5\n1,0.8,\n0,0.1,\n", value_column="value", cost_per_item=1).active
        )


def test_what_could_mislead_is_pointed_out():
    review = review_of("label,p_a,p_b\n1,.9,.9\n1,-999,.1\n1,.7,\n0,.3,.3\n0,.1,.2\n")
    assert "-999" in summary.odd_scores(review.models[0])
    assert summary.odd_scores(review.models[1]) is None
    assert "not score the same rows" in list(compare.verdict(review))[1].text
    assert len(list(compare.verdict(demo("direct_mail")))) == 1
    model = demo("direct_mail").changed(prevalence=0.01).active
    assert "face value" in next(calibration.overview(model)).text


def test_words_never_claim_more_than_the_data():
    assert re.search(r"interval of the AUC: 0\.\d+ to 1\.000", summary.headline(demo("model_2").active).detail)
    assert "rough guide" in summary.headline(demo("model_1").active).detail
    assert "does not show that they are equal" in compare.headline(demo("three_models"))
    assert "ranks better" in compare.headline(demo("direct_mail"))
    assert [percent(share) for share in (0.00004, 0.99999, 1, np.nan)] == ["0.0040%", "99.9990%", "100.0%", "–"]
    assert [count(945.333), count(0.8), count(15000.0), exact(0.1 + 0.2)] == [
        "945",
        "0.8",
        "15,000",
        "0.30000000000000004",
    ]


def test_a_budget_holds_before_the_value_of_a_response_is_known():
    model = review_of(
        csv_of(label=[0, 1] * 50, score=np.arange(100) / 100), cost_per_item=2, fixed_cost=10, budget=50
    ).active
    assert campaign.suggested_top(model, 1000) == 20
    assert list_outlook(model, 1000, 20) == (None, None)
    assert list_outlook(model, 1000, 21)[1] == "Mailing 21 costs 52, which is over the budget of 50."
    priced = model.review.changed(value_per_response=9, mailed=30).active
    assert campaign.on_slider(priced).endswith("Mailing 30 costs 70, which is over the budget of 50.")


def test_the_reliability_of_a_rare_event_is_drawn_on_log_axes():
    generator = np.random.default_rng(0)
    scores = 1 / (1 + np.exp(8 - 2.5 * generator.normal(size=5000)))
    labels = generator.random(5000) < scores
    (diagram,) = (
        block()
        for block in calibration.overview(review_of(csv_of(label=labels * 1, score=scores)).active)
        if callable(block)
    )
    seen, unseen = diagram.series[:2]
    tenths = np.array_split(labels[np.argsort(scores)], 10)
    assert diagram.x.logarithmic and diagram.y.logarithmic
    assert seen.y == pytest.approx([each.mean() for each in tenths if each.any()], rel=0.05)
    highest = binomtest(0, 500).proportion_ci(method="wilson").high
    assert unseen.y == pytest.approx([highest for each in tenths if not each.any()], rel=0.05)


def test_an_interval_that_seems_to_contradict_the_corrected_verdict_is_explained():
    explained = set()
    for seed in range(12):
        generator, labels = np.random.default_rng(seed), np.arange(200) % 2
        scores = {name: gap * labels + generator.normal(size=200) for name, gap in (("a", 1.2), ("b", 0.8), ("c", 0.8))}
        review = review_of(csv_of(label=labels, **scores), {"scores": tuple(scores)})
        seems = any(not pair.test.ci[0] < 0 < pair.test.ci[1] and pair.p_holm >= 0.05 for pair in compare.pairs(review))
        assert ("can exclude zero" in (next(compare.verdict(review)).detail or "")) == seems
        explained.add(seems)
    assert explained == {True, False}
