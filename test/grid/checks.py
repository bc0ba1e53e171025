"""Takes cases through the tools, and says what is wrong with each."""

from __future__ import annotations

import re
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from accuracy import difference
from frames import joint_module, module
from inputs import input_bytes
from model import Case
from oracle import Oracle, oracles
from targets import INVOCATIONS, Target


class Failure(Exception):
    pass


@dataclass(frozen=True)
class Trial:
    case: Case
    data: bytes
    oracle: Oracle


def execute(*command: str | Path) -> None:
    done = subprocess.run(["timeout", "300", *command], capture_output=True, text=True, errors="replace")
    if done.returncode:
        lines = done.stderr.splitlines()
        lines = [line for line in lines if re.search("error|Bad machine", line)] or lines
        raise Failure(f"{command[0]} exits with {done.returncode}: {''.join(lines[:1])[:300]}")


@dataclass(frozen=True)
class Checker:
    target: Target
    flags: Sequence[str]
    stages: Sequence[str]
    together: int  # how many cases share an OpenCL kernel
    folder: Path

    def check(self, cases: Sequence[Case]) -> Iterator[tuple[Case, str]]:
        """Yields the cases that fail."""
        # PoCL is slow to start, so a case is only compiled and validated alone, and then run with others.
        deferred = self.target.name == "opencl"
        valid = []
        for case, oracle in zip(cases, oracles(cases, self.target)):
            trial = Trial(case, input_bytes(case, self.target), oracle)
            self.source(case).write_text(module(case, self.target))
            (self.folder / f"{case.name}.in").write_bytes(trial.data)
            (self.folder / f"{case.name}.expected").write_bytes(oracle(trial.data))
            if problem := self.alone(trial, run=not deferred):
                yield case, problem
            elif deferred:
                valid.append(trial)
        for at in range(0, len(valid), self.together):
            yield from self.jointly(valid[at:at + self.together])

    def source(self, case: Case) -> Path:
        return self.folder / f"{case.name}.ll"

    def output(self, source: Path, stage: str, trials: Sequence[Trial]) -> bytes | None:
        """Compiles, and runs on the trials' inputs if there are any and the stage can be run."""
        target = self.target
        runner = target.host if stage == "obj" else "gisel-run"
        with tempfile.TemporaryDirectory() as scratch:
            compiled, operands, result = (Path(scratch, name) for name in (f"k.{stage}", "operands", "result"))
            verify = [] if target.is_spirv else ["-verify-machineinstrs"]
            execute("gisel-opt", source, *self.flags, *verify, f"--emit={stage}", "-o", compiled)
            if target.is_spirv:
                execute("spirv-val", *(["--target-env", "vulkan1.3"] if target.is_shader else []), compiled)
            if not runner or not trials:
                return None
            operands.write_bytes(b"".join(trial.data for trial in trials))
            size = sum(target.output_size(trial.case) for trial in trials)
            group = 1 if target.name == "opencl" else INVOCATIONS  # PoCL takes long to vectorize a workgroup
            execute(runner, compiled, "k", str(INVOCATIONS), str(group), f"in:{operands}", f"out:{size}:{result}")
            return result.read_bytes()

    def compare(self, trial: Trial, actual: bytes) -> str | None:
        problem = difference(trial.case, self.target, trial.data, trial.oracle, actual)
        return problem and f"wrong result: {problem}"

    def alone(self, trial: Trial, run: bool = True) -> str | None:
        for stage in self.stages:
            try:
                actual = self.output(self.source(trial.case), stage, [trial] if run else [])
            except Failure as failure:
                return f"{stage}: {failure}"
            if actual is not None and (problem := self.compare(trial, actual)):
                return f"{stage}: {problem}"
        return None

    def jointly(self, trials: Sequence[Trial]) -> Iterator[tuple[Case, str]]:
        first = trials[0].case
        if len(trials) == 1:
            if problem := self.alone(trials[0]):
                yield first, problem
            return
        source = self.folder / f"{first.name}-and-{len(trials) - 1}.ll"
        source.write_text(joint_module([trial.case for trial in trials], self.target))
        try:
            actual = self.output(source, "obj", trials) or b""
        except Failure as failure:
            half = len(trials) // 2
            culprits = [*self.jointly(trials[:half]), *self.jointly(trials[half:])]
            yield from culprits or [(first, f"only in {source.name}: {failure}")]
            return
        for trial in trials:
            size = self.target.output_size(trial.case)
            own, actual = actual[:size], actual[size:]
            if problem := self.compare(trial, own):
                yield trial.case, self.alone(trial) or f"only in {source.name}: {problem}"
