import json
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import polars as pl
import pytest
from sklearn.metrics import average_precision_score, brier_score_loss, f1_score, roc_auc_score, roc_curve

from rocauc_core import InputError, evaluate
from rocauc_core.analyses import analyses
from rocauc_core.api.keywords import TYPES
from rocauc_core.cli.report import report as command
from tests.samples import HOSTILE, MODEL_1, csv_of, report, scored

LABELS, SCORES, COUNTS = scored(3, 300)
COLUMNS = {"label": LABELS * 1, "score": SCORES}
EVERYTHING = {"segment": "area", "cost_per_item": 1, "value_per_response": 5, "cost_fp": 1, "cost_fn": 3}


def two_models(**options):
    frame = pd.DataFrame({"label": LABELS * 1, "p_a": SCORES, "p_b": SCORES[::-1], "area": COUNTS})
    return evaluate(frame, **options)


WAYS = {
    "pandas": lambda: evaluate(pd.DataFrame(COLUMNS)),
    "nullable pandas": lambda: evaluate(pd.DataFrame(COLUMNS).convert_dtypes()),
    "Arrow-backed pandas": lambda: evaluate(pd.DataFrame(COLUMNS).convert_dtypes(dtype_backend="pyarrow")),
    "objects": lambda: evaluate(pd.DataFrame(COLUMNS).astype(object)),
    "categories": lambda: evaluate(pd.DataFrame(COLUMNS | {"label": pd.Categorical(np.where(LABELS, "yes", "no"))})),
    "odd unused columns": lambda: evaluate(
        pd.DataFrame(COLUMNS).assign(
            mixed=[1, "a", {}] * 100,
            span=pd.cut(SCORES, 3),
            month=pd.period_range("2020", periods=300, freq="M"),
            day=pd.date_range("2020", periods=300, tz="Asia/Tokyo"),
            wave=1j,
            sparse=pd.arrays.SparseArray(COUNTS),
        )
    ),
    "a label in the index": lambda: evaluate(pd.DataFrame(COLUMNS).set_index("label")),
    "Polars": lambda: evaluate(pl.DataFrame(COLUMNS)),
    "lazy Polars": lambda: evaluate(pl.LazyFrame(COLUMNS)),
    "a dict": lambda: evaluate(COLUMNS),
    "booleans": lambda: evaluate(label=LABELS, score=SCORES),
    "floats": lambda: evaluate(label=LABELS * 1.0, score=SCORES.reshape(-1, 1), positive=1),
    "predict_proba": lambda: evaluate(LABELS * 1, np.c_[1 - SCORES, SCORES]),
    "predict_proba, for class 0": lambda: evaluate(1 - LABELS * 1, np.c_[SCORES, 1 - SCORES], positive=0),
    "signs": lambda: evaluate(label=LABELS * 2 - 1, score=pl.Series(SCORES)),
    "lists": lambda: evaluate(label=np.where(LABELS, "b", "a").tolist(), score=SCORES.tolist(), positive="b"),
    "the other class": lambda: evaluate(label=~LABELS, score=SCORES, positive=False),
    "a frame and an array": lambda: evaluate(pd.DataFrame(COLUMNS | {"score": 0}), score=SCORES),
    "as for scikit-learn": lambda: evaluate(LABELS, SCORES, positive=1),
    "numbered columns": lambda: evaluate(pd.DataFrame({0: LABELS * 1.0, 1: SCORES}), label=0, score=1, positive=True),
    "a test set's index": lambda: evaluate(pd.Series(LABELS, index=np.arange(300) * 3), pd.Series(SCORES)),
    "a fresh index": lambda: evaluate(label=pd.Series(LABELS, index=range(900, 600, -1)), score=pd.Series(SCORES)),
}


@pytest.mark.parametrize("way", WAYS)
def test_any_way_in_gives_scikit_learns_numbers(way):
    found = WAYS[way]().metrics()
    expected = {
        "auc": roc_auc_score(LABELS, SCORES),
        "average_precision": average_precision_score(LABELS, SCORES),
        "brier": brier_score_loss(LABELS, SCORES),
        "f1": f1_score(LABELS, SCORES >= 0.5),
    }
    assert {key: found[key] for key in expected} == pytest.approx(expected)


