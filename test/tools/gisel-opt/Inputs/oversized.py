"""oversized.py: gisel-opt refuses each input that exceeds a limit, within a second of CPU time and 1 GB."""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

TARGETS = (["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx1100"], ["-mtriple=spirv64"])


def ir(t, body="%r = freeze {t} %x"):
    return "ll", f"""define void @f(ptr addrspace(1) %p) {{
%x = load {t}, ptr addrspace(1) %p
{body.replace("{t}", t)}
store {t} %r, ptr addrspace(1) %p
ret void
}}
"""


def gmir(t):
    return "mlir", f"gmir.func @f(%x: {t}) -> {t} {{\ngmir.return %x : {t}\n}}\n"


def doubling(levels):
    """A short text for a struct with 2^levels members."""
    kind, text = ir(f"%t{levels}")
    return kind, "%t0 = type {i8}\n" + "".join(f"%t{n + 1} = type {{%t{n}, %t{n}}}\n" for n in range(levels)) + text


CASES = [
    (ir("<1000000000 x i8>"), "a vector has more than 131072 lanes"),
    (ir("<1000000000 x i8>", "%r = add {t} %x, splat (i8 1)"), "a vector has more than 131072 lanes"),
    (ir("<131073 x i1>"), "a vector has more than 131072 lanes"),
    (ir("i65537"), "an integer has more than 65536 bits"),
    (ir("<131072 x i128>"), "a value has more than 8388608 bits"),
    (ir("[1000000000 x i32]"), "a value has more than 8388608 bits"),
    (ir("[1000000 x [1000000 x [1000000 x [1000000 x {}]]]]"), "an aggregate has more than 131072 members"),
    (ir("{" * 257 + "i8" + "}" * 257), "an aggregate has more than 256 levels"),
    (ir("[1 x " * 20000 + "i8" + "]" * 20000), "an aggregate has more than 256 levels"),
    (doubling(60), "a value has more than 8388608 bits"),
    (ir("<1000 x i4096>", "%r = mul {t} %x, %x"), "the function would expand to more than 2097152 ops"),
    (ir("<vscale x 4 x i32>"), "scalable vectors are not supported"),
    (gmir("vector<1000000000xi8>"), "a value has more than 8388608 bits"),
    (gmir("i1000000"), "an integer has more than 65536 bits"),
    (gmir("!gmir.array<1000000000 x i32>"), "a value has more than 8388608 bits"),
    (gmir("!gmir.struct<" * 300 + "i8" + ">" * 300), "an aggregate has more than 256 levels"),
]


def limit():
    resource.setrlimit(resource.RLIMIT_CPU, (1, 1))
    resource.setrlimit(resource.RLIMIT_DATA, (10 ** 9, 10 ** 9))


failures = 0
with tempfile.TemporaryDirectory() as folder:
    for (kind, text), message in CASES:
        source = Path(folder, f"in.{kind}")
        source.write_text(text)
        for target in TARGETS:
            done = subprocess.run(["gisel-opt", source, *target, "--emit=obj"], capture_output=True, text=True,
                                  errors="replace", preexec_fn=limit)
            first = done.stderr.partition("\n")[0]
            if done.returncode != 1 or done.stdout or not first.startswith(f"{source}:") or message not in first:
                print(f"{text[:100]!r} {target}: status {done.returncode}: {first[:200]}")
                failures += 1
sys.exit(failures != 0)
