"""`python -m benchmarks [PART...]` prints the tables of docs/performance.md."""

import sys
from importlib import import_module

for part in sys.argv[1:] or ("api", "analyses", "command", "limits", "browser", "saving", "hosting", "cluster"):
    import_module(f"benchmarks.{part}").run()
