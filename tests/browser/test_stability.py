"""The Stability page."""

import numpy as np
from playwright.sync_api import expect

from tests.samples import csv_of, scored


def test_dates_are_asked_about_and_the_choices_survive_a_reload(visit, write):
    app, (labels, scores, _counts) = visit(), scored(2, 1200)
    expect(app.sidebar).not_to_contain_text("Stability")
    days = [f"{day % 12 + 1:02}/0{day % 3 + 4}/2024" for day in range(1200)]
    app.upload(write(csv_of(label=labels, score=scores, date=days, split=np.repeat(["train", "test"], 600))))
    expect(app.main).to_contain_text("600 cases")
    app.go("stability")
    app.click("Day, month, year")
    expect(app.main).to_contain_text("2024-04")
    app.toggle("Quarter")
    app.choose("The review is about", "train")
    app.reload()
    expect(app.main).to_contain_text("2024-Q2")
    expect(app.main).to_contain_text("The review is about “train”")
