"""contains.py OLD NEW: checks that NEW has each value of the report OLD, in its place."""

import json
import math
import sys
from pathlib import Path


def check(old, new, place):
    if isinstance(old, dict):
        for key in old.keys() - {"definitions"}:
            check(old[key], new[key], f"{place}.{key}")
    elif isinstance(old, list):
        for index, pair in enumerate(zip(old, new, strict=True)):
            check(*pair, f"{place}[{index}]")
    # What is computed from the samples sees them rounded.
    elif old != new and not (isinstance(old, float) and math.isclose(old, new, rel_tol=1e-2, abs_tol=1e-4)):
        sys.exit(f"error: {place} was {old}, and is {new}")


check(*(json.loads(Path(path).read_text()) for path in sys.argv[1:]), "report")
