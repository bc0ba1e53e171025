"""Compares a result with the host's, allowing for what the target's specification leaves open.

What a shader can ask for by an execution mode is not open: rounding to nearest even, infinities, NaNs and signed zeros.
Denormals are, because lavapipe has no DenormPreserve.
"""

from __future__ import annotations

import itertools
import math
import struct
from dataclasses import dataclass
from fractions import Fraction

from model import Case, Type
from oracle import Oracle
from targets import Target

EXPONENTIALS = ("exp", "exp2", "exp10")
LOGARITHMS = ("log", "log2", "log10")


@dataclass(frozen=True)
class Format:
    precision: int
    min_exponent: int

    @property
    def min_normal(self) -> float:
        return math.ldexp(1, self.min_exponent)

    def finite(self, x: float) -> Fraction:
        """An infinity counts as the number after the largest."""
        return Fraction(x if math.isfinite(x) else (1 if x > 0 else -1) << 2 - self.min_exponent)

    def ulp(self, x: float) -> Fraction:
        exponent = 1 - self.min_exponent if math.isinf(x) else math.frexp(max(abs(x), self.min_normal))[1] - 1
        return Fraction(2) ** (exponent + 1 - self.precision)


FORMATS = {"half": Format(11, -14), "bfloat": Format(8, -126), "float": Format(24, -126), "double": Format(53, -1022)}


def decode(t: Type, data: bytes) -> float:
    if t.element == "bfloat":
        return decode(Type("float"), bytes(2) + data)
    return float(struct.unpack_from({16: "<e", 32: "<f", 64: "<d"}[t.bits], data)[0])


def opencl_error(op: str, element: str, operands: list[float], result: float) -> Fraction:
    """From the ULP tables of the full profile. Special operands have exact results."""
    ulps = 0.0
    if op in EXPONENTIALS + LOGARITHMS:
        ulps = 2 if element == "half" else 3
    elif element == "float":
        ulps = {"fdiv": 2.5, "sqrt": 3}.get(op, 0)
    return Fraction(ulps) * FORMATS[element].ulp(result) * all(x and math.isfinite(x) for x in operands)


def vulkan_error(op: str, element: str, operands: list[float], result: float) -> Fraction | None:
    """From the precision tables of the SPIR-V environment. None stands for an undefined result."""
    if op not in ("fdiv", "sqrt", *EXPONENTIALS, *LOGARITHMS):
        return Fraction(0)
    form, half, x = FORMATS[element], element == "half", operands[-1]
    if (not all(map(math.isfinite, operands)) or op == "sqrt" and x < 0 or op in LOGARITHMS and x <= 0
            or op == "fdiv" and not form.min_normal <= abs(x) <= 1 / form.min_normal):
        return None
    ulp = form.ulp(result) * (1 << max(form.precision - 24, 0))  # a double need be no better than a float
    if op == "fdiv":
        return Fraction(2.5) * ulp
    if op == "sqrt":  # 1 / inversesqrt(x): 2 ULP, which the reciprocal may double, and the division's
        return Fraction(6.5) * ulp * (x != 0)
    if op in EXPONENTIALS:  # exp10 and log10 are exp2 and log2, with a rounded product
        return ((1 if half else 3) + (12 if op == "exp10" else 2) * abs(Fraction(x))) * ulp
    return Fraction(2) ** (-7 if half else -21) if 0.5 <= x <= 2 else (8 if op == "log10" else 3) * ulp


def allowed_error(case: Case, target: Target, operands: list[float], result: float) -> Fraction | None:
    """How far a lane may lie from the host's."""
    element, op = case.result.element, case.float_op
    ulp = FORMATS[element].ulp(result)
    limit = vulkan_error if target.is_shader else opencl_error
    error = limit(op, "float" if element == "bfloat" else element, operands, result)
    # The limits count from the true value, which the host has rounded. A bfloat is rounded once more, from a float.
    return error and error + (ulp if element == "bfloat" else ulp / 2)


def lane_agrees(case: Case, target: Target, operands: list[float], actual: bytes, expected: bytes) -> bool:
    t = case.result
    if actual == expected or not t.is_float or actual[t.bits // 8:] != expected[t.bits // 8:]:
        return actual == expected
    if not target.is_spirv:
        steps = abs(int.from_bytes(actual, "little") - int.from_bytes(expected, "little"))
        return case.float_op in EXPONENTIALS + LOGARITHMS and steps <= 2
    form, x, y = FORMATS[t.element], decode(t, actual), decode(t, expected)
    error = allowed_error(case, target, operands, y)
    if error is None or math.isnan(x):  # a case turns each NaN into a number
        return error is None
    flushed = target.is_shader and x == 0 and y != 0 and abs(form.finite(y)) - error < form.min_normal
    return flushed or error > 0 and abs(form.finite(x) - form.finite(y)) <= error


def flush(case: Case, target: Target, data: bytes, chosen: tuple[bool, ...]) -> bytes:
    """The input, with a zero for each denormal in the chosen operands."""
    flushed = bytearray(data)
    for invocation, lane in itertools.product(range(target.invocations), range(case.result.lanes)):
        for t, place in itertools.compress(target.operand_lanes(case, invocation, lane), chosen):
            if t.is_float and abs(decode(t, data[place])) < FORMATS[t.element].min_normal:
                top = place.start + t.bits // 8 - 1
                flushed[place.start:top + 1] = bytes(top - place.start) + bytes([data[top] & 0x80])
    return bytes(flushed)


def difference(case: Case, target: Target, data: bytes, oracle: Oracle, actual: bytes) -> str | None:
    """Describes the first lane that is wrong, if one is. The padding of a slot must keep its filling."""
    expected = oracle(data)
    if actual == expected:
        return None
    if len(actual) != len(expected):
        return f"{len(actual)} bytes, not {len(expected)}"
    inputs = [data]
    if case.float_op and target.is_shader:
        inputs = [flush(case, target, data, chosen)
                  for chosen in itertools.product((False, True), repeat=len(case.operands))]
    outcomes = [(given, oracle(given)) for given in inputs]

    size = target.element_bytes(case.result)
    for at in range(0, len(expected), size):
        place = slice(at, at + size)
        if actual[place] == expected[place]:
            continue
        invocation, lane = divmod(at // size, target.slot_bytes(case.result) // size)
        sources = target.operand_lanes(case, invocation, lane) if case.float_op and lane < case.result.lanes else []
        if not sources or not any(lane_agrees(case, target, [decode(t, given[s]) for t, s in sources if t.is_float],
                                              actual[place], output[place]) for given, output in outcomes):
            shown = ", ".join(data[s][:-(-t.bits // 8)][::-1].hex() for t, s in sources)
            return (f"lane {lane} of invocation {invocation} is {actual[place][::-1].hex()}, "
                    f"not {expected[place][::-1].hex()}" + (f", for {shown}" if shown else ""))
    return None
