"""Random C programs with pointers. Each is a function of two words, with no undefined behaviour."""

from __future__ import annotations

import random
from collections.abc import Callable

SPAN = 8  # how many words lie behind each pointer
SCALARS = ("u8", "u16", "u32", "u64")
PRELUDE = """typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long u64;
"""


class Program:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.name = f"p{seed}"
        self.declarations: list[str] = []
        self.tables: list[str] = []
        self.readers: list[str] = []  # u32 f(const u32 *, u32)
        self.writers: list[str] = []  # void f(u32 *, const u32 *, u32)
        self.choosers: list[str] = []  # u32 *f(u32 *, u32 *, u32)
        self.finders: list[str] = []  # const u32 *f(u32)
        self.spans: list[str] = []  # the pointers in scope that may be written through
        self.constants: list[str] = []  # those that may not
        self.pointers: list[str] = []  # the variables among the spans
        self.elements: list[tuple[str, int]] = []  # other arrays, with {} for the index, and their lengths
        self.objects: list[tuple[str, int]] = []  # what can be copied as bytes
        self.names = 0

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{self.name}_{prefix}{self.names}"

    def numbers(self, count: int) -> str:
        return "{" + ", ".join(str(self.random.randrange(200)) for _ in range(count)) + "}"

    def index(self, length: int) -> str:
        return self.random.choice([str(self.random.randrange(length)), f"{self.word(0)} % {length}"])

    def condition(self) -> str:
        return f"({self.word(1)} >> {self.random.randrange(6)} & 1)"

    def span(self, depth: int = 1) -> str:
        kind = self.random.randrange(4) if depth else 0
        if kind == 1:
            return f"({self.condition()} ? {self.span(0)} : {self.span(0)})"
        if kind == 2 and self.choosers:
            return f"{self.random.choice(self.choosers)}({self.span(0)}, {self.span(0)}, {self.word(0)})"
        return self.random.choice(self.spans)

    def source(self) -> str:
        kind = self.random.randrange(4)
        if kind == 0 and self.finders:
            return f"{self.random.choice(self.finders)}({self.word(0)})"
        if kind == 1 or not self.spans:
            return self.random.choice(self.tables + self.constants)
        return self.span(0)

    def place(self) -> str:
        if self.elements and self.random.randrange(2):
            form, length = self.random.choice(self.elements)
            return form.format(self.index(length))
        if self.random.randrange(5) == 0:
            return f"((u8 *){self.span()})[{self.index(4 * SPAN)}]"
        return f"{self.span()}[{self.index(SPAN)}]"

    def word(self, depth: int = 2) -> str:
        kind = self.random.randrange(6) if depth else 0
        if kind == 1:
            return f"{self.source()}[{self.index(SPAN)}]"
        if kind == 2 and self.elements:
            form, length = self.random.choice(self.elements)
            return "(u32)" + form.format(self.index(length))
        if kind == 3 and self.readers:
            return f"{self.random.choice(self.readers)}({self.source()}, {self.word(0)})"
        if kind >= 4:
            return f"({self.word(depth - 1)} {self.random.choice('+-*^|')} {self.word(depth - 1)})"
        return self.random.choice(["x", "y", "x", f"{self.random.randrange(1000)}u"])

    def copy(self) -> str:
        (to, room), (start, have) = (self.random.choice([*self.objects, (self.span(0), 4 * SPAN)]) for _ in range(2))
        unit = self.random.choice([1, 4, 4]) if min(room, have) >= 4 else 1
        most = min(room, have) // unit
        count = self.random.randint(1, most)
        length = self.random.choice([f"{count * unit}", f"{count * unit}", f"{self.word(0)} % {count} * {unit}"])
        at = f"(u8 *){to} + {unit * self.random.randint(0, most - count)}"
        return self.random.choice([
            f"__builtin_memmove({at}, (u8 *){start} + {unit * self.random.randint(0, most - count)}, {length});",
            f"__builtin_memset({at}, {self.word(0)}, {length});",
            f"__builtin_memcpy({self.span(0)}, {self.random.choice(self.tables)}, "
            f"{4 * self.random.randint(1, SPAN)});"])

    def loop(self, depth: int) -> str:
        name, body = self.fresh("i"), self.block(depth - 1)
        leaves = self.random.choice(["", f"if {self.condition()} break;", f"if {self.condition()} continue;"])
        return self.random.choice([
            f"for (u32 {name} = y % 5; {name}; --{name}) {{ x += {name}; {leaves} {body} }}",
            f"for (u32 *{name} = {self.span()}, *end = {name} + 1 + x % {SPAN}; {name} != end; ++{name}) "
            f"{{ *{name} += y; {leaves} y ^= end - {name}; {body} }}",
            f"{{ u32 *at = {self.span()} + x % {SPAN}, {name} = 0; "
            f"do {{ *at += x; {body} }} while (++{name} < (y & 3)); x += *at; }}",
            f"{{ u32 {name} = 0; if {self.condition()} goto {name}_in; "
            f"do {{ x = x * 5 + 1; {name}_in: ; {body} }} while (++{name} < 3); }}"])

    def statement(self, depth: int) -> str:
        kind = self.random.randrange(10 if depth else 7)
        if kind == 0 and self.pointers:
            return f"{self.random.choice(self.pointers)} = {self.span()};"
        if kind == 1 and self.writers:
            return f"{self.random.choice(self.writers)}({self.span()}, {self.source()}, {self.word(0)});"
        if kind == 2:
            return self.copy()
        if kind in (3, 4):
            return f"{self.place()} {self.random.choice(['=', '^='])} {self.word()};"
        if kind == 7:
            return f"if {self.condition()} {{ {self.block(depth - 1)} }} else {{ {self.block(depth - 1)} }}"
        if kind == 8:
            return self.loop(depth)
        if kind == 9:
            cases = (f"case {n}: ; {self.statement(depth - 1)} {self.random.choice(['', 'break;'])}" for n in range(4))
            return f"switch (x % 5) {{ {' '.join(cases)} }}"
        return f"{self.random.choice('xy')} += {self.word()};"

    def block(self, depth: int, most: int = 3) -> str:
        return "\n".join(self.statement(depth) for _ in range(self.random.randint(1, most)))

    def add_helper(self) -> None:
        name, kind = self.fresh("f"), self.random.randrange(4)
        pointers: list[tuple[list[str], list[str]]] = [([], ["a"]), (["a"], ["b"]), (["a", "b"], []), ([], [])]
        self.spans, self.constants = pointers[kind]
        kinds: list[tuple[str, Callable[[], str], list[str]]] = [
            ("u32 {}(const u32 *a, u32 x)", lambda: f"return {self.word(3)} + a[x % {SPAN}];", self.readers),
            ("void {}(u32 *a, const u32 *b, u32 x)", lambda: self.block(1), self.writers),
            ("u32 *{}(u32 *a, u32 *b, u32 x)", lambda: f"if {self.condition()} return a; return {self.span()};",
             self.choosers),
            ("const u32 *{}(u32 x)", lambda: f"return {self.random.choice(self.tables)} + x % {SPAN};", self.finders),
        ]
        head, body, family = kinds[kind]
        inlining = self.random.choice(["", "__attribute__((noinline))"])
        self.declarations.append(f"static {inlining} {head.format(name)} {{ u32 y = x * 7;\n{body()}\n}}")
        family.append(name)

    def add_local(self) -> str:
        name, kind = self.fresh("v"), self.random.randrange(4)
        scalar, length = self.random.choice(SCALARS), self.random.randint(2, 9)
        size = length * int(scalar[1:]) // 8
        if kind == 0:
            self.elements.append((name + "[{}]", length))
            self.objects.append((name, size))
            return f"{scalar} {name}[{length}] = {self.numbers(length)};"
        if kind == 1:
            self.spans.append(f"{name}.words")
            self.elements += [(f"{name}.{member}[{{}}]", count)
                              for member, count in (("bytes", 4 * SPAN), ("halves", 2 * SPAN), ("longs", SPAN // 2))]
            return (f"union {{ u32 words[{SPAN}]; u8 bytes[{4 * SPAN}]; u16 halves[{2 * SPAN}]; "
                    f"u64 longs[{SPAN // 2}]; }} {name} = {{{self.numbers(SPAN)}}};")
        if kind == 2:
            self.spans += [f"{name}[1].words", f"{name}[y % 3].words"]
            self.elements += [(name + "[{}].tag", 3), (name + "[2].rest[{}]", length)]
            members = f"u8 tag; u32 words[{SPAN}]; {scalar} rest[{length}];"
            return f"struct {{ {members} }} {name}[3] = {{{{1}}, {{2, {{x}}}}}};"
        self.spans += [name, f"({name} + x % {length})"]
        self.objects.append((name, 4 * (SPAN + length)))
        return f"u32 {name}[{SPAN + length}] = {{x, y, 3}};"

    def text(self) -> str:
        for _ in range(2):
            self.tables.append(self.fresh("t"))
            self.declarations.append(f"static const u32 {self.tables[-1]}[{2 * SPAN}] = {self.numbers(2 * SPAN)};")
        for _ in range(self.random.randint(2, 6)):
            self.add_helper()
        self.spans, self.constants = ["first"], []
        # Many variables behind one pointer take another way than a few do.
        count = self.random.choice([2, 3, 4, 14])
        lines = [f"u32 first[{SPAN}] = {{y, x}};", *(self.add_local() for _ in range(count))]
        totals = [f"x = x * 31 + {span}[i];" for span in self.spans if "%" not in span]
        lines += ["u32 *p = first, *q = first;",
                  *(f"if {self.condition()} p = {span};" for span in self.spans if self.random.randrange(4))]
        self.pointers = ["p", "q"]
        self.spans += self.pointers * 2
        lines += [self.block(2, 8), f"for (u32 i = 0; i < {SPAN}; ++i) {{ {' '.join(totals)} }}",
                  *(f"for (u32 i = 0; i < {length}; ++i) y = y * 33 + {form.format('i')};"
                    for form, length in self.elements)]
        return "\n".join([*self.declarations, f"u32 {self.name}(u32 x, u32 y) {{", *lines, "return x ^ y;", "}", ""])
