"""Wraps a case in a kernel, and gives it operands and an expected result.

Each invocation has a slot of its own in both buffers. An element is stored in the next power of two of bytes.
"""

from __future__ import annotations

import ctypes
import math
import random
import re
import struct
import subprocess
import tempfile
from collections.abc import Sequence

from model import POINTER, Case, Type

INVOCATIONS = 32


def element_bytes(t: Type) -> int:
    return 1 << ((t.bits + 7) // 8 - 1).bit_length()


def slot_bytes(t: Type) -> int:
    return -(-element_bytes(t) * t.lanes // 16) * 16


def stored_type(t: Type) -> Type:
    return t if t.is_float else t.of(f"i{8 * element_bytes(t)}")


def module(case: Case, on_host: bool = False) -> str:
    """On the host, @k takes the invocation's number as a third argument."""
    def convert(name: str, value: str, source: Type, to: Type) -> str:
        op = ("inttoptr" if to.element == POINTER else "ptrtoint" if source.element == POINTER
              else "bitcast" if source == to else "zext" if source.bits < to.bits else "trunc")
        return f"{name} = {op} {source} {value} to {to}"

    stride, offset = sum(map(slot_bytes, case.operands)), 0
    lines = [f"%base = mul i32 {0 if case.uniform else '%id'}, {stride}",
             f"%own = getelementptr inbounds i8, {POINTER} %in, i32 %base",
             f"%place = mul i32 %id, {slot_bytes(case.result)}",
             f"%slot = getelementptr inbounds i8, {POINTER} %out, i32 %place"]
    for number, t in enumerate(case.operands):
        lines += [f"%a{number}.at = getelementptr inbounds i8, {POINTER} %own, i32 {offset}",
                  f"%a{number}.raw = load {stored_type(t)}, {POINTER} %a{number}.at, align 16",
                  convert(f"%a{number}", f"%a{number}.raw", stored_type(t), t)]
        offset += slot_bytes(t)
    lines += ["br label %body", "body:", case.body, convert("%r.raw", "%r", case.result, stored_type(case.result)),
              f"store {stored_type(case.result)} %r.raw, {POINTER} %slot, align 16", "ret void", "}", case.functions]
    text = "\n".join(lines) + "\n"
    if on_host:
        text = text.replace(", addrspace(5)", "").replace(" addrspace(5)", "")
        return f"define void @k({POINTER} %in, {POINTER} %out, i32 %id) {{\n{text}"
    return f"""target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k({POINTER} noalias %in, {POINTER} noalias %out) {{
%id = call i32 @llvm.amdgcn.workitem.id.x()
{text}"""


def any_integer(pick: random.Random, bits: int) -> int:
    """An edge value, a value of random magnitude, or random bits."""
    roll = pick.random()
    if roll < 0.2:
        return pick.choice((0, 1, -1, 1 << bits - 1, (1 << bits - 1) - 1, (1 << bits // 2) - 1))
    if roll < 0.6:
        return pick.choice((1, 1, -1)) * pick.getrandbits(pick.randint(1, bits))
    return pick.getrandbits(bits)


def any_float(pick: random.Random, bits: int) -> int:
    """A special value, any bits but a NaN's, or a moderate number that often lands a result on a tie."""
    layout = {16: "<e", 32: "<f", 64: "<d"}[bits]
    roll = pick.random()
    if roll < 0.15:
        value = pick.choice((0.0, -0.0, 1.0, -1.0, 0.5, math.inf, -math.inf, math.nan))
    elif roll < 0.45:
        value = struct.unpack(layout, (any_integer(pick, bits) % (1 << bits)).to_bytes(bits // 8, "little"))[0]
        value = math.nan if math.isnan(value) else value
    else:
        mantissa, exponent = math.frexp(pick.choice((-1, 1)) * 2 ** pick.uniform(-4, 14 if bits == 16 else 70))
        kept = pick.choice((2, 3, 12, 25, 53))
        value = math.ldexp(round(math.ldexp(mantissa, kept)), pick.choice((exponent, exponent % 7)) - kept)
        value += value * pick.choice((0, 0, 2 ** -40))
    return int.from_bytes(struct.pack(layout, value), "little")


def input_bytes(case: Case) -> bytes:
    """Every bit that belongs to no operand is garbage, so that a missing mask shows."""
    pick, data = random.Random(case.name), b""
    for _ in range(INVOCATIONS):
        values = [[any_float(pick, t.bits) if t.is_float else any_integer(pick, t.bits) for _ in range(t.lanes)]
                  for t in case.operands]
        if len(values) > 1 and case.operands[0] == case.operands[1] and case.operands[0].is_integer:
            # Equal operands, and ones that differ in one bit, test every word of a comparison.
            bits = case.operands[0].bits
            values[1] = [pick.choice((x, x ^ 1 << pick.randrange(bits), y, y, y)) for x, y in zip(*values[:2])]
        for t, lanes in zip(case.operands, values):
            size = element_bytes(t)
            slot = b"".join((value % (1 << t.bits) | pick.getrandbits(8 * size - t.bits) << t.bits)
                            .to_bytes(size, "little") for value in lanes)
            data += slot + pick.randbytes(slot_bytes(t) - len(slot))
    return data


def expected_bytes(cases: Sequence[Case]) -> list[bytes]:
    """Runs the cases through LLVM's host back end, which shares no legalization code with GlobalISel."""
    source = "\n".join(re.sub(r"@(k|helper)\(", rf"@\g<1>{number}(", module(case, on_host=True))
                       for number, case in enumerate(cases))
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["clang-22", "-w", "-O1", "-Xclang", "-disable-llvm-passes", "-shared", "-fPIC", "-lm",
                        "--rtlib=compiler-rt", "-x", "ir", "-", "-o", f"{folder}/cases.so"],
                       input=source, text=True, check=True)
        library = ctypes.CDLL(f"{folder}/cases.so")
    results = []
    for number, case in enumerate(cases):
        data, size = input_bytes(case), INVOCATIONS * slot_bytes(case.result)
        operands = ctypes.create_string_buffer(data, len(data))  # large enough to be aligned to 16
        result = ctypes.create_string_buffer(b"\xcd" * size, size)  # as gisel-run fills it
        for invocation in range(INVOCATIONS):
            library[f"k{number}"](operands, result, invocation)
        results.append(result.raw)
    return results


def agrees(case: Case, actual: bytes, expected: bytes) -> bool:
    size = element_bytes(case.result)

    def lanes(data: bytes) -> list[int]:
        return [int.from_bytes(data[at:at + size], "little") for at in range(0, len(data), size)]
    return len(actual) == len(expected) and all(abs(x - y) <= case.tolerance
                                                for x, y in zip(lanes(actual), lanes(expected)))
