"""Random sequences of what a visitor can do. After each step, no choice has changed unannounced, and the AUC on show
is that of the choices on show."""

import io
import random
from collections import Counter
from dataclasses import replace
from functools import cache

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from rocauc_core import InputError
from rocauc_core.errors import Question
from rocauc_core.ingest.readers import files as readers
from rocauc_core.ingest.readers.files import File
from rocauc_core.store.settings_file import write_settings
from rocauc_core.ui.workspace import Workspace
from tests.ui.books import book_file, csv_file, month, settled

SHEETS = {
    "Jan": month(1, 0.3),
    "Feb": month(2, 0.7),
    "Mar": month(3, 0.4).drop(columns="area").rename(columns={"p_b": "p_c"}),
}
FILES = [book_file("book.xlsx", **SHEETS), csv_file("april.csv", month(4, 0.25)), csv_file("may.csv", month(5, 0.35))]
AMOUNTS = {"cost_fp": 2, "cost_fn": 7, "prevalence": 0.05, "cost_per_item": 3, "budget": 90, "bootstrap": True}
# The subject of a note, and the choices whose change it announces.
ANNOUNCES = {"model": {"thresholds", "lower_is_positive", "model"}, "scores": {"scores", "model"}}
EVERYTHING = {"label", "positive", "scores", "sheet", "model", "thresholds", "lower_is_positive", "segment", *AMOUNTS}


@pytest.fixture(autouse=True)
def _each_sheet_is_converted_once(monkeypatch, remembered=cache(readers.open_table)):  # noqa: B008
    monkeypatch.setattr(readers, "open_table", remembered)


def on_show(source):
    review = source.reading.review
    columns, settings = review.dataset.columns, review.settings
    return {name: getattr(settings, name, None) for name in EVERYTHING} | {
        "label": columns.label,
        "positive": columns.positive,
        "scores": columns.scores,
        "sheet": source.reading.parts[0].reading.sheet,
        "model": review.active.name,
    }


def true_auc(source):
    shown, (file,) = on_show(source), source.reading.request.files
    sign = -1 if shown["model"] in shown["lower_is_positive"] else 1
    return auc_in(file.data, shown["sheet"], shown["label"], tuple(shown["positive"]), shown["model"], sign)


@cache
def auc_in(content, sheet, label, positive, model, sign):
    rows = SHEETS[sheet] if sheet else pd.read_csv(io.BytesIO(content))
    return roc_auc_score(rows[label].astype(str).isin(positive), sign * rows[model])


class Visitor:
    """Each action returns the choices that it is meant to change."""

    def __init__(self, seed):
        self.pick, self.space, self.settings_files = random.Random(seed), Workspace(), []

    def upload(self):
        with_settings = self.pick.sample(self.settings_files, min(len(self.settings_files), self.pick.randrange(2)))
        self.space.receive([self.pick.choice([FILES[0], *FILES]), *with_settings])
        return EVERYTHING if with_settings else {"new data"}

    def sheet(self):
        request = self.space.reading.request
        if request.files[0] is not FILES[0]:
            return set()
        self.space.choose_layout(0, replace(request.layouts[0], sheet=self.pick.choice(list(SHEETS))))
        return {"sheet"}

    def column(self):
        reading = self.space.reading
        if not (reading.table and "outcome" in reading.table.columns):
            return set()
        scores = [name for name in reading.table.columns if name.startswith("p_")]
        classes = {"outcome": ["解約", "継続"], "plan": ["gold", "basic"]}.get(reading.columns.label, ["east"])
        role, value = self.pick.choice(
            [
                ("label", self.pick.choice(["outcome", "outcome", "plan", "id"])),
                ("positive", (self.pick.choice(classes),)),
                ("scores", tuple(self.pick.sample(scores, self.pick.randint(1, 2)))),
            ]
        )
        self.space.choose_columns(**{role: value})
        return {role, *{"label": ["positive"], "scores": ["model"]}.get(role, [])}

    def answer(self):
        if not isinstance(question := self.space.reading.error, Question) or not question.answers:
            return self.discard()
        columns = self.pick.choice(question.answers).columns
        self.space.choose_columns(**columns)
        return {*columns, *["model"] * ("scores" in columns)}

    def discard(self):
        self.space.discard()
        return set()

    def setting(self):
        name = self.pick.choice([*AMOUNTS, "segment", "model"])
        value = (AMOUNTS | {"segment": "area", "model": self.pick.choice(self.space.review.models).name})[name]
        try:
            self.space.change(**{name: value})
        except InputError:
            return set()
        assert on_show(self.space.source)[name] == value
        return {name}

    def threshold(self):
        self.space.set_threshold(value := self.pick.randrange(1, 10) / 10)
        assert self.space.model.threshold == value
        return {"thresholds"}

    def reverse(self):
        self.space.reverse()
        return {"lower_is_positive", "thresholds"}

    def demo(self):
        self.space.show(self.pick.choice(["model_1", "model_3", *[*self.space.own_sources] * 3]))
        return set()

    def language(self):
        self.space.speak(self.pick.choice(["en", "ja"]))
        return set()

    def save_settings(self):
        layouts = self.space.source.reading.request.layouts
        self.settings_files.append(File("settings.json", write_settings(self.space.review, layouts)))
        return set()

    def load_settings(self):
        if self.settings_files:
            self.space.receive([self.pick.choice(self.settings_files)])
        return EVERYTHING if self.settings_files else set()


