"""Prints the time of NannyML's monthly AUCs, without its import and the reading of the file."""

import os
import sys
import time

os.environ["NML_DISABLE_USAGE_LOGGING"] = "1"

import nannyml
import pandas as pd

rows = pd.read_parquet(sys.argv[1])
start = time.perf_counter()
calculator = nannyml.PerformanceCalculator(
    metrics=["roc_auc"],
    y_true="label",
    y_pred_proba="score",
    timestamp_column_name="date",
    problem_type="classification_binary",
    chunk_period="M",
)
calculator.fit(rows[rows.date < "2025-04"].copy()).calculate(rows)
print(time.perf_counter() - start)
