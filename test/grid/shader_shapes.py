"""Shaders and kernels of one shape at any size. Each reads a word, %x, and writes one, %r, which Python knows too."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import dataclass

from frames import BUFFER, entry
from model import POINTER
from targets import TARGETS

MASK = 0xFFFFFFFF
OWN = "ptr addrspace(11)"


@dataclass(frozen=True)
class Shape:
    lines: list[str]
    result: Callable[[int], int]  # for an %x below 32
    functions: str = ""
    target: str = "vulkan"

    def module(self) -> str:
        target = TARGETS[self.target]
        pointer = OWN if target.is_shader else POINTER
        addresses = (f"%{name}.at = " + (f"call {OWN} @llvm.spv.resource.getpointer({BUFFER} %{name}, i32 %id)"
                                         if target.is_shader else f"getelementptr i32, {POINTER} %{name}, i32 %id")
                     for name in ("in", "out"))
        return entry(target) + "\n".join([
            *addresses, f"%x = load i32, {pointer} %in.at", "br label %b0", "b0:", *self.lines,
            f"store i32 %r, {pointer} %out.at", "ret void", "}", self.functions, ""])


def loops(size: int) -> Shape:
    steps = (f"br label %l{n}\nl{n}:\n%i{n} = phi i32 [ %v{n}, %b{n} ], [ %v{n + 1}, %l{n} ]\n"
             f"%v{n + 1} = add i32 %i{n}, 1\n%c{n} = trunc i32 %v{n + 1} to i1\n"
             f"br i1 %c{n}, label %l{n}, label %b{n + 1}\nb{n + 1}:" for n in range(size))
    return Shape(["%v0 = add i32 %x, 0", *steps, f"%r = add i32 %v{size}, 0"], lambda x: (x & ~1) + 2 * size)


def cases(size: int, last: list[str], first: str = "") -> list[str]:
    """A switch on %x whose cases fall through."""
    labels = " ".join(f"i32 {n}, label %c{n}" for n in range(1, size + 1))
    steps = (f"c{n}:\n%s{n} = phi i32 [ 0, %b0 ]" + (f", [ %t{n - 1}, %c{n - 1} ]" if n else first)
             + f"\n%t{n} = add i32 %s{n}, 3" + (f"\nbr label %c{n + 1}" if n < size else "") for n in range(size + 1))
    return [f"switch i32 %x, label %c0 [ {labels} ]", *steps, *last]


def fall_through(size: int) -> Shape:
    return Shape(cases(size, [f"%r = add i32 %t{size}, 0"]), lambda x: 3 * (size + 1 - (x if x <= size else 0)))


def loop_entries(size: int) -> Shape:
    last = [f"%more = icmp ult i32 %t{size}, {3 * size + 4}", "br i1 %more, label %c0, label %done", "done:",
            f"%r = add i32 %t{size}, 0"]
    return Shape(cases(size, last, f", [ %t{size}, %c{size} ]"), lambda x: 3 * (2 * size + 2 - (x if x <= size else 0)))


def early_exits(size: int) -> Shape:
    steps = (f"%v{n + 1} = add i32 %v{n}, 5\n%c{n} = icmp eq i32 %x, {3 * n}\n"
             f"br i1 %c{n}, label %done, label %b{n + 1}\nb{n + 1}:" for n in range(size))
    return Shape(["%v0 = add i32 %x, 0", *steps, "br label %done", "done:",
                  "%r = phi i32 " + ", ".join(f"[ %v{n}, %b{n} ]" for n in range(size + 1))],
                 lambda x: x + 5 * (size if x % 3 else min(x // 3, size)))


def pointer_selects(size: int) -> Shape:
    steps = (f"%c{n} = icmp ult i32 %x, {n}\n%p{n + 1} = select i1 %c{n}, ptr %p{n}, ptr %a{n}\n"
             f"store volatile i32 {n}, ptr %p{n + 1}" for n in range(size))
    return Shape([*(f"%a{n} = alloca [4 x i32]" for n in range(size)), "%p0 = alloca [4 x i32]",
                  "store i32 7, ptr %a2", *steps, "%r = load i32, ptr %a2"],
                 lambda x: 7 if x < 2 else size - 1 if x == 2 else 2)


def table_selects(size: int) -> Shape:
    """The variables cannot be pooled, like buffers."""
    steps = (f"%c{n} = icmp ult i32 %x, {n}\n%p{n + 1} = select i1 %c{n}, ptr %p{n}, ptr @t{n}\n"
             f"%w{n} = load volatile i32, ptr %p{n + 1}\n%v{n + 1} = add i32 %v{n}, %w{n}" for n in range(size))
    return Shape(["%v0 = add i32 %x, 0", "%p0 = getelementptr i8, ptr @t0, i32 0", *steps, f"%r = add i32 %v{size}, 0"],
                 lambda x: x + sum(min(n, x) + 1 for n in range(size)),
                 "\n".join(f"@t{n} = internal constant i32 {n + 1}" for n in range(size)))


def calls(size: int, body: Callable[[int], str], result: Callable[[int], int]) -> Shape:
    head = "define internal i32 @f{}(ptr %own, " + OWN + " %at) {{\n"
    first = head.format(0) + f"%a = load i32, ptr %own\n%b = load i32, {OWN} %at\n%r = add i32 %a, %b\nret i32 %r\n}}\n"
    return Shape(["%own = alloca [2 x i32]", "store i32 1, ptr %own",
                  f"%r = call i32 @f{size}(ptr %own, {OWN} %in.at)"], result,
                 first + "".join(head.format(n + 1) + body(n) + "\nret i32 %r\n}\n" for n in range(size)))


def call_chain(size: int) -> Shape:
    return calls(size, lambda n: f"%a = call i32 @f{n}(ptr %own, {OWN} %at)\n%r = add i32 %a, 2",
                 lambda x: x + 1 + 2 * size)


def call_tree(size: int) -> Shape:
    return calls(size, lambda n: f"%a = call i32 @f{n}(ptr %own, {OWN} %at)\n"
                                 f"%b = call i32 @f{n}(ptr %own, {OWN} %at)\n%r = add i32 %a, %b",
                 lambda x: (x + 1) << size & MASK)


def lanes(size: int) -> Shape:
    t = f"<{size} x i32>"
    return Shape([f"%one = insertelement {t} splat (i32 1), i32 %x, i32 {size - 1}",
                  f"store volatile {t} %one, ptr @room, align 4", f"%all = load volatile {t}, ptr @room, align 4",
                  f"%r = call i32 @llvm.vector.reduce.add({t} %all)"],
                 lambda x: x + size - 1, f"@room = internal global [{size} x i32] poison")


def wide(op: str, apply: Callable[[int, int], int], size: int) -> Shape:
    """Of two numbers of `size` bits, whose bits depend on %x. %r is the sum of the words of the result."""
    t, ones = f"i{size}", (1 << size) - 1
    words = -(-size // 32)

    def result(x: int) -> int:
        a = -77 - x & ones
        return sum((apply(a, a >> size // 3 ^ 12345) & ones) >> 32 * n & MASK for n in range(words)) & MASK

    return Shape([f"%n = zext i32 %x to {t}", f"%a = sub {t} -77, %n", f"%high = lshr {t} %a, {size // 3}",
                  f"%b = xor {t} %high, 12345", f"%c = {op} {t} %a, %b", "%whole = " + (
                      f"zext {t} %c to i{32 * words}" if size % 32 else f"add {t} %c, 0"),
                  f"%words = bitcast i{32 * words} %whole to <{words} x i32>",
                  f"%r = call i32 @llvm.vector.reduce.add(<{words} x i32> %words)"], result, target="opencl")


SHAPES: dict[str, Callable[[int], Shape]] = {
    **{shape.__name__: shape for shape in (loops, fall_through, loop_entries, early_exits, pointer_selects,
                                           table_selects, call_chain, call_tree, lanes)},
    "product": functools.partial(wide, "mul", lambda a, b: a * b),
    "remainder": functools.partial(wide, "urem", lambda a, b: a % b),
}