ACTIONS = {
    Visitor.upload: 2,
    Visitor.sheet: 6,
    Visitor.column: 6,
    Visitor.answer: 5,
    Visitor.setting: 6,
    Visitor.threshold: 3,
    Visitor.reverse: 2,
    Visitor.demo: 2,
    Visitor.language: 1,
    Visitor.save_settings: 1,
    Visitor.load_settings: 1,
}


def unannounced(before, source, meant):
    after, notes = on_show(source), source.reading.request.notes
    changed = {name for name in before if before[name] != after[name]}
    if "new data" in meant and not meant >= EVERYTHING:
        was_suggested = {"label", "positive", "scores", "sheet", "model"}
        return set() if source.left_behind else changed - was_suggested
    if any("now applies to" in note.say() for note in notes):
        meant = meant | ANNOUNCES["model"]
    return changed - meant - {name for note in notes for name in ANNOUNCES.get(note.about, {note.about})}


@pytest.mark.parametrize("first_seed", range(0, 60, 15))
@pytest.mark.slow
def test_no_choice_changes_unannounced_and_the_auc_is_that_of_the_choices(first_seed):
    seen = Counter()
    for seed in range(first_seed, first_seed + 15):
        visitor, trail, for_the_draft = Visitor(seed), [], set()
        space = visitor.space
        for action in [Visitor.upload, *visitor.pick.choices(list(ACTIONS), ACTIONS.values(), k=40)]:
            assert space.source
            before, saved_waited = {key: on_show(each) for key, each in space.sources.items()}, space.saved
            meant, draft = action(visitor), space.draft
            trail.append(action.__name__)
            if action is Visitor.upload:
                for_the_draft = EVERYTHING if saved_waited else set()
            is_reading = draft is not None and not draft.is_tried
            for_the_draft = for_the_draft | meant if is_reading else for_the_draft
            adopted = draft.source if is_reading and settled(space).draft is None else None
            for key, earlier in before.items():
                if key == adopted:
                    lost = unannounced(earlier, space.sources[key], for_the_draft)
                else:
                    own = meant if key == space.shown and not is_reading else set()
                    lost = {name for name, value in on_show(space.sources[key]).items() if value != earlier[name]} - own
                assert lost == set(), (seed, trail)
            assert space.model.estimate.auc == pytest.approx(true_auc(space.source)), (seed, trail)
            for_the_draft = for_the_draft if space.draft else set()
            seen.update(adopted=bool(adopted), waiting=bool(space.draft), notes=bool(space.reading.request.notes))
    assert min(seen[kind] for kind in ("adopted", "waiting", "notes")) > 30
