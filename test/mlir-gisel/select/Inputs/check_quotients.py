"""check_quotients.py OBJECT: executes the kernel of divisions.ll, and compares it with exact quotients."""

import math
import random
import struct
import subprocess
import sys

LARGEST = (2 - 2**-23) * 2**127
EDGES = [0, 1, 3, 0x007FFFFF, 0x00800000, 0x00800001, 0x3F7FFFFF, 0x3F800000, 0x3F800001, 0x40400000, 0x7E800001,
         0x7F000000, 0x7F7FFFFF, 0x7F800000, 0x7FC00000, 0xBFC00000]


def divide(x, y):
    if y:
        return x / y
    return math.nan if not x or math.isnan(x) else math.copysign(math.inf, x) * math.copysign(1, y)


def is_within(units, got, exact):
    if not math.isfinite(exact) or not exact:
        return repr(got) == repr(exact)
    unit = 2.0 ** max(math.frexp(exact)[1] - 24, -149)
    if math.isinf(got):
        return got * exact > 0 and abs(exact) + units * unit > LARGEST
    return abs(got - exact) <= units * unit


generator = random.Random(1)
words = [word for x in EDGES for y in EDGES for word in (x, y)] + [generator.getrandbits(32) for _ in range(16384)]
operands = struct.pack(f"{len(words)}I", *words)
count = len(words) // 2
results = subprocess.run(["gisel-run", sys.argv[1], "k", str(count), "32", "in:-", f"out:{12 * count}:-"],
                         input=operands, stdout=subprocess.PIPE, check=True).stdout
for (x, y), (relaxed, third, exact) in zip(struct.iter_unpack("2f", operands), struct.iter_unpack("3f", results),
                                           strict=True):
    if not (is_within(2.5, relaxed, divide(x, y)) and is_within(2.5, third, x / 3)
            and is_within(0.5, exact, divide(x, y))):
        sys.exit(f"error: {x} and {y} give {relaxed}, {third} and {exact}")
