"""check_kernels.py opencl|vulkan|amdgpu MODULE KERNEL...: runs kernels of this folder and checks their buffers.

For amdgpu, MODULE is gmir, which is interpreted.
"""

import math
import random
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

API, MODULE = sys.argv[1:3]
INDEX = "i" if API == "vulkan" else "q"
UNTOUCHED = -0x32323233
RANDOM = random.Random(1)


class Buffer:
    """Starts with `values`, and must end with `expected`, which is the same by default."""

    def __init__(self, code, values, expected=None, tolerance=0.0):
        self.code, self.values, self.tolerance = code, list(values), tolerance
        self.expected = self.values if expected is None else list(expected)

    def check(self, name, data):
        found = struct.unpack(f"<{len(self.values)}{self.code}", data)
        for i, (got, wanted) in enumerate(zip(found, self.expected, strict=True)):
            if not math.isclose(got, wanted, rel_tol=self.tolerance):
                sys.exit(f"error: element {i} of {name} is {got}, not {wanted}")


def run(kernel, invocations, local_size, *arguments):
    """An argument is a Buffer, or a scalar as a format and a number."""
    with tempfile.TemporaryDirectory() as folder:
        host = "gisel-run" if API == "amdgpu" else f"gisel-run-{API}"
        command, constants = [host, MODULE, kernel, str(invocations), str(local_size)], []
        for i, argument in enumerate(arguments):
            path = Path(folder, str(i))
            if isinstance(argument, Buffer):
                path.write_bytes(struct.pack(f"<{len(argument.values)}{argument.code}", *argument.values))
                command.append(f"inout:{path}:{path}")
            elif API == "opencl":
                path.write_bytes(struct.pack(*argument))
                command.append(f"value:{path}")
            else:
                constants.append(argument)
        if constants:
            codes, numbers = zip(*constants)
            Path(folder, "constants").write_bytes(struct.pack("".join(codes), *numbers))
            command.append(f"push:{folder}/constants")
        subprocess.run(command, check=True)
        for i, argument in enumerate(arguments):
            if isinstance(argument, Buffer):
                argument.check(f"argument {i} of {kernel}", Path(folder, str(i)).read_bytes())


def numbers(count, low, high):
    return [RANDOM.randint(low, high) for _ in range(count)]


def reinterpret(source, target, values):
    data = struct.pack(f"<{len(values)}{source}", *values)
    return list(struct.unpack(f"<{len(data) // struct.calcsize(target)}{target}", data))


def half(x):
    return reinterpret("e", "e", [x])[0]


def six_lanes():
    values = [i - 10.5 for i in range(64)]
    run("f", 32, 32, Buffer("f", values, [6 * x * x for x in values[:32]] + values[32:]))


