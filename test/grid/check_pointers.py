#!/usr/bin/env python3
"""Compiles random C programs with pointers to SPIR-V. Each must be valid, and give the host's words."""

from __future__ import annotations

import argparse
import ctypes
import os
import random
import re
import struct
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import drivers
from checks import Failure, execute
from frames import BUFFER, entry
from model import POINTER
from pointers import PRELUDE, Program
from targets import TARGETS, Target

BATCH = 10
LEVELS = "012s3"


def kernel(target: Target, seeds: Sequence[int]) -> str:
    """Each invocation reads two words, and writes one for each program."""
    def address(name: str, buffer: str, index: str) -> str:
        return (f"%{name}.index = {index}\n%{name} = " + (
            f"call ptr addrspace(11) @llvm.spv.resource.getpointer({BUFFER} {buffer}, i32 %{name}.index)"
            if target.is_shader else f"getelementptr i32, {POINTER} {buffer}, i32 %{name}.index"))

    pointer = "ptr addrspace(11)" if target.is_shader else POINTER
    lines = [address("x.at", "%in", "add i32 %id, 0"), f"%x = load i32, {pointer} %x.at",
             address("y.at", "%in", f"add i32 %id, {target.invocations}"), f"%y = load i32, {pointer} %y.at"]
    for number, seed in enumerate(seeds):
        lines += [address(f"at{seed}", "%out", f"add i32 %id, {number * target.invocations}"),
                  f"%r{seed} = call spir_func i32 @p{seed}(i32 %x, i32 %y)", f"store i32 %r{seed}, {pointer} %at{seed}"]
    return entry(target) + "\n".join([*lines, "ret void", "}", ""])


def check(target: Target, seeds: Sequence[int], folder: Path) -> None:
    stem = folder / f"pointers-{seeds[0]}-{len(seeds)}"
    source, module, binary, operands, result = (stem.with_suffix(f".{kind}") for kind in "c ll spv in out".split())
    source.write_text(PRELUDE + "".join(Program(seed).text() for seed in seeds))
    words = [random.Random(n).getrandbits(32) for n in range(2 * target.invocations)]
    operands.write_bytes(struct.pack(f"<{len(words)}I", *words))
    execute("clang-22", "-w", "-shared", "-fPIC", source, "-o", stem.with_suffix(".so"))
    host = ctypes.CDLL(str(stem.with_suffix(".so")))
    expected = [host[f"p{seed}"](x, y) & 0xFFFFFFFF
                for seed in seeds for x, y in zip(words, words[target.invocations:])]

    # clang has no C for shaders, but their types are those of spirv64.
    execute("clang-22", "-w", "-target", "spirv64", f"-O{LEVELS[seeds[0] // BATCH % len(LEVELS)]}",
            "-fno-strict-aliasing", "-S", "-emit-llvm", source, "-o", module)
    text = re.sub("(?m)^(target|source_filename) .*", "", module.read_text())
    module.write_text(kernel(target, seeds) + (text.replace("space(1)", "space(10)") if target.is_shader else text))
    execute("gisel-opt", module, "--emit=obj", "-o", binary)
    execute("spirv-val", *(["--target-env", "vulkan1.3"] if target.is_shader else []), binary)

    def run(*prefix: str) -> None:
        execute(*prefix, target.host, binary, "k", str(target.invocations),
                str(target.invocations if target.is_shader else 1),
                f"in:{operands}", f"out:{4 * len(expected)}:{result}")
        if result.read_bytes() != struct.pack(f"<{len(expected)}I", *expected):
            raise Failure("wrong result")

    try:
        run()
    except Failure:
        if target.is_shader or len(seeds) > 1:
            raise
        # PoCL may repeat a load behind a loop, and behind a store to its address.
        run("env", "POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable")
        print(f"{stem.name}: right only without PoCL's optimizer", flush=True)


def count_failures(target: Target, seeds: Sequence[int], folder: Path) -> int:
    try:
        check(target, seeds, folder)
    except Failure as failure:
        # PoCL's own passes crash on some large modules, so only a single program counts.
        if len(seeds) > 1:
            return sum(count_failures(target, [seed], folder) for seed in seeds)
        print(f"pointers-{seeds[0]}-1: {failure}", flush=True)
        return 1
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=["vulkan", "opencl"])
    parser.add_argument("count", type=int)
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the programs here")
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    target, seeds = TARGETS[args.target], range(args.first, args.first + args.count)
    # PoCL takes long to start, and lavapipe to compile a large shader.
    step = 1 if target.is_shader else BATCH
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(args.jobs) as pool:
        for name, value in (drivers.vulkan() | drivers.opencl(Path(scratch, "pocl"))).items():
            os.environ.setdefault(name, value)
        folder = args.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        failed = sum(pool.map(lambda at: count_failures(target, seeds[at:at + step], folder),
                              range(0, len(seeds), step)))
    print(f"{len(seeds) - failed} of {len(seeds)} programs are right")
    return 1 if failed or not seeds else 0


if __name__ == "__main__":
    sys.exit(main())
