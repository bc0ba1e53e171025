#!/usr/bin/env python3
"""Generates kernels, and checks gisel-opt on them against LLVM's host back end.

For amdgpu, each must compile to an object under the machine verifier, which gisel-run executes to the host's bytes.
For the others, each must pass spirv-val, and give the host's bytes on lavapipe or PoCL. opencl32 is only validated.
"""

from __future__ import annotations

import argparse
import dataclasses
import itertools
import os
import re
import sys
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import drivers
import waves
from cfgs import cfg
from checks import Checker
from families import grid
from model import Case
from programs import program
from targets import TARGETS

BATCH = 50


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--target", choices=TARGETS, default="amdgpu")
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--programs", type=positive, metavar="N", help="use N random programs in place of the type grid")
    kind.add_argument("--cfgs", type=positive, metavar="N", help="use N random control-flow graphs in its place")
    kind.add_argument("--waves", type=positive, metavar="N",
                      help="for amdgpu, use N random programs whose invocations diverge and work together")
    parser.add_argument("--only", default="", metavar="REGEX", help="keep the cases whose name matches")
    parser.add_argument("--every", type=positive, default=1, metavar="N", help="keep every Nth case")
    parser.add_argument("--first", type=int, default=0, metavar="N", help="start at the Nth case")
    parser.add_argument("--uniform", action="store_true", help="give all invocations the same operands")
    parser.add_argument("--stages", default="obj",
                        help="any of obj, folded and orders, and for amdgpu of gmir, legal and mir, "
                             "which are interpreted, resumed, and llc, which executes SelectionDAG's object; "
                             "default: obj")
    parser.add_argument("--cpus", metavar="LIST", help="check each case for each of these processors")
    parser.add_argument("--levels", metavar="LIST", help="and at each of these levels, as in 0,2")
    parser.add_argument("--spread", action="store_true", help="give each module only the next of those combinations")
    parser.add_argument("--together", type=positive, default=BATCH, metavar="N",
                        help=f"for amdgpu and opencl, put N cases in one module; default and limit: {BATCH}")
    parser.add_argument("--no-verifier", action="store_true", help="leave out the machine verifier, which is slow")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave NAME.ll, .in and .expected here")
    parser.add_argument("--jobs", type=positive, default=1)
    parser.add_argument("flags", nargs="*", help="for gisel-opt, after --")
    args = parser.parse_args()
    is_spirv = TARGETS[args.target].is_spirv
    args.stages = args.stages.split(",")
    if is_spirv and set(args.stages) - {"obj", "folded", "orders"}:
        parser.error("SPIR-V has only the stages obj, folded and orders")
    if is_spirv and args.waves:
        parser.error("--waves is for amdgpu")
    return args


def variants(args: argparse.Namespace) -> list[list[str]]:
    """The flags that --cpus and --levels add."""
    choices = [[prefix + each for each in given.split(",")]
               for prefix, given in (("-mcpu=", args.cpus), ("-O", args.levels)) if given]
    return list(map(list, itertools.product(*choices)))


def main() -> int:
    args = parse_arguments()
    target = TARGETS[args.target]
    if args.waves:
        target = dataclasses.replace(target, invocations=waves.INVOCATIONS)
    count = args.programs or args.cfgs or args.waves
    generate = program if args.programs else cfg if args.cfgs else waves.program
    chosen = slice(args.first, None, args.every)

    def select(cases: Iterable[Case]) -> list[Case]:
        return [dataclasses.replace(case, uniform=case.uniform or args.uniform)
                for case in cases if target.takes(case) and re.search(args.only, case.name)]

    # A random case is made only when its turn comes, so that a long search starts at once.
    seeds, fixed = (range(count)[chosen], []) if count else (range(0), select(grid())[chosen])
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(args.jobs) as pool:
        os.environ["LLVM_DISABLE_SYMBOLIZATION"] = "1"  # it takes longer than the crash
        for name, value in (drivers.vulkan() | drivers.opencl(Path(scratch, "pocl"))).items():
            os.environ.setdefault(name, value)
        checker = Checker(target, args.flags, args.stages, args.together, args.keep or Path(scratch),
                          not args.no_verifier)
        checker.folder.mkdir(parents=True, exist_ok=True)

        def check_batch(at: int) -> tuple[int, int]:
            """Returns how many cases there are, and how many of them fail."""
            cases = fixed[at:at + BATCH] + select(map(generate, seeds[at:at + BATCH]))
            trials, failures = checker.prepare(cases) if cases else [], set()
            for number, variant in enumerate(every_variant):
                turns = [trial for index, trial in enumerate(trials, at)
                         if not args.spread or index // args.together % len(every_variant) == number]
                for case, problem in dataclasses.replace(checker, flags=[*args.flags, *variant]).check(turns):
                    print(" ".join([case.name, *variant]) + f": {problem}", flush=True)
                    failures.add(case.name)
            return len(cases), len(failures)

        every_variant = variants(args)
        counts = list(pool.map(check_batch, range(0, len(fixed) + len(seeds), BATCH)))
    total, failed = (sum(each[column] for each in counts) for column in (0, 1))
    print(f"{total - failed} of {total} cases are right")
    return 1 if failed or not total else 0


if __name__ == "__main__":
    sys.exit(main())
