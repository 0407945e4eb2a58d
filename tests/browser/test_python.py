import subprocess
import sys
from select import select

import pandas as pd
import pytest
from playwright.sync_api import expect

from rocauc_core import evaluate
from tests.samples import HOSTILE, matrix, scored


def test_two_reviews_in_a_notebook_have_a_slider_each(visit, write):
    samples = [scored(seed, 200)[:2] for seed in (3, 4)]
    cells = "".join(evaluate(label=labels, score={HOSTILE: scores})._repr_html_() for labels, scores in samples)
    notebook = visit(write(f'<meta charset="utf-8">{cells}', "notebook.html").as_uri())
    frames = notebook.page.frames[1:]
    frames[0].get_by_role("slider").fill("7")
    expect(frames[0].locator('[data-field="value"]')).not_to_have_text("0.5")
    expect(frames[1].locator('[data-field="value"]')).to_have_text("0.5")
    for frame, (labels, scores) in zip(frames, samples, strict=True):
        threshold, *shown = (
            float(frame.locator(f'[data-field="{name}"]').inner_text()) for name in ("value", "tp", "fp", "tn", "fn")
        )
        assert tuple(shown) == matrix(labels, scores, threshold)
        frame.wait_for_function("document.documentElement.scrollHeight <= innerHeight + 1")


def test_open_shows_the_data_with_its_choices_only_by_its_link(visit):
    labels, scores, _counts = scored(3, 200)
    app = evaluate(pd.DataFrame({"a": ~labels, "b": scores}), label="a", score="b", positive=False, threshold=0.3).open(
        browser=False
    )
    try:
        owner = visit(app.url)
        assert owner.matrix() == matrix(labels, scores, 0.3)
        guesser = visit(app.url[:-3])
        expect(guesser.main).to_contain_text("This link does not work")
        expect(guesser.page.get_by_role("slider")).to_have_count(0)
        for each in (owner, guesser):
            each.page.goto("about:blank")
    finally:
        app.stop()


def test_a_script_waits_for_its_app_and_the_app_does_not_outlive_it():
    code = "from rocauc_core import evaluate; evaluate(label=[0, 1], score=[.1, .9]).open(browser=False)"
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE, text=True) as script:
        assert any("Ctrl+C stops it" in line for line in script.stderr)
        with pytest.raises(subprocess.TimeoutExpired):
            script.wait(0.3)
        script.kill()
        script.wait()
        # The server shares this pipe, which ends when it has gone.
        assert select([script.stderr], [], [], 60)[0] and script.stderr.read() == ""
