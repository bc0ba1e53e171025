#!/usr/bin/env python3
"""Prints the legalizer's time and the peak memory, for inputs that grow tenfold at each step."""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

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


def members(size: int) -> list[str]:
    steps = (f"%x{n} = extractvalue %many %v0, {n}\n%v{n + 1} = insertvalue %many %v{n}, i24 %x{n}, {size - 1 - n}"
             for n in range(size))
    return [f"%v0 = load %many, {AT}", *steps, f"store %many %v{size}, {AT}"]


SHAPES: dict[str, Callable[[int], list[str]]] = {
    shape.__name__: shape for shape in (vector, chain, insertions, phis, members)}


def module(name: str, size: int) -> str:
    types = ["%many = type {" + ", ".join(["i24"] * size) + "}"] if name == "members" else []
    return "\n".join(['target triple = "amdgcn-amd-amdhsa"', *types, f"define amdgpu_kernel void @k({AT}) {{",
                      "entry:", *SHAPES[name](size), "ret void", "}", ""])


def run(source: Path, stage: str) -> tuple[float, float]:
    """Seconds in the legalizer, and the process's peak memory in MiB."""
    with tempfile.TemporaryFile("w+") as log:
        child = subprocess.Popen(["gisel-opt", source, "-mcpu=gfx1100", "-O0", "--translator=gmir", f"--emit={stage}",
                                  "-time-passes", "-o", os.devnull], stderr=log)
        _, status, usage = os.wait4(child.pid, 0)
        log.seek(0)
        text = log.read()
    seconds = re.search(r"([\d.]+) \( *[\d.]+%\) +gmir Legalizer", text)
    if status or not seconds:
        raise SystemExit(f"error: {source.name}: {text[:300]}")
    return float(seconds[1]), usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1000, 10000])
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the inputs here")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for name in args.shapes:
            for size in args.sizes:
                source = folder / f"{name}-{size}.ll"
                source.write_text(module(name, size))
                seconds, memory = min(run(source, "mir") for _ in range(3))
                print(f"{name:10} {size:6} {1000 * seconds:9.1f} ms {memory:7.0f} MiB", flush=True)


if __name__ == "__main__":
    main()
