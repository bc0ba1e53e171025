"""Each family of operations on each element type and vector length."""

from __future__ import annotations

import random
from collections.abc import Iterator

from model import FLOAT_BITS, POINTER, Case, Type, mask
from shader_families import images, subgroups

ELEMENTS = (*(f"i{bits}" for bits in (1, 2, 7, 8, 13, 16, 24, 32, 33, 48, 64, 65, 96, 128, 200)), *FLOAT_BITS, POINTER)
LENGTHS = (0, 1, 2, 3, 4, 6, 11, 17, 33)
I32 = Type("i32")


def call(result: object, name: str, *arguments: str) -> str:
    return f"call {result} @llvm.{name}({', '.join(arguments)})"


def simple(name: str, operands: list[Type], result: Type, *lines: str, functions: str = "") -> Case:
    return Case(f"{name}-{operands[0].mangled}", operands, result, "\n".join(lines), functions)


def moves(t: Type) -> Iterator[Case]:
    yield simple("freeze", [t], t, f"%r = freeze {t} %a0")
    yield simple("select", [t, t, t.of("i1")], t, f"%r = select {t.of('i1')} %a2, {t} %a0, {t} %a1")
    yield simple("choose", [t, t, Type("i1")], t, f"%r = select i1 %a2, {t} %a0, {t} %a1")
    for bits in (1, 5, 8, 16, 32, 64, t.size):
        length, rest = divmod(t.size, bits)
        to = Type(f"i{bits}", length if length > 1 else 0)
        if t.element != POINTER and not rest and to != t and length <= 80 and bits <= 512:
            yield simple(f"bitcast-{to.mangled}", [t, to], to, f"%c = bitcast {t} %a0 to {to}",
                         f"%r = sub {to} %c, %a1")
    if not t.length:
        return
    pick = random.Random(t.mangled)
    lanes = [pick.randrange(2 * t.length) for _ in range(t.length + 3)]
    yield simple("shuffle", [t, t], Type(t.element, len(lanes)), f"%r = shufflevector {t} %a0, {t} %a1, {mask(lanes)}")
    index = f"%i = urem i32 %a1, {t.length}"
    yield simple("extract", [t, I32], t.lane, index, f"%r = extractelement {t} %a0, i32 %i")
    yield simple("insert", [t, I32, t.lane], t, index, f"%r = insertelement {t} %a0, {t.lane} %a2, i32 %i")
    if t.length >= 4 and t.bits % 8 == 0:  # the host is wrong on other lanes
        part = Type(t.element, t.length // 2)
        yield simple("subvector", [t, t], t,
                     "%p = " + call(part, "vector.extract", f"{t} %a1", f"i64 {part.length}"),
                     "%r = " + call(t, "vector.insert", f"{t} %a0", f"{part} %p", "i64 0"))


def control_flow(t: Type) -> Iterator[Case]:
    step = (f"shufflevector {t} %v, {t} %a1, {mask([*range(1, t.length), 2 * t.length - 1])}" if t.length
            else f"select i1 %odd, {t} %v, {t} %a1")
    yield simple("loop", [t, t, I32], t, "%trips = and i32 %a2, 3", "br label %loop", "loop:",
                 "%n = phi i32 [ 0, %body ], [ %next, %loop ]", f"%v = phi {t} [ %a0, %body ], [ %r, %loop ]",
                 "%odd = icmp ne i32 %n, 2", f"%r = {step}", "%next = add i32 %n, 1",
                 "%more = icmp ult i32 %n, %trips", "br i1 %more, label %loop, label %done", "done:")
    pair = f"{{ i16, {t} }}"
    yield simple("call", [t, t, Type("i16")], t, f"%s = call {pair} @helper(i16 %a2, {t} %a0)",
                 f"%tag = extractvalue {pair} %s, 0", f"%v = extractvalue {pair} %s, 1",
                 "%low = icmp slt i16 %tag, 0", f"%r = select i1 %low, {t} %v, {t} %a1",
                 functions=f"""define internal {pair} @helper(i16 %tag, {t} %v) noinline {{
  %x = insertvalue {pair} poison, i16 %tag, 0
  %y = insertvalue {pair} %x, {t} %v, 1
  ret {pair} %y
}}""")


def memory(t: Type) -> Iterator[Case]:
    """A value goes through the bytes of the output slot, or of the stack, at a poor alignment."""
    if t.size % 8 and t.length:
        return
    for align in (1, 2, 4):
        yield simple(f"stack{align}", [t], t, f"%s = alloca [{t.size // 8 + 16} x i8], align 8, addrspace(5)",
                     f"%p = getelementptr i8, ptr addrspace(5) %s, i32 {align}",
                     f"store volatile {t} %a0, ptr addrspace(5) %p, align {align}",
                     f"%r = load volatile {t}, ptr addrspace(5) %p, align {align}")
    yield simple("global1", [t], t, f"store volatile {t} %a0, {POINTER} %slot, align 1",
                 f"%r = load volatile {t}, {POINTER} %slot, align 1")


def integers(t: Type) -> Iterator[Case]:
    if not t.is_integer:
        return
    x, y, bools = f"{t} %a0", f"{t} %a1", t.of("i1")
    for op in ("add", "sub", "mul", "and", "xor"):
        yield simple(op, [t, t], t, f"%r = {op} {x}, %a1")
    for predicate in ("eq", "slt", "sle", "ugt", "uge"):
        yield simple(f"icmp-{predicate}", [t, t], bools, f"%r = icmp {predicate} {x}, %a1")
    for name in ("smin", "umax", "uadd.sat", "sadd.sat", "usub.sat", "ssub.sat"):
        yield simple(name, [t, t], t, "%r = " + call(t, name, x, y))
    for name in ("scmp", "ucmp"):
        yield simple(name, [t, t], t.of("i8"), "%r = " + call(t.of("i8"), name, x, y))
    for name in ("uadd", "sadd", "usub", "ssub", "umul", "smul"):
        pair = f"{{ {t}, {bools} }}"
        yield simple(f"{name}o", [t, t], t, "%s = " + call(pair, f"{name}.with.overflow", x, y),
                     f"%v = extractvalue {pair} %s, 0", f"%o = extractvalue {pair} %s, 1",
                     f"%n = xor {t} %v, {t.splat(-1)}", f"%r = select {bools} %o, {t} %n, {t} %v")
    for name in ("ctlz", "cttz", "abs"):
        yield simple(name, [t], t, "%r = " + call(t, name, x, "i1 false"))
    for name in ("ctpop", "bitreverse", *(["bswap"] if t.bits % 16 == 0 else [])):
        yield simple(name, [t], t, "%r = " + call(t, name, x))
    for name in ("fshl", "fshr") if t.bits <= 128 else ():  # the host fails on wider ones
        yield simple(name, [t, t, t], t, "%r = " + call(t, name, x, y, f"{t} %a2"))
    for name in ("add", "mul", "or", "smax", "umin") if t.length else ():
        yield simple(f"reduce-{name}", [t], t.lane, "%r = " + call(t.lane, f"vector.reduce.{name}", x))
    for op, bits in (("sext", t.bits + 3), ("sext", t.bits + 70), ("zext", t.bits + 37), ("trunc", t.bits // 2)):
        if bits:
            to = t.of(f"i{bits}")
            yield simple(f"{op}-i{bits}", [t], to, f"%r = {op} {x} to {to}")


def shifts_and_divisions(t: Type) -> Iterator[Case]:
    if not t.is_integer or t.bits < 3:
        return
    x = f"{t} %a0"
    amount = f"%by = call {t} @llvm.umin({t} %low, {t} {t.splat(t.bits - 1)})"
    low = f"%low = and {t} %a1, {t.splat((1 << (t.bits - 1).bit_length()) - 1)}"
    for op in ("shl", "lshr", "ashr"):
        yield simple(op, [t, t], t, low, amount, f"%r = {op} {x}, %by")
        yield simple(f"{op}-constant", [t], t, f"%r = {op} {x}, {t.splat(t.bits * 2 // 3)}")
    for name in ("ushl.sat", "sshl.sat"):
        yield simple(name, [t, t], t, low, amount, "%r = " + call(t, name, x, f"{t} %by"))
    for op in ("udiv", "urem", "sdiv", "srem") if t.lanes <= 3 else ():
        yield simple(op, [t, t], t, f"%even = and {t} %a1, {t.splat(-2)}", f"%d = or {t} %even, {t.splat(2)}",
                     f"%r = {op} {x}, %d")
        yield simple(f"{op}-constant", [t], t, f"%r = {op} {x}, {t.splat(3)}")


def float_case(name: str, operands: list[Type], result: Type, instruction: str) -> Case:
    """Machines differ in which NaN they give, so each becomes one number."""
    return Case(f"{name}-{operands[0].mangled}", operands, result, f"""%v = {instruction}
%nan = fcmp uno {result} %v, %v
%r = select {result.of('i1')} %nan, {result} {result.splat(42.0)}, {result} %v""", float_op=name)


def floats(t: Type) -> Iterator[Case]:
    if not t.is_float or t.lanes > 11:
        return
    x, y, bools = f"{t} %a0", f"{t} %a1", t.of("i1")
    for op in ("fadd", "fsub", "fmul", "fdiv", "frem"):
        yield float_case(op, [t, t], t, f"{op} {x}, %a1")
    yield float_case("fneg", [t], t, f"fneg {x}")
    for name in ("fabs", "sqrt", "floor", "ceil", "trunc", "round", "roundeven", "rint"):
        yield float_case(name, [t], t, call(t, name, x))
    for name in ("copysign", "minimum", "maximum", "minimumnum", "maximumnum"):
        yield float_case(name, [t, t], t, call(t, name, x, y))
    for name in ("exp", "exp2", "exp10", "log", "log2", "log10") if t.bits < 64 else ():
        yield float_case(name, [t], t, call(t, name, x))
    yield float_case("ldexp", [t, t.of("i32")], t, call(t, "ldexp", x, f"{t.of('i32')} %a1"))
    for predicate in ("olt", "une", "uge"):
        yield Case(f"fcmp-{predicate}-{t.mangled}", [t, t], bools, f"%r = fcmp {predicate} {x}, %a1", float_op="fcmp")
    yield simple("fpclass", [t], bools, "%r = " + call(bools, "is.fpclass", x, "i32 666"))
    for element, bits in FLOAT_BITS.items():
        if bits != t.bits:
            op = "fpext" if bits > t.bits else "fptrunc"
            yield float_case(f"{op}-{Type(element).mangled}", [t], t.of(element), f"{op} {x} to {t.of(element)}")
    for bits in (1, 8, 24, 32, 48, 64, 128):
        number = t.of(f"i{bits}")
        for sign in "su":
            yield simple(f"{sign}itofp-{t.lane.mangled}", [number], t, f"%r = {sign}itofp {number} %a0 to {t}")
            if bits > 1:
                yield simple(f"fpto{sign}i-sat-i{bits}", [t], number, "%r = " + call(number, f"fpto{sign}i.sat", x))


def grid() -> Iterator[Case]:
    for family in (moves, control_flow, memory, integers, shifts_and_divisions, floats, subgroups, images):
        for element in ELEMENTS:
            for length in LENGTHS:
                if Type(element, length).size <= 2200:
                    yield from {case.name: case for case in family(Type(element, length))}.values()
