"""Seeded programs that chain casts, shuffles, arithmetic, branches and loops over odd types."""

from __future__ import annotations

import random

from model import Case, Type, mask

WIDTHS = (1, 1, 3, 8, 8, 12, 16, 16, 16, 24, 32, 32, 40, 64, 64, 72, 128)
LENGTHS = (0, 0, 0, 2, 2, 3, 4, 5, 6, 7, 8, 9, 13)
Value = tuple[Type, str]


class Program:
    def __init__(self, seed: int) -> None:
        self.pick = random.Random(seed)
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

    def emit(self, t: Type, instruction: str) -> Value:
        name = "%" + self.fresh()
        self.lines[-1] = f"{name} = {instruction}"
        return t, name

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


def program(seed: int) -> Case:
    state = Program(seed)
    for _ in range(state.pick.randint(2, 8)):
        step = state.pick.choice((*[state.operation] * 4, state.branch, state.loop))
        state.values.append(step(state.any_type()))
    result, total = state.values[-1]
    for value in state.values[3:-1]:
        total = state.emit(result, f"xor {result} {total}, {state.convert(value, result)[1]}")[1]
    state.lines.append(f"%r = freeze {result} {total}")
    return Case(f"program-{seed}", state.operands, result, "\n".join(filter(None, state.lines)), uniform=seed % 3 == 0)
