"""Runs dispatch.cl in three dimensions, and compares what it writes with what it should."""

import itertools
import struct
import subprocess
import sys
from pathlib import Path

source, folder, processors = sys.argv[1], Path(sys.argv[2]), sys.argv[3].split(",")
GRID, GROUP = (10, 12, 6), (5, 6, 3)
COUNT = GRID[0] * GRID[1] * GRID[2]


def expected_row(index):
    ids = index % GRID[0], index // GRID[0] % GRID[1], index // GRID[0] // GRID[1]
    x, y, z = (at // size * size + size - 1 - at % size for at, size in zip(ids, GROUP))
    return (x + GRID[0] * (y + GRID[1] * z), -7 + 3 * 1000, 14 if index % 3 == 2 else 7,
            2 * (index % 4 + 1, index, 7)[index % 3], (2, 3, 5, 7, 11, 13, 17, 19)[index % 8])


def run(*command):
    subprocess.run(list(map(str, command)), check=True, cwd=folder)


folder.mkdir(exist_ok=True)
(folder / "bias").write_bytes(struct.pack("<h", -7))
(folder / "scale").write_bytes(struct.pack("<b7xq", 3, 1000))
verdicts = []
for processor in processors:
    run("clang-22", "-cl-std=CL2.0", "-target", "amdgcn-amd-amdhsa", f"-mcpu={processor}", "-nogpulib", "-O2", "-S",
        "-emit-llvm", "-Xclang", "-mcode-object-version=5", source, "-o", "k.ll")
    for compiler, name in itertools.product((["gisel-opt", "--emit=obj"], ["llc", "-filetype=obj"]), ("k.o", "k.so")):
        run(*compiler, "k.ll", f"-mcpu={processor}", "-o", "k.o")
        run("ld.lld", "-shared", "k.o", "-o", "k.so")
        run("gisel-run", name, "k", ",".join(map(str, GRID)), ",".join(map(str, GROUP)), f"out:{24 * COUNT}:out",
            "value:bias", "value:scale", "local:360")
        rows = list(struct.iter_unpack("<6i", (folder / "out").read_bytes()))
        verdicts.append([row[:5] for row in rows] == list(map(expected_row, range(COUNT)))
                        and sorted(row[5] for row in rows) == list(range(100, 100 + COUNT)))
        if not verdicts[-1]:
            print(f"wrong: {compiler[0]} {processor} {name}")
print(f"{sum(verdicts)} of {len(verdicts)} objects are right")
