import sys

import pandas as pd
from sklearn.metrics import auc, roc_curve

columns = ["label", "score", *["weight"] * ("--weight" in sys.argv)]
rows = pd.read_csv(sys.argv[1], usecols=columns, engine="pyarrow")
labels, scores, weights = rows["label"], rows["score"], rows.get("weight")
fpr, tpr, thresholds = roc_curve(labels, scores, sample_weight=weights)
at_half = (thresholds >= 0.5).sum() - 1
print(auc(fpr, tpr), tpr[at_half], fpr[at_half])
