"""Types and cases, the terms in which the grid is written."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

POINTER = "ptr addrspace(1)"
FLOAT_BITS = {"half": 16, "float": 32, "double": 64, "bfloat": 16}


@dataclass(frozen=True)
class Type:
    element: str
    length: int = 0  # 0 is a scalar

    def __str__(self) -> str:
        return f"<{self.length} x {self.element}>" if self.length else self.element

    @property
    def lanes(self) -> int:
        return self.length or 1

    @property
    def is_float(self) -> bool:
        return self.element in FLOAT_BITS

    @property
    def is_integer(self) -> bool:
        return self.element.startswith("i")

    @property
    def bits(self) -> int:
        """The width of one element."""
        return int(self.element[1:]) if self.is_integer else FLOAT_BITS.get(self.element, 64)

    @property
    def size(self) -> int:
        return self.bits * self.lanes

    @property
    def mangled(self) -> str:
        names = {"half": "f16", "float": "f32", "double": "f64", "bfloat": "bf16", POINTER: "p1"}
        return (f"v{self.length}" if self.length else "") + names.get(self.element, self.element)

    @property
    def lane(self) -> Type:
        return Type(self.element)

    def of(self, element: str) -> Type:
        return Type(element, self.length)

    def splat(self, value: object) -> str:
        return f"splat ({self.element} {value})" if self.length else str(value)


@dataclass(frozen=True)
class Case:
    """LLVM IR that computes %r from %a0, %a1, ..., with no undefined behaviour and no poison."""

    name: str
    operands: Sequence[Type]
    result: Type
    body: str  # starts in the block %body; the stack is address space 5, and %slot points to the result's place
    functions: str = ""  # the definitions of @helper or @helperN, if the body calls them
    uniform: bool = False  # all invocations read the same operands, which then live in scalar registers
    float_op: str = ""  # the lane-wise operation on floats, if any, whose accuracy depends on the target
    allocas: str = ""  # for the entry block
    on_host: Case | None = None  # what the host runs in its place
    passes: int = 1  # how often the host must run all invocations, where they read each other's results
    uses_subgroups: bool = False
    image: str = ""  # the host's argument, up to its files, for an image at binding 2 with a texel for each invocation


def mask(lanes: Sequence[int]) -> str:
    return f"<{len(lanes)} x i32> <" + ", ".join(f"i32 {lane}" for lane in lanes) + ">"
