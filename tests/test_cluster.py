import shutil
import sys

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

from rocauc_core import InputError, auc, count_scores, rank
from rocauc_core.analyses import summary
from tests.samples import review_of


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    sql = pytest.importorskip("pyspark.sql", reason="PySpark is the optional extra 'spark'")
    if not shutil.which("java"):
        pytest.skip("Spark needs Java")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        options = {
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",  # for a short life
        }
        options |= {
            "spark.sql.shuffle.partitions": "2",
            "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("spark")),
        }
        session = sql.SparkSession.builder.master("local[2]").config(map=options).getOrCreate()
        yield session
        session.stop()


@pytest.fixture(params=["polars", "duckdb", pytest.param("spark", marks=pytest.mark.slow)])
def in_engine(request, tmp_path):
    def frame(**columns):
        path = str(tmp_path / "rows.parquet")
        pl.DataFrame(columns).write_parquet(path)
        if request.param == "spark":
            return request.getfixturevalue("spark").read.parquet(path)
        return pl.scan_parquet(path) if request.param == "polars" else duckdb.read_parquet(path)

    return frame


def rare_events(size=60_000):
    generator = np.random.default_rng(0)
    labels = generator.random(size) < 0.02
    return labels, 1 / (1 + np.exp(14 - 2 * generator.normal(size=size) - 4 * labels))


def test_few_scores_are_counted_exactly(in_engine):
    labels, scores = rare_events()
    scores = np.round(np.log(scores), 1)
    table = count_scores(in_engine(y=labels, p=scores), label="y", score="p")
    assert list(table.columns) == ["label", "score", "count"]
    assert auc(rank(table["label"], table["score"], counts=table["count"])) == auc(rank(labels, scores))


@pytest.mark.parametrize("shape", ["tiny", "near one", "signed", "outlier"])
def test_binned_scores_stay_within_the_stated_bound(in_engine, shape):
    labels, scores = rare_events()
    scores = {
        "tiny": scores,
        "near one": 1 - scores,
        "signed": np.log(scores) + 14,
        "outlier": np.append(scores[:-1], -9999),
    }[shape]
    table = count_scores(in_engine(y=labels, p=scores), label="y", score="p", exact_up_to=1000)
    model = review_of(table.to_csv(index=False)).active
    assert model.estimate.n == len(labels) > len(table)
    assert abs(model.estimate.auc - roc_auc_score(labels, scores)) <= summary.binning_error(model) < 1e-4
    assert "off by at most" in summary.headline(model).detail
    for threshold in table["score"].iloc[[5, len(table) // 2, -5]]:
        assert table["count"][table["score"] >= threshold].sum() == (scores >= threshold).sum()


@pytest.mark.parametrize("exact_up_to", [2, 100])
def test_missing_values_are_counted_and_infinity_is_refused(in_engine, exact_up_to):
    frame = in_engine(y=[1, 0, None, 1, 1], p=[0.9, 0.2, 0.5, None, np.nan])
    table = count_scores(frame, label="y", score="p", exact_up_to=exact_up_to)
    assert table["count"][table["score"].isna()].tolist() == [2]
    assert table["count"][table["label"].isna()].tolist() == [1]
    with pytest.raises(InputError, match="finite"):
        count_scores(in_engine(y=[1, 0, 0], p=[np.inf, 0.2, 0.1]), label="y", score="p", exact_up_to=exact_up_to)


def test_a_dot_in_a_name_is_only_a_dot(in_engine):
    frame = in_engine(**{"is.bad": [1, 0, 0], "pred.1": [0.9, 0.2, 0.2]})
    assert count_scores(frame, label="is.bad", score="pred.1")["count"].tolist() == [2, 1]


def test_whole_scores_that_would_merge_are_refused():
    with pytest.raises(InputError, match="2\\^53"):
        count_scores(pl.DataFrame({"y": [0, 1], "p": [2**53, 2**53 + 1]}), label="y", score="p")


def test_a_wrong_column_is_named():
    with pytest.raises(InputError, match="“y”, “p”"):
        count_scores(pd.DataFrame({"y": [1], "p": [0.5]}), label="y", score="q")
