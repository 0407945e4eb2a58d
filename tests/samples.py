"""Seeded data and slow, obvious helpers that the tests share."""

import json

import numpy as np
from click.testing import CliRunner
from sklearn.metrics import roc_auc_score

from rocauc_core.cli import main
from rocauc_core.ingest.combine import combine
from rocauc_core.ingest.interpret import interpret
from rocauc_core.ingest.readers.files import File, open_tables
from rocauc_core.review import Review
from rocauc_core.settings import Columns, Layout, Settings

MODEL_1 = "label,score\n0,0.1\n0,0.2\n0,0.4\n1,0.7\n0,0.8\n1,0.9\n"
LETTERS = "label,score,count\n1,0.3,2836\n0,0.3,12164\n1,0.05,846\n0,0.05,14154\n"
HOSTILE = "![x](http://127.0.0.1:9/x) <b>%{x}</b> $a$ :red[z]"


def scored(seed, size=None):
    """Labels, scores and counts: few or many ties, rare or common positives, good or bad models."""
    generator = np.random.default_rng(seed)
    size = size or int(generator.integers(6, 120))
    labels = generator.random(size) < generator.choice([0.1, 0.5, 0.9])
    labels[:4] = True, False, True, False
    logit = generator.normal(size=size) + generator.choice([-1, 0, 1, 2]) * labels
    scores = np.round(1 / (1 + np.exp(-logit)), generator.choice([1, 2, 12]))
    return labels, scores, generator.integers(1, 5, size).astype(float)


def matrix(labels, scores, threshold, mass=1.0):
    flagged = scores >= threshold
    cells = labels & flagged, ~labels & flagged, ~labels & ~flagged, labels & ~flagged
    return tuple(float((cell * mass).sum()) for cell in cells)


def csv_of(**columns):
    rows = zip(*(np.asarray(values).tolist() for values in columns.values()), strict=True)
    return "".join(",".join(map(str, row)) + "\n" for row in (columns, *rows))


def load(*contents, layout=None, **columns):
    files = tuple(
        File(f"{name}.csv", content.encode() if isinstance(content, str) else content)
        for name, content in zip("abc", contents, strict=False)
    )
    return load_files(files, Columns(**columns), layout)


def load_files(files, choice, layout=None):
    return interpret(combine(open_tables(files, [layout or Layout()] * len(files)), choice), choice, files)


def aucs_of(dataset):
    return [
        roc_auc_score(*zip(*pairs_in(dataset, model), strict=True)) for model in range(len(dataset.predictions.models))
    ]


def review_of(content, columns=None, **settings):
    return Review(load(content, **(columns or {})), Settings(**settings))


def pairs_in(dataset, model=0):
    """The labels and scores of the rows that are used."""
    scores = dataset.predictions.models[model].scores
    used = ~np.isnan(scores)
    return list(zip(dataset.predictions.labels[used].tolist(), scores[used].tolist(), strict=True))


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def report(path, *options):
    result = run("report", path, "--format", "json", *options)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def kinds(dataset):
    return [inference.kind for inference in dataset.inferences]