def test_files_and_frames_give_what_the_command_gives(write):
    path = write(csv_of(label=LABELS * 1, p_a=SCORES, p_b=SCORES[::-1], area=COUNTS))
    expected = report(path, "--top", 50, *(f"--{name.replace('_', '-')}={value}" for name, value in EVERYTHING.items()))
    assert evaluate(path, top=50, **EVERYTHING).results() == expected
    assert two_models(top=np.int64(50), **EVERYTHING).results() == expected


def test_ranges_from_pandas_are_named_as_pandas_names_them():
    ranges = pd.cut(pd.Series(SCORES), [0, 0.5, 1])
    assert list(evaluate(COLUMNS, segment=ranges).segments.frame()["segment"]) == ["(0.0, 0.5]", "(0.5, 1.0]"]


def test_every_option_of_the_command_is_a_keyword():
    names = {option.opts[-1].removeprefix("--").replace("-", "_") for option in command.params}
    assert names - set(TYPES) == {
        "files",
        "format",
        "output",
        "fail_under",
        "fail_psi",
        "fail_auc_fall",
        "save_settings",
        "mistakes",
        "settings",
        "lang",
    }


def test_missing_values_are_left_out_and_the_callers_arrays_untouched():
    labels, scores = np.where(np.arange(300) < 5, np.nan, LABELS), SCORES.copy()
    found = evaluate(label=labels, score=np.ma.masked_array(scores, np.arange(300) >= 290), weight=COUNTS).metrics()
    assert found["auc"] == pytest.approx(roc_auc_score(LABELS[5:290], SCORES[5:290], sample_weight=COUNTS[5:290]))
    assert (found["n"], found["excluded"]) == (285, 15)
    evaluate(label=labels, score=scores).metrics()
    assert (scores == SCORES).all()


@pytest.mark.parametrize("kind", [np.float32, np.float16])
@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("threshold", [0.1, 0.3, 0.7, 0.75])
def test_a_threshold_counts_as_it_does_in_numpy(threshold, lower, kind):
    scores = SCORES.round(1).astype(kind)
    found = evaluate(label=LABELS, score=scores, threshold=threshold, lower_is_positive=lower).metrics()
    assert found["flagged"] == (scores <= threshold if lower else scores >= threshold).sum()


@pytest.mark.parametrize(
    ("call", "told"),
    [
        (lambda: evaluate(), "Lengths: 0"),
        (lambda: evaluate(LABELS), "Give arrays by name"),
        (lambda: evaluate(label=LABELS, score=SCORES[1:]), "“label” 300, “score” 299"),
        (lambda: evaluate(label=LABELS, score=np.c_[SCORES**2, SCORES]), "several models as a dict"),
        (lambda: evaluate(label=pd.Series(LABELS), score=pd.Series(SCORES).sort_values()), "different orders"),
        (lambda: evaluate(label=pd.DataFrame(LABELS)[::-1], score=pd.Series(SCORES)), "different orders"),
        (lambda: evaluate(label=pd.Series(LABELS)[:200], score=pd.Series(SCORES)[100:]), "different orders"),
        (lambda: evaluate(label=LABELS, score=np.where(LABELS, np.inf, 0)), "infinite"),
        (lambda: evaluate(label=[], score=[]), "no data rows"),
        (lambda: evaluate(COLUMNS, treshold=0.3), "no option “treshold”. Options: threshold"),
        (lambda: evaluate(COLUMNS, threshold="high"), "threshold cannot be 'high'"),
        (lambda: evaluate(COLUMNS, prevalence=5), "above 0 and below 1"),
        (lambda: evaluate(COLUMNS, cost_fp=1), "[cost_fp=, cost_fn=]"),
        (lambda: evaluate(COLUMNS, segment="area"), "no column “area”"),
        (lambda: evaluate(COLUMNS, model="other"), "no model “other”"),
        (lambda: evaluate(COLUMNS, lang="fr"), "en, ja"),
        (lambda: evaluate(COLUMNS, settings={}), "path of a settings file"),
        (lambda: evaluate(label=COUNTS, score=SCORES), "[positive=, one_vs_rest="),
        (lambda: evaluate({"y_true": LABELS, "outcome": ~LABELS, "score": SCORES}), "[label=]"),
        (lambda: evaluate(COLUMNS).campaign.frame(), "needs a cost per item"),
        (lambda: evaluate(COLUMNS).save("review.pdf"), ".html"),
    ],
)
def test_what_is_wrong_or_in_doubt_is_named(call, told):
    with pytest.raises(InputError, match=re.escape(told)):
        call()


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("name", analyses())
def test_every_analysis_has_a_frame_a_figure_and_words(name, language):
    design = {
        "split": ["train", "test", "test"] * 100,
        "fold": np.arange(300) // 100,
        "date": ["2026-01", "2026-02"] * 150,
    }
    review = two_models(lang=language, **EVERYTHING, **design, treatment=["mailed"] * 4 * 60 + ["control"] * 60)
    if name == "classes":
        review = evaluate(np.arange(300) % 3, np.random.default_rng(0).dirichlet([1, 1, 1], 300), lang=language)
    view = getattr(review, name)
    frame = view.frame()
    assert (len(frame) or name == "weak_spots") and all(column.isascii() for column in frame.columns)
    assert not [column for column, kind in frame.dtypes.items() if len(frame) and kind == np.object_]
    assert analyses()[name].of_review or frame.empty or set(frame["model"]) == {"p_a", "p_b"}
    assert isinstance(view.figure(), go.Figure) and view.figure().data
    assert repr(view) and "<iframe" in view._repr_html_()


