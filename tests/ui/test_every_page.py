"""Every page, folded section and download, for every demo and language, with optional settings set and left empty."""

from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from rocauc_core.demos import demos
from rocauc_core.i18n import LANGUAGES
from rocauc_core.metrics import resampling
from rocauc_core.store import links
from rocauc_core.ui import controls, saving

ROOT = Path(__file__).parents[2]
PAGES = sorted((ROOT / "pages").glob("*.py"))
FILES = {
    "review.html",
    "review.xlsx",
    "review.json",
    "settings.json",
    "mailing_list.xlsx",
    "mailing_list.csv",
    "tp.csv",
}
# Whole numbers on purpose: a settings file gives them as int, and a field as float.
CAMPAIGN = {"cost_per_item": 80, "value_per_response": 1000}
SETTINGS = {
    "empty": {},
    "halves": {"cost_fp": 1, "cost_per_item": 80, "budget": 500, "mailed": 0},
    "no budget": CAMPAIGN,
    "everything": CAMPAIGN
    | {"fixed_cost": 50, "budget": 400, "list_size": 1000, "mailed": 3, "cost_fp": 1, "cost_fn": 5, "prevalence": 0.02}
    | {"constraints": {"min_recall": 0.9, "min_precision": 1, "min_specificity": 0, "max_flagged": 2}}
    | {"max_fpr": 0.3, "bootstrap": True},
}


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("demo", demos())
def test_nothing_raises(demo, language, monkeypatch):
    section = controls.section
    monkeypatch.setattr(controls, "section", lambda label, key, **_options: section(label, key, is_open=True))
    app = AppTest.from_file(ROOT / "tests/entry.py", default_timeout=120).run()
    tab = app.session_state["session"]
    space, built = tab.workspace, set()
    space.show(demo)
    space.speak(language)
    monkeypatch.setattr(resampling, "default_replicates", lambda _ranking: 40)
    start = vars(space.review.settings)
    for name, settings in SETTINGS.items():
        segment = space.review.dataset.table.columns[-1] if name == "everything" else None
        space.change(**start | settings | {"segment": segment})
        if name == "no budget":
            holder = tab.visit.visitor.holder
            links.create(holder, saving.save(space, holder, demo).id, "report")
        for page in PAGES:
            if page.stem in ("data", "learn") and name not in ("empty", "everything"):
                continue
            tab.visit.downloads.requested.update(FILES)
            app.switch_page(page).run()
            assert (list(app.exception), list(app.error)) == ([], []), (name, page.stem)
            for download in tab.visit.downloads.all:
                download.wait(120)
                assert download.content, (name, download.name, download.failure)
                built.add(download.name)
            tab.visit.downloads.clear()
    assert built == FILES
