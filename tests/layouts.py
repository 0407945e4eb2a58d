"""One seeded set of predictions, written the ways that tools write theirs. `LAYOUTS[kind]()` gives (files, AUC)."""

import csv
import io
import json
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

from rocauc_core.ingest.readers.files import File


@dataclass(frozen=True)
class Truth:
    """Outcomes, and two models' probabilities of the rarer one."""

    y: np.ndarray
    p: np.ndarray
    q: np.ndarray
    generator: np.random.Generator

    @classmethod
    def drawn(cls, seed=0, size=120):
        generator = np.random.default_rng(seed)
        y = generator.permutation(np.arange(size) < 0.35 * size)
        logits = (generator.normal(size=size) + shift * (y - 0.6) for shift in (1.6, 0.9))
        # Odd ten-thousandths, so that no probability is a half.
        p, q = (np.round((np.floor(5000 / (1 + np.exp(-logit))) + 0.5) / 5000, 4) for logit in logits)
        return cls(y, p, q, generator)

    @property
    def auc(self):
        return float(roc_auc_score(self.y, self.p))

    @property
    def both_aucs(self):
        return self.auc, float(roc_auc_score(self.y, self.q))

    @property
    def rest(self):
        return np.round(1 - self.p, 4)

    @property
    def confidence(self):
        return np.maximum(self.p, self.rest)

    @property
    def ids(self):
        return np.array([f"K{row:04}" for row in range(len(self.y))])

    def actual(self, no=0, yes=1):
        return np.where(self.y, yes, no)

    def predicted(self, no=0, yes=1, cut=0.5):
        return np.where(self.p >= cut, yes, no)

    def pairs(self, form):
        return [form.format(no=no, yes=yes) for no, yes in zip(self.rest, self.p, strict=True)]

    def flag(self, no=0, yes=1):
        return self.generator.choice([no, yes], len(self.y))

    def whole(self, low, high):
        return self.generator.integers(low, high, len(self.y))

    def share(self):
        return self.generator.random(len(self.y)).round(2)


class Written(NamedTuple):
    files: tuple[File, ...]
    auc: float  # of the first model


def as_file(columns, name="predictions.csv", rows=slice(None)):
    text = io.StringIO()
    cells = zip(*(np.asarray(values)[rows].tolist() for values in columns.values()), strict=True)
    csv.writer(text, lineterminator="\n").writerows([columns, *cells])
    return File(name, text.getvalue().encode())


def stacked(t, names=("id", "model", "label", "score"), models=("forest", "logistic")):
    columns = np.tile(t.ids, 2), np.repeat(models, len(t.y)), np.tile(t.actual(), 2), np.concatenate([t.p, t.q])
    return dict(zip(names, columns, strict=True))


def joined(t, number="No", names=("labels.csv", "xgb_version2.csv", "b.csv"), scores=("score", "score")):
    contents = {"churned": t.actual("no", "yes")}, {scores[0]: t.p}, {scores[1]: t.q}
    files = []
    for name, content in zip(names, contents, strict=True):
        order = t.generator.permutation(len(t.y))
        numbers = {} if number is None else {number: np.argsort(order) + 1}
        files.append(as_file({**numbers, "customer_id": t.ids, **content}, name, order))
    return tuple(files)


def spark_parquet(t):
    vectors = [{"type": 1, "size": None, "indices": None, "values": pair} for pair in np.c_[t.rest, t.p].tolist()]
    kind = pl.Struct({"type": pl.Int8, "size": pl.Int32, "indices": pl.List(pl.Int32), "values": pl.List(pl.Float64)})
    data = io.BytesIO()
    columns = {"label": t.actual(0.0, 1.0), "probability": pl.Series(vectors, dtype=kind)}
    pl.DataFrame({**columns, "prediction": t.predicted(0.0, 1.0)}).write_parquet(data)
    return (File("part-00000.parquet", data.getvalue()),)


