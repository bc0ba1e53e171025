"""check_doubles.py PREFIX: runs each transcendental on f64 in a shader, and compares it with the host's."""

import ctypes
import math
import random
import struct
import subprocess
import sys
from pathlib import Path

MOST_ULPS, COUNT = 4, 4096
UNARY = "exp exp2 exp10 log log2 log10 sin cos tan asin acos atan sinh cosh tanh".split()
BUFFER = 'target("spirv.VulkanBuffer", [0 x double], 12, 1)'
SPECIAL = [0.0, -0.0, 1.0, -1.0, 2.0, -3.0, 0.5, math.inf, -math.inf, math.nan, 1e300, -1e-300, math.pi]
prefix, pick, libm = sys.argv[1], random.Random(1), ctypes.CDLL("libm.so.6")


def number():
    scale = pick.choice((1, 1, 4, 30, 700, 2.0**pick.randint(-60, 60), 2.0**pick.randint(-1000, 1000)))
    return pick.choice(SPECIAL) if pick.random() < 0.1 else pick.uniform(-1, 1) * scale


def run(name, operands):
    lines = ['target triple = "spirv-unknown-vulkan1.3-compute"', '@name = private constant [2 x i8] c"b\\00"',
             'define void @k() "hlsl.shader"="compute" "hlsl.numthreads"="32,1,1" {',
             "%id = call i32 @llvm.spv.thread.id.i32(i32 0)"]
    for i, values in enumerate(operands):
        Path(f"{prefix}.{i}").write_bytes(struct.pack(f"<{COUNT}d", *values))
        lines += [f"%b{i} = call {BUFFER} @llvm.spv.resource.handlefrombinding"
                  f"(i32 0, i32 {i}, i32 1, i32 0, ptr @name)",
                  f"%p{i} = call ptr addrspace(11) @llvm.spv.resource.getpointer({BUFFER} %b{i}, i32 %id)",
                  f"%x{i} = load double, ptr addrspace(11) %p{i}"]
    lines += [f"%r = call double @llvm.{name}({', '.join(f'double %x{i}' for i in range(len(operands)))})",
              "store double %r, ptr addrspace(11) %p0", "ret void", "}"]
    subprocess.run(["gisel-opt", "--emit=obj", "-o", f"{prefix}.spv"], input="\n".join(lines), text=True, check=True)
    subprocess.run(["spirv-val", "--target-env", "vulkan1.3", f"{prefix}.spv"], check=True)
    subprocess.run(["gisel-run-vulkan", f"{prefix}.spv", "k", str(COUNT), "32",
                    *(f"inout:{prefix}.{i}:{prefix}.{i}" for i in range(len(operands)))], check=True)
    return struct.unpack(f"<{COUNT}d", Path(f"{prefix}.0").read_bytes())


def distance(found, wanted):
    # Vulkan may flush denormals.
    if abs(wanted) < sys.float_info.min:
        return 0 if abs(found) <= sys.float_info.min else math.inf
    if not math.isfinite(wanted) or not math.isfinite(found):
        return 0 if repr(found) == repr(wanted) else math.inf
    return abs(found - wanted) / math.ulp(wanted)


failed = False
for name in (*UNARY, "pow", "atan2"):
    operands = [[number() for _ in range(COUNT)] for _ in range(1 if name in UNARY else 2)]
    host = libm[name]
    host.restype, host.argtypes = ctypes.c_double, [ctypes.c_double] * len(operands)
    ulps, inputs, found = max((distance(found, host(*inputs)), inputs, found)
                              for found, *inputs in zip(run(name, operands), *operands))
    print(f"{name}: {ulps:.3g} ulps, for {inputs}: {found}")
    failed |= ulps > MOST_ULPS
sys.exit(failed)
