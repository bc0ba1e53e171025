#!/usr/bin/env python3
"""Checks calls of OpenCL C's built-ins: clang and gisel-opt must give what PoCL's own build of the source gives."""

from __future__ import annotations

import argparse
import math
import os
import random
import re
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import drivers
from accuracy import decode
from checks import Failure, execute
from inputs import any_float, any_integer
from model import Type
from opencl_calls import ELEMENTS, Call, calls

INVOCATIONS, GROUP, SLOT, BATCH = 64, 16, 128, 300
# Each invocation has three operands of each element type.
STRIDE = 3 * SLOT * len(ELEMENTS)
# Both sides may be as far off as the specification allows these.
APPROXIMATE = re.compile(r"\(?(sincos|half_|native_|length|distance|normalize)")


def statement(number: int, call: Call) -> str:
    operand, result = call.spell(call.operand), call.spell(call.result, call.result_length)
    operands = ", ".join(f"{name} = *(global const {operand} *)(own + {i * SLOT})" for i, name in enumerate("xyz"))
    return f"""  {{
    global const char *own = in + id * {STRIDE} + {3 * SLOT * list(ELEMENTS).index(call.operand)};
    global char *slot = out + ({number * INVOCATIONS} + id) * {SLOT};
    {operand} {operands};
    {call.spell(call.second)} second = 0;
    long16 room[3];
    {result} result = {call.text};
    *(global {result} *)slot = result;
  }}"""


def source(batch: Sequence[Call]) -> str:
    return "\n".join(["#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable",
                      "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable",
                      "kernel void k(global const char *in, global char *out) {", "  size_t id = get_global_id(0);",
                      *(statement(*entry) for entry in enumerate(batch)), "}", ""])


def operand_bytes() -> bytes:
    pick = random.Random(0)

    def lane(t: Type) -> bytes:
        bits = any_float(pick, t, t) if t.is_float else any_integer(pick, t.bits) % (1 << t.bits)
        return bits.to_bytes(t.bits // 8, "little")
    return b"".join(lane(t) for _ in range(INVOCATIONS) for t in map(Type, ELEMENTS.values())
                    for _ in range(3 * SLOT * 8 // t.bits))


def difference(call: Call, actual: bytes, expected: bytes) -> str | None:
    t = call.result_type
    size = t.bits // 8
    for invocation in range(INVOCATIONS):
        for at in range(invocation * SLOT, invocation * SLOT + t.lanes * size, size):
            ours, theirs = actual[at:at + size], expected[at:at + size]
            if ours == theirs:
                continue
            if t.is_float:
                x, y = decode(t, ours), decode(t, theirs)
                if math.isnan(x) and math.isnan(y) or APPROXIMATE.match(call.text) and math.isclose(x, y, rel_tol=1e-6):
                    continue
            return f"invocation {invocation} gives {ours[::-1].hex()}, not {theirs[::-1].hex()}"
    return None


def check(batch: Sequence[Call], flags: Sequence[str], folder: Path) -> int:
    (folder / "k.cl").write_text(source(batch))
    execute("clang-22", "-target", "spirv64", "-cl-std=CL2.0", "-w", "-O1", "-c", "-emit-llvm", folder / "k.cl",
            "-o", folder / "k.bc")
    execute("gisel-opt", folder / "k.bc", *flags, "--emit=obj", "-o", folder / "k.spv")
    execute("spirv-val", folder / "k.spv")
    if name := re.search(rb"_Z\d+[a-z]\w+", (folder / "k.spv").read_bytes()):
        raise Failure(f"{name[0].decode()} was left for the linker")
    size, results = INVOCATIONS * SLOT, []
    for module in ("k.spv", "k.cl"):
        execute("gisel-run-opencl", folder / module, "k", str(INVOCATIONS), str(GROUP), f"in:{folder}/in",
                f"out:{size * len(batch)}:{folder}/out")
        results.append((folder / "out").read_bytes())
    failures = 0
    for number, call in enumerate(batch):
        if problem := difference(call, *(result[number * size:(number + 1) * size] for result in results)):
            print(f"{call.text} on {call.spell(call.operand)}: {problem}", flush=True)
            failures += 1
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", metavar="REGEX", help="keep the calls whose text matches")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="keep every Nth call")
    parser.add_argument("flags", nargs="*", help="for gisel-opt, after --")
    args = parser.parse_args()
    chosen = [call for call in calls() if re.search(args.only, call.text)][::args.every]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.update({**drivers.opencl(folder / "cache"), **os.environ})
        (folder / "in").write_bytes(operand_bytes())
        try:
            failed = sum(check(chosen[at:at + BATCH], args.flags, folder) for at in range(0, len(chosen), BATCH))
        except Failure as failure:
            print(failure)
            return 1
    print(f"{len(chosen) - failed} of {len(chosen)} calls are right")
    return 1 if failed or not chosen else 0


if __name__ == "__main__":
    sys.exit(main())
