"""Seeded reducible control-flow graphs, whose result depends on the whole path that was taken.

Blocks stand in a row, and a loop is a run of them. An edge goes back to the header of any loop around its source, or
forward to any block but the inside of another loop. That gives breaks and continues over several levels, and crossing
jumps that no structured statement has.
"""

from __future__ import annotations

import random
from dataclasses import dataclass

from model import Case, Type, mask

I32 = Type("i32")
TYPES = (*map(Type, ("i1", "i8", "i16", "i24", "i32", "i64")), Type("i1", 9), Type("i8", 5), Type("i16", 3),
         Type("i32", 2), Type("i32", 7), Type("i64", 3))
# Passes through all headers together. lavapipe ends loops after 65,535 trips, counted over a whole subgroup.
FUEL = 40
HASH, STEPS, VARIABLES = 0, 1, 2  # places in a state
State = list[str]


@dataclass(frozen=True)
class Loop:
    header: int
    last: int
    tests_at_top: bool  # the header leaves when the fuel is spent; otherwise each back edge asks

    def holds(self, block: int) -> bool:
        return self.header <= block <= self.last


class Graph:
    def __init__(self, seed: int) -> None:
        pick = self.pick = random.Random(f"cfg-{seed}")
        self.exit = pick.randint(3, 18)
        self.in_helper = pick.random() < 0.4  # where it may return early
        twice, once = pick.choice(TYPES), pick.choice(TYPES)
        self.operands = [I32, twice, twice, once]
        self.types = [I32, I32, *self.operands[1:]]
        self.loops: list[Loop] = []
        self.nest(0, self.exit - 1, 0)
        self.edges: list[list[tuple[str, State]]] = [[] for _ in range(self.exit + 1)]
        self.phis: list[list[int]] = []
        self.blocks: list[list[str]] = []
        self.names = 0
        self.needs_trap = False

    def nest(self, first: int, last: int, depth: int) -> None:
        while first <= last and depth < 4:
            if self.pick.random() < 0.35:
                end = self.pick.randint(first, last)
                self.loops.append(Loop(first, end, end > first and self.pick.random() < 0.5))
                self.nest(first + 1, end, depth + 1)
                first = end
            first += 1

    def emit(self, instruction: str) -> str:
        self.names += 1
        self.blocks[-1].append(f"%c{self.names} = {instruction}")
        return f"%c{self.names}"

    def resize(self, value: str, source: Type, to: Type) -> str:
        op = "zext" if source.bits < to.bits else "trunc"
        return value if source == to else self.emit(f"{op} {source} {value} to {to}")

    def mix(self, state: State, word: object) -> None:
        total = self.emit(f"add i32 {state[HASH]}, {word}")
        product = self.emit(f"mul i32 {total}, {self.pick.getrandbits(31) | 1}")
        state[HASH] = self.emit(f"xor i32 {product}, " + self.emit(f"lshr i32 {product}, 15"))

    def absorb(self, state: State, place: int, lane: int) -> None:
        t = self.types[place]
        value = self.emit(f"extractelement {t} {state[place]}, i32 {lane}") if t.length else state[place]
        self.mix(state, self.resize(value, t.lane, I32))
        if t.bits > 32:
            self.mix(state, self.resize(self.emit(f"lshr {t.lane} {value}, 32"), t.lane, I32))

    def digest(self, state: State) -> str:
        for place in range(STEPS, len(state)):
            for lane in range(self.types[place].lanes):
                self.absorb(state, place, lane)
        return state[HASH]

    def change(self, state: State) -> None:
        pick = self.pick
        place, roll = pick.randrange(VARIABLES, len(state)), pick.random()
        t, old = self.types[place], state[place]
        if roll < 0.2:  # round a loop, two phis then read each other
            state[VARIABLES], state[VARIABLES + 1] = state[VARIABLES + 1], state[VARIABLES]
        elif roll < 0.3:
            state[place] = t.splat(pick.getrandbits(t.bits) - (1 << t.bits - 1))
        elif roll < 0.5:
            self.absorb(state, place, pick.randrange(t.lanes))
        else:
            noise = self.resize(state[HASH], I32, t.lane)
            if t.length:
                turned = self.emit(f"shufflevector {t} {old}, {t} poison, {mask([*range(1, t.length), 0])}")
                noise = self.emit(f"insertelement {t} {turned}, {t.lane} {noise}, i32 {pick.randrange(t.length)}")
            state[place] = self.emit(f"{pick.choice(('add', 'sub', 'xor'))} {t} {old}, {noise}")

    def enter(self, block: int) -> State:
        """A value gets a phi only where it needs one, so that values leave loops without."""
        states = [state for _, state in self.edges[block]]
        is_header = any(loop.header == block for loop in self.loops)
        places = [place for place, values in enumerate(zip(*states)) if is_header or len(set(values)) > 1]
        self.phis.append(places)
        self.blocks.append([])
        return [f"%b{block}.{place}" if place in places else value for place, value in enumerate(states[0])]

    def successors(self, block: int) -> list[int]:
        """The first is safe to take when the fuel is spent."""
        pick, around = self.pick, [loop for loop in self.loops if loop.holds(block)]
        ahead = [to for to in range(block + 1, self.exit + 1)
                 if not any(loop.header < to <= loop.last for loop in self.loops if loop not in around)]
        if around and around[-1].header == block and around[-1].tests_at_top:
            return [pick.choice([to for to in ahead if to > around[-1].last][:2]), block + 1]
        targets = [] if self.edges[block + 1] else [block + 1]
        targets += [loop.header for loop in around if loop.last == block]
        count = pick.choice((1, 2, 2, 2, 2, 3, 5))
        while len(targets) < count:
            roll = pick.random()
            targets.append(pick.choice(around).header if around and roll < 0.3
                           else pick.choice(ahead if roll > 0.85 else ahead[:3]))
        safe = [to for to in targets if not self.needs_fuel(block, to)]
        first = pick.choice(safe or ahead[:2])
        if safe:
            targets.remove(first)
        return [first, *targets]

    def needs_fuel(self, block: int, to: int) -> bool:
        return any(loop.header == to <= block and not loop.tests_at_top for loop in self.loops)

    def switch(self, index: str, targets: list[int]) -> list[int]:
        """Branches on an index below 8, and returns the edges. Some keys differ only in their high bits."""
        pick, t = self.pick, Type(self.pick.choice(("i8", "i32", "i64")))
        stride = pick.choice((1, 1 << t.bits - 3, pick.getrandbits(t.bits - 1) | 1))
        base = pick.choice((0, -3, pick.getrandbits(t.bits - 1)))
        key = self.emit(f"add {t} {base}, " + self.emit(f"mul {t} {self.resize(index, I32, t)}, {stride}"))
        table = targets + pick.choices(targets, k=8 - len(targets))
        default = pick.choice(targets) if pick.random() < 0.85 else None
        self.needs_trap |= default is None
        cases = [(at, to) for at, to in enumerate(table) if to != default or pick.random() < 0.2]
        pick.shuffle(cases)
        half = 1 << t.bits - 1
        rows = "".join(f"  {t} {(base + at * stride + half) % (2 * half) - half}, label %b{to}\n" for at, to in cases)
        self.blocks[-1].append(f"switch {t} {key}, label %{'trap' if default is None else f'b{default}'} [\n{rows}]")
        return [to for _, to in cases] + ([] if default is None else [default])

    def branch(self, block: int, state: State) -> list[int]:
        targets = self.successors(block)
        if len(targets) == 1:
            self.blocks[-1].append(f"br label %b{targets[0]}")
            return targets
        index = self.emit(f"lshr i32 {state[HASH]}, 29")
        at_top = any(loop.header == block and loop.tests_at_top for loop in self.loops)
        if at_top or any(self.needs_fuel(block, to) for to in targets):
            index = self.emit(f"select i1 {self.emit(f'icmp ult i32 {state[STEPS]}, {FUEL}')}, i32 {index}, i32 0")
        if len(targets) > 2 or self.pick.random() < 0.15:
            return self.switch(index, targets)
        predicate, yes, no = self.pick.choice((("ult", *targets), ("uge", *reversed(targets))))
        test = self.emit(f"icmp {predicate} i32 {index}, {self.pick.randint(2, 4)}")
        self.blocks[-1].append(f"br i1 {test}, label %b{yes}, label %b{no}")
        return targets

    def fill(self, block: int) -> None:
        state = self.enter(block)
        if any(loop.header == block for loop in self.loops):
            state[STEPS] = self.emit(f"add i32 {state[STEPS]}, 1")
        self.mix(state, block + 1)
        for _ in range(self.pick.randrange(3)):
            self.change(state)
        may_return = self.in_helper and self.edges[block + 1] and all(loop.last != block for loop in self.loops)
        if may_return and self.pick.random() < 0.3:
            result = self.digest(state)
            self.blocks[-1].append(f"ret i32 {result}")
            return
        for to in self.branch(block, state):
            self.edges[to].append((f"b{block}", state))

    def text(self) -> str:
        """From the block %body to the definition of %r."""
        self.edges[0].append(("body", ["%a0", "0", "%a1", "%a2", "%a3"]))
        for block in range(self.exit):
            self.fill(block)
        result = self.digest(self.enter(self.exit))
        self.blocks[-1].append(f"%r = freeze i32 {result}")

        lines = ["br label %b0", *(["trap:", "unreachable"] if self.needs_trap else [])]
        # The order in the text says nothing about the structure.
        order = self.pick.sample(range(self.exit), self.exit) if self.pick.random() < 0.3 else range(self.exit)
        for block in (*order, self.exit):
            lines.append(f"b{block}:")
            for place in self.phis[block]:
                incoming = ", ".join(f"[ {state[place]}, %{source} ]" for source, state in self.edges[block])
                lines.append(f"%b{block}.{place} = phi {self.types[place]} {incoming}")
            lines += self.blocks[block]
        return "\n".join(lines)


def cfg(seed: int) -> Case:
    graph = Graph(seed)
    if not graph.in_helper:
        return Case(f"cfg-{seed}", graph.operands, I32, graph.text())
    signature = "i32 @helper(" + ", ".join(f"{t} %a{number}" for number, t in enumerate(graph.operands)) + ")"
    return Case(f"cfg-{seed}", graph.operands, I32, f"%r = call {signature}",
                f"define internal {signature} noinline {{\nbody:\n{graph.text()}\nret i32 %r\n}}")
