"""rounding.py CPU: executes strict quotients and roots in each rounding mode, and compares them with exact ones."""

import bisect
import itertools
import math
import random
import struct
import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path

COUNT = 128
TOWARD_ZERO, NEAREST, UPWARD, DOWNWARD = range(4)
KERNEL = """
define amdgpu_kernel void @{op}{mode}(ptr addrspace(1) %in, ptr addrspace(1) %out) strictfp {{
  %lane = call i32 @llvm.amdgcn.workitem.id.x() strictfp
  %from = getelementptr <2 x {type}>, ptr addrspace(1) %in, i32 %lane
  %pair = load <2 x {type}>, ptr addrspace(1) %from
  %x = extractelement <2 x {type}> %pair, i32 0
  %y = extractelement <2 x {type}> %pair, i32 1
  call void @llvm.set.rounding(i32 {mode}) strictfp
  %r = call {type} @llvm.experimental.constrained.{op}({operands},
      metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  call void @llvm.set.rounding(i32 1) strictfp
  %to = getelementptr {type}, ptr addrspace(1) %out, i32 %lane
  store {type} %r, ptr addrspace(1) %to
  ret void
}}"""


def expect(op, mode, x, y, decode, infinity):
    if op == "frem":
        return math.fmod(x, y) if y and math.isfinite(x) else math.nan
    if op == "sqrt" and not 0 < x < math.inf:
        return math.nan if x < 0 else x
    sign = math.copysign(1, x) * (math.copysign(1, y) if op == "fdiv" else 1)
    if op == "fdiv" and not (0 < abs(x) < math.inf and 0 < abs(y) < math.inf):
        return math.nan if abs(x) == abs(y) else sign * (math.inf if abs(x) > abs(y) else 0.0)

    def excess(guess):
        return guess * (abs(Fraction(y)) if op == "fdiv" else guess) - abs(Fraction(x))

    low = bisect.bisect(range(infinity), 0, key=lambda bits: excess(Fraction(decode(bits)))) - 1
    below = Fraction(decode(low))
    step = Fraction(decode(low + 1)) - below if low + 1 < infinity else below - Fraction(decode(low - 1))
    if mode == NEAREST:
        rises = (-excess(below + step / 2), low % 2) > (0, 0)
    else:
        rises = excess(below) != 0 and mode == (UPWARD if sign > 0 else DOWNWARD)
    return sign * decode(low + rises)


def check(folder, name, code):
    size = struct.calcsize(code)

    def decode(bits):
        return struct.unpack(code, bits.to_bytes(size, "little"))[0]

    infinity = int.from_bytes(struct.pack(code, math.inf), "little")
    pairs = list(itertools.product([0.0, -3.0, decode(5), decode(infinity - 1), math.inf], repeat=2))
    pairs += [(float(a * b), float(b)) for a in (3, 7, -11) for b in (3, 7, 11, 39)]
    pairs += [tuple(decode(random.randrange(infinity)) * random.choice([1, 1, -1]) for _ in "xy")
              for _ in range(COUNT - len(pairs))]
    (folder / "in").write_bytes(struct.pack(f"{2 * COUNT}{code}", *itertools.chain(*pairs)))
    cases = [*itertools.product(["fdiv", "sqrt"], range(4)), ("frem", DOWNWARD)]
    module = "".join(KERNEL.format(op=op, mode=mode, type=name, operands=f"{name} %x" + f", {name} %y" * (op != "sqrt"))
                     for op, mode in cases)
    subprocess.run(["gisel-opt", "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={sys.argv[1]}", "-verify-machineinstrs",
                    "--emit=obj", "-o", folder / "k.o"], input=module, text=True, check=True)
    for op, mode in cases:
        data = subprocess.check_output(["gisel-run", folder / "k.o", f"{op}{mode}", str(COUNT), str(COUNT),
                                        f"in:{folder}/in", f"out:{COUNT * size}:-"])
        for (x, y), got in zip(pairs, struct.unpack(f"{COUNT}{code}", data)):
            wanted = expect(op, mode, x, y, decode, infinity)
            if repr(got) != repr(wanted):
                sys.exit(f"error: {op} of the {name}s {x} and {y} in mode {mode} is {got}, not {wanted}")


random.seed(1)
with tempfile.TemporaryDirectory() as scratch:
    for type_name, type_code in (("half", "e"), ("float", "f"), ("double", "d")):
        check(Path(scratch), type_name, type_code)