def labelled_lists(t):
    """The likelier class comes first."""
    rows = ([{"label": "yes", "prob": yes}, {"label": "no", "prob": no}] for no, yes in zip(t.rest, t.p, strict=True))
    return [json.dumps(sorted(row, key=lambda entry: -entry["prob"])) for row in rows]


def starred(numbers):
    return [f"*{number}" if number > 0.5 else str(number) for number in numbers]


_KINDS = {
    "plain": lambda t: {"id": t.ids, "label": t.actual(), "score": t.p, "age": t.whole(20, 70)},
    "confidence": lambda t: {
        "tenure": t.whole(1, 70),
        "churn": t.actual("no", "yes"),
        "prediction_label": t.predicted("no", "yes"),
        "prediction_score": t.confidence,
    },
    "confidence_in_numbered_classes": lambda t: {
        "inst#": np.arange(len(t.y)) + 1,
        "actual": t.actual("1:no", "2:yes"),
        "predicted": t.predicted("1:no", "2:yes"),
        "error": np.where(t.actual() == t.predicted(), "", "+"),
        "prediction": t.confidence,
    },
    "confidence_in_a_column_called_label": lambda t: {
        "gold": t.actual(),
        "label": t.predicted("LABEL_0", "LABEL_1"),
        "score": t.confidence,
    },
    "confidence_in_japanese": lambda t: {
        "正解ラベル": t.actual("正常", "異常"),
        "予測ラベル": t.predicted("正常", "異常"),
        "確信度": t.confidence,
    },
    "prediction_named_like_the_truth": lambda t: {
        "age": t.whole(20, 70),
        "income": t.actual("<=50K", ">50K"),
        "Scored Labels": t.predicted("<=50K", ">50K"),
        "Scored Probabilities": t.p,
    },
    "stacked_models": stacked,
    "score_of_the_other_class": lambda t: {"churn": t.actual("no", "yes"), ".pred_no": t.rest},
    "score_named_for_a_class": lambda t: {"obs": t.actual("Good", "Bad"), "prob_Good": t.rest},
    "column_for_each_class": lambda t: {"churn": t.actual(), "churn_1_scores": t.p, "churn_0_scores": t.rest},
    "vector": lambda t: {"y_true": t.actual(), "y_pred": t.predicted(), "y_proba": t.pairs("[{no} {yes}]")},
    "vector_struct": spark_parquet,
    "tensor": lambda t: {"label": t.actual("tensor(0)", "tensor(1)"), "prob": t.pairs("tensor({yes})")},
    "labelled_list": lambda t: {"predicted_churned_probs": labelled_lists(t), "churned": t.actual("no", "yes")},
    "starred_distribution": lambda t: {
        "actual": t.actual("2:no", "1:yes"),
        "predicted": t.predicted("2:no", "1:yes"),
        "distribution": starred(t.p),
        "": starred(t.rest),
    },
    "join_beside_row_numbers": joined,
    "rival_label": lambda t: {"is_member": t.flag("no", "yes"), "Lapsed": t.actual("no", "yes"), "score": t.p},
    "rival_score": lambda t: {"CreditScore": t.whole(300, 850), "default": t.actual(), "PRE_1": t.p},
    "classes_one_and_two": lambda t: {"Actual": t.actual(1, 2), "Probability": t.p},
    "vector_of_unknown_order": lambda t: {"label": t.actual("no", "yes"), "proba": t.pairs("[{yes}, {no}]")},
}
# The kinds that are a question, and the text of its right answer.
ANSWERS = {"rival_label": "Lapsed", "rival_score": "PRE_1", "classes_one_and_two": "2", "vector_of_unknown_order": "no"}


def _layout(write):
    def written(seed=0, size=120):
        truth = Truth.drawn(seed, size)
        content = write(truth)
        return Written((as_file(content),) if isinstance(content, dict) else content, truth.auc)

    return written


LAYOUTS = {kind: _layout(write) for kind, write in _KINDS.items()}


