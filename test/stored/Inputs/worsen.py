"""worsen.py REPORT: prints the stored report with each kind of regression."""

import json
import sys
from pathlib import Path

report = json.loads(Path(sys.argv[1]).read_text())
add, bfloat, two = report["groups"][0]["files"]
add["results"]["ours"]["verdict"] = "wrong"
bfloat["results"]["ours"] = {"outcome": "timeout", "stage": "legalizer", "message": ""}
two["functions"][0]["results"]["ours"]["final_instructions"] += 1
two["results"]["ours"]["total_ms"]["samples"] = [9000, 9001, 9002]
json.dump(report, sys.stdout)
