"""Subgroup ops and image accesses, alone and in divergent loops.

No op reaches beyond a quad of invocations, so the size of a subgroup does not matter.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator

from model import POINTER, Case, Type

I1, I32 = Type("i1"), Type("i32")
# What the host does for each reduction.
STEPS = {"sum": "add {t} {x}, {y}", "max": "call {t} @llvm.smax({t} {x}, {t} {y})",
         "umin": "call {t} @llvm.umin({t} {x}, {t} {y})"}


def token(name: str) -> str:
    return f'[ "convergencectrl"(token %{name}) ]'


def shared(name: str, t: Type, other: Type, device: str, host: str) -> Case:
    """The host sees the operands of each invocation K of its quad, as %vK and %uK."""
    lines, tables = ["%quad = and i32 %id, -4"], []
    for number, (own, letter) in enumerate(((t, "v"), (other, "u"))):
        # The host stores lanes of odd widths wrongly.
        wide = own.of(f"i{-(-own.bits // 64) * 64}") if own.is_integer else own
        widen, narrow = ("bitcast", "bitcast") if wide == own else ("zext", "trunc")
        table = f"@helper{number}"
        tables.append(f"{table} = internal global [32 x {wide}] zeroinitializer")
        lines += [f"%{letter} = {widen} {own} %a{number} to {wide}",
                  f"%{letter}.own = getelementptr {wide}, ptr {table}, i32 %id",
                  f"store {wide} %{letter}, ptr %{letter}.own"]
        for k in range(4):
            value = f"%{letter}{k}"
            lines += [f"{value}.id = or i32 %quad, {k}",
                      f"{value}.at = getelementptr {wide}, ptr {table}, i32 {value}.id",
                      f"{value}.wide = load {wide}, ptr {value}.at",
                      f"{value} = {narrow} {wide} {value}.wide to {own}"]
    case = Case(f"{name}-{t.mangled}", [t, other], t, device, passes=2, uses_subgroups=True)
    return dataclasses.replace(case, on_host=dataclasses.replace(case, body="\n".join([*lines, host]),
                                                                 functions="\n".join(tables)))


def shuffle(t: Type) -> Case:
    device = f"""%lane = call i32 @llvm.spv.subgroup.local.invocation.id()
%quad = and i32 %lane, -4
%k = and i32 %a1, 3
%from = or i32 %quad, %k
%r = call {t} @llvm.spv.wave.readlane({t} %a0, i32 %from)"""
    host = ["%k = and i32 %a1, 3"]
    for k in range(4):
        host += [f"%is{k} = icmp eq i32 %k, {k}",
                 f"%s{k} = select i1 %is{k}, {t} %v{k}, {t} %{f's{k - 1}' if k else 'a0'}"]
    return shared("wave-shuffle", t, I32, device, "\n".join([*host, f"%r = freeze {t} %s3"]))


def reduction(t: Type, name: str, on_exit: bool) -> Case:
    """Those of a quad whose %a1 agree leave the loop in one turn, and reduce just before or on their way out."""
    reduce = f"%r = call {t} @llvm.spv.wave.reduce.{name}({t} %a0)"
    head = f"""%quad = lshr i32 %id, 2
%twice = shl i32 %quad, 1
%odd = zext i1 %a1 to i32
%turn = or i32 %twice, %odd
{"%entry = call token @llvm.experimental.convergence.anchor()" * on_exit}
br label %loop
loop:
%n = phi i32 [ 0, %body ], [ %next, %latch ]
"""
    if on_exit:
        device = head + f"""%each = call token @llvm.experimental.convergence.loop() {token("entry")}
%now = icmp eq i32 %n, %turn
br i1 %now, label %leave, label %latch
latch:
%next = add i32 %n, 1
br label %loop
leave:
{reduce} {token("each")}"""
    else:
        device = head + f"""%now = icmp eq i32 %n, %turn
br i1 %now, label %reduce, label %latch
reduce:
{reduce.replace("%r =", "%sum =")}
br label %latch
latch:
%r = phi {t} [ %sum, %reduce ], [ %a0, %loop ]
%next = add i32 %n, 1
%more = icmp ule i32 %next, %turn
br i1 %more, label %loop, label %leave
leave:"""
    host, total = [], "%a0"
    for k in range(4):
        host += [f"%same{k} = icmp eq i1 %u{k}, %a1", f"%other{k} = icmp ne i32 %v{k}.id, %id",
                 f"%counts{k} = and i1 %same{k}, %other{k}",
                 f"%with{k} = " + STEPS[name].format(t=t, x=total, y=f"%v{k}"),
                 f"%s{k} = select i1 %counts{k}, {t} %with{k}, {t} {total}"]
        total = f"%s{k}"
    return shared(f"wave-{name}-{'exit' if on_exit else 'loop'}", t, I1, device,
                  "\n".join([*host, f"%r = freeze {t} {total}"]))


def subgroups(t: Type) -> Iterator[Case]:
    if t.element == POINTER or t.size > 600:
        return
    yield shuffle(t)
    for name in STEPS if t.is_integer else ():
        yield from (reduction(t, name, on_exit) for on_exit in (False, True))


def images(t: Type) -> Iterator[Case]:
    """A divergent loop rewrites a texel, whole and by its last lane."""
    if t.lanes > 4 or t.length == 1 or not 1 < t.bits <= 32 or t.element == "bfloat":
        return
    format_name, format_number = ("rgba32f", 1) if t.is_float else ("rgba32ui", 30)
    last = f"extractelement {t} %a1, i32 0" if t.length else f"freeze {t} %a1"
    # Halves go through floats, which changes a NaN.
    result = (f"%nan = fcmp uno {t} %end, %end\n%r = select {t.of('i1')} %nan, {t} {t.splat(1.0)}, {t} %end"
              if t.is_float else f"%r = freeze {t} %end")

    def body(pointer: str, prefix: str, store_last: str) -> str:
        return f"""{prefix}
%trips = and i32 %a2, 3
store {t} %a0, {pointer} %p
br label %loop
loop:
%n = phi i32 [ 0, %body ], [ %next, %loop ]
%old = load {t}, {pointer} %p
%new = {f"fneg {t} %old" if t.is_float else f"add {t} %old, %a1"}
store {t} %new, {pointer} %p
%next = add i32 %n, 1
%more = icmp ult i32 %n, %trips
br i1 %more, label %loop, label %done
done:
%last = {last}
{store_last}
%end = load {t}, {pointer} %p
{result}"""

    def rewrite_last(pointer: str) -> str:
        return f"""%before = load {t}, {pointer} %p
%after = {f"insertelement {t} %before, {t.lane} %last, i32 {t.length - 1}" if t.length else f"freeze {t} %last"}
store {t} %after, {pointer} %p"""

    host = body("ptr", "%p = alloca [64 x i8], align 16", rewrite_last("ptr"))
    pointer = "ptr addrspace(11)"
    store_last = (f"%q = getelementptr {t.lane}, {pointer} %p, i32 {t.length - 1}\nstore {t.lane} %last, {pointer} %q"
                  if t.length and t.bits in (8, 16, 32) else rewrite_last(pointer))
    image = f'target("spirv.Image", {t.lane}, 5, 2, 0, 0, 2, {format_number})'
    device = body(pointer, f"""%image = call {image} @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, \
ptr @in.name)
%p = call {pointer} @llvm.spv.resource.getpointer({image} %image, i32 %id)""", store_last)
    case = Case(f"texel-{t.mangled}", [t, t, I32], t, device, image=f"rwtexels:{format_name}")
    yield dataclasses.replace(case, on_host=dataclasses.replace(case, body=host))
