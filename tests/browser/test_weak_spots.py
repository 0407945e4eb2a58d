"""The Weak spots page."""

import pandas as pd
from playwright.sync_api import expect

from tests.displayed.reading import reads_as
from tests.displayed.test_weak_spots import PLACE, calls, is_weak
from tests.samples import HOSTILE


def test_a_spot_opens_and_the_groups_sort_and_follow_the_drag(visit, write, tmp_path):
    app, frame = visit(), calls().replace({"area": {"west": HOSTILE}})
    app.upload(write(frame.to_csv(index=False)))
    app.go("weak-spots")
    expect(app.main).to_contain_text(PLACE)
    app.toggle("Its curve and its rows")
    rows = pd.read_csv(app.download("Download these rows", tmp_path))
    assert rows.customer_id.tolist() == frame.customer_id[is_weak(frame)].tolist()

    app.choose("Break down by", "area")
    table = app.main.locator(".rocauc-table.live")
    for _click in range(2):
        table.get_by_role("button", name="False positive rate").click()
    with app.rerun():
        app.drag(0.7)
        threshold = float(app.field("value").inner_text())
        cells = table.locator("tbody tr").first.locator("td").all_inner_texts()
        north = frame[(frame.area == "north") & (frame.label == 0)]
        assert threshold != 0.5 and cells[0] == "north"
        assert reads_as(cells[3].split("\n")[0], (north.score >= threshold).mean())
        app.page.mouse.up()
    expect(table.locator("tbody td").first).to_have_text("north")  # the order outlasts the rerun
    expect(table).to_contain_text(HOSTILE)
