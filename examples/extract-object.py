#!/usr/bin/env python3
"""Copies the first object of a gpu.binary from MLIR text on standard input to standard output."""

import re
import sys

match = re.search(rb'\b(?:bin|assembly|offload) = "((?:[^"\\]|\\.)*)">', sys.stdin.buffer.read())
if not match:
    sys.exit("error: the input holds no gpu.binary")
sys.stdout.buffer.write(re.sub(rb"\\([0-9A-F]{2}|\\)",
                               lambda escape: b"\\" if escape[1] == b"\\" else bytes([int(escape[1], 16)]), match[1]))
