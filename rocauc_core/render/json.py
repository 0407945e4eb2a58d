"""Records as JSON. docs/command-line.md lists the names."""

import json
import math
import re
from typing import Any

import msgspec
import numpy as np

from rocauc_core.blocks import Record

# Written without a decimal point where they are whole.
_TALLIES = {"n", "positives", "population", "tp", "fp", "fn", "tn", "flagged", "mailed"}


def plain(value: Any, key: str = "") -> Any:
    """NumPy's numbers as Python's, and whatever is undefined as None."""
    if isinstance(value, dict):
        return {name: plain(item, name) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    value = value.item() if isinstance(value, np.generic | np.ndarray) else value
    if not isinstance(value, float):
        return value
    return None if not math.isfinite(value) else int(value) if key in _TALLIES and value.is_integer() else value


def packed(spec: object) -> bytes:
    """For a page's script, where charts make it long."""
    return msgspec.json.encode(spec, enc_hook=lambda value: str(value) if isinstance(value, str) else value.tolist())


def as_json(record: Record) -> bytes:
    text = json.dumps(plain(record), ensure_ascii=False, indent=2, allow_nan=False) + "\n"
    # JSON need not escape these control codes, but a terminal would obey them.
    return re.sub(r"[\x7f-\x9f]", lambda code: f"\\u{ord(code[0]):04x}", text).encode()
