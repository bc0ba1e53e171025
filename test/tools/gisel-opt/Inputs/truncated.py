"""truncated.py FILE FLAG...: no start of FILE crashes gisel-opt. Each is compiled, or refused with its name."""

import subprocess
import sys
from pathlib import Path

whole, *flags = sys.argv[1:]
data, cut, output = Path(whole).read_bytes(), Path("cut-" + whole), Path("out")
refused = 0
for size in range(0, len(data), len(data) // 24):
    cut.write_bytes(data[:size])
    output.write_text("precious")
    done = subprocess.run(["gisel-opt", cut, *flags, "--emit=obj", "-o", output], capture_output=True, text=True,
                          errors="replace")
    if done.returncode == 0:
        continue
    refused += 1
    if (done.returncode != 1 or cut.name not in done.stderr or "Stack dump" in done.stderr
            or output.read_text() != "precious"):
        sys.exit(f"{size} bytes: status {done.returncode}: {done.stderr[:500]}")
if not refused:
    sys.exit("nothing was refused")
