"""Seeded programs that chain casts, shuffles, arithmetic, aggregates, calls, branches and loops over odd types."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from model import Case, Type, mask

WIDTHS = (1, 1, 3, 8, 8, 12, 16, 16, 16, 24, 32, 32, 40, 64, 64, 72, 128)
LENGTHS = (0, 0, 0, 2, 2, 3, 4, 5, 6, 7, 8, 9, 13)
Value = tuple[Type, str]


@dataclass(frozen=True)
class Aggregate:
    members: Sequence[Type | Aggregate]
    is_array: bool

    def __str__(self) -> str:
        if self.is_array:
            return f"[{len(self.members)} x {self.members[0]}]"
        return "{" + ", ".join(map(str, self.members)) + "}"

    def leaves(self) -> Iterator[tuple[Type, str]]:
        """With their paths."""
        for index, member in enumerate(self.members):
            if isinstance(member, Type):
                yield member, str(index)
            else:
                yield from ((t, f"{index}, {path}") for t, path in member.leaves())


class Program:
    def __init__(self, pick: random.Random, functions: list[str]) -> None:
        self.pick, self.functions = pick, functions
        self.operands = [self.any_type() for _ in range(3)]
        self.values: list[Value] = [(t, f"%a{number}") for number, t in enumerate(self.operands)]
        self.lines: list[str] = []
        self.block = "body"

    def any_type(self) -> Type:
        bits = self.pick.choice(WIDTHS)
        return Type(f"i{bits}", self.pick.choice([n for n in LENGTHS if n * bits <= 400]))

    def fresh(self) -> str:
        self.lines.append("")
        return f"x{len(self.lines)}"

    def define(self, instruction: str) -> str:
        name = "%" + self.fresh()
        self.lines[-1] = f"{name} = {instruction}"
        return name

    def emit(self, t: Type, instruction: str) -> Value:
        return t, self.define(instruction)

    def label(self, name: str) -> None:
        self.lines.append(f"{name}:")
        self.block = name

    def cast(self, value: Value, to: Type) -> Value:
        """Between types of one size, or of one length."""
        t, name = value
        if t == to:
            return value
        op = "bitcast" if t.size == to.size else "trunc" if t.bits > to.bits else self.pick.choice(("zext", "sext"))
        return self.emit(to, f"{op} {t} {name} to {to}")

    def convert(self, value: Value, to: Type) -> Value:
        t, name = value
        if t.size == to.size or t.length == to.length:
            return self.cast(value, to)
        if t.length and to.length and self.pick.random() < 0.7:
            lanes = [self.pick.randrange(t.length) for _ in range(to.length)]
            shuffled = self.emit(Type(t.element, to.length), f"shufflevector {t} {name}, {t} poison, {mask(lanes)}")
            return self.cast(shuffled, to)
        return self.cast(self.cast(self.cast(value, Type(f"i{t.size}")), Type(f"i{to.size}")), to)

    def take(self, t: Type) -> str:
        if self.pick.random() < 0.1:
            return t.splat(self.pick.getrandbits(t.bits) - (1 << t.bits - 1))
        return self.convert(self.pick.choice(self.values[-6:]), t)[1]

    def operation(self, t: Type) -> Value:
        pick, bools = self.pick, t.of("i1")
        x, y, kind = self.take(t), self.take(t), pick.randrange(9 if t.length else 6)
        if kind <= 1:
            return self.emit(t, f"{pick.choice(('add', 'sub', 'mul', 'and', 'or', 'xor', 'xor'))} {t} {x}, {y}")
        if kind == 2:
            amount = t.splat(pick.randrange(t.bits))
            if pick.random() < 0.5:
                amount = self.emit(t, f"and {t} {y}, {t.splat((1 << t.bits.bit_length() - 1) - 1)}")[1]
            return self.emit(t, f"{pick.choice(('shl', 'lshr', 'ashr'))} {t} {x}, {amount}")
        if kind == 3:
            test = self.emit(bools, f"icmp {pick.choice(('ne', 'slt', 'uge'))} {t} {x}, {y}")[1]
            return self.emit(t, f"select {bools} {test}, {t} {self.take(t)}, {t} {y}")
        if kind == 4:
            name = pick.choice(("smin", "umax", "sadd.sat", "usub.sat"))
            return self.emit(t, f"call {t} @llvm.{name}({t} {x}, {t} {y})")
        if kind == 5:
            return self.emit(t, f"select i1 {self.take(Type('i1'))}, {t} {x}, {t} {y}")
        if kind == 6:
            lanes = [pick.randrange(2 * t.length) for _ in range(t.length)]
            return self.emit(t, f"shufflevector {t} {x}, {t} {y}, {mask(lanes)}")
        index = str(pick.randrange(t.length))
        if kind == 8:
            index = self.emit(Type("i32"), f"urem i32 {self.take(Type('i32'))}, {t.length}")[1]
        lane = self.emit(t.lane, f"extractelement {t} {y}, i32 {index}")[1]
        return self.emit(t, f"insertelement {t} {x}, {t.lane} {lane}, i32 {pick.choice((index, '0'))}")

    def branch(self, t: Type) -> Value:
        before, kept = self.take(t), list(self.values)
        test, taken, join, source = self.take(Type("i1")), self.fresh(), self.fresh(), self.block
        self.lines.append(f"br i1 {test}, label %{taken}, label %{join}")
        self.label(taken)
        self.values.append(self.operation(self.any_type()))
        changed = self.operation(t)[1]
        self.lines.append(f"br label %{join}")
        self.label(join)
        self.values = kept
        return self.emit(t, f"phi {t} [ {before}, %{source} ], [ {changed}, %{taken} ]")

    def loop(self, t: Type) -> Value:
        i32 = Type("i32")
        start, trips = self.take(t), self.emit(i32, f"and i32 {self.take(i32)}, 3")[1]
        head, done, source = self.fresh(), self.fresh(), self.block
        self.lines.append(f"br label %{head}")
        self.label(head)
        count = self.emit(i32, f"phi i32 [ 0, %{source} ], [ %{head}.count, %{head} ]")[1]
        self.values.append(self.emit(t, f"phi {t} [ {start}, %{source} ], [ %{head}.value, %{head} ]"))
        carried = self.values[-1][1]
        self.lines.append(f"%{head}.value = xor {t} {self.operation(t)[1]}, {carried}")
        self.lines.append(f"%{head}.count = add i32 {count}, 1")
        more = self.emit(Type("i1"), f"icmp ult i32 {count}, {trips}")[1]
        self.lines.append(f"br i1 {more}, label %{head}, label %{done}")
        self.label(done)
        return t, f"%{head}.value"

    def any_aggregate(self, depth: int = 2) -> Aggregate:
        def member() -> Type | Aggregate:
            return self.any_aggregate(depth - 1) if depth > 1 and self.pick.random() < 0.25 else self.any_type()

        if self.pick.random() < 0.4:
            return Aggregate([member()] * self.pick.randint(1, 3), is_array=True)
        return Aggregate([member() for _ in range(self.pick.randint(1, 3))], is_array=False)

    def update(self, whole: Aggregate, value: str = "zeroinitializer") -> str:
        leaves = list(whole.leaves())
        for t, path in self.pick.sample(leaves, min(len(leaves), 3)):
            value = self.define(f"insertvalue {whole} {value}, {t} {self.take(t)}, {path}")
        return value

    def read(self, whole: Aggregate, value: str, to: Type) -> Value:
        leaves = list(whole.leaves())
        x, y = (self.convert(self.emit(t, f"extractvalue {whole} {value}, {path}"), to)[1]
                for t, path in self.pick.choices(leaves, k=2))
        return self.emit(to, f"add {to} {x}, {y}")

    def aggregate(self, t: Type) -> Value:
        """Carries one through a select, a phi or a loop."""
        whole, kind = self.any_aggregate(), self.pick.randrange(3)
        first, test = self.update(whole), self.take(Type("i1"))
        if kind == 0:
            second = self.update(whole, first)
            return self.read(whole, self.define(f"select i1 {test}, {whole} {first}, {whole} {second}"), t)
        inner, join, source = self.fresh(), self.fresh(), self.block
        self.lines.append(f"br i1 {test}, label %{inner}, label %{join}")
        self.label(inner)
        if kind == 1:
            changed = self.update(whole, first)
            self.lines.append(f"br label %{join}")
        else:
            again = self.define(f"phi i1 [ true, %{source} ], [ false, %{inner} ]")
            carried = self.define(f"phi {whole} [ {first}, %{source} ], [ %{inner}.value, %{inner} ]")
            self.values.append(self.read(whole, carried, self.any_type()))
            changed = f"%{inner}.value"
            self.lines.append(f"{changed} = freeze {whole} {self.update(whole, carried)}")
            self.lines.append(f"br i1 {again}, label %{inner}, label %{join}")
            self.values.pop()
        self.label(join)
        return self.read(whole, self.define(f"phi {whole} [ {first}, %{source} ], [ {changed}, %{inner} ]"), t)

    def call(self, t: Type) -> Value:
        callee, name = Program(self.pick, self.functions), f"@helper{len(self.functions)}"
        passed = self.any_aggregate(depth=1)
        callee.values.append(callee.read(passed, "%whole", callee.any_type()))
        value = callee.operation(t)[1]
        returned = self.any_aggregate(depth=1) if self.pick.random() < 0.5 else None
        if returned:
            callee.values.append((t, value))
            value = callee.update(returned)
        parameters = ", ".join(f"{own} %a{number}" for number, own in enumerate(callee.operands))
        self.functions.append("\n".join([
            f"define internal {returned or t} {name}({parameters}, {passed} %whole) noinline {{",
            *filter(None, callee.lines), f"ret {returned or t} {value}", "}"]))
        arguments = ", ".join(f"{own} {self.take(own)}" for own in callee.operands)
        result = self.define(f"call {returned or t} {name}({arguments}, {passed} {self.update(passed)})")
        return self.read(returned, result, t) if returned else (t, result)


def program(seed: int) -> Case:
    state = Program(random.Random(seed), [])
    for _ in range(state.pick.randint(2, 6)):
        step = state.pick.choice((*[state.operation] * 8, *[state.branch, state.loop] * 2, state.aggregate, state.call))
        state.values.append(step(state.any_type()))
    result, total = state.values[-1]
    for value in state.values[3:-1]:
        total = state.emit(result, f"xor {result} {total}, {state.convert(value, result)[1]}")[1]
    state.lines.append(f"%r = freeze {result} {total}")
    return Case(f"program-{seed}", state.operands, result, "\n".join(filter(None, state.lines)),
                "\n".join(state.functions), uniform=seed % 3 == 0)
