"""The examples in the docs run, and give what they say."""

import re
from pathlib import Path

import duckdb
import polars as pl
import pytest

from rocauc_core import count_scores
from rocauc_core.store.settings_file import read_settings
from tests.test_cluster import rare_events

DOCS = Path(__file__).parent.parent / "docs"


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("code", examples("python.md", "python"))
def test_python_examples(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(code, names)
    expression, stated = re.search(r"^(.*)  # ([\d.]+)$", code, re.MULTILINE).groups()
    assert eval(expression, names) == float(stated)


@pytest.mark.parametrize(("query", "exact_up_to"), list(zip(examples("python.md", "sql"), (10**6, 10), strict=True)))
def test_the_sql_gives_the_same_table_as_count_scores(query, exact_up_to):
    predictions = pl.DataFrame(rare_events(20_000), schema=["label", "score"])
    expected = count_scores(predictions, label="label", score="score", exact_up_to=exact_up_to)
    assert sorted(duckdb.sql(query).fetchall()) == sorted(expected.itertuples(index=False, name=None))


def test_the_settings_example_opens():
    assert read_settings(examples("command-line.md", "json")[0].encode()).settings.thresholds == {"score": 0.12}