def quantised_tile():
    weights, scales = numbers(1024, 0, 255), numbers(1024, 88, 104)
    tile, words = [n / 16 for n in numbers(480, -8, 8)], numbers(1024, 0, 2**32 - 1)
    bias = [n / 16 for n in numbers(1024, -32, 32)]
    # The mask ends inside invocation 30, and the loop has as many trips.
    count = 243
    shared = []
    for t in range(32):
        sums = own = tile[15 * t:15 * t + 15]
        for _ in range(count):
            sums = [half(half(x * y) + y) for x, y in zip(sums, own)]
        turned = [sums[5 * row + column] for column in range(5) for row in range(3)]
        shared += turned + turned[:1]
    results = [-1.0] * 1024
    for i in range(count):
        t, lane = i // 8, [0, 2, 4, 6, 9, 11, 13, 15][i % 8]
        weight = (weights[8 * t + lane // 2] >> 4 * (lane % 2) & 15 ^ 8) - 8
        scale = reinterpret("H", "e", [scales[16 * t + lane] << 7])[0]
        results[i] = math.exp(half(shared[8 * t + lane] * half(weight * scale)) + bias[i])
    doubled = [2 * x % 65536 for x in reinterpret("I", "H", words[:32 * 19])]
    run("qtile", 32, 32, Buffer("B", weights), Buffer("B", scales), Buffer("e", tile), Buffer("I", words),
        Buffer("H", reinterpret("f", "H", bias)[1::2]), Buffer("H", [7] * 2048, doubled + [7] * (2048 - 32 * 38)),
        Buffer("f", [-1.0] * 1024, results, 1e-5), (INDEX, count))


def helpers():
    values, table = numbers(4, 100, 999), [3, 1, 4, 15]
    sums = [sum(values) + (t >= 2) * (3 * table[t % 4] - values[t % 4]) for t in range(8)]
    run("helpers", 8, 8, Buffer("i", values), Buffer("i", [0] * 8, sums))


def groups():
    values = numbers(24, 0, 99)
    results = [values[i ^ 7] + i // 8 * 100 + 3000 for i in range(24)]
    run("groups", 24, 8, Buffer("i", values), Buffer("i", [0] * 24, results), Buffer("i", [5], [5 + sum(values)]))


def dynamic():
    rows, columns, offset, stride = 4, 5, 2, 3
    values, results = numbers(rows * columns, 0, 50), [0] * 12
    for t in range(4):
        tile = [values[row * columns + column] if row < rows and column < columns else 100
                for row in (t, t + 1) for column in (t, t + 1, t + 2)]
        results[offset + stride * t] = sum(tile) + values[t * columns + 1] * 0.5 - 3
    source, result = Buffer("f", values), Buffer("f", [0] * 12, results)

    def indices(*fields):
        return [(INDEX, field) for field in fields]

    # A descriptor starts with the allocation, which a kernel does not read.
    arguments = [source, *indices(rows, columns), result, *indices(offset, 4, stride)] if API == "vulkan" else [
        Buffer("f", [0]), source, *indices(0, rows, columns, columns, 1),
        Buffer("f", [0]), result, *indices(offset, 4, stride)]
    run("dynamic", 4, 4, *arguments, ("b", -3), ("f", 0.5))


def product():
    a, b = numbers(15, -50, 50), numbers(10, -50, 50)
    results = [sum(a[5 * i + k] * b[2 * k + j] for k in range(5)) for j in range(2) for i in range(3)]
    run("product", 1, 1, Buffer("h", a + [0]), Buffer("h", b), Buffer("h", [0] * 6, results))


def masks():
    values, indices = numbers(20, 1000, 9999), [19, 0, 7, 3, 11]
    for i in indices:
        values[i] = RANDOM.randint(-9, -2)
    results = [(values[5 * t + lane] if lane < t else -7) // values[indices[lane]] if lane < 5 - t else UNTOUCHED
               for t in range(4) for lane in range(5)]
    run("masks", 4, 4, Buffer("i", values), Buffer("i", [UNTOUCHED] * 20, results))


def packed():
    run("packed", 1, 1, Buffer("f", [1, math.inf, 2, -math.inf, math.inf, 10, 20, 40]),
        Buffer("f", [0] * 12, [0, 10, 20, 40, 0, 40, 20, 0, 10, 0, 0, 70 + 68]))


def maths():
    values = [2**-7, 0.75, 2.5]
    functions = [math.tanh, math.erf, math.cbrt, math.expm1, math.log1p, lambda x: x**-0.5, lambda x: x**x, math.sin,
                 lambda x: math.atan2(x, x**-0.5), math.erfc]
    # Vulkan asks little of its own tanh and atan2.
    run("maths", 1, 1, Buffer("f", values),
        Buffer("f", [0] * 30, [f(x) for f in functions for x in values], 1e-3 if API == "vulkan" else 1e-5))


def softmax():
    rows = [[n / 8 for n in numbers(64, -40, 40)] for _ in range(8)]
    shares = [math.exp(x) / sum(map(math.exp, row)) for row in rows for x in row]
    run("softmax", 32, 32, Buffer("f", sum(rows, []), shares, 1e-5))


def exchanges():
    values = numbers(32, -2**23, 2**23 - 1)
    results = [values[t ^ 1] for t in range(32)] + [sum(values)] * 32 + [min(values)] * 32
    run("exchanges", 32, 32, Buffer("i", values), Buffer("i", [0] * 96, results))


for name in sys.argv[3:]:
    globals()[name]()
