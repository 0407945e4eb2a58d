"""Prints the time of sliceline's search of columns and their pairs, from a data frame on."""

import sys
import time

import numpy as np
import pandas as pd
from sliceline.slicefinder import Slicefinder

rows = pd.read_parquet(sys.argv[1])
start = time.perf_counter()
labels, scores = rows.pop("label"), rows.pop("score")
for name in rows:
    is_amount = rows[name].dtype.kind in "if"
    rows[name] = pd.factorize(pd.qcut(rows[name], 5, duplicates="drop") if is_amount else rows[name])[0]
losses = -np.log(np.where(labels, scores, 1 - scores))
Slicefinder(alpha=0.95, k=5, max_l=2, min_sup=100, verbose=False).fit(rows, losses)
print(time.perf_counter() - start)
