"""Expected results, from LLVM's host back end, which shares no legalization code with GlobalISel."""

from __future__ import annotations

import ctypes
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from functools import partial

from frames import host_module
from model import Case
from targets import Target

Oracle = Callable[[bytes], bytes]  # from the input buffer to the output buffer


def oracles(cases: Sequence[Case], target: Target) -> list[Oracle]:
    # The host passes some vectors of odd lanes wrongly.
    inlined = subprocess.run(["opt-22", "-passes=always-inline,scalarizer"], stdout=subprocess.PIPE, check=True,
                             input=host_module(cases, target).replace("noinline", "alwaysinline").encode()).stdout
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["clang-22", "-w", "-O1", "-Xclang", "-disable-llvm-passes", "-shared", "-fPIC", "-lm",
                        "--rtlib=compiler-rt", "-x", "ir", "-", "-o", f"{folder}/cases.so"],
                       input=inlined, check=True)
        library = ctypes.CDLL(f"{folder}/cases.so")

    def run(number: int, data: bytes) -> bytes:
        size = target.output_size(cases[number])
        operands = ctypes.create_string_buffer(data, len(data))  # large enough to be aligned to 16
        result = ctypes.create_string_buffer(b"\xcd" * size, size)  # as gisel-run and the hosts fill it
        function = library[f"k{number}"]
        for _ in range(cases[number].passes):
            for invocation in range(target.invocations):
                function(operands, result, invocation)
        return result.raw

    return [partial(run, number) for number in range(len(cases))]
