"""The built-in data sets. They take the same road as an upload."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from statistics import NormalDist

import numpy as np

from rocauc_core.i18n import _
from rocauc_core.ingest.readers.files import File, csv_file
from rocauc_core.settings import Columns, Settings

TEACHING = {
    "Model 1": ([0, 0, 0, 1, 0, 1], [0.1, 0.2, 0.4, 0.7, 0.8, 0.9]),
    "Model 2": ([0, 0, 0, 1, 1, 1], [0.1, 0.2, 0.2, 0.9, 0.9, 0.9]),
    "Model 3": ([1, 0, 1, 0, 1, 0], [0.1, 0.2, 0.4, 0.7, 0.8, 0.9]),
}


@dataclass(frozen=True)
class Demo:
    title: str
    about: str
    files: tuple[Callable[[], File], ...]
    columns: Columns = field(default_factory=Columns)
    settings: Settings = field(default_factory=Settings)


def demos() -> dict[str, Demo]:
    six_rows = _("Six rows, few enough to check by hand.")
    one, two, three = map(_teaching, TEACHING)
    return {
        "model_1": Demo(_("Model 1"), six_rows, (one,)),
        "model_2": Demo(_("Model 2 (good)"), six_rows, (two,)),
        "model_3": Demo(_("Model 3 (random)"), six_rows, (three,)),
        "three_models": Demo(
            _("Models 1, 2 and 3 together"),
            _("Each has its own labels, so they are not compared as pairs."),
            (one, two, three),
            Columns(combine="separate"),
        ),
        "five_customers": Demo(
            _("Five customers"),
            _("A and C joined. The scores are illustrative."),
            (_five_customers,),
            Columns(label="joined"),
            Settings(thresholds={"score": 0.75}, mailed=2),
        ),
        "direct_mail": Demo(
            _("Direct mail (simulated)"), _("30,000 simulated customers and two models."), (direct_mail,)
        ),
        "experiment": Demo(
            _("Mail with a control group (simulated)"),
            _("60,000 simulated customers, a third of them held out. See Gain and mailing."),
            (_experiment,),
            Columns(treatment="group"),
            Settings(cost_per_item=1, value_per_response=25),
        ),
        "loans": Demo(
            _("Loans over a year (simulated)"),
            _(
                "Simulated training, validation, test and production rows. The model fails on young brokered loans, "
                "and weakens in August."
            ),
            (_loans,),
        ),
        "breast_cancer": Demo(
            _("Breast cancer (real data)"),
            _(
                "Wisconsin Diagnostic Breast Cancer, by Wolberg, Street and Mangasarian. Out-of-fold scores of two "
                "small models."
            ),
            (_breast_cancer,),
        ),
        "digits": Demo(
            _("Ten digits (real data)"),
            _("Handwritten digits, by Alpaydin and Kaynak. Out-of-fold probabilities of a small model."),
            (_digits,),
        ),
    }


def _teaching(name: str) -> Callable[[], File]:
    labels, scores = TEACHING[name]
    return lambda: csv_file(f"{name.lower().replace(' ', '_')}.csv", {"label": labels, name: scores})


def _five_customers() -> File:
    columns = {
        "customer": list("ABCDE"),
        "joined": ["yes", "no", "yes", "no", "no"],
        "score": [0.9, 0.8, 0.6, 0.4, 0.2],
    }
    return csv_file("five_customers.csv", columns)


def sample_file() -> File:
    """A short file that shows the format."""
    return File("sample.csv", b"".join(bytes(direct_mail().data).splitlines(keepends=True)[:501]))


@cache
def direct_mail() -> File:
    """The better half of 30,000 customers holds 2,836 of the 3,682 responders."""
    size, generator = 30_000, np.random.default_rng(15_000)
    quality = np.array([NormalDist().inv_cdf((index + 0.5) / size) for index in range(size)])
    # With these two constants each half's probabilities add up to about its responders.
    logit = -2.2302 + 0.8679 * quality
    urge = logit + generator.logistic(size=size)
    responded = np.zeros(size, dtype=np.int8)
    for start, responders in ((0, 846), (size // 2, 2836)):
        responded[start + np.argsort(urge[start : start + size // 2])[-responders:]] = 1
    weaker = -2.09 + 0.55 * (0.65 * quality + 0.76 * generator.normal(size=size))
    order = generator.permutation(size)
    columns = {
        "customer_id": [f"{number:06}" for number in range(1, size + 1)],
        "responded": responded[order],
        "new_model": np.round(1 / (1 + np.exp(-logit)), 6)[order],
        "old_model": np.round(1 / (1 + np.exp(-weaker)), 6)[order],
        "region": generator.choice(["North", "East", "South", "West"], size, p=[0.2, 0.35, 0.3, 0.15]),
    }
    return csv_file("direct_mail.csv", columns)


@cache
def _experiment() -> File:
    generator, size = np.random.default_rng(7), 60_000
    chance = 1 / (1 + np.exp(2.1 - 0.8 * generator.normal(size=size)))
    is_mailed = generator.random(size) < 2 / 3
    columns = {
        "customer_id": np.arange(1, size + 1),
        "group": np.where(is_mailed, "mailed", "control"),
        "responded": (generator.random(size) < chance * np.where(is_mailed, 1, 0.65)).astype(np.int8),
        "score": chance.round(5),
    }
    return csv_file("experiment.csv", columns)


@cache
def _digits() -> File:
    from sklearn.datasets import load_digits
    from sklearn.decomposition import PCA
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.model_selection import cross_val_predict
    from sklearn.pipeline import make_pipeline

    pixels, digits = load_digits(return_X_y=True)
    model = make_pipeline(PCA(4, svd_solver="full"), LinearDiscriminantAnalysis())
    chances = cross_val_predict(model, pixels, digits, method="predict_proba").round(6)
    return csv_file("digits.csv", {"label": digits, **{f"p_{digit}": chances[:, digit] for digit in range(10)}})


@cache
def _loans() -> File:
    generator = np.random.default_rng(2026)
    months = np.repeat(np.arange(-3, 12), 2000)  # counted from January 2026
    size, has_moved = len(months), months >= 7
    part = np.select([months < -1, months < 0, months < 3], ["train", "validation", "test"], "production")
    seen = generator.normal(size=size) + 0.45 * has_moved
    age, channel = generator.integers(20, 76, size), generator.choice(["app", "branch", "broker"], size)
    strength = np.select([(channel == "broker") & (age <= 35), part == "train", has_moved], [0.1, 1.85, 0.8], 1.4)
    defaulted = strength * seen - 2.2 + generator.logistic(size=size) > 0
    days = generator.integers(28, size=size).astype("timedelta64[D]")
    dates = np.datetime64("2026-01") + months.astype("timedelta64[M]") + days
    columns = {
        "loan_id": np.arange(1, size + 1),
        "date": dates,
        "part": part,
        "age": age,
        "channel": channel,
        "defaulted": np.where(months >= 10, "", np.where(defaulted, "yes", "no")),
        "score": np.round(1 / (1 + np.exp(2.2 - 1.3 * seen)), 5),
    }
    return csv_file("loans.csv", columns)


@cache
def _breast_cancer() -> File:
    from sklearn.datasets import load_breast_cancer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedKFold, cross_val_predict
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    data = load_breast_cancer()
    malignant = data.target == 0
    columns: dict[str, object] = {"diagnosis": np.where(malignant, "malignant", "benign")}
    for name, features in (
        ("size_model", ("mean radius", "mean texture")),
        ("shape_model", ("mean compactness", "mean symmetry")),
    ):
        inputs = data.data[:, np.isin(data.feature_names, features)]
        model, folds = (
            make_pipeline(StandardScaler(), LogisticRegression()),
            StratifiedKFold(5, shuffle=True, random_state=0),
        )
        columns[name] = cross_val_predict(model, inputs, malignant, cv=folds, method="predict_proba")[:, 1].round(6)
    return csv_file("breast_cancer.csv", columns)
