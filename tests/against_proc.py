"""Tests against pROC's answers for public data sets, which are kept outside the project.

Run them by name, with ROCAUC_REFERENCE set to the folder that holds expected.json.
"""

import json
import os
from pathlib import Path

import pytest

from rocauc_core import compare_unpaired
from rocauc_core.analyses.segments import found
from tests.samples import review_of

FOLDER = Path(os.environ["ROCAUC_REFERENCE"])
FILES = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))["files"]


def model_of(name, score, **settings):
    about = FILES[name]
    columns = {"label": about["label"], "scores": (score,), "count": about["weight"] or "", "one_vs_rest": True}
    return review_of(
        (FOLDER / name).read_bytes(), columns | {"positive": (about["scores"][score]["positive"],)}, **settings
    ).active


@pytest.mark.parametrize(
    ("name", "case"), [(name, case) for name, about in FILES.items() for case in about["unpaired"]]
)
def test_unpaired(name, case):
    model = model_of(name, case["score"], segment=case["segment"])
    segments = {segment.value: segment.estimate for segment in found(model)}
    test = compare_unpaired(segments[case["a"]], segments[case["b"]])
    assert (test.z, test.df, test.p) == pytest.approx((case["statistic"], case["df"], case["p"]), rel=1e-9)


@pytest.mark.parametrize(
    ("name", "score"), [(name, score) for name, about in FILES.items() for score in about["scores"]]
)
def test_variance(name, score):
    assert model_of(name, score).estimate.variance == pytest.approx(
        FILES[name]["scores"][score]["delong_var"], rel=1e-9
    )
