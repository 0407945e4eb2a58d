"""`python -m benchmarks [PART...]` prints the tables of docs/performance.md."""

import sys
from importlib import import_module

PARTS = "api", "analyses", "command", "limits", "browser", "sharing", "saving", "hosting", "cluster"

for part in sys.argv[1:] or PARTS:
    import_module(f"benchmarks.{part}").run()
