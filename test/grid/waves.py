"""Seeded programs for a group of several waves, whose invocations diverge and work together.

They mix uniform and divergent values, leave loops by several exits, jump into loops, press on the scalar registers,
call functions, and use local memory, barriers and atomics.

Between two barriers, invocations write one row of a shared table and read only the rows before it. So the host can run
them one after another, once for each row, and read each time what the pass before has written.
"""

from __future__ import annotations

import dataclasses
import random
from collections.abc import Callable
from dataclasses import dataclass

from model import POINTER, Case, Type
from ssa import Block, Builder, Variable

INVOCATIONS = 96  # three waves of 32, or one of 64 and a half
I1, I32, I64, WORDS = Type("i1"), Type("i32"), Type("i64"), Type("i32", 4)
TYPES = (I1, I1, I1, I32, I32, I32, I64, WORDS, Type("i8"), Type("i16"), Type("i16", 2), Type("i1", 3), Type("i8", 4),
         Type("i64", 2), Type("i32", 8), Type("float"), Type("half"), Type("double"))
UPDATES = ("add", "sub", "xor", "or", "umax", "max", "min")
# A row has a cell for each invocation, then one for each kind of atomic, then one that checks what those return.
CHECK = INVOCATIONS + len(UPDATES)
ROW, ROWS, ARRAY = CHECK + 1, 4, 8
TABLE = f"[{ROW * ROWS} x i32]"


@dataclass(frozen=True)
class Style:
    """What all the functions of one program share."""

    on_host: bool
    space: int  # of the table: global or local memory, or 0 if there is none
    divergence: float  # how many conditions depend on the invocation
    checked: list[str]  # the kinds of atomics whose results are used
    functions: list[str]


