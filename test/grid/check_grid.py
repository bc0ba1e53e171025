#!/usr/bin/env python3
"""Generates kernels, and checks gisel-opt on them against LLVM's host back end.

For amdgpu, each must compile to an object under the machine verifier, and give the host's bytes under gisel-run.
For the others, each must pass spirv-val, and give the host's bytes on lavapipe or PoCL. opencl32 is only validated.
"""

from __future__ import annotations

import argparse
import dataclasses
import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import drivers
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
    parser.add_argument("--only", default="", metavar="REGEX", help="keep the cases whose name matches")
    parser.add_argument("--every", type=positive, default=1, metavar="N", help="keep every Nth case")
    parser.add_argument("--first", type=int, default=0, metavar="N", help="start at the Nth case")
    parser.add_argument("--uniform", action="store_true", help="give all invocations the same operands")
    parser.add_argument("--stages", help="any of obj and orders, and for amdgpu of gmir, legal and mir, which are "
                                         "interpreted; default: obj, and legal for amdgpu")
    parser.add_argument("--together", type=positive, default=BATCH, metavar="N",
                        help=f"for amdgpu and opencl, put N cases in one module; default and limit: {BATCH}")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave NAME.ll, .in and .expected here")
    parser.add_argument("--jobs", type=positive, default=1)
    parser.add_argument("flags", nargs="*", help="for gisel-opt, after --")
    args = parser.parse_args()
    is_spirv = TARGETS[args.target].is_spirv
    args.stages = (args.stages or ("obj" if is_spirv else "legal,obj")).split(",")
    if is_spirv and set(args.stages) - {"obj", "orders"}:
        parser.error("SPIR-V has only the stages obj and orders")
    return args


def main() -> int:
    args = parse_arguments()
    target = TARGETS[args.target]
    count = args.programs or args.cfgs
    chosen = slice(args.first, None, args.every)
    # Seeds are chosen before their cases are made, so that a late one costs no more than the first.
    made = map(program if args.programs else cfg, range(count)[chosen]) if count else grid()
    cases = [dataclasses.replace(case, uniform=case.uniform or args.uniform)
             for case in made if target.takes(case) and re.search(args.only, case.name)]
    if not count:
        cases = cases[chosen]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(args.jobs) as pool:
        for name, value in (drivers.vulkan() | drivers.opencl(Path(scratch, "pocl"))).items():
            os.environ.setdefault(name, value)
        checker = Checker(target, args.flags, args.stages, args.together, args.keep or Path(scratch))
        checker.folder.mkdir(parents=True, exist_ok=True)

        def check_batch(batch: list[Case]) -> int:
            failures = 0
            for case, problem in checker.check(batch):
                print(f"{case.name}: {problem}", flush=True)
                failures += 1
            return failures

        failed = sum(pool.map(check_batch, (cases[at:at + BATCH] for at in range(0, len(cases), BATCH))))
    print(f"{len(cases) - failed} of {len(cases)} cases are right")
    return 1 if failed or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
