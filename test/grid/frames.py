"""Wraps a case in a function that loads its operands and stores its result. The entry point is @k."""

from __future__ import annotations

import re
from collections.abc import Sequence

from model import POINTER, Case, Type
from targets import Target

BUFFER = 'target("spirv.VulkanBuffer", [0 x i32], 12, 1)'
PARAMETERS = f"{POINTER} %in, {POINTER} %out, i32 %id"
WORD = Type("i32")


def convert(value: str, source: Type, to: Type) -> str:
    op = ("inttoptr" if to.element == POINTER else "ptrtoint" if source.element == POINTER
          else "bitcast" if source.bits == to.bits else "zext" if source.bits < to.bits else "trunc")
    return f"{op} {source} {value} to {to}"


def whole_values(case: Case, target: Target) -> list[str]:
    """One load for each operand, and one store."""
    def stored(t: Type) -> Type:
        return t if t.is_float else t.of(f"i{8 * target.element_bytes(t)}")

    lines = [f"%base = mul i32 {0 if case.uniform else '%id'}, {target.input_stride(case)}",
             f"%own = getelementptr inbounds i8, {POINTER} %in, i32 %base",
             f"%place = mul i32 %id, {target.slot_bytes(case.result)}",
             f"%slot = getelementptr inbounds i8, {POINTER} %out, i32 %place"]
    for number, (t, place) in enumerate(target.operand_lanes(case, 0, 0)):
        lines += [f"%a{number}.at = getelementptr inbounds i8, {POINTER} %own, i32 {place.start}",
                  f"%a{number}.raw = load {stored(t)}, {POINTER} %a{number}.at, align 16",
                  f"%a{number} = " + convert(f"%a{number}.raw", stored(t), t)]
    return [*lines, "br label %body", "body:", case.body, "%r.raw = " + convert("%r", case.result, stored(case.result)),
            f"store {stored(case.result)} %r.raw, {POINTER} %slot, align 16"]


