"""A sheet at its limit, and how soon files beyond the limits are refused."""

import gzip

import numpy as np
import polars as pl
import xlsxwriter

from benchmarks import data
from benchmarks.measure import process, row, table
from rocauc_core.ingest.limits import MB
from tests.browser.driver import ROCAUC


def run() -> None:
    table("At and beyond the limits", "File", "rocauc report")
    data.FOLDER.mkdir(exist_ok=True)
    sheet = data.FOLDER / "full.xlsx"
    if not sheet.exists():
        rows = data.rows(999_999)
        with xlsxwriter.Workbook(sheet, {"constant_memory": True}) as book:
            cells = book.add_worksheet()
            cells.write_row(0, 0, [*rows.columns, *"abcde"])
            for number, values in enumerate(rows.iter_rows(), 1):
                cells.write_row(number, 0, [*values, *range(20, 25)])
    row("A sheet of 10,000,000 cells: read", process(ROCAUC, "report", sheet, "--label", "label"))
    wide = data.FOLDER / "wide.csv"
    sparse = np.random.default_rng(0).random((20_000, 1500)) < 0.01
    data.rows(20_000).select("label", "score").hstack(pl.DataFrame(sparse.astype(np.int8))).write_csv(wide)
    row("1,500 columns, suggested", process(ROCAUC, "report", wide))
    row("1,500 columns, named", process(ROCAUC, "report", wide, "--label", "label", "--score", "score"))
    too_much = {
        "One line of 100 MB": b"a" * 100 * MB,
        "50,000 columns": (b"1," * 50_000 + b"\n") * 20,
        "A gzip of 60 million rows": gzip.compress(b"1,0.5\n" * 10**6) * 60,
        "A gzip of 5 GB": gzip.compress(b"0" * 64 * MB) * 80,
    }
    for name, content in too_much.items():
        (path := data.FOLDER / "refused").write_bytes(content)
        row(f"{name}: refused", process(ROCAUC, "report", path, status=2))
