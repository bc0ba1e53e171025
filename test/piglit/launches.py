"""Runs one of piglit's tests on a host, and compares what comes back."""

from __future__ import annotations

import subprocess
from collections.abc import Sequence
from pathlib import Path

from descriptions import Argument, Section

SLACK = 64  # some tests read a little past their input
MAX_GROUP = 256  # what clang lets a kernel have on AMDGPU


def attempt(*command: str | Path) -> str | None:
    """The first error, if the command fails."""
    done = subprocess.run(["timeout", "300", *command], capture_output=True, text=True, errors="replace")
    errors = [line for line in done.stderr.splitlines() if "error" in line.lower()]
    return [*errors, f"{command[0]} exits with {done.returncode}"][0][:300] if done.returncode else None


def group_size(test: Section, invocations: list[int], most: int) -> list[int]:
    """Where the test leaves it open, the first dimension has as large a group as fits."""
    return test.sizes("local_size") or [max(n for n in range(1, most + 1) if invocations[0] % n == 0),
                                        *[1] * (len(invocations) - 1)]


def run_test(test: Section, host: Sequence[str | Path], folder: Path, is_local: list[bool],
             largest_group: int) -> str | None:
    inputs, outputs = ({each.index: each for each in map(Argument.parse, test.all(key))}
                       for key in ("arg_in", "arg_out"))
    invocations = test.sizes("global_size") or [1]
    words = []
    for index, argument in sorted((outputs | inputs).items()):
        path = folder / f"argument{index}"
        contents = argument.contents() if index in inputs else b"\xcd" * argument.size
        path.write_bytes(contents + bytes(SLACK if argument.is_buffer else 0))
        words.append(f"local:{argument.size}" if is_local[index] else f"inout:{path}:{path}" if argument.is_buffer
                     else f"value:{path}")
    sizes = (",".join(map(str, each)) for each in (invocations, group_size(test, invocations, largest_group)))
    return (attempt(*host, test.get("kernel_name"), *sizes, *words)
            or next(filter(None, (argument.difference((folder / f"argument{index}").read_bytes())
                                  for index, argument in outputs.items())), None))
