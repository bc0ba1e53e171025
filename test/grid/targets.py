"""The targets, and how each lays values out in the two buffers.

Each invocation has a slot of its own in both. An element is stored in the next power of two of bytes.
"""

from __future__ import annotations

from dataclasses import dataclass

from model import POINTER, Case, Type


@dataclass(frozen=True)
class Target:
    name: str
    triple: str
    lacks: tuple[str, ...] = ()  # elements
    host: str = ""  # the program that runs its objects
    invocations: int = 32  # all in one group

    @property
    def is_spirv(self) -> bool:
        return self.triple.startswith("spirv")

    @property
    def is_shader(self) -> bool:
        """A shader has no pointer values, and reaches its buffers a word at a time."""
        return "vulkan" in self.triple

    def takes(self, case: Case) -> bool:
        return not (any(t.element in self.lacks for t in (*case.operands, case.result))
                    or self.is_shader and "%slot" in case.body
                    or case.image and not self.is_shader
                    # PoCL's subgroups cannot diverge.
                    or case.uses_subgroups and self.name not in ("vulkan", "opencl32"))

    def element_bytes(self, t: Type) -> int:
        return max(4 if self.is_shader else 1, 1 << ((t.bits + 7) // 8 - 1).bit_length())

    def slot_bytes(self, t: Type) -> int:
        return -(-self.element_bytes(t) * t.lanes // 16) * 16

    def input_stride(self, case: Case) -> int:
        return sum(map(self.slot_bytes, case.operands))

    def input_size(self, case: Case) -> int:
        return self.invocations * self.input_stride(case)

    def output_size(self, case: Case) -> int:
        return self.invocations * self.slot_bytes(case.result)

    def operand_lanes(self, case: Case, invocation: int, lane: int) -> list[tuple[Type, slice]]:
        """Where one lane of each operand lies in the input."""
        places, at = [], 0 if case.uniform else invocation * self.input_stride(case)
        for t in case.operands:
            start = at + lane * self.element_bytes(t)
            places.append((t, slice(start, start + self.element_bytes(t))))
            at += self.slot_bytes(t)
        return places


TARGETS = {target.name: target for target in (
    Target("amdgpu", "amdgcn-amd-amdhsa", host="gisel-run"),
    Target("vulkan", "spirv-unknown-vulkan1.3-compute", lacks=(POINTER,), host="gisel-run-vulkan"),
    Target("opencl", "spirv64-unknown-unknown", host="gisel-run-opencl"),
    Target("opencl32", "spirv32-unknown-unknown"),
)}
