"""small_floats.py write | check amdgpu|vulkan MODULE: kernels on small floats and on padded memrefs.

The expected bytes come from a search among all the values of each format.
"""

import math
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

# Bits of the exponent and of the fraction, the bias, and which codes are no numbers.
FORMATS = {"f8E5M2": (5, 2, 15, "ieee"), "f8E4M3": (4, 3, 7, "ieee"), "f8E3M4": (3, 4, 3, "ieee"),
           "f8E4M3FN": (4, 3, 7, "ones"), "f8E4M3FNUZ": (4, 3, 8, "zero"), "f8E5M2FNUZ": (5, 2, 16, "zero")}
COUNT = 1024

CONVERSIONS = """
  gpu.func @{kind}(%codes: memref<1024x{kind}>, %floats: memref<1024xf32>, %sums: memref<1024x{kind}>)
      kernel attributes {{known_block_size = array<i32: 32, 1, 1>}} {{
    %group = gpu.block_id x
    %lane = gpu.thread_id x
    %i = affine.apply affine_map<(g, l) -> (64 * g + 2 * l)>(%group, %lane)
    %code = vector.load %codes[%i] : memref<1024x{kind}>, vector<2x{kind}>
    %float = vector.load %floats[%i] : memref<1024xf32>, vector<2xf32>
    %wide = arith.extf %code : vector<2x{kind}> to vector<2xf32>
    %narrow = arith.truncf %float : vector<2xf32> to vector<2x{kind}>
    %sum = arith.addf %code, %narrow : vector<2x{kind}>
    vector.store %narrow, %codes[%i] : memref<1024x{kind}>, vector<2x{kind}>
    vector.store %wide, %floats[%i] : memref<1024xf32>, vector<2xf32>
    vector.store %sum, %sums[%i] : memref<1024x{kind}>, vector<2x{kind}>
    gpu.return
  }}"""

OTHERS = """
  gpu.func @padded(%ints: memref<8xi4>, %fours: memref<8xf4E2M1FN>, %out: memref<8xf32>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %fill = arith.constant 7 : i4
    %v = vector.transfer_read %ints[%c4], %fill : memref<8xi4>, vector<6xi4>
    vector.store %v, %ints[%c1] : memref<8xi4>, vector<6xi4>
    %f = vector.load %fours[%c0] : memref<8xf4E2M1FN>, vector<8xf4E2M1FN>
    %w = arith.extf %f : vector<8xf4E2M1FN> to vector<8xf32>
    vector.store %w, %out[%c0] : memref<8xf32>, vector<8xf32>
    gpu.return
  }
  gpu.func @fma(%codes: memref<4xf8E5M2>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %x = memref.load %codes[%c0] : memref<4xf8E5M2>
    %z = memref.load %codes[%c1] : memref<4xf8E5M2>
    %r = math.fma %x, %x, %z : f8E5M2
    memref.store %r, %codes[%c0] : memref<4xf8E5M2>
    gpu.return
  }
  gpu.func @exp(%numbers: memref<4xbf16>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %v = vector.load %numbers[%c0] : memref<4xbf16>, vector<4xbf16>
    %e = math.exp %v : vector<4xbf16>
    vector.store %e, %numbers[%c0] : memref<4xbf16>, vector<4xbf16>
    gpu.return
  }"""


def size(kind, code):
    """The value of a code without its sign, as if each were a number."""
    _, fraction, bias, _ = FORMATS[kind]
    exponent, low = divmod(code, 1 << fraction)
    return math.ldexp(low + (1 << fraction) * (exponent > 0), max(exponent, 1) - bias - fraction)


def first_special(kind):
    _, fraction, _, style = FORMATS[kind]
    return {"ieee": 128 - (1 << fraction), "ones": 127, "zero": 128}[style]


def decode(kind, code):
    style, low = FORMATS[kind][3], code & 127
    if low < first_special(kind):
        value = math.nan if style == "zero" and code == 128 else size(kind, low)
    else:
        value = math.inf if style == "ieee" and low == first_special(kind) else math.nan
    return math.copysign(value, -(code >> 7) or 1)


def rounded(kind, number):
    style, limit = FORMATS[kind][3], first_special(kind)
    if math.isnan(number):
        return number
    code = min(range(limit + 1), key=lambda own: (abs(size(kind, own) - min(abs(number), 1e6)), own % 2))
    if code == limit:
        return math.copysign(math.inf, number) if style == "ieee" else math.nan
    return 0.0 if style == "zero" and code == 0 else math.copysign(size(kind, code), number)


def run(kernel, invocations, *buffers):
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, str(i)) for i in range(len(buffers))]
        for path, data in zip(paths, buffers):
            path.write_bytes(data)
        subprocess.run(["gisel-run" if sys.argv[2] == "amdgpu" else "gisel-run-vulkan", sys.argv[3], kernel,
                        str(invocations), str(min(invocations, 32)), *(f"inout:{p}:{p}" for p in paths)], check=True)
        return [path.read_bytes() for path in paths]


def expect(what, found, wanted):
    for i, (got, want) in enumerate(zip(found, wanted, strict=True)):
        if repr(float(got)) != repr(float(want)):
            sys.exit(f"error: element {i} of {what} is {got}, not {want}")


def floats(data):
    return struct.unpack(f"<{len(data) // 4}f", data)


def check_conversions(kind):
    ties = [(size(kind, code) + size(kind, code + 1)) / 2 for code in range(128)]
    numbers = [sign * tie * nudge for tie in ties for nudge in (1, 1 - 2**-23, 1 + 2**-22) for sign in (1, -1)]
    numbers += [math.inf, -math.inf, math.nan, -0.0, 1e-42, -1e30]
    numbers += [decode(kind, code) for code in range(COUNT - len(numbers))]
    data, codes = struct.pack(f"<{COUNT}f", *numbers), bytes(i % 256 for i in range(COUNT))
    narrow, wide, sums = run(kind, COUNT // 2, codes, data, bytes(COUNT))
    values, nearest = [decode(kind, code) for code in codes], [rounded(kind, x) for x in floats(data)]
    expect(f"the extension of {kind}", floats(wide), values)
    expect(f"the truncation to {kind}", [decode(kind, code) for code in narrow], nearest)
    expect(f"the sum of {kind}", [decode(kind, code) for code in sums],
           [rounded(kind, x + y) for x, y in zip(values, nearest)])


if sys.argv[1] == "write":
    print("gpu.module @m {", *(CONVERSIONS.format(kind=kind) for kind in FORMATS), OTHERS, "}")
    sys.exit()
for name in FORMATS:
    check_conversions(name)
ints, _, out = run("padded", 1, bytes(range(8, 16)), bytes([0, 1, 2, 3, 12, 13, 14, 15]), bytes(32))
expect("the nibbles", [byte & 15 for byte in ints], [8, 12, 13, 14, 15, 7, 7, 15])
expect("the floats of four bits", floats(out), [0, 0.5, 1, 1.5, -2, -3, -4, -6])
# 96 * 96 is a tie, which the least denormal breaks.
expect("the fused sum", run("fma", 1, bytes([0x56, 1, 0, 0]))[0], [0x71, 1, 0, 0])
powers, = run("exp", 1, struct.pack("<4H", 0, 0x3f80, 0x4000, 0xbf80))
expect("the powers", struct.unpack("<4H", powers), [0x3f80, 0x402e, 0x40ec, 0x3ebc])
