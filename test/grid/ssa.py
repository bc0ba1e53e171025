"""Builds a function from assignments to variables, and places the phis afterwards."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from model import Type


@dataclass(eq=False)
class Variable:
    number: int
    type: Type


@dataclass(eq=False)
class Block:
    name: str
    lines: list[str] = field(default_factory=list)
    sources: list[Block] = field(default_factory=list)  # one for each edge
    values: dict[Variable, str] = field(default_factory=dict)  # at its end, as far as they are known


class Builder:
    def __init__(self) -> None:
        self.block = Block("body")
        self.blocks = [self.block]
        self.names = 0
        self.phis: list[tuple[str, Block, Variable]] = []

    def fresh(self) -> int:
        self.names += 1
        return self.names

    def new_block(self) -> Block:
        return Block(f"b{self.fresh()}")

    def start(self, block: Block) -> None:
        self.block = block
        self.blocks.append(block)

    def do(self, instruction: str) -> None:
        self.block.lines.append(instruction)

    def emit(self, instruction: str) -> str:
        name = f"%c{self.fresh()}"
        self.do(f"{name} = {instruction}")
        return name

    def variable(self, t: Type, value: str) -> Variable:
        variable = Variable(self.fresh(), t)
        self.write(variable, value)
        return variable

    def write(self, variable: Variable, value: str) -> None:
        self.block.values[variable] = value

    def read(self, variable: Variable, block: Block | None = None) -> str:
        block = block or self.block
        if variable not in block.values:
            block.values[variable] = name = f"%v{variable.number}.{block.name}"
            self.phis.append((name, block, variable))
        return block.values[variable]

    def end(self, terminator: str, *targets: Block) -> None:
        self.do(terminator)
        for target in targets:
            target.sources.append(self.block)

    def jump(self, to: Block) -> None:
        self.end(f"br label %{to.name}", to)

    def branch(self, test: str, yes: Block, no: Block) -> None:
        self.end(f"br i1 {test}, label %{yes.name}, label %{no.name}", yes, no)

    def switch(self, key: str, default: Block, targets: list[Block]) -> None:
        rows = " ".join(f"i32 {number}, label %{to.name}" for number, to in enumerate(targets))
        self.end(f"switch i32 {key}, label %{default.name} [ {rows} ]", default, *targets)

    def text(self) -> str:
        """From the block %body on. A phi that chooses nothing is left out, so values leave loops without one."""
        inputs, same = {}, dict[str, str]()
        for name, block, variable in self.phis:  # reading adds to the list
            inputs[name] = [self.read(variable, source) for source in block.sources]

        def resolve(value: str) -> str:
            if value in same:
                same[value] = resolve(same[value])
            return same.get(value, value)

        known = -1
        while known != len(same):
            known = len(same)
            for name in [name for name in inputs if name not in same]:
                if len(others := set(map(resolve, inputs[name])) - {name}) == 1:
                    same[name] = others.pop()
        for name, block, variable in self.phis:
            if name not in same:
                pairs = ", ".join(f"[ {value}, %{source.name} ]" for value, source in zip(inputs[name], block.sources))
                block.lines.insert(0, f"{name} = phi {variable.type} {pairs}")
        lines = [line for block in self.blocks for line in (f"{block.name}:", *block.lines)]
        return re.sub(r"%v\d+\.\w+", lambda found: resolve(found[0]), "\n".join(lines[1:]))
