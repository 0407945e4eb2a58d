"""The command, as a whole process, against the scripts that it replaces."""

import sys
from pathlib import Path

from benchmarks import data
from benchmarks.measure import process, ratio, row, table
from tests.browser.driver import ROCAUC

PEERS = Path(__file__).with_name("peers")


def run() -> None:
    for part in (from_csv, bootstrap, several_classes, several_models, formats, others):
        part()


def from_csv() -> None:
    peers = "pandas + scikit-learn", "Ratio", "Polars + rapidstats", "Ratio"
    table("CSV to result", "Rows", "Shape", "rocauc report", *peers)
    for size in data.SIZES:
        for shape in data.SHAPES if size > 1000 else data.SHAPES[:1]:
            arguments = [data.csv(size, shape), *shape.options]
            ours = process(ROCAUC, "report", *arguments)
            runs = [process(sys.executable, PEERS / f"{name}_script.py", *arguments) for name in ("pandas", "polars")]
            row(size, shape.name, ours, *(cell for peer in runs for cell in (peer, ratio(peer.seconds, ours.seconds))))


def bootstrap() -> None:
    table("`report --bootstrap` on 100,000 rows", "Shape", "rocauc", "rapidstats, 2,000 AUCs", "Ratio")
    for shape in (*data.SHAPES, data.COUNTED):
        arguments = [data.csv(100_000, shape), *shape.options]
        ours = process(ROCAUC, "report", *arguments, "--bootstrap")
        theirs = process(sys.executable, PEERS / "bootstrap_script.py", *arguments)
        row(shape.name, ours, theirs, ratio(theirs.seconds, ours.seconds))


def several_classes() -> None:
    table("Ten classes in a Parquet file of 1,000,000 rows", "Format", "rocauc report", "scikit-learn", "Ratio")
    path = data.classes(1_000_000, 10)
    theirs = process(sys.executable, PEERS / "multiclass_script.py", path)
    for kind in ("text", "json", "html"):
        ours = process(ROCAUC, "report", path, "--format", kind)
        row(kind, ours, theirs, ratio(theirs.seconds, ours.seconds))


def several_models() -> None:
    table("Several models in a CSV of 1,000,000 rows", "Two", "Twelve", "Times as long")
    two, twelve = (process(ROCAUC, "report", data.models(1_000_000, count)) for count in (2, 12))
    row(two, twelve, ratio(twelve.seconds, two.seconds))


def formats() -> None:
    table("Formats at 10,000,000 rows", "Format", "rocauc report", "Times as long as text")
    runs = {kind: process(ROCAUC, "report", data.csv(10**7), "--format", kind) for kind in ("text", "html", "xlsx")}
    for kind, each in runs.items():
        row(kind, each, ratio(each.seconds, runs["text"].seconds))


def others() -> None:
    table("Other commands", "Command", *(f"{size:,} rows" for size in data.SIZES))
    costs = "--cost-per-item 1 --value-per-response 20"
    lines = {
        "Parts and 24 months": "report --split part --date day",
        "Subjects of four rows": "report --subject person",
        "The same with `--bootstrap`": "report --subject person --bootstrap",
        "Weak spots, and groups by an amount": "report --weak-spots --segment spend",
        "A control group and a campaign": f"report --treatment arm {costs}",
    }
    off = "--split= --date= --subject= --treatment= --label label --score score"
    for name, line in lines.items():
        command, *options = line.split()
        row(name, *(process(ROCAUC, command, data.customers(size), *off.split(), *options) for size in data.SIZES))
    for kind in ("csv", "xlsx"):
        target = data.FOLDER / f"list.{kind}"
        runs = (process(ROCAUC, "select", data.csv(size), "--top", size // 20, "-o", target) for size in data.SIZES)
        row(f"List of the top 5% as {kind}", *runs)
