#!/usr/bin/env python3
"""Turns the OpenCL kernels in Debian's GEGL, and darktable, into LLVM IR: one file for each module.

They are other projects' code, so keep the folder out of the repository.
"""

import argparse
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

FLAGS = {"opencl": ["-target", "spirv64"],
         "amdgpu": ["-target", "amdgcn-amd-amdhsa", "-mcpu=gfx1030", "-nogpulib",
                    "-Xclang", "-mlink-builtin-bitcode", "-Xclang", "/usr/lib/clc/amdgcn-amd-amdhsa.bc"]}


def find_sources(root: Path) -> Iterator[tuple[str, Path]]:
    for path in root.glob("usr/share/darktable/kernels/*.cl"):
        yield f"darktable-{path.stem}", path
    # GEGL keeps each of its files as one C string.
    for library in sorted([*root.glob("usr/lib/*/gegl-*/*.so"), *root.glob("usr/lib/*/libgegl*.so*")]):
        for text in library.read_bytes().split(b"\0"):
            if kernel := re.search(rb"kernel\s+void\s+(\w+)\s*\(", text):
                path = root / f"{kernel[1].decode()}.cl"
                path.write_bytes(text)
                yield f"gegl-{path.stem}", path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=FLAGS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--darktable", action="store_true", help="take its kernels too")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(["apt-get", "-qq", "download", "libgegl-0.4-0", *["darktable"] * args.darktable],
                       cwd=scratch, check=True)
        for package in list(Path(scratch).glob("*.deb")):
            subprocess.run(["dpkg", "-x", package, scratch], check=True)
        args.folder.mkdir(parents=True, exist_ok=True)
        for name, path in sorted(dict(find_sources(Path(scratch))).items()):
            if subprocess.run(["clang-22", "-cl-std=CL1.2", "-w", "-O2", "-S", "-emit-llvm", *FLAGS[args.target],
                               path, "-o", args.folder / f"{name}.ll"], capture_output=True).returncode:
                print(f"left out {name}, which does not compile on its own")


if __name__ == "__main__":
    main()
