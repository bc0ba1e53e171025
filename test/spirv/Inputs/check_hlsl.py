"""check_hlsl.py NAME MODULE: runs one of the shaders in hlsl/, and compares with what its source means."""

import random
import struct
import subprocess
import sys
from pathlib import Path

INVOCATIONS, GROUP = 16, 8
pick = random.Random(0)


def numbers(count):
    """Small enough that no sum or product rounds."""
    return [pick.randint(-64, 64) / 4 for _ in range(count)]


def floats(values):
    return struct.pack(f"<{len(values)}f", *values)


def add():
    a, b = numbers(INVOCATIONS), numbers(INVOCATIONS)
    return [floats(a), floats(b)], [x + y for x, y in zip(a, b)]


def matrix():
    a = numbers(16 * INVOCATIONS)
    return [floats(a)], [x + x for x in a]


def struct_and_barrier():
    items = [(numbers(4), i * 3 % 8) for i in range(INVOCATIONS)]
    sums = [sum(x * y for other, _ in items[:min(n, 5)] for x, y in zip(v, other)) for v, n in items]
    return [b"".join(struct.pack("<4fI", *v, n) for v, n in items)], [sums[i ^ 7] for i in range(INVOCATIONS)]


name, module = sys.argv[1:]
inputs, expected = {"add": add, "matrix": matrix, "struct-and-barrier": struct_and_barrier}[name]()
for number, data in enumerate(inputs):
    Path(f"{module}.{number}").write_bytes(data)
subprocess.run(["gisel-run-vulkan", module, "main", str(INVOCATIONS), str(GROUP),
                *(f"in:{module}.{number}" for number in range(len(inputs))),
                f"out:{4 * len(expected)}:{module}.out"], check=True)
actual = list(struct.unpack(f"<{len(expected)}f", Path(f"{module}.out").read_bytes()))
sys.exit(0 if actual == expected else f"{name} gives {actual}, not {expected}")