class Words:
    """A load or a store for each word of each lane."""

    def __init__(self, case: Case, target: Target, on_host: bool) -> None:
        self.target, self.on_host = target, on_host
        self.lines = [f"%in.first = mul i32 {0 if case.uniform else '%id'}, {target.input_stride(case) // 4}",
                      f"%out.first = mul i32 %id, {target.slot_bytes(case.result) // 4}"]
        for number, (t, place) in enumerate(target.operand_lanes(case, 0, 0)):
            self.lines.append(f"%a{number} = " + convert(self.load(t, place.start // 4), t, t))
        self.lines += ["br label %body", "body:", case.body]
        self.store(case.result)

    def emit(self, instruction: str) -> str:
        name = f"%w{len(self.lines)}"
        self.lines.append(f"{name} = {instruction}")
        return name

    def cast(self, value: str, *types: Type) -> str:
        for source, to in zip(types, types[1:]):
            value = value if source == to else self.emit(convert(value, source, to))
        return value

    def address(self, buffer: str, word: int) -> str:
        index = self.emit(f"add i32 {buffer}.first, {word}")
        if self.on_host:
            return f"{POINTER} " + self.emit(f"getelementptr inbounds i32, {POINTER} {buffer}, i32 {index}")
        return "ptr addrspace(11) " + self.emit(
            f"call ptr addrspace(11) @llvm.spv.resource.getpointer({BUFFER} {buffer}, i32 {index})")

    def load(self, t: Type, first: int) -> str:
        words = self.target.element_bytes(t) // 4
        wide, vector = Type(f"i{32 * words}"), "poison"
        for lane in range(t.lanes):
            value = ""
            for at in range(words):
                word = self.emit(f"load i32, {self.address('%in', first + lane * words + at)}, align 4")
                word = self.cast(word, WORD, wide)
                value = self.emit(f"or {wide} {value}, " + self.emit(f"shl {wide} {word}, {32 * at}")) if at else word
            value = self.cast(value, wide, Type(f"i{t.bits}"), t.lane)
            vector = self.emit(f"insertelement {t} {vector}, {t.lane} {value}, i32 {lane}") if t.length else value
        return vector

    def store(self, t: Type) -> None:
        words = self.target.element_bytes(t) // 4
        wide = Type(f"i{32 * words}")
        for lane in range(t.lanes):
            value = self.emit(f"extractelement {t} %r, i32 {lane}") if t.length else "%r"
            value = self.cast(value, t.lane, Type(f"i{t.bits}"), wide)
            for at in range(words):
                word = self.cast(self.emit(f"lshr {wide} {value}, {32 * at}") if at else value, wide, WORD)
                self.lines.append(f"store i32 {word}, {self.address('%out', lane * words + at)}, align 4")


def through_integer(cast: re.Match[str]) -> str:
    name, source, length, bits, to = cast.groups()
    whole = f"i{int(length) * int(bits)}"
    return f"{name}.whole = bitcast {source} to {whole}\n{name} = bitcast {whole} {name}.whole to {to}"


def definition(case: Case, target: Target, on_host: bool = False, suffix: str = "") -> str:
    """What follows the definitions of %in, %out and %id. The suffix keeps the helpers of several cases apart."""
    if on_host and case.on_host:
        case = case.on_host
    lines = Words(case, target, on_host).lines if target.is_shader else whole_values(case, target)
    text = "\n".join([*case.allocas.splitlines(), *lines, "ret void", "}", case.functions, ""])
    if on_host or target.is_spirv:
        text = text.replace(", addrspace(5)", "").replace(" addrspace(5)", "")
    if on_host and not re.search("fcmp|fpto|itofp|fpclass", text):
        text = text.replace("bfloat", "i16")  # the host crashes on some moves of bfloat
    if on_host:  # LLVM folds some bitcasts between vectors wrongly
        text = re.sub(r"(%\S+) = bitcast (<(\d+) x i(\d+)> \S+) to (<.*)", through_integer, text)
    if target.is_spirv and not on_host:
        text = re.sub(r"(call|define internal) (?=.* @helper\d*\()", r"\1 spir_func ", text)
    return text.replace("@helper", f"@helper{suffix and suffix + '.'}")


def entry(target: Target, is_convergent: bool = False) -> str:
    """A module, up to the definition of %id."""
    head, buffers = f'target triple = "{target.triple}"\n', f"{POINTER} noalias %in, {POINTER} noalias %out"
    convergent = "convergent " * is_convergent
    if target.is_shader:
        # One workgroup, so that its invocations diverge.
        return rf"""{head}
@in.name = private constant [3 x i8] c"in\00"
@out.name = private constant [4 x i8] c"out\00"

define void @k() {convergent}"hlsl.shader"="compute" "hlsl.numthreads"="{target.invocations},1,1" {{
%in = call {BUFFER} @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @in.name)
%out = call {BUFFER} @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @out.name)
%id = call i32 @llvm.spv.thread.id.i32(i32 0)
"""
    if target.is_spirv:
        size = WORD if target.triple.startswith("spirv32") else Type("i64")
        return f"""{head}
declare spir_func {size} @_Z13get_global_idj(i32)

define spir_kernel void @k({buffers}) {convergent}{{
%id.size = call spir_func {size} @_Z13get_global_idj(i32 0)
%id = {convert("%id.size", size, WORD)}
"""
    return f"""{head}
define amdgpu_kernel void @k({buffers}) {{
%id = call i32 @llvm.amdgcn.workitem.id.x()
"""


def module(case: Case, target: Target) -> str:
    return entry(target, case.uses_subgroups) + definition(case, target)


def joint_module(cases: Sequence[Case], target: Target) -> str:
    """For AMDGPU the kernels @k0, @k1, ...; for OpenCL one kernel that calls each case.

    Their inputs lie end to end, as do their outputs.
    """
    calls, functions, read, written = "", "", 0, 0
    for number, case in enumerate(cases):
        if target.is_spirv:
            calls += f"""%in{number} = getelementptr inbounds i8, {POINTER} %in, i32 {read}
%out{number} = getelementptr inbounds i8, {POINTER} %out, i32 {written}
call spir_func void @k{number}({POINTER} %in{number}, {POINTER} %out{number}, i32 %id)
"""
            functions += f"define internal spir_func void @k{number}({PARAMETERS}) noinline {{\n"
        else:
            functions += f"""define amdgpu_kernel void @k{number}({POINTER} noalias %ins, {POINTER} noalias %outs) {{
%id = call i32 @llvm.amdgcn.workitem.id.x()
%in = getelementptr inbounds i8, {POINTER} %ins, i32 {read}
%out = getelementptr inbounds i8, {POINTER} %outs, i32 {written}
"""
        functions += definition(case, target, suffix=str(number))
        read, written = read + target.input_size(case), written + target.output_size(case)
    return f"{entry(target)}{calls}ret void\n}}\n\n{functions}"


def host_module(cases: Sequence[Case], target: Target) -> str:
    """Functions @k0, @k1, ... that use the target's layout, and take the invocation's number last."""
    return "\n".join(f"define void @k{number}({PARAMETERS}) {{\n" + definition(case, target, True, str(number))
                     for number, case in enumerate(cases))
