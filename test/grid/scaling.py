#!/usr/bin/env python3
"""Prints time, peak memory and the size of the output, for inputs that grow tenfold at each step.

The time is the legalizer's for AMDGPU, and the whole process's for SPIR-V.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import shader_shapes
from model import POINTER, mask

AT = f"{POINTER} %p"


def vector(size: int) -> list[str]:
    t = f"<{size} x i16>"
    return [f"%x = load {t}, {AT}", f"%y = shufflevector {t} %x, {t} poison, {mask(range(size - 1, -1, -1))}",
            f"%r = add {t} %x, %y", f"store {t} %r, {AT}"]


def chain(size: int) -> list[str]:
    t, lanes = "<7 x i16>", mask([1, 9, 3, 4, 12, 6, 0])
    steps = (f"%s{n} = shufflevector {t} %v{n}, {t} %v0, {lanes}\n%v{n + 1} = add {t} %s{n}, %v{n}"
             for n in range(size))
    return [f"%v0 = load {t}, {AT}", *steps, f"store {t} %v{size}, {AT}"]


def insertions(size: int) -> list[str]:
    t = f"<{size} x i24>"
    steps = (f"%x{n} = load volatile i24, {AT}\n%v{n + 1} = insertelement {t} %v{n}, i24 %x{n}, i32 {n * 7 % size}"
             for n in range(size))
    return [f"%v0 = load {t}, {AT}", *steps, f"store {t} %v{size}, {AT}"]


def phis(size: int) -> list[str]:
    t = "<3 x i8>"
    return [f"%x = load {t}, {AT}", "br label %loop", "loop:",
            *(f"%v{n} = phi {t} [ %x, %entry ], [ %w{(n + 1) % size}, %loop ]" for n in range(size)),
            *(f"%w{n} = add {t} %v{n}, %x" for n in range(size)), f"store volatile {t} %w0, {AT}",
            "%more = load volatile i1, ptr addrspace(4) null", "br i1 %more, label %loop, label %done", "done:"]


def phi_chain(size: int) -> list[str]:
    """Only the low word of each phi is needed, so the other words die one after another."""
    return ["br label %loop", "loop:", *(f"%v{n} = phi i48 [ {n}, %entry ], [ %v{n + 1}, %loop ]" for n in range(size)),
            f"%x = load volatile i32, {AT}", f"%v{size} = zext i32 %x to i48", "%more = icmp eq i32 %x, 1",
            "br i1 %more, label %loop, label %done", "done:", "%r = trunc i48 %v0 to i32", f"store i32 %r, {AT}"]


def members(size: int) -> list[str]:
    steps = (f"%x{n} = extractvalue %many %v0, {n}\n%v{n + 1} = insertvalue %many %v{n}, i24 %x{n}, {size - 1 - n}"
             for n in range(size))
    return [f"%v0 = load %many, {AT}", *steps, f"store %many %v{size}, {AT}"]


SHAPES: dict[str, Callable[[int], list[str]]] = {
    shape.__name__: shape for shape in (vector, chain, insertions, phis, phi_chain, members)}


def module(name: str, size: int) -> str:
    if name not in SHAPES:
        return shader_shapes.SHAPES[name](size).module()
    types = ["%many = type {" + ", ".join(["i24"] * size) + "}"] if name == "members" else []
    return "\n".join(['target triple = "amdgcn-amd-amdhsa"', *types, f"define amdgpu_kernel void @k({AT}) {{",
                      "entry:", *SHAPES[name](size), "ret void", "}", ""])


def run(source: Path, is_spirv: bool) -> tuple[float, float, int]:
    """Seconds, the process's peak memory in MiB, and the bytes of its output."""
    flags = ["--emit=obj"] if is_spirv else ["-mcpu=gfx1100", "-O0", "--translator=gmir", "--emit=mir", "-time-passes"]
    with tempfile.TemporaryFile("w+") as log, tempfile.TemporaryFile() as output:
        child = subprocess.Popen(["gisel-opt", source, *flags], stdout=output, stderr=log)
        _, status, usage = os.wait4(child.pid, 0)
        log.seek(0)
        text, size = log.read(), os.fstat(output.fileno()).st_size
    if status:
        raise SystemExit(f"error: {source.name}: {text[:300]}")
    timer = re.search(r"([\d.]+) \( *[\d.]+%\) +gmir Legalizer", text)
    return float(timer[1]) if timer else usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, size


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1000, 10000])
    names = [*SHAPES, *shader_shapes.SHAPES]
    parser.add_argument("--shapes", nargs="+", choices=names, default=names)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the inputs here")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for name in args.shapes:
            for size in args.sizes:
                source = folder / f"{name}-{size}.ll"
                source.write_text(module(name, size))
                seconds, memory, output = min(run(source, name not in SHAPES) for _ in range(3))
                print(f"{name:15} {size:6} {1000 * seconds:9.1f} ms {memory:7.0f} MiB {output:10} bytes", flush=True)


if __name__ == "__main__":
    main()
