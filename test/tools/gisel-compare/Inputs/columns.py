"""Prints the named columns of a CSV report: columns.py FILE COLUMN..."""

import csv
import sys

with open(sys.argv[1], newline="", encoding="utf-8") as report:
    for row in csv.DictReader(report, strict=True):
        print("|".join(row[column] for column in sys.argv[2:]) + "|")
