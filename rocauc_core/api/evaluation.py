"""What `evaluate()` returns."""

import math
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rocauc_core import report
from rocauc_core.analyses import (
    analyses,
    calibration,
    campaign,
    classes,
    folds,
    periods,
    precision_recall,
    roc,
    splits,
    summary,
    threshold,
    uplift,
)
from rocauc_core.api.notebook import framed
from rocauc_core.api.view import AnalysisView
from rocauc_core.blocks import Block, Record, Section
from rocauc_core.errors import InputError, listed
from rocauc_core.i18n import _, speaking
from rocauc_core.loading.options import no_such_model, under_its_rule
from rocauc_core.mailing.mistakes import MOST_MISTAKES, worst_mistakes
from rocauc_core.metrics.arguments import require_number
from rocauc_core.render.json import plain
from rocauc_core.render.text import as_text
from rocauc_core.review import ModelReview, Review
from rocauc_core.settings import Layout
from rocauc_core.store.output import check_outputs, write_whole
from rocauc_core.store.settings_file import write_settings

if TYPE_CHECKING:
    import pandas as pd

    from rocauc_core.api.app import App

_FORMATS = {".html": "html", ".htm": "html", ".xlsx": "xlsx", ".json": "json", ".txt": "text"}


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """A review. Each analysis is an attribute, and nothing is worked out until it is asked for.

    With several models, a review is about the best, or the one named by `model=`. `review["name"]` is about another.

    >>> review = evaluate(label=[0, 1, 0, 1], score={"old": [0.1, 0.4, 0.5, 0.9], "new": [0.1, 0.6, 0.5, 0.9]})
    >>> review.metrics()["auc"], review["old"].metrics()["auc"]
    (1.0, 0.75)
    >>> review.compare.frame()["difference"].tolist()
    [0.25]
    """

    _review: Review
    _layouts: tuple[Layout, ...]
    _language: str
    _settings_file: Path | None

    @property
    def models(self) -> list[str]:
        """The models' names.

        >>> review.models
        ['score']
        """
        return [model.name for model in self._review.models]

    def __getitem__(self, model: str) -> "Evaluation":
        if (model := str(model)) not in self.models:
            raise no_such_model(self._review, model)
        (chosen,) = (each for each in self._review.models if each.name == model)
        return replace(self, _review=self._review.changed(model=model, prevalence=chosen.settings.prevalence))

    def __iter__(self) -> Iterator[str]:
        return iter(self.models)

    def __getattr__(self, name: str) -> AnalysisView:
        if name not in analyses():
            raise AttributeError(f"A review has no {name!r}. Its analyses are {', '.join(analyses())}.")
        review = self._review.changed(weak_spots=True) if name == "weak_spots" else self._review
        return AnalysisView(review, name, self._language)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *analyses()]

    def metrics(self) -> dict[str, float]:
        """A flat dict of numbers, as MLflow logs them. What is undefined is left out.

        With several models, each one's numbers are also there as `name/auc` and so on.

        >>> metrics = review.metrics()
        >>> metrics["auc"], metrics["threshold"], metrics["tp"], metrics["recall"]
        (0.875, 0.5, 2, 1.0)
        """
        found, models = _numbers(self._review.active), self._review.models
        if means := classes.results(self._review).get("multiclass"):
            # No one class stands for the review, unless it was asked for.
            found = (found if self._review.settings.model else {"auc": means["macro"]}) | _flat(means)
        prefixes = [_as_name(model.name) for model in models]
        for model, prefix in zip(models, prefixes, strict=True):
            own = prefix if prefixes.count(prefix) == 1 else f"{prefix}_{model.index + 1}"
            found |= {f"{own}/{key}": value for key, value in _numbers(model).items() if len(models) > 1}
        return found

    def results(self) -> dict[str, Any]:
        """Everything in the JSON report.

        >>> review.results()["models"][0]["cutoffs"]["youden"]["threshold"]
        0.7
        """
        with speaking(self._language):
            return dict(plain(report.results(self._review)))

    def mistakes(self, most: int = MOST_MISTAKES) -> "pd.DataFrame":
        """The most confident false alarms and misses at the threshold, worst first, with their cells as text.

        The index is each row's position in the data.

        >>> review.mistakes()[["Mistake", "score"]]
               Mistake score
        4  False alarm   0.8
        """
        import pandas as pd

        with speaking(self._language):
            require_number("most", most, 0, ends="[)")
            rows = worst_mistakes(self._review.active, int(most))
            return pd.DataFrame(rows.preview(len(rows.numbers)).to_dict(as_series=False), rows.numbers)

    def save(self, path: str | Path) -> Path:
        """Write a report, whole or not at all. The ending decides: .html, .xlsx, .json or .txt.

        >>> review.save("review.html").name
        'review.html'
        """
        with speaking(self._language):
            if (kind := _FORMATS.get(Path(path).suffix.lower())) is None:
                raise InputError(_("A report's name must end in one of {endings}.", endings=listed(_FORMATS)))
            return self._write(path, report.render(self._review, kind))

    def save_settings(self, path: str | Path) -> Path:
        """Write the choices in force, for `evaluate(…, settings=path)`, the command or the app.

        >>> path = review.save_settings("settings.json")
        >>> evaluate({"label": [0, 1, 1], "score": [0.3, 0.45, 0.8]}, settings=path).metrics()["threshold"]
        0.5
        """
        with speaking(self._language):
            return self._write(path, write_settings(under_its_rule(self._review, warnings.warn), self._layouts))

    def _write(self, name: str | Path, content: bytes) -> Path:
        path, inputs = (
            Path(name).expanduser(),
            (self._settings_file, *(file.path for file in self._review.dataset.files)),
        )
        check_outputs([path], list(filter(None, inputs)))
        write_whole(path, content)
        return path

    def open(self, *, port: int | None = None, browser: bool = True) -> "App":
        """Start the app on this data, with these choices, on this machine only.

        In a notebook it runs until `stop()` or the kernel's end. A script waits at its end for Ctrl+C.

        >>> app = review.open(browser=False)
        >>> app.url.startswith("http://127.0.0.1:")
        True
        >>> app.stop()
        """
        from rocauc_core.api.app import start

        with speaking(self._language):
            return start(self._review.dataset.files, write_settings(self._review, self._layouts), port, browser=browser)

    def _summary(self) -> Section:
        return Section(
            report.title(self._review), list(filter(None, self._overview() or summary.blocks(self._review.active)))
        )

    def _overview(self) -> list[Block | None]:
        """Of several classes, unless one was asked for."""
        return [] if self._review.settings.model else list(classes.blocks(self._review))

    def __repr__(self) -> str:
        with speaking(self._language):
            return as_text([self._summary()]).decode().replace("\n\n", "\n").partition("\n")[2].rstrip()

    def _repr_html_(self) -> str:
        with speaking(self._language):
            model = self._review.active
            return framed(self._overview() or [*summary.standing(model), *roc.blocks(model)])


