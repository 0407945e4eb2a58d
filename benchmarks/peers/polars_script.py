import sys

import polars as pl
from rapidstats import metrics

is_weighted = "--weight" in sys.argv
rows = pl.read_csv(sys.argv[1], columns=["label", "score", *["weight"] * is_weighted])
labels, scores, weights = rows["label"], rows["score"], rows["weight"] if is_weighted else None
print(metrics.roc_auc(labels, scores, weights))
print(metrics.confusion_matrix(labels, scores >= 0.5, sample_weight=weights))
