"""Seeded operands for a case."""

from __future__ import annotations

import math
import random
import struct

from model import Case, Type
from targets import Target


def any_integer(pick: random.Random, bits: int) -> int:
    """An edge value, a value of random magnitude, or random bits."""
    roll = pick.random()
    if roll < 0.2:
        return pick.choice((0, 1, -1, 1 << bits - 1, (1 << bits - 1) - 1, (1 << bits // 2) - 1))
    if roll < 0.6:
        return pick.choice((1, 1, -1)) * pick.getrandbits(pick.randint(1, bits))
    return pick.getrandbits(bits)


def any_float(pick: random.Random, t: Type, result: Type) -> int:
    """A special value, any bits but a NaN's, or a moderate number that often lands a result on a tie."""
    layout = {"half": "<e", "double": "<d"}.get(t.element, "<f")
    size = struct.calcsize(layout)
    dropped = 8 * size - t.bits  # a bfloat is the high half of a float
    roll = pick.random()
    if roll < 0.15:
        value = pick.choice((0.0, -0.0, 1.0, -1.0, 0.5, math.inf, -math.inf, math.nan))
    elif roll < 0.45:
        pattern = any_integer(pick, t.bits) % (1 << t.bits) << dropped
        value = struct.unpack(layout, pattern.to_bytes(size, "little"))[0]
        value = math.nan if math.isnan(value) else value
    else:
        mantissa, exponent = math.frexp(pick.choice((-1, 1)) * 2 ** pick.uniform(-4, 14 if t.element == "half" else 70))
        kept = pick.choice((2, 3, 9 if result.element == "bfloat" else 12, 25, 53))
        value = math.ldexp(round(math.ldexp(mantissa, kept)), pick.choice((exponent, exponent % 7)) - kept)
        value += value * pick.choice((0, 0, 2 ** -40))
    return int.from_bytes(struct.pack(layout, value), "little") >> dropped


def input_bytes(case: Case, target: Target) -> bytes:
    """Every bit that belongs to no operand is garbage, so that a missing mask shows."""
    pick, data = random.Random(case.name), b""
    for _ in range(target.invocations):
        values = [[any_float(pick, t, case.result) if t.is_float else any_integer(pick, t.bits)
                   for _ in range(t.lanes)] for t in case.operands]
        if len(values) > 1 and case.operands[0] == case.operands[1] and case.operands[0].is_integer:
            # Equal operands, and ones that differ in one bit, test every word of a comparison.
            bits = case.operands[0].bits
            values[1] = [pick.choice((x, x ^ 1 << pick.randrange(bits), y, y, y)) for x, y in zip(*values[:2])]
        for t, lanes in zip(case.operands, values):
            size = target.element_bytes(t)
            slot = b"".join((value % (1 << t.bits) | pick.getrandbits(8 * size - t.bits) << t.bits)
                            .to_bytes(size, "little") for value in lanes)
            data += slot + pick.randbytes(target.slot_bytes(t) - len(slot))
    return data
