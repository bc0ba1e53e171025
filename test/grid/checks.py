"""Takes cases through the tools, and says what is wrong with each."""

from __future__ import annotations

import functools
import re
import shutil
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
from targets import Target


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


def check_orders(source: Path, flags: Sequence[str], stage: str) -> None:
    """Each order of the rules gives the same output, and so does legalizing the legal form again."""
    with tempfile.TemporaryDirectory() as scratch:
        legal, output = Path(scratch, "legal.mlir"), Path(scratch, "output")

        def emit(given: Path, own: Sequence[str]) -> bytes:
            execute("gisel-opt", given, *own, *flags, f"--emit={stage}", "-o", output)
            return output.read_bytes()

        execute("gisel-opt", source, *flags, "--emit=legal", "-o", legal)
        first = legal.read_bytes() if stage == "legal" else emit(source, [])
        runs: list[tuple[Path, list[str]]] = [(source, []), (source, ["--rule-order=bottom-up"]), (legal, [])]
        for given, own in runs + [(source, ["--rule-order=random", f"--seed={seed}"]) for seed in (1, 2)]:
            if emit(given, own) != first:
                raise Failure(f"--emit={stage} differs for {given.name} {' '.join(own)}")


def check_resumed(source: Path, flags: Sequence[str]) -> None:
    """gisel-opt, and llc with the plugin, finish a MIR file with the code of a direct compile."""
    plugin = Path(shutil.which("gisel-opt") or "").resolve().parents[1] / "lib/libGISelLLVM.so"
    with tempfile.TemporaryDirectory() as scratch:
        legal, output = Path(scratch, "legal.mir"), Path(scratch, "output")

        def emit(*command: str | Path) -> bytes:
            execute(*command, *flags, "-o", output)
            return output.read_bytes()

        execute("gisel-opt", source, *flags, "--emit=mir", "-o", legal)
        direct = emit("gisel-opt", source, "--emit=obj")
        if emit("gisel-opt", legal, "--emit=obj") != direct:
            raise Failure("gisel-opt gives another object for the MIR")
        if emit("llc-22", legal, "-load", plugin, "-global-isel", "-start-after=legalizer", "-filetype=obj") != direct:
            raise Failure("llc gives another object for the MIR")


def fold(source: Path, flags: Sequence[str], folded: Path) -> None:
    """Canonicalizes its gmir, which must give the same ops in both orders."""
    plain = folded.with_suffix(".plain.mlir")

    def canonicalize(given: Path, order: str) -> str:
        execute("gisel-opt", given, f"--canonicalize=top-down={order} test-convergence", "--cse", "-o", folded)
        return folded.read_text()

    def ops(text: str) -> list[str]:
        return sorted(re.sub(r"%\w+", "%", text).splitlines())

    execute("gisel-opt", source, *flags, "--emit=gmir", "-o", plain)
    if ops(canonicalize(plain, "false")) != ops(canonicalize(plain, "true")):
        raise Failure("the order of the folds matters")


@dataclass(frozen=True)
class Checker:
    target: Target
    flags: Sequence[str]
    stages: Sequence[str]
    together: int  # how many cases share a module, except for Vulkan
    folder: Path
    verifies: bool  # runs the machine verifier

    def prepare(self, cases: Sequence[Case]) -> list[Trial]:
        trials = [Trial(case, input_bytes(case, self.target), functools.cache(oracle))
                  for case, oracle in zip(cases, oracles(cases, self.target))]
        for trial in trials:
            self.source(trial.case).write_text(module(trial.case, self.target))
            (self.folder / f"{trial.case.name}.in").write_bytes(trial.data)
            (self.folder / f"{trial.case.name}.expected").write_bytes(trial.oracle(trial.data))
        return trials

    def check(self, trials: Sequence[Trial]) -> Iterator[tuple[Case, str]]:
        """Yields the cases that fail."""
        # Starting the tools takes longer than a case does, so cases share a module until one of them fails.
        together = self.together if self.target.name in ("amdgpu", "opencl") else 1
        for at in range(0, len(trials), together):
            yield from self.jointly(trials[at:at + together])

    def source(self, case: Case) -> Path:
        return self.folder / f"{case.name}.ll"

    def output(self, source: Path, stage: str, trials: Sequence[Trial]) -> bytes | None:
        """Compiles, and runs on the trials' inputs if the stage can be run."""
        if stage == "orders":
            for emitted in ("legal", "obj") if self.target.is_spirv else ("legal",):
                check_orders(source, self.flags, emitted)
            return None
        if stage == "resumed":
            check_resumed(source, self.flags)
            return None
        target = self.target
        runner = target.host if stage in ("obj", "folded") else "gisel-run"
        with tempfile.TemporaryDirectory() as scratch:
            compiled, operands, result = (Path(scratch, name) for name in (f"k.{stage}", "operands", "result"))
            verify = ["-verify-machineinstrs"] if self.verifies and not target.is_spirv else []
            if stage == "llc":
                execute("llc-22", source, *self.flags, "-filetype=obj", "-o", compiled)
            elif stage == "folded":
                fold(source, self.flags, folded := Path(scratch, "folded.mlir"))
                execute("gisel-opt", folded, *verify, "--emit=obj", "-o", compiled)
            else:
                execute("gisel-opt", source, *self.flags, *verify, f"--emit={stage}", "-o", compiled)
            if target.is_spirv:
                execute("spirv-val", *(["--target-env", "vulkan1.3"] if target.is_shader else []), compiled)
            if not runner:
                return None
            operands.write_bytes(b"".join(trial.data for trial in trials))
            size = sum(target.output_size(trial.case) for trial in trials)
            group = 1 if target.name == "opencl" else target.invocations  # PoCL takes long to vectorize a workgroup
            later = [] if target.is_spirv or len(trials) == 1 else [f"--then=k{n}" for n in range(len(trials))]
            if image := trials[0].case.image:
                (texels := Path(scratch, "texels")).write_bytes(bytes(16 * target.invocations))
                later = [f"{image}:{texels}:{texels}"]
            execute(runner, compiled, "k", str(target.invocations), str(group), f"in:{operands}",
                    f"out:{size}:{result}", *later)
            return result.read_bytes()

    def compare(self, trial: Trial, actual: bytes) -> str | None:
        problem = difference(trial.case, self.target, trial.data, trial.oracle, actual)
        return problem and f"wrong result: {problem}"

    def alone(self, trial: Trial) -> str | None:
        for stage in self.stages:
            try:
                actual = self.output(self.source(trial.case), stage, [trial])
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
            outputs = [self.output(source, stage, trials) for stage in self.stages]
        except Failure as failure:
            half = len(trials) // 2
            culprits = [*self.jointly(trials[:half]), *self.jointly(trials[half:])]
            yield from culprits or [(first, f"only in {source.name}: {failure}")]
            return
        at = 0
        for trial in trials:
            place = slice(at, at := at + self.target.output_size(trial.case))
            problems = (self.compare(trial, actual[place]) for actual in outputs if actual is not None)
            if problem := next(filter(None, problems), None):
                yield trial.case, self.alone(trial) or f"only in {source.name}: {problem}"
