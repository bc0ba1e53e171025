"""Computes the ratios of a JSON report again from its results, and prints those that agree."""

import json
import math
import statistics
import sys

POOLS = {"peak_mib": max, "vgprs": max, "sgprs": max, "occupancy": min}


def value(figure):
    if not isinstance(figure, dict):
        return figure
    samples = figure["samples"]
    assert len(samples) == int(report["settings"]["repeats"])
    assert math.isclose(figure["median"], statistics.median(samples), abs_tol=1e-5)
    assert math.isclose(figure["spread"], max(samples) - min(samples), abs_tol=1e-5)
    return figure["median"]


def check(title, ratios, subjects, peer):
    both = [(each["results"]["ours"], each["results"][peer]) for each in subjects]
    both = [pair for pair in both if all(result["outcome"] == "compiled" for result in pair)]
    assert (ratios.pop("count"), ratios.pop("both_compile")) == (len(subjects), len(both))
    for key, ratio in ratios.items():
        pairs = [(value(a[key]), value(b[key])) for a, b in both if key in a and key in b]
        ours, theirs = map(POOLS.get(key, sum), zip(*pairs))
        quotients = [a / b for a, b in pairs if a and b]
        assert ratio["pairs"] == len(pairs)
        assert ratio["ours_worse"] == sum(a < b if key == "occupancy" else a > b for a, b in pairs)
        assert math.isclose(ratio["pooled"] or 0, theirs and ours / theirs, rel_tol=1e-3)
        assert math.isclose(ratio["geomean"] or 1, statistics.geometric_mean(quotients or [1]), rel_tol=1e-3)
    print(peer, title, len(both), *ratios)


with open(sys.argv[1], encoding="utf-8") as file:
    report = json.load(file)
print(report["format"], report["version"])
for group in report["groups"]:
    files = group["files"]
    for peer, ratios in group["ratios"].items():
        check("files", ratios["files"], files, peer)
        check("functions", ratios["functions"], [each for file in files for each in file["functions"]], peer)
        for family, own in ratios["families"].items():
            check(family, own, [file for file in files if file["family"] == family], peer)
