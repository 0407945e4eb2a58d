"""Every public name has an example in its docstring, and the example is true."""

import doctest

import polars as pl
import pytest

import rocauc_core
from rocauc_core.api.evaluation import Evaluation
from rocauc_core.api.view import AnalysisView

LABELS, SCORES = [0, 0, 0, 1, 0, 1], [0.1, 0.2, 0.4, 0.7, 0.8, 0.9]
EXPORTED = {name: getattr(rocauc_core, name) for name in rocauc_core.__all__}
PUBLIC = EXPORTED | {kind.__name__: kind for kind in (Evaluation, AnalysisView)}
PUBLIC |= {name: member for kind in (Evaluation, AnalysisView) for name, member in vars(kind).items() if name[0] != "_"}


@pytest.mark.parametrize("name", [pytest.param(name, marks=[pytest.mark.slow] * (name == "open")) for name in PUBLIC])
def test_the_example_holds(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    given = {"ranking": rocauc_core.rank(LABELS, SCORES), "review": rocauc_core.evaluate(label=LABELS, score=SCORES)}
    example = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__, EXPORTED | given | {"pl": pl}, name, None, 0)
    said = []
    outcome = doctest.DocTestRunner().run(example, out=said.append)
    assert outcome.attempted and not outcome.failed, "".join(said)