def _compared(model: ModelReview) -> dict[str, Record]:
    """Each part, and the latest period."""
    found = {_as_name(each.value): each.record for each in splits.found(model)}
    return found | ({"latest": timeline.slices[-1].record} if (timeline := periods.timeline(model)) else {})


def _as_name(text: str) -> str:
    return re.sub(r"[^\w -]", "_", text)[:100]


def _numbers(model: ModelReview) -> dict[str, float]:
    record: Record = summary.results(model) | precision_recall.summaries(model) | calibration.losses(model)
    record |= threshold.results(model)["at_threshold"]
    record |= {f"campaign_{key}": value for key, value in campaign.results(model).get("campaign", {}).items()}
    folded = folds.results(model).get("folds", {})
    record |= {f"folds_{key}": value for key, value in folded.items()}
    record |= {f"{key}_{place}": each[key] for place, each in _compared(model).items() for key in ("auc", "psi")}
    record |= {f"uplift_{key}": value for key, value in uplift.results(model).get("uplift", {}).items()}
    return _flat(record)


def _flat(record: Record) -> dict[str, float]:
    for key, ends in list(record.items()):
        if key.endswith("_ci") and ends:
            record[f"{key}_low"], record[f"{key}_high"] = ends
    return {key: value for key, value in plain(record).items() if type(value) in (int, float) and math.isfinite(value)}
