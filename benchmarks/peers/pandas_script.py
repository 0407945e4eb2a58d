import sys

import pandas as pd
from sklearn.metrics import confusion_matrix, roc_auc_score, roc_curve

rows = pd.read_csv(sys.argv[1])
labels, scores, weights = rows["label"], rows["score"], rows["weight"] if "--weight" in sys.argv else None
print(roc_auc_score(labels, scores, sample_weight=weights))
print(len(roc_curve(labels, scores, sample_weight=weights)[0]))
print(confusion_matrix(labels, scores >= 0.5, sample_weight=weights))
