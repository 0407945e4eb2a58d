"""Every layout gives the true AUC, or a question whose right answer gives it."""

from dataclasses import replace

import numpy as np
import pytest

from rocauc_core.errors import Question
from rocauc_core.ingest.prospects import prospects_of
from rocauc_core.settings import Columns
from tests.layouts import ANSWERS, LAYOUTS, random_layout
from tests.samples import aucs_of, load_files


def assert_repeatable(dataset):
    again = load_files(dataset.files, dataset.columns)
    assert again.columns == dataset.columns
    for first, second in zip(dataset.predictions.models, again.predictions.models, strict=True):
        assert first.name == second.name
        np.testing.assert_array_equal(first.scores, second.scores)


@pytest.mark.parametrize("size", [120, 1500])
@pytest.mark.parametrize("kind", LAYOUTS)
def test_each_kind(kind, size):
    (files, auc), choice = LAYOUTS[kind](size=size), Columns()
    if kind in ANSWERS:
        with pytest.raises(Question) as asked:
            load_files(files, choice)
        (answer,) = (answer for answer in asked.value.answers if answer.text == ANSWERS[kind])
        assert answer.cells
        assert f"“{answer.text}”" in str(asked.value)
        choice = replace(choice, **answer.columns)
    dataset = load_files(files, choice)
    assert aucs_of(dataset)[0] == pytest.approx(auc, abs=1e-12)
    assert kind in ANSWERS or bool(dataset.inferences) == (kind != "plain")
    assert all(inference.sentence() for inference in dataset.inferences)
    assert_repeatable(dataset)
    for model in dataset.predictions.models:
        listed = prospects_of(dataset, model.name).scores
        assert sorted(listed[~np.isnan(listed)]) == sorted(model.scores)


def answered(files, right):
    """The data set, and how many questions it took."""
    choice = Columns()
    for questions in range(5):
        try:
            return load_files(files, choice), questions
        except Question as question:
            fitting = [each for each in question.answers if each.columns.items() <= right.items()]
            assert fitting, f"no right answer to: {question}"
            assert replace(choice, **fitting[0].columns) != choice
            choice = replace(choice, **fitting[0].columns)
    raise AssertionError("the questions do not end")


@pytest.mark.slow
def test_random_layouts_give_the_true_auc_or_a_question():
    seeds, asked = range(200), 0
    for seed in seeds:
        files, auc, right = random_layout(seed)
        dataset, questions = answered(files, right)
        assert aucs_of(dataset)[0] == pytest.approx(auc, abs=1e-12), seed
        assert len(dataset.predictions.models) == (2 if right["model_column"] else 1), seed
        assert_repeatable(dataset)
        asked += bool(questions)
    assert asked < len(seeds) / 3
