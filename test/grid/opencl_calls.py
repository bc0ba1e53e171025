"""Calls of OpenCL C's built-in functions, over their types and several lengths."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from model import Type

SIGNED = {"char": "i8", "short": "i16", "int": "i32", "long": "i64"}
INTEGERS = {**SIGNED, **{f"u{name}": element for name, element in SIGNED.items()}}
FLOATS = {"float": "float", "double": "double"}
ELEMENTS = {**INTEGERS, **FLOATS}
ROUNDINGS = ("", "_rte", "_rtz", "_rtp", "_rtn")

UNARY = """acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi degrees erf erfc exp exp2
exp10 expm1 fabs floor lgamma log log2 log10 log1p logb radians rint round rsqrt sign sin sinh sinpi sqrt tan tanh
tanpi tgamma trunc"""
BINARY = "atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag nextafter pow powr remainder step"
FAST = "cos exp exp2 exp10 log log2 log10 recip rsqrt sin sqrt tan"


@dataclass(frozen=True)
class Call:
    """An expression of type `result` over x, y and z, with a variable `second` that it may store to."""

    text: str
    operand: str
    result: str
    length: int = 1
    result_length: int | None = None
    second: str = "int"

    def spell(self, element: str, length: int | None = None) -> str:
        length = length or self.length
        return f"{element}{length}" if length > 1 else element

    @property
    def result_type(self) -> Type:
        return Type(ELEMENTS[self.result], self.result_length or self.length)


def unsigned(element: str) -> str:
    return element if element.startswith("u") else f"u{element}"


def maths(element: str, length: int) -> Iterator[Call]:
    n = length if length > 1 else ""
    bits = "int" if element == "float" else "long"
    first = "y.s0" if n else "y"
    powers = f"(convert_int{n}_sat(y) % 40)"
    for text in (*(f"{name}(x)" for name in UNARY.split()), *(f"{name}(x, y)" for name in BINARY.split()),
                 "fma(x, y, z)", f"fmax(x, {first})", f"step({first}, x)", f"ldexp(x, {powers})", f"pown(x, {powers})",
                 f"rootn(x, {powers})", f"nan(as_u{bits}{n}(x))", "bitselect(x, y, z)",
                 f"select(x, y, as_{bits}{n}(z))",
                 f"clamp(x, ({element})-2, ({element})3)", "mad(sign(x), sign(y), z)", "max(sign(x), sign(y))",
                 f"mix(sign(x), sign(y), ({element})0.25)", f"smoothstep(({element})-1, ({element})1, sign(x) / 2)"):
        yield Call(text, element, element, length)
    for name in FAST.split() if element == "float" else ():
        yield from (Call(f"{kind}_{name}(fabs(x))", element, element, length) for kind in ("half", "native"))
    # PoCL drops the sign of a zero fraction, which the specification keeps.
    for text, second in (("0 + fract(x,", element), ("modf(x,", element), ("sincos(x,", element), ("frexp(x,", "int"),
                         ("remquo(x, y,", "int"), ("lgamma_r(fabs(x),", "int")):
        yield Call(f"{text} &second)", element, element, length, second=second)
        yield Call(f"({text} &second), second)", element, second, length, second=second)
    yield Call("ilogb(x)", element, "int", length)
    truth = bits if n else "int"
    for name in "equal notequal greater greaterequal less lessequal lessgreater ordered unordered".split():
        yield Call(f"is{name}(x, y)", element, truth, length)
    for name in "isfinite isinf isnan isnormal signbit".split():
        yield Call(f"{name}(x)", element, truth, length)
    if length <= 4:
        for text in ("dot(sign(x), sign(y))", "length(x)", "distance(x, y)"):
            yield Call(text, element, element, length, 1)
        yield Call("normalize(x)", element, element, length)
    if length in (3, 4):
        yield Call("cross(sign(x), sign(y))", element, element, length)


def integers(element: str, length: int) -> Iterator[Call]:
    n = length if length > 1 else ""
    for name in "add_sat sub_sat hadd rhadd max min mul_hi rotate".split():
        yield Call(f"{name}(x, y)", element, element, length)
    for text in ("clz(x)", "ctz(x)", "popcount(x)", "mad_hi(x, y, z)", "mad_sat(x, y, z)", "bitselect(x, y, z)",
                 "select(x, y, z)", "clamp(x, min(y, z), max(y, z))", f"max(x, ({element})9)"):
        yield Call(text, element, element, length)
    yield from (Call(text, element, unsigned(element), length) for text in ("abs(x)", "abs_diff(x, y)"))
    if element in SIGNED:
        yield from (Call(f"{name}(x)", element, "int", length, 1) for name in ("any", "all"))
    if element.endswith("int"):
        for text in ("mul24(x >> 9, y >> 9)", "mad24(x >> 9, y >> 9, z)"):
            yield Call(text, element, element, length)
    if not element.endswith("long"):
        wider = list(INTEGERS)[list(INTEGERS).index(element) + 1]
        yield Call(f"upsample(x, as_{unsigned(element)}{n}(y))", element, wider, length)
    if length in (2, 4, 8, 16):
        mask = f"as_{unsigned(element)}{n}(z)"
        yield from (Call(text, element, element, length) for text in (f"shuffle(x, {mask})", f"shuffle2(x, y, {mask})"))


def conversions(element: str, length: int) -> Iterator[Call]:
    n = length if length > 1 else ""
    for to in ELEMENTS:
        suffixes = (ROUNDINGS if to in FLOATS else [f"_sat{mode}" for mode in ROUNDINGS] if element in FLOATS
                    else ("", "_sat"))
        yield from (Call(f"convert_{to}{n}{suffix}(x)", element, to, length) for suffix in suffixes)


def memory(element: str, length: int) -> Iterator[Call]:
    n = length if length > 1 else ""
    if n:
        yield Call(f"vload{n}(1, (global const {element} *)own + 1)", element, element, length)
        yield Call(f"(vstore{n}(x, 1, ({element} *)room + 1), vload{n}(0, ({element} *)room + {length + 1}))",
                   element, element, length)
    for mode in ROUNDINGS if element in FLOATS else ():
        for kind in ("", "a") if n else ("",):
            yield Call(f"(vstore{kind}_half{n}{mode}(x, 1, (half *)room), vload{kind}_half{n}(1, (half *)room))",
                       element, "float", length)


def atomics(element: str) -> Iterator[Call]:
    """Each gives the old value and the new one in one."""
    prefix = "atomic" if element.endswith("int") else "atom"
    cell, typed = f"(global {element} *)slot", f"(global atomic_{element} *)slot"
    for text in (*(f"{prefix}_{name}({cell}, y)" for name in "add sub xchg min max and or xor".split()),
                 f"{prefix}_inc({cell})", f"{prefix}_dec({cell})", f"{prefix}_cmpxchg({cell}, z & 1 ? x : z, y)",
                 *(f"atomic_fetch_{name}({typed}, y)" for name in "add sub min max and or xor".split()),
                 f"atomic_exchange_explicit({typed}, y, memory_order_acquire)", f"atomic_load({typed})",
                 f"(atomic_store_explicit({typed}, y, memory_order_release), 1)",
                 f"(second = z & 1 ? x : z, atomic_compare_exchange_strong({typed}, &second, y))"):
        yield Call(f"(*{cell} = x, x = {text}, x * 3 + *{cell} + second)", element, element, second=element)


def work_items() -> Iterator[Call]:
    for name in "global_id local_id group_id global_size local_size num_groups global_offset".split():
        yield from (Call(f"get_{name}({dimension})", "uint", "ulong") for dimension in ("0", "1", "x % 3"))
    yield from (Call(f"get_{name}()", "uint", "ulong") for name in ("work_dim", "global_linear_id", "local_linear_id"))


def calls() -> Iterator[Call]:
    yield from work_items()
    for element in ELEMENTS:
        if element.endswith(("int", "long")):
            yield from atomics(element)
        for length in (1, 2, 3, 4, 8, 16):
            for family in (maths if element in FLOATS else integers, conversions, memory):
                yield from family(element, length)
