"""The command, as a whole process, against the scripts that it replaces."""

import sys
from pathlib import Path

from benchmarks import data
from benchmarks.measure import process, ratio, row, table
from tests.browser.driver import ROCAUC

PEERS = Path(__file__).with_name("peers")


def run() -> None:
    table(
        "CSV to result, whole process",
        "Rows",
        "Shape",
        "rocauc report",
        "pandas + scikit-learn",
        "Ratio",
        "Polars + rapidstats",
        "Ratio",
    )
    for size in data.SIZES:
        for shape in data.SHAPES:
            arguments = [data.csv(size, shape), *["--weight", "weight"] * shape.is_weighted]
            ours = process(ROCAUC, "report", *arguments)
            peers = [
                process(sys.executable, PEERS / script, *arguments)
                for script in ("pandas_script.py", "polars_script.py")
            ]
            row(size, shape.name, ours, *(cell for peer in peers for cell in (peer, ratio(peer.seconds, ours.seconds))))

    several_classes()
    table("Other commands, balanced and continuous", "Command", *(f"{size:,} rows" for size in data.SIZES))
    features = {
        "Two models, segments, costs and a campaign": "report --score score --score other --segment region "
        "--cost-fp 1 --cost-fn 5 --cost-per-item 80 --value-per-response 200",
        "HTML report": "report --format html",
        "Workbook": "report --format xlsx",
        "Bootstrap of the curve and three cut-offs": "report --bootstrap",
    }
    for name, line in features.items():
        row(name, *(process(ROCAUC, *line.split(), data.csv(size)) for size in data.SIZES))
    for kind in ("csv", "xlsx"):
        target = data.FOLDER / f"list.{kind}"
        runs = (process(ROCAUC, "select", data.csv(size), "--top", size // 20, "-o", target) for size in data.SIZES)
        row(f"List of the top 5% as {kind}", *runs)


def several_classes() -> None:
    table(
        "Parquet of 1,000,000 rows and ten classes, whole process", "Format", "rocauc report", "scikit-learn", "Ratio"
    )
    path = data.classes(1_000_000, 10)
    theirs = process(sys.executable, PEERS / "multiclass_script.py", path)
    for kind in ("text", "json", "html"):
        ours = process(ROCAUC, "report", path, "--format", kind)
        row(kind, ours, theirs, ratio(theirs.seconds, ours.seconds))
