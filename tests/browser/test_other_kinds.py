"""Several classes, and a campaign with a control group."""

import pandas as pd
from playwright.sync_api import expect

from tests.displayed.test_classes import CODES, LABELS, SCORES, columns
from tests.displayed.test_control import experiment
from tests.samples import csv_of, matrix


def test_classes_open_on_their_overview_and_a_control_group_is_asked_about(visit, write, tmp_path):
    app = visit()
    app.upload(write(csv_of(label=LABELS, **columns())))
    expect(app.main).to_contain_text("The mean AUC of 4 classes")
    app.choose("Review one class", "owl")
    expect(app.main).to_contain_text("“label” is “owl”")
    app.type("Exact threshold", 0.3)
    assert app.matrix() == matrix(CODES == 2, SCORES[:, 2], 0.3)

    app.upload(write(experiment().to_csv(index=False)))
    expect(app.sidebar).not_to_contain_text("Classes")
    app.go("gain")
    app.click("Yes, some were held out")
    expect(app.field("sentence")).to_contain_text("extra responses")
    app.toggle("Make the mailing list")
    app.type("Hold out as a control", 10)
    to_mail, held_out = (
        pd.read_csv(app.download("the list (CSV)", tmp_path)),
        pd.read_excel(app.download("control group (do", tmp_path), engine="calamine"),
    )
    assert (len(to_mail), len(held_out)) == (5400, 600)
    assert set(to_mail.id).isdisjoint(held_out.id.astype(int))
