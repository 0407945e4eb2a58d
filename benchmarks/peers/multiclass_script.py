import sys

import pandas as pd
from sklearn.metrics import roc_auc_score

rows = pd.read_parquet(sys.argv[1])
labels = rows.pop("label")
print(roc_auc_score(labels, rows, multi_class="ovr"), roc_auc_score(labels, rows, multi_class="ovo"))
