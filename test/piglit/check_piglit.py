#!/usr/bin/env python3
"""Compiles piglit's OpenCL programs with clang and libclc, through gisel-opt and through SelectionDAG.

Executes both objects, and fails if ours is not right on a test on which SelectionDAG is.
"""

from __future__ import annotations

import argparse
import math
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from descriptions import Argument, LeftOut, Program, Section, find_programs

LIBCLC = "/usr/lib/clc/amdgcn-amd-amdhsa.bc"
# libclc reads the global offset from a place that only version 4 of the hidden arguments leaves zero.
CLANG = ["clang-22", "-x", "cl", "-cl-std=CL1.2", "-w", "-Wno-incompatible-pointer-types",
         "-target", "amdgcn-amd-amdhsa", "-nogpulib", "-S", "-emit-llvm",
         "-mcode-object-version=4", "-Xclang", "-mlink-builtin-bitcode", "-Xclang", LIBCLC]
COMPILERS = {"ours": ["gisel-opt", "--emit=obj"], "SelectionDAG": ["llc-22", "-filetype=obj"]}
SLACK = 64  # some tests read a little past their input
MAX_GROUP = 256  # what clang lets a kernel have


@dataclass(frozen=True)
class Outcome:
    name: str
    left_out: str = ""
    problems: tuple[str | None, ...] = ()  # one for each compiler


def attempt(*command: str | Path) -> str | None:
    """The first error, if the command fails."""
    done = subprocess.run(["timeout", "300", *command], capture_output=True, text=True, errors="replace")
    errors = [line for line in done.stderr.splitlines() if "error" in line.lower()]
    return [*errors, f"{command[0]} exits with {done.returncode}"][0][:300] if done.returncode else None


def group_size(test: Section, invocations: list[int]) -> list[int]:
    """Where the test leaves it open, the first dimension has as large a group as fits."""
    return test.sizes("local_size") or [max(n for n in range(1, MAX_GROUP + 1) if invocations[0] % n == 0),
                                        *[1] * (len(invocations) - 1)]


def run_test(test: Section, code: Path, is_local: list[bool]) -> str | None:
    inputs, outputs = ({each.index: each for each in map(Argument.parse, test.all(key))}
                       for key in ("arg_in", "arg_out"))
    invocations = test.sizes("global_size") or [1]
    words = []
    for index, argument in sorted((outputs | inputs).items()):
        path = code.with_name(f"argument{index}")
        contents = argument.contents() if index in inputs else b"\xcd" * argument.size
        path.write_bytes(contents + bytes(SLACK if argument.is_buffer else 0))
        words.append(f"local:{argument.size}" if is_local[index] else f"inout:{path}:{path}" if argument.is_buffer
                     else f"value:{path}")
    sizes = (",".join(map(str, each)) for each in (invocations, group_size(test, invocations)))
    return (attempt("gisel-run", code, test.get("kernel_name"), *sizes, *words)
            or next(filter(None, (argument.difference(code.with_name(f"argument{index}").read_bytes())
                                  for index, argument in outputs.items())), None))


def find_local_arguments(test: Section, module: str) -> list[bool]:
    """Also leaves out the tests that gisel-run cannot launch."""
    if any(test.sizes("global_offset")):
        raise LeftOut("it has a global offset")
    if math.prod(test.sizes("local_size")) > MAX_GROUP:
        raise LeftOut(f"its group has over {MAX_GROUP} invocations")
    kernel = re.search(rf"amdgpu_kernel void @{re.escape(test.get('kernel_name'))}\((.*)\) [^(]*#", module)
    if not kernel:
        raise LeftOut("its kernel is not built for this processor")
    return ["addrspace(3)" in each for each in re.sub(r"\([^()]*,[^()]*\)", "", kernel[1]).split(",")]


def check_program(program: Program, flags: list[str]) -> Iterator[Outcome]:
    with tempfile.TemporaryDirectory() as scratch:
        module = Path(scratch, "module.ll")
        refusal = attempt(*CLANG, *flags, *program.config.get("build_options").split(), program.source, "-o", module)
        objects = [Path(scratch, f"{name}.o") for name in COMPILERS]
        failures = [refusal or attempt(*command, module, *flags, "-o", code)
                    for command, code in zip(COMPILERS.values(), objects)]
        text = "" if refusal else module.read_text()
        for test in program.tests:
            name = f"{program.path.name}: {test.get('name')}"
            try:
                if refusal:
                    raise LeftOut("clang refuses its program")
                is_local = find_local_arguments(test, text)
                yield Outcome(name, problems=tuple(failure or run_test(test, code, is_local)
                                                   for failure, code in zip(failures, objects)))
            except LeftOut as reason:
                yield Outcome(name, str(reason))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("piglit", type=Path, help="the folder that has tests/ and generated_tests/")
    parser.add_argument("--cpu", default="gfx1100")
    parser.add_argument("--level", default="2", choices="0123")
    parser.add_argument("--only", default="", metavar="REGEX", help="keep the programs whose file name matches")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="keep every Nth program")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="list each test that is not right on both sides")
    args = parser.parse_args()

    paths = [path for path in find_programs(args.piglit) if re.search(args.only, path.name)][::args.every]
    counts: Counter[str] = Counter()
    with ThreadPoolExecutor(args.jobs) as pool:
        for outcomes in pool.map(lambda path: list(check_program(Program.read(path),
                                                                 [f"-mcpu={args.cpu}", f"-O{args.level}"])), paths):
            for outcome in outcomes:
                right = [name for name, problem in zip(COMPILERS, outcome.problems) if not problem]
                kind = (f"left out, because {outcome.left_out}" if outcome.left_out
                        else "right on both" if len(right) == 2 else f"right only on {right[0]}" if right
                        else "right on neither")
                counts[kind] += 1
                if right == ["SelectionDAG"] or args.verbose and len(right) < 2:
                    print(f"{outcome.name}: {kind}: {next(filter(None, outcome.problems), '')}", flush=True)
    print(f"{len(paths)} programs, {counts.total()} tests")
    for kind, count in counts.most_common():
        print(f"{count} {kind}")
    return 1 if counts["right only on SelectionDAG"] or not counts["right on both"] else 0


if __name__ == "__main__":
    sys.exit(main())