def random_layout(seed):
    """Files, their true AUC, and the right value of each field of `Columns` that a question may set."""
    t = Truth.drawn(seed, int(np.random.default_rng(seed).choice([40, 120, 900], p=[0.45, 0.45, 0.1])))

    def pick(*options):
        return options[t.generator.integers(len(options))]

    no, yes = pick(
        ("0", "1"), ("0", "1"), ("no", "yes"), ("False", "True"), ("stayed", "left"), ("1", "2"), ("-1", "1")
    )
    label = pick("label", "y_true", "actual", "churn", "target", "Lapsed", "正解", "Class")
    prediction = pick("y_pred", "prediction", "Scored Labels", "予測", "label" if label != "label" else "predict")
    name = pick("score", "probability", "y_prob", "スコア", "output", "Hunch")
    of_class = pick("prob_{}", ".pred_{}", "P({})", "x_{}_scores")
    form = pick("plain", "plain", "percent", "confidence", "other", "both", "vector", "tensor", "mapping")
    scores = {
        "plain": {name: t.p},
        "percent": {name: [f"{100 * p:.2f}%" for p in t.p]},
        "confidence": {name: t.confidence},
        "other": {of_class.format(no): t.rest},
        "both": dict(pick(list, reversed)([(of_class.format(no), t.rest), (of_class.format(yes), t.p)])),
        "vector": {name: t.pairs(pick("[{no},{yes}]", "[{no} {yes}]", "tensor([{no}, {yes}])"))},
        "tensor": {name: t.pairs("tensor({yes})")},
        "mapping": {name: t.pairs(f"{{{{'{yes}': {{yes}}, '{no}': {{no}}}}}}")},
    }[form]
    groups = [{label: t.actual(no, yes)}, scores]
    if form == "confidence" or t.generator.random() < 0.4:
        groups.append({prediction: t.predicted(no, yes, 0.5 if form != "plain" else pick(0.5, 0.3))})
    decoys = {
        "age": t.whole(20, 70),
        "tenure": t.whole(1, 200),
        "CreditScore": t.whole(300, 850),
        "discount": t.share(),
        "is_member": t.flag(no, yes),
        "sex": t.flag("F", "M"),
        "region": t.generator.choice(["North", "East", "South"], len(t.y)),
        "model_id": t.whole(100, 900),
    }
    groups += [{key: values} for key, values in decoys.items() if t.generator.random() < 0.25]
    columns = {key: values for index in t.generator.permutation(len(groups)) for key, values in groups[index].items()}
    arrangement, model = pick("one", "one", "one", "joined", "stacked"), pick("model", "run_name")
    if arrangement == "joined":
        own = [key for key in columns if key in scores or key == prediction]
        order, number = t.generator.permutation(len(t.y)), pick("No", "", "id")
        first = {number: np.arange(len(t.y)), "customer_id": t.ids}
        second = {number: np.argsort(order), "customer_id": t.ids}
        for key, values in columns.items():
            (second if key in own else first)[key] = values
        files = as_file(first, "test_labels.csv"), as_file(second, "model_v2_no_id.csv", order)
    elif arrangement == "stacked":
        # The second model has the same outputs, for other customers.
        order = t.generator.permutation(len(t.y))
        long = {
            key: np.concatenate([values, np.asarray(values)[order] if key in scores or key == prediction else values])
            for key, values in columns.items()
        }
        files = (as_file({"id": np.tile(t.ids, 2), model: np.repeat(["b", "a"], len(t.y)), **long}),)
    else:
        files = (as_file(columns),)
    right = {
        "label": label,
        "scores": tuple(scores),
        "positive": (no if form == "other" else yes,),
        "score_class": no if form == "other" else yes,
        "confidence_in": prediction if form == "confidence" else "",
        "model_column": model if arrangement == "stacked" else "",
        "ids": ("customer_id", "customer_id"),
    }
    return files, t.auc, right