class Function(Builder):
    def __init__(self, pick: random.Random, style: Style, words: str, row: str, depth: int) -> None:
        super().__init__()
        self.pick, self.style, self.depth = pick, style, depth
        self.budget = pick.randint(4, 30 >> depth)
        self.exits: list[Block] = []  # where a statement may jump to
        self.allocas: list[str] = []
        self.row = self.variable(I32, row)
        self.hash = self.variable(I32, self.emit(f"extractelement {WORDS} {words}, i32 0"))
        # A variable is only meant to be uniform. Divergent control flow often has other plans.
        self.uniform = [self.variable(I32, self.load(str(pick.randrange(256))))]
        self.divergent = [self.variable(I32, "%id"), self.variable(WORDS, words)]
        many = pick.random() < 0.15
        for t in pick.choices((I1, I32, I64, I64) if many else TYPES, k=pick.randint(30, 70) if many else 3):
            self.uniform.append(self.variable(t, self.from_word(self.load(str(pick.randrange(256))), t)))
        for t in pick.choices(TYPES, k=3):
            self.divergent.append(self.variable(t, self.from_word(self.word(True), t)))
        self.has_array = pick.random() < 0.25
        if self.has_array:
            self.allocas.append(f"%array = alloca [{ARRAY} x i32], align 4, addrspace(5)")
            self.do(f"store <{ARRAY} x i32> splat (i32 5), ptr addrspace(5) %array, align 4")

    def load(self, index: str) -> str:
        return self.emit(f"load i32, {POINTER} " + self.emit(f"getelementptr i32, {POINTER} %in, i32 {index}"))

    def resize(self, value: str, source: Type, to: Type) -> str:
        op = self.pick.choice(("zext", "sext")) if source.bits < to.bits else "trunc"
        return value if source == to else self.emit(f"{op} {source} {value} to {to}")

    def from_word(self, word: str, t: Type) -> str:
        if t.is_float:  # small and positive, so that no sum is a NaN
            return self.emit(f"uitofp i32 {self.emit(f'and i32 {word}, 255')} to {t}")
        if t == I1 and self.pick.random() < 0.7:
            return self.emit(f"icmp ult i32 {self.emit(f'and i32 {word}, 7')}, {self.pick.randint(1, 7)}")
        if not t.length:
            return self.resize(word, I32, t)
        vector = t.splat(self.pick.randrange(2))
        for lane in self.pick.sample(range(t.length), 2):
            value = self.from_word(self.emit(f"lshr i32 {word}, {lane}"), t.lane)
            vector = self.emit(f"insertelement {t} {vector}, {t.lane} {value}, i32 {lane}")
        return vector

    def to_word(self, variable: Variable, lane: object) -> str:
        t, value = variable.type, self.read(variable)
        if t.length:
            value = self.emit(f"extractelement {t} {value}, i32 {lane}")
        bits = Type(f"i{t.bits}")
        if t.is_float:
            value = self.emit(f"bitcast {t} {value} to {bits}")
        if t.bits == 64:
            value = self.emit(f"add i64 {value}, " + self.emit(f"lshr i64 {value}, 32"))
        return self.resize(value, bits, I32)

    def choose(self, divergent: bool) -> Variable:
        return self.pick.choice(self.divergent if divergent and self.pick.random() < 0.7 else self.uniform)

    def word(self, divergent: bool) -> str:
        if divergent and self.pick.random() < 0.3:
            return self.read(self.hash)
        variable = self.choose(divergent)
        if variable.type.length in (2, 4, 8) and self.pick.random() < 0.15:
            return self.to_word(variable, self.below(variable.type.length, divergent))
        return self.to_word(variable, self.pick.randrange(variable.type.lanes))

    def below(self, limit: int, divergent: bool | None = None) -> str:
        """For a limit that is a power of two."""
        return self.emit(f"and i32 {self.word(self.diverges() if divergent is None else divergent)}, {limit - 1}")

    def value(self, t: Type, divergent: bool) -> str:
        alike = [each for each in self.uniform + self.divergent * divergent if each.type == t]
        if alike and self.pick.random() < 0.5:
            return self.read(self.pick.choice(alike))
        return self.from_word(self.word(divergent), t)

    def diverges(self) -> bool:
        return self.pick.random() < self.style.divergence

    def test(self) -> str:
        return self.value(I1, self.diverges())

    def mix(self, word: object) -> None:
        total = self.emit(f"xor i32 {self.read(self.hash)}, {word}")
        turned = self.emit(f"call i32 @llvm.fshl.i32(i32 {total}, i32 {total}, i32 5)")
        self.write(self.hash, self.emit(f"add i32 {turned}, {self.pick.getrandbits(6)}"))

    # Statements without control flow

    def assign(self) -> None:
        pick = self.pick
        variable = self.choose(True)
        t, divergent, roll = variable.type, variable in self.divergent, pick.random()
        if roll < 0.1 and t.is_integer:
            value = t.splat(pick.getrandbits(t.bits) - (1 << t.bits - 1))
        elif roll < 0.3:
            value = self.value(t, divergent)
        elif roll < 0.45:
            value = self.from_word(self.load(self.below(256, divergent)), t)
        elif roll < 0.55:
            value = self.emit(f"select i1 {self.value(I1, divergent)}, {t} {self.value(t, divergent)}, "
                              f"{t} {self.read(variable)}")
        elif roll < 0.7 and t.length in (2, 4, 8):
            value = self.emit(f"insertelement {t} {self.read(variable)}, {t.lane} {self.value(t.lane, divergent)}, "
                              f"i32 {self.below(t.length, divergent)}")
        else:
            op = "fadd" if t.is_float else pick.choice(("add", "sub", "xor", "xor", "mul", "and", "or"))
            value = self.emit(f"{op} {t} {self.read(variable)}, {self.value(t, divergent)}")
        self.write(variable, value)

    def observe(self) -> None:
        self.mix(self.word(self.pick.random() < 0.5))

    def use_array(self) -> None:
        def place() -> str:
            index = self.below(ARRAY)
            return "ptr addrspace(5) " + self.emit(f"getelementptr i32, ptr addrspace(5) %array, i32 {index}")

        self.do(f"store i32 {self.word(True)}, {place()}")
        self.mix(self.emit(f"load i32, {place()}"))

    def cell(self, row: str, column: object, table: str = "@helper.table") -> str:
        index = self.emit(f"add i32 {self.emit(f'mul i32 {row}, {ROW}')}, {column}")
        pointer = f"ptr addrspace({self.style.space})"
        address = self.emit(f"getelementptr i32, {pointer} {table}, i32 {index}")
        if self.pick.random() < 0.15:
            return "ptr " + self.emit(f"addrspacecast {pointer} {address} to ptr")
        return f"{pointer} {address}"

    def publish(self) -> None:
        self.do(f"store i32 {self.word(True)}, {self.cell(self.read(self.row), '%id')}")

    def consult(self, column: object = None) -> None:
        if column is None:
            column = self.emit(f"urem i32 {self.word(self.diverges())}, {ROW}")
        row = self.emit(f"sub i32 {self.read(self.row)}, 1")
        self.mix(self.emit("load i32, " + self.cell(row, column, "@helper.last" if self.style.on_host
                                                    else "@helper.table")))

    def update(self) -> None:
        """What an atomic returns depends on the order, but the steps from old to new values add up all the same."""
        op, value, row = self.pick.choice(UPDATES), self.word(self.diverges()), self.read(self.row)
        order = self.pick.choice(('syncscope("workgroup") monotonic', 'syncscope("agent") monotonic', "seq_cst"))
        old = self.emit(f"atomicrmw {op} {self.cell(row, INVOCATIONS + UPDATES.index(op))}, i32 {value} {order}")
        if op in self.style.checked:
            name = {"umax": "umax", "max": "smax", "min": "smin"}.get(op)
            new = self.emit(f"call i32 @llvm.{name}.i32(i32 {old}, i32 {value})" if name
                            else f"{op} i32 {old}, {value}")
            step = self.emit(f"sub i32 {self.emit(f'mul i32 {new}, {new}')}, {self.emit(f'mul i32 {old}, {old}')}")
            self.emit(f"atomicrmw add {self.cell(row, CHECK)}, i32 {step} {order}")

    def call(self) -> None:
        variable, flag = self.pick.choice(self.divergent), self.test()
        t, names = variable.type, []
        parameters = f"{POINTER} %in, i32 %id, {WORDS} %words, i32 %row, i1 %flag"
        for _ in range(self.pick.choice((1, 1, 1, 1, 2))):
            callee = Function(self.pick, self.style, "%words", "%row", self.depth + 1)
            callee.divergent.append(callee.variable(I1, "%flag"))
            callee.run(lambda: callee.do(f"ret {t} {callee.from_word(callee.digest(), t)}"))
            names.append(f"@helper{len(self.style.functions)}")
            self.style.functions.append("\n".join([f"define internal {t} {names[-1]}({parameters}) noinline {{",
                                                   "body:", *callee.allocas, callee.text(), "}"]))
        target = names[0] if len(names) == 1 else self.emit(f"select i1 {self.test()}, ptr {names[0]}, ptr {names[1]}")
        self.write(variable, self.emit(f"call {t} {target}({POINTER} %in, i32 %id, {WORDS} {self.value(WORDS, True)}, "
                                       f"i32 {self.read(self.row)}, i1 {flag})"))

    # Control flow

    def choice(self) -> None:
        arms, join = [self.new_block() for _ in range(self.pick.choice((1, 1, 2, 2, 3)))], self.new_block()
        if len(arms) == 3:
            self.switch(self.below(8), join, arms + self.pick.choices([*arms, join], k=2))
        else:
            self.branch(self.test(), *self.pick.sample([*arms, join][:2], 2))
        for arm, following in zip(arms, [*arms[1:], join]):
            self.start(arm)
            self.statements()
            self.jump(following if len(arms) == 3 and self.pick.random() < 0.3 else join)
        self.start(join)

    def leave(self) -> None:
        stay = self.new_block()
        self.branch(self.test(), *self.pick.sample([self.pick.choice(self.exits), stay], 2))
        self.start(stay)

    def count(self, counter: Variable, limit: object) -> str:
        self.write(counter, self.emit(f"add i32 {self.read(counter)}, 1"))
        return self.emit(f"icmp ule i32 {self.read(counter)}, {limit}")

    def loop(self) -> None:
        counter, trips = self.variable(I32, "0"), self.below(4)
        header, latch, done, broken = (self.new_block() for _ in range(4))
        tests_at_top, outer = self.pick.random() < 0.5, self.exits
        self.jump(header)
        self.start(header)
        if tests_at_top:
            self.branch(self.count(counter, trips), inside := self.new_block(), done)
            self.start(inside)
        self.exits = [*outer, header if tests_at_top else latch, done, broken]
        self.statements()
        self.exits = outer
        self.jump(latch)
        self.start(latch)
        if tests_at_top:
            self.jump(header)
        else:
            self.branch(self.count(counter, trips), header, done)
        if broken.sources:
            self.start(broken)
            self.assign()
            self.jump(done)
        self.start(done)
        if self.pick.random() < 0.5:
            self.mix(self.read(counter))

    def tangle(self) -> None:
        """Blocks that jump to each other at will, which is often irreducible. Without fuel they go straight on."""
        nodes, fuel = [self.new_block() for _ in range(self.pick.randint(3, 6))], self.variable(I32, "0")
        self.branch(self.test(), nodes[0], self.pick.choice(nodes[1:]))
        for node, following in zip(nodes, nodes[1:]):
            self.start(node)
            self.statements(1)
            has_fuel = self.count(fuel, 5)
            if self.pick.random() < 0.25:
                key = self.emit(f"select i1 {has_fuel}, i32 {self.below(4)}, i32 9")
                self.switch(key, following, self.pick.choices(nodes, k=3))
            else:
                self.branch(self.emit(f"and i1 {has_fuel}, {self.test()}"), self.pick.choice(nodes), following)
        self.start(nodes[-1])

    def statements(self, most: int = 4) -> None:
        for _ in range(self.pick.randint(1, most)):
            self.budget -= 1
            kinds = [self.assign] * 5 + [self.observe] * 2 + [self.use_array] * self.has_array
            kinds += [self.publish, self.consult, self.update] * bool(self.style.space)
            if self.budget > 0:
                kinds += [self.choice] * 3 + [self.leave] * min(len(self.exits), 4)
                kinds += [self.loop, self.loop, self.loop, self.tangle] * (len(self.exits) < 9)
                kinds += [self.call] * (self.depth < 2 and self.pick.random() < 0.4)
            self.pick.choice(kinds)()

    def digest(self) -> str:
        for variable in self.uniform + self.divergent:
            if self.pick.random() < 0.8:
                self.mix(self.to_word(variable, self.pick.randrange(variable.type.lanes)))
        return self.read(self.hash)

    def run(self, finish: Callable[[], None]) -> None:
        """A function's statements. One that jumps out of them has a return of its own."""
        self.exits = [early := self.new_block()]
        self.statements()
        finish()
        if early.sources:
            self.start(early)
            finish()

    def phase(self) -> None:
        self.exits = [done := self.new_block()]
        self.statements(2)
        while self.budget > 0:
            self.statements(2)
        self.jump(done)
        self.start(done)

    def barrier(self) -> None:
        if not self.style.on_host:
            self.do('fence syncscope("workgroup") release')
            self.do("call void @llvm.amdgcn.s.barrier()")
            self.do('fence syncscope("workgroup") acquire')

    def clear_table(self) -> None:
        pointer = f"ptr addrspace({self.style.space})"
        if self.style.on_host:
            first, others = self.new_block(), self.new_block()
            self.branch(self.emit("icmp eq i32 %id, 0"), first, others)
            self.start(first)
            self.do(f"call void @llvm.memcpy({pointer} @helper.last, {pointer} @helper.table, "
                    f"i32 {4 * ROW * ROWS}, i1 false)")
            self.do(f"call void @llvm.memset({pointer} @helper.table, i8 0, i32 {4 * ROW * ROWS}, i1 false)")
            self.jump(others)
            self.start(others)
            return
        for start in range(0, ROW * ROWS, INVOCATIONS):
            index = self.emit(f"add i32 %id, {min(start, ROW * ROWS - INVOCATIONS)}")
            self.do(f"store i32 0, {pointer} " + self.emit(f"getelementptr i32, {pointer} @helper.table, i32 {index}"))
        self.barrier()

    def cooperate(self) -> None:
        """A uniform loop with a barrier, which takes a new row in each trip."""
        self.clear_table()
        trips = self.emit(f"and i32 {self.load('1')}, 2")
        header, done = self.new_block(), self.new_block()
        self.jump(header)
        self.start(header)
        self.phase()
        self.barrier()
        self.branch(self.count(self.row, self.emit(f"add i32 {trips}, 1")), header, done)
        self.start(done)
        self.consult(self.emit(f"sub i32 {CHECK}, %id"))


def build(seed: int, on_host: bool) -> Case:
    pick = random.Random(f"waves-{seed}")
    style = Style(on_host, pick.choice((0, 0, 0, 1, 3, 3)), pick.choice((0.1, 0.3, 0.5, 0.7, 1)),
                  pick.sample(UPDATES, 4), [])
    kernel = Function(pick, style, "%a0", "1", 0)
    if style.space:
        kernel.cooperate()
        for name in ("table", "last")[:1 + on_host]:
            style.functions.append(f"@helper.{name} = internal addrspace({style.space}) global {TABLE} poison, align 4")
    else:
        kernel.phase()
    kernel.do(f"%r = freeze i32 {kernel.digest()}")
    text, functions = kernel.text(), "\n".join(style.functions)
    if on_host:
        functions = functions.replace(f"{TABLE} poison", f"{TABLE} zeroinitializer")
    return Case(f"waves-{seed}", [WORDS], I32, text, functions, allocas="\n".join(kernel.allocas),
                passes=ROWS if style.space else 1)


def program(seed: int) -> Case:
    return dataclasses.replace(build(seed, False), on_host=build(seed, True))