def test_the_curve_in_frame_and_figure_is_scikit_learns():
    review = two_models(threshold=0.3)["p_b"]
    fpr, tpr, _thresholds = roc_curve(LABELS, SCORES[::-1], drop_intermediate=False)
    frame, (curve, *_others, marker) = review.roc.frame().query("model == 'p_b'"), review.roc.figure().data
    for x, y in ((frame["fpr"], frame["recall"]), (curve.x, curve.y)):
        assert np.array([x, y]) == pytest.approx(np.array([fpr, tpr]))
    assert marker.y == pytest.approx([(SCORES[::-1][LABELS] >= 0.3).mean()])


def test_metrics_are_finite_numbers_under_names_that_mlflow_takes():
    models = {HOSTILE: SCORES, "a.b": SCORES[::-1], "a/b": SCORES / 2}
    found = evaluate(label=LABELS, score=models, threshold=2).metrics()
    assert all(re.fullmatch(r"[\w -]+(/\w+)?", key) and np.isfinite(value) for key, value in found.items())
    assert "precision" not in found
    aucs = [value for key, value in found.items() if key.endswith("/auc")]
    assert aucs == pytest.approx([roc_auc_score(LABELS, scores) for scores in models.values()])


def test_a_report_is_saved_but_never_over_its_input(write, tmp_path):
    source = write(json.dumps([{"label": 1, "score": 0.9}, {"label": 0, "score": 0.2}]), "rows.json")
    with pytest.raises(InputError, match="overwrite"):
        evaluate(source).save(source)
    review = evaluate(write(MODEL_1))
    starts = [review.save(tmp_path / f"out.{ending}").read_bytes()[:2] for ending in ("html", "xlsx", "json", "TXT")]
    assert starts == [b"<!", b"PK", b"{\n", b"=="]


def test_a_saved_choice_that_does_not_apply_is_a_warning(tmp_path):
    path = two_models(segment="area").save_settings(tmp_path / "settings.json")
    with pytest.warns(UserWarning, match="breakdown by “area”") as told:
        evaluate({"label": LABELS * 1, "p_a": SCORES, "p_b": SCORES[::-1]}, settings=path)
    assert told[0].filename == __file__


def test_metrics_of_arrays_need_no_heavy_library():
    code = "import sys, rocauc_core; first = 'polars' in sys.modules; "
    code += "rocauc_core.evaluate(label=[0, 1, 1], score=[.1, .2, .3]).metrics(); "
    code += "print(first, {'streamlit', 'plotly', 'pandas', 'sklearn', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False set()"
