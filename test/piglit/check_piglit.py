#!/usr/bin/env python3
"""Checks piglit's OpenCL programs, through gisel-opt and through a peer, against the values that they state.

For AMDGPU, clang and libclc compile each, gisel-run executes it, and the peer is SelectionDAG. With --pocl, our SPIR-V
runs on PoCL, and the peer is PoCL's own build of the source. The peer runs only where we are not right.
Fails if only the peer is right on a test, unless we refuse its program for SPIR-V.
"""

from __future__ import annotations

import argparse
import math
import os
import re
import runpy
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from descriptions import LeftOut, Program, Section, find_programs
from launches import MAX_GROUP, attempt, run_test

LIBCLC = "/usr/lib/clc/amdgcn-amd-amdhsa.bc"
OPTIONS = ["-cl-std=CL1.2", "-w"]
CLANG = ["clang-22", "-x", "cl", *OPTIONS, "-Wno-incompatible-pointer-types", "-S", "-emit-llvm"]
# libclc reads the global offset from a place that only version 4 of the hidden arguments leaves zero.
FOR_AMDGPU = ["-target", "amdgcn-amd-amdhsa", "-nogpulib", "-mcode-object-version=4",
              "-Xclang", "-mlink-builtin-bitcode", "-Xclang", LIBCLC]
RIGHT, ONLY_PEER = "right", "right only on the peer"


def find_local_arguments(test: Section, module: str) -> list[bool]:
    """Also leaves out the tests that the hosts cannot launch."""
    if any(test.sizes("global_offset")):
        raise LeftOut("it has a global offset")
    if math.prod(test.sizes("local_size")) > MAX_GROUP:
        raise LeftOut(f"its group has over {MAX_GROUP} invocations")
    kernel = re.search(rf"_kernel void @{re.escape(test.get('kernel_name'))}\((.*)\) [^(]*#", module)
    if not kernel:
        raise LeftOut("its kernel is not built for this target")
    return ["addrspace(3)" in each for each in re.sub(r"\([^()]*,[^()]*\)", "", kernel[1]).split(",")]


def check_program(program: Program, flags: list[str], on_pocl: bool) -> Iterator[tuple[str, str, str | None]]:
    """Yields each test's name, its kind of outcome, and what we got wrong."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, options = Path(scratch), program.config.get("build_options").split()
        module, ours, theirs = folder / "module.ll", folder / "ours", program.source if on_pocl else folder / "theirs"
        rejection = attempt(*CLANG, *(["-target", "spirv64"] if on_pocl else FOR_AMDGPU), *flags, *options,
                            program.source, "-o", module)
        refusal = rejection or attempt("gisel-opt", module, *flags, "--emit=obj", "-o", ours)
        failure = refusal or (attempt("spirv-val", ours) if on_pocl else None)
        peer_failure = not on_pocl and (rejection or attempt("llc-22", module, *flags, "-filetype=obj", "-o", theirs))
        # Some tests race on local memory in a group of more than one.
        group = 1 if on_pocl else MAX_GROUP
        host = (["env", "GISEL_CL_OPTIONS=" + " ".join(OPTIONS + options), "gisel-run-opencl"] if on_pocl
                else ["gisel-run"])
        text = "" if rejection else module.read_text()
        for test in program.tests:
            name = f"{program.path.name}: {test.get('name')}"
            try:
                if rejection:
                    raise LeftOut("clang refuses its program")
                is_local = find_local_arguments(test, text)
                if not (problem := failure or run_test(test, [*host, ours], folder, is_local, group)):
                    yield name, RIGHT, None
                elif peer_failure or run_test(test, [*host, theirs], folder, is_local, group):
                    yield name, "right on neither", problem
                else:
                    yield name, "refused, and right on the peer" if refusal and on_pocl else ONLY_PEER, problem
            except LeftOut as reason:
                yield name, f"left out, because {reason}", None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("piglit", type=Path, help="the folder that has tests/ and generated_tests/")
    parser.add_argument("--pocl", action="store_true", help="check SPIR-V, and not AMDGPU")
    parser.add_argument("--cpu", default="gfx1100")
    parser.add_argument("--level", default="2", choices="0123")
    parser.add_argument("--only", default="", metavar="REGEX", help="keep the programs whose file name matches")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="keep every Nth program")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="list each test that is not right")
    args = parser.parse_args()

    paths = [path for path in find_programs(args.piglit) if re.search(args.only, path.name)][::args.every]
    counts: Counter[str] = Counter()
    flags = [f"-O{args.level}", *([] if args.pocl else [f"-mcpu={args.cpu}"])]
    with tempfile.TemporaryDirectory() as cache, ThreadPoolExecutor(args.jobs) as pool:
        drivers = runpy.run_path(str(Path(__file__).parents[1] / "grid/drivers.py"))
        os.environ.update(drivers["opencl"](Path(cache)))
        for outcomes in pool.map(lambda path: list(check_program(Program.read(path), flags, args.pocl)), paths):
            for name, kind, problem in outcomes:
                counts[kind] += 1
                if kind.endswith("the peer") or args.verbose and kind != RIGHT:
                    print(f"{name}: {kind}: {problem or ''}", flush=True)
    print(f"{len(paths)} programs, {counts.total()} tests")
    for kind, count in counts.most_common():
        print(f"{count} {kind}")
    return 1 if counts[ONLY_PEER] or not counts[RIGHT] else 0


if __name__ == "__main__":
    sys.exit(main())
