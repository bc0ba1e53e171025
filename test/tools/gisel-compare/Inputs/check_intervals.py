"""check_intervals.py REPORT: computes the intervals of a report with two repeats again."""

import json
import math
import statistics
import sys
from pathlib import Path

# With one degree of freedom, Student's distribution is Cauchy's.
FACTOR = math.tan(math.pi * 0.475)


def interval(samples):
    margin = FACTOR * statistics.stdev(samples) / math.sqrt(2)
    return statistics.mean(samples) - margin, statistics.mean(samples) + margin


def check(found, wanted):
    for a, b in zip(found, wanted, strict=True):
        assert math.isclose(a, b, rel_tol=1e-3, abs_tol=0.05), (a, b)


for group in json.loads(Path(sys.argv[1]).read_text())["groups"]:
    times = [[file["results"][side]["wall_ms"] for side in ("ours", "selectiondag")] for file in group["files"]]
    for ours, _ in times:
        check(ours["interval"], [max(end, 0) for end in interval(ours["samples"])])
    logs = [statistics.mean(math.log(ours["samples"][k] / theirs["samples"][k]) for ours, theirs in times)
            for k in (0, 1)]
    check(group["ratios"]["selectiondag"]["files"]["wall_ms"]["interval"], map(math.exp, interval(logs)))
