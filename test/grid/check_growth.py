#!/usr/bin/env python3
"""Each shape of SPIR-V is right at a small size, and its output and its time grow about as its size does."""

from __future__ import annotations

import os
import struct
import sys
import tempfile
from pathlib import Path

from checks import Failure, execute
from shader_shapes import SHAPES, Shape
from targets import TARGETS

# A size that the drivers run quickly, and one to grow from.
SIZES = {"call_tree": (11, 30), "table_selects": (12, 100), "lanes": (70, 210), "product": (600, 3200),
         "remainder": (600, 3200)}
USUAL = (40, 100)


def compile_shape(shape: Shape, folder: Path) -> Path:
    source, binary = folder / "k.ll", folder / "k.spv"
    source.write_text(shape.module())
    execute("gisel-opt", source, "--emit=obj", "-o", binary)
    return binary


def time_shape(shape: Shape, folder: Path) -> float:
    start = sum(os.times()[2:4])
    compile_shape(shape, folder)
    return sum(os.times()[2:4]) - start


def check(name: str, folder: Path) -> None:
    small, large = SIZES.get(name, USUAL)
    shape = SHAPES[name](small)
    target, binary = TARGETS[shape.target], compile_shape(shape, folder)
    execute("spirv-val", *(["--target-env", "vulkan1.3"] if target.is_shader else []), binary)
    count, operands, result = target.invocations, folder / "in", folder / "out"
    operands.write_bytes(struct.pack(f"<{count}I", *range(count)))
    execute(target.host, binary, "k", str(count), str(count if target.is_shader else 1), f"in:{operands}",
            f"out:{4 * count}:{result}")
    if result.read_bytes() != struct.pack(f"<{count}I", *map(shape.result, range(count))):
        raise Failure("wrong result")
    before, after = (compile_shape(SHAPES[name](size), folder).stat().st_size for size in (large, 10 * large))
    if after > 15 * before:
        raise Failure(f"{before} bytes grow to {after}")
    # Quadratic time would be a hundred times as long. The clock counts hundredths of a second.
    short, long = (time_shape(SHAPES[name](size), folder) for size in (1000, 10000))
    if long > 40 * max(short, 0.05):
        raise Failure(f"{short:.2f} seconds grow to {long:.2f}")


def main() -> int:
    status = 0
    for name in sys.argv[1:] or SHAPES:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                check(name, Path(scratch))
            except Failure as failure:
                print(f"{name}: {failure}")
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
