"""Reads piglit's OpenCL program tests, whose first comment describes the launches and what they must give."""

from __future__ import annotations

import itertools
import math
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

CODES = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I", "long": "q", "ulong": "Q",
         "half": "e", "float": "f", "double": "d"}
ARGUMENT = re.compile(r"(\d+) (buffer )?([a-z]+)(\d*)(?:\[(\d+)\])? (repeat )?(.*?)(?: tolerance (\S+)( ulp)?)?")


class LeftOut(Exception):
    """Says why a program or a test cannot be run."""


def integer(word: str) -> int:
    return int(word, 16 if "x" in word.lower() else 8 if re.match(r"-?0\d", word) else 10)


def real(word: str) -> float:
    return float.fromhex(word) if "x" in word.lower() else float(word)


@dataclass(frozen=True)
class Argument:
    index: int
    is_buffer: bool
    code: str  # of the struct module
    lanes: int
    count: int
    words: list[str]  # empty for NULL
    tolerance: float
    counts_ulps: bool

    @staticmethod
    def parse(text: str) -> Argument:
        found = ARGUMENT.fullmatch(" ".join(text.split()))
        if not found or found[3] not in CODES:
            raise LeftOut("it has an image or a sampler")
        index, buffer, element, lanes, count, _, words, tolerance, ulps = found.groups()
        return Argument(int(index), bool(buffer), CODES[element], int(lanes or 1), int(count or 1),
                        [] if words == "NULL" else words.split(), real(tolerance or "0"), bool(ulps))

    @property
    def is_float(self) -> bool:
        return self.code in "efd"

    @property
    def width(self) -> int:
        return struct.calcsize(self.code)

    @property
    def size(self) -> int:
        return self.width * (4 if self.lanes == 3 else self.lanes) * self.count

    def encode(self, word: str) -> bytes:
        if not self.is_float:
            return (integer(word) % (1 << 8 * self.width)).to_bytes(self.width, "little")
        try:
            return struct.pack(f"<{self.code}", real(word))
        except OverflowError:
            return struct.pack(f"<{self.code}", math.copysign(math.inf, real(word)))

    def elements(self) -> Iterator[tuple[slice, bytes]]:
        """Each element's place and bytes. A vector of three has the room of four."""
        for number, word in zip(range(self.count * self.lanes), itertools.cycle(self.words)):
            start = self.width * (number + (number // 3 if self.lanes == 3 else 0))
            yield slice(start, start + self.width), self.encode(word)

    def contents(self) -> bytes:
        data = bytearray(self.size)
        for place, element in self.elements():
            data[place] = element
        return bytes(data)

    def agrees(self, actual: bytes, expected: bytes) -> bool:
        x, y = (struct.unpack(f"<{self.code}", each)[0] for each in (actual, expected))
        if x == y or not math.isfinite(x) or not math.isfinite(y):
            return bool(x == y or math.isnan(x) and math.isnan(y))
        if not self.counts_ulps:
            return bool(abs(x - y) <= self.tolerance)
        # Floats of one sign are in the order of their bits.
        a, b = (int.from_bytes(struct.pack(f"<{self.code}", abs(each)), "little") for each in (x, y))
        return (abs(a - b) if (x < 0) == (y < 0) else a + b) <= self.tolerance

    def difference(self, actual: bytes) -> str | None:
        return next((f"argument {self.index} has {actual[place][::-1].hex()} at byte {place.start}, "
                     f"not {expected[::-1].hex()}"
                     for place, expected in self.elements() if not self.agrees(actual[place], expected)), None)


@dataclass(frozen=True)
class Section:
    entries: list[tuple[str, str]]

    def all(self, key: str) -> list[str]:
        return [value for own, value in self.entries if own == key]

    def get(self, key: str, default: str = "") -> str:
        return [default, *self.all(key)][-1]

    def sizes(self, key: str) -> list[int]:
        return list(map(int, self.get(key).split()))[:int(self.get("dimensions", "1"))]


@dataclass(frozen=True)
class Program:
    path: Path
    config: Section
    tests: list[Section]  # each with the entries of the configuration in front of its own

    @staticmethod
    def read(path: Path) -> Program:
        text = path.read_text(errors="replace")
        if path.suffix == ".cl":
            text = text.partition("/*!")[2].partition("!*/")[0]
        text = re.sub(r"\\\s*\n", " ", re.sub("#.*", "", text))
        config, *tests = (re.findall(r"^\s*(\w+)\s*:\s*(.*?)\s*$", part, re.MULTILINE)
                          for part in re.split(r"^\s*\[test\]", text, flags=re.MULTILINE))
        return Program(path, Section(config), [Section(config + test) for test in tests])

    @property
    def source(self) -> Path:
        return self.path.with_name(self.config.get("program_source_file", self.path.name))


def find_programs(root: Path) -> list[Path]:
    return sorted(path for folder in ("tests/cl/program/execute", "generated_tests/cl")
                  for path in (root / folder).rglob("*") if path.suffix in (".cl", ".program_test"))
