import sys

import polars as pl
import rapidstats

rows = pl.read_csv(sys.argv[1])
amounts = [rows[name] for name in ("count", "weight") if f"--{name}" in sys.argv]
weights = amounts[0] * amounts[1] if len(amounts) > 1 else next(iter(amounts), None)
print(rapidstats.Bootstrap(iterations=2000, seed=1).roc_auc(rows["label"], rows["score"], sample_weight=weights))
