"""Prints the time of four rates for each group with Fairlearn's MetricFrame, from a data frame on."""

import sys
import time

import pandas as pd
from fairlearn.metrics import MetricFrame, false_positive_rate, selection_rate, true_positive_rate
from sklearn.metrics import precision_score

rows = pd.read_parquet(sys.argv[1])
start = time.perf_counter()
rates = {
    "flagged": selection_rate,
    "recall": true_positive_rate,
    "fpr": false_positive_rate,
    "precision": precision_score,
}
MetricFrame(metrics=rates, y_true=rows["label"], y_pred=rows["score"] >= 0.5, sensitive_features=rows["region"])
print(time.perf_counter() - start)
