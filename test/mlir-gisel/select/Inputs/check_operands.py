"""check_operands.py FIRST COUNT CPU...: executes random kernels in the shapes that the steps around selection rewrite.

Each must give the bytes of SelectionDAG's object.
"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

LANES, SLOT, STEPS = 64, 1024, 28
INPUT_BYTES = 1 << 16
FLOATS = {"float": "<2 x float>", "half": "<2 x half>"}
WIDTHS = {"i8": 8, "i16": 16, "i32": 32, "i64": 64}


class Kernel:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines, self.values, self.stored = [], {}, 0
        self.lane = self.emit("call i32 @llvm.amdgcn.workitem.id.x()")
        self.slot = self.advance("%out", self.emit(f"mul i32 {self.lane}, {SLOT}"))
        self.own = self.advance("%in", self.emit(f"mul i32 {self.lane}, 16"))
        for chunk in range(8):
            place = self.emit(f"add i32 {self.emit(f'mul i32 {self.lane}, 16')}, {chunk * 16 * LANES}")
            words = self.emit(f"load <4 x i32>, ptr addrspace(1) {self.advance('%in', place)}")
            self.lines.append(f"store <4 x i32> {words}, ptr addrspace(3) {self.advance('@shared', place, 3)}")
        self.lines += ['fence syncscope("workgroup") seq_cst', "call void @llvm.amdgcn.s.barrier()"]
        for _ in range(STEPS):
            self.pick(self.floats, self.floats, self.lanes, self.sums, self.fields, self.bounds, self.far, self.local,
                      self.indexed, self.copy, self.butterfly)()

    def pick(self, *choices):
        return self.random.choice(choices)

    def emit(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def advance(self, base, offset, space=1):
        return self.emit(f"getelementptr inbounds i8, ptr addrspace({space}) {base}, i32 {offset}")

    def load(self, kind):
        address = self.advance(self.pick("%in", self.own), 16 * self.random.randrange(64))
        return self.emit(f"load {kind}, ptr addrspace(1) {address}")

    def get(self, kind):
        """An earlier result, or a new value, which may be uniform."""
        if self.values.get(kind) and self.random.random() < 0.5:
            return self.pick(*self.values[kind])
        if kind in WIDTHS and self.random.random() < 0.15:
            return str(self.pick(1, 3, 17, -5, 100) * (self.pick(1, 0x10001) if WIDTHS[kind] > 16 else 1))
        if "float" in kind or "half" in kind:
            small = "<2 x i8>" if "<" in kind else "i8"
            return self.emit(f"sitofp {small} {self.load(small)} to {kind}")
        return self.load(kind)

    def keep(self, kind, value):
        if "float" in kind or "half" in kind:  # The bits of a NaN are open.
            bools = "<2 x i1>" if "<" in kind else "i1"
            is_number = self.emit(f"fcmp ord {kind} {value}, {value}")
            value = self.emit(f"select {bools} {is_number}, {kind} {value}, {kind} zeroinitializer")
        self.values.setdefault(kind, []).append(value)
        self.lines.append(f"store {kind} {value}, ptr addrspace(1) {self.next_place()}, align 16")

    def next_place(self, size=16):
        self.stored += size
        return self.advance(self.slot, self.stored - size)

    def signed(self, kind, value):
        return self.emit(f"fneg {kind} {value}") if self.random.random() < 0.3 else value

    def pair(self, lane):
        kind, shape = FLOATS[lane], self.random.randrange(5)
        if shape == 0:
            return f"splat ({lane} {self.pick(1.0, -2.0, 0.5, 3.0, -96.0)})"
        if shape == 1:
            low = self.get(lane)
            built = "poison"
            for index, part in enumerate((low, self.pick(low, self.get(lane)))):
                built = self.emit(f"insertelement {kind} {built}, {lane} {self.signed(lane, part)}, i32 {index}")
            return built
        mask = ", ".join(f"i32 {self.random.randrange(self.pick(2, 4))}" for _ in range(2))
        return self.signed(kind, self.emit(f"shufflevector {kind} {self.get(kind)}, {kind} {self.get(kind)}, "
                                           f"<2 x i32> <{mask}>"))

    def floats(self):
        lane = self.pick("float", "float", "half")
        kind, x, y = FLOATS[lane], self.pair(lane), self.pair(lane)
        name = self.pick("fadd", "fsub", "fmul", "fma")
        result = self.emit(f"{name} {kind} {x}, {y}" if name != "fma" else
                           f"call {kind} @llvm.fma({kind} {x}, {kind} {y}, {kind} {self.pair(lane)})")
        if self.random.random() < 0.25:
            kind, result = lane, self.emit(f"extractelement {kind} {result}, i32 {self.pick(0, 1)}")
        self.keep(kind, result)

    def lanes(self):
        def widen():
            half = self.emit(f"extractelement <2 x half> {self.get('<2 x half>')}, i32 {self.pick(0, 1)}")
            return self.emit(f"fpext half {half} to float")
        if self.pick(True, False):
            self.keep("float", self.emit(f"call float @llvm.fma(float {widen()}, float {widen()}, float {widen()})"))
        else:
            kind = "<2 x i16>"
            self.keep(kind, self.emit(f"{self.pick('add', 'sub', 'mul')} {kind} {self.get(kind)}, {self.get(kind)}"))

    def sums(self):
        kind = self.pick("i32", "i64")
        result, again = self.get(kind), self.get(kind)
        if kind == "i64" and self.pick(True, False):
            result = self.emit(f"{self.pick('zext', 'sext')} i32 {self.get('i32')} to i64")
        for _ in range(self.pick(2, 3)):
            name = self.pick("add", "add", "sub", "mul", "mul", "shl", "xor")
            other = self.pick(1, 2, 4) if name == "shl" else self.pick(again, again, self.get(kind))
            result = self.emit(f"{name} {kind} {result}, {other}")
        self.keep(kind, result)

    def fields(self):
        kind = self.pick("i16", "i32")
        amount = self.pick(self.emit(f"and {kind} {self.get(kind)}, {WIDTHS[kind] - 1}"), self.random.randrange(16))
        result = self.emit(f"{self.pick('lshr', 'ashr')} {kind} {self.get(kind)}, {amount}")
        result = self.pick(result, self.emit(f"and {kind} {result}, {self.pick(1, 15, 255, 0x7f0)}"))
        self.keep("i32", result if kind == "i32" else self.emit(f"{self.pick('zext', 'sext')} i16 {result} to i32"))

    def bounds(self):
        kind, order = self.pick("i16", "i32"), self.pick("ult", "sle", "sgt", "uge")
        bound, step = self.get(kind), self.pick(1, -1)
        first, second = (self.emit(f"icmp {order} {kind} " + ", ".join([self.get(kind), bound][::step])) for _ in "xy")
        both = self.emit(self.pick(f"and i1 {first}, {second}", f"select i1 {first}, i1 true, i1 {second}"))
        self.keep("i32", self.emit(f"select i1 {both}, i32 {self.get('i32')}, i32 {self.get('i32')}"))

    def far(self):
        base = self.advance("%in", self.emit(f"ashr i32 {self.get('i32')}, 22"))
        address = self.advance(base, self.pick(2048, 4096, 8192, 30000) + self.random.randrange(-9, 9))
        self.keep("i8", self.emit(f"load i8, ptr addrspace(1) {address}"))

    def local(self):
        kind, align = self.pick(("i32", 4), ("i64", 4), ("<2 x i64>", 8), ("i16", 2))
        scaled = self.emit(f"shl i32 {self.emit('and i32 ' + self.get('i32') + ', 63')}, 3")
        base = self.pick("@shared", self.advance("@shared", scaled, 3))
        address = self.advance(base, self.pick(8, 1016, 2040, 4096) + align * self.random.randrange(3), 3)
        self.keep(kind, self.emit(f"load {kind}, ptr addrspace(3) {address}, align {align}"))

    def indexed(self):
        lane, count = self.pick(("i16", 4), ("i16", 3), ("i8", 8), ("i8", 5), ("i32", 3))
        kind, index = f"<{count} x {lane}>", lambda: self.emit(f"urem i32 {self.get('i32')}, {count}")
        changed = self.emit(f"insertelement {kind} {self.get(kind)}, {lane} {self.get(lane)}, i32 {index()}")
        self.keep(kind, changed)
        self.values.setdefault(lane, []).append(self.emit(f"extractelement {kind} {changed}, i32 {index()}"))

    def copy(self):
        source = self.advance(self.own, self.random.randrange(64))
        self.lines.append(f"call void @llvm.{self.pick('memcpy', 'memmove')}(ptr addrspace(1) {self.next_place(32)}, "
                          f"ptr addrspace(1) {source}, i32 {self.random.randrange(3, 32)}, i1 false)")

    def butterfly(self):
        low = self.emit("call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)")
        own, width = self.emit(f"call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 {low})"), self.pick(8, 32, 64)
        end = self.emit(f"add i32 {self.emit(f'and i32 {own}, {-width}')}, {width}")
        partner = self.emit(f"xor i32 {own}, {self.pick(1, 4, 8, 32, 64)}")
        inside = self.emit(f"icmp slt i32 {partner}, {end}")
        self.keep("i32", self.emit(f"select i1 {inside}, i32 {partner}, i32 {own}"))

    def define(self, name):
        return (f"define amdgpu_kernel void @{name}(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {{\n  "
                + "\n  ".join(self.lines) + "\n  ret void\n}\n")


def check(seeds, processor, folder):
    (folder / "k.ll").write_text('target triple = "amdgcn-amd-amdhsa"\n'
                                 "@shared = addrspace(3) global [8192 x i8] poison, align 16\n"
                                 + "".join(Kernel(seed).define(f"k{seed}") for seed in seeds))
    commands = {"ours": ["gisel-opt", "-verify-machineinstrs", "--emit=obj"], "theirs": ["llc", "-filetype=obj"]}
    for name, command in commands.items():
        subprocess.run([*command, f"-mcpu={processor}", "k.ll", "-o", name], cwd=folder, check=True)

    def run(name, seed):
        return subprocess.run(["gisel-run", name, f"k{seed}", str(LANES), str(LANES), "in:-", f"out:{LANES * SLOT}:-"],
                              input=random.Random(seed).randbytes(INPUT_BYTES), stdout=subprocess.PIPE, cwd=folder,
                              check=True).stdout
    return [seed for seed in seeds if run("ours", seed) != run("theirs", seed)]


first, count = map(int, sys.argv[1:3])
with tempfile.TemporaryDirectory() as scratch:
    wrong = [f"k{seed} on {processor}" for index, processor in enumerate(sys.argv[3:])
             for seed in check(range(first + index * count, first + (index + 1) * count), processor, Path(scratch))]
sys.exit(f"error: these kernels give other bytes: {', '.join(wrong)}" if wrong else 0)
