#!/usr/bin/env python3
"""Generates kernels, and checks gisel-opt on them against LLVM's host back end.

Each kernel must compile to an object under the machine verifier, and give the host's bytes under gisel-run.
"""

from __future__ import annotations

import argparse
import dataclasses
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from families import grid
from kernels import INVOCATIONS, agrees, expected_bytes, input_bytes, module
from model import Case
from programs import program

BATCH = 50


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--programs", type=int, metavar="N", help="use N random programs in place of the type grid")
    parser.add_argument("--only", default="", metavar="REGEX", help="keep the cases whose name matches")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="keep every Nth case")
    parser.add_argument("--first", type=int, default=0, metavar="N", help="start at the Nth case")
    parser.add_argument("--uniform", action="store_true", help="give all invocations the same operands")
    parser.add_argument("--stages", default="legal,obj", help="any of gmir, legal, mir (all run) and obj")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave NAME.ll, .in and .expected here")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("flags", nargs="+", help="for gisel-opt, after --")
    return parser.parse_args()


def check(case: Case, expected: bytes, folder: Path, args: argparse.Namespace) -> str | None:
    """Says what went wrong, if anything did."""
    source, operands = folder / f"{case.name}.ll", folder / f"{case.name}.in"
    source.write_text(module(case))
    operands.write_bytes(input_bytes(case))
    (folder / f"{case.name}.expected").write_bytes(expected)
    with tempfile.TemporaryDirectory() as scratch:
        for stage in args.stages.split(","):
            compiled, result = Path(scratch, f"k.{stage}"), Path(scratch, "result")
            commands = [["gisel-opt", source, *args.flags, "-verify-machineinstrs", f"--emit={stage}", "-o", compiled]]
            if stage != "obj":
                commands.append(["gisel-run", compiled, "k", str(INVOCATIONS), str(INVOCATIONS), f"in:{operands}",
                                 f"out:{len(expected)}:{result}"])
            for command in commands:
                done = subprocess.run(["timeout", "300", *command], capture_output=True, text=True, errors="replace")
                if done.returncode:
                    lines = [line for line in done.stderr.splitlines() if re.search("error|Bad machine", line)]
                    return f"{stage}: {command[0]} exits with {done.returncode}: {''.join(lines[:1])[:300]}"
            if stage != "obj" and not agrees(case, result.read_bytes(), expected):
                return f"{stage}: wrong result"
    return None


def main() -> int:
    args = parse_arguments()
    every = map(program, range(args.programs)) if args.programs else grid()
    cases = [dataclasses.replace(case, uniform=case.uniform or args.uniform)
             for case in every if re.search(args.only, case.name)][args.first::args.every]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(args.jobs) as pool:
        folder = args.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)

        def check_batch(batch: list[Case]) -> int:
            failures = 0
            for case, expected in zip(batch, expected_bytes(batch)):
                if problem := check(case, expected, folder, args):
                    print(f"{case.name}: {problem}", flush=True)
                    failures += 1
            return failures

        failed = sum(pool.map(check_batch, (cases[at:at + BATCH] for at in range(0, len(cases), BATCH))))
    print(f"{len(cases) - failed} of {len(cases)} cases are right")
    return 1 if failed or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
