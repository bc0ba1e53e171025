"""run_page.py BUILD PAGE [SCRIPT]: runs the sh blocks of a Markdown page, and then SCRIPT, in one shell.

They run in a new folder outside the checkout, which has links named build, examples and .deps. The build's own tools
are not on PATH. Each line of a text block must be part of what the commands print.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

build, page, *scripts = map(Path, sys.argv[1:])
blocks = re.findall(r"^```sh\n(.*?)^```$", page.read_text(), re.DOTALL | re.MULTILINE)
if not blocks:
    sys.exit("error: the page shows no commands")
path = [folder for folder in os.get_exec_path() if Path(folder) != build / "bin"]
with tempfile.TemporaryDirectory() as work:
    Path(work, "build").symlink_to(build)
    for name in ("examples", ".deps"):
        Path(work, name).symlink_to(page.parent.parent / name)
    commands = "\n".join(blocks + [script.read_text() for script in scripts])
    done = subprocess.run(["bash", "-euxo", "pipefail", "-c", "exec 3>&2 2>&1\nBASH_XTRACEFD=3\n" + commands], cwd=work,
                          env={**os.environ, "PATH": os.pathsep.join(path)}, stdout=subprocess.PIPE, text=True)
print(done.stdout)
shown = "".join(re.findall(r"^```text\n(.*?)^```$", page.read_text(), re.DOTALL | re.MULTILINE)).splitlines()
missing = [line for line in shown if line.strip() not in done.stdout]
sys.exit(done.returncode or (f"error: the commands do not print {missing}" if missing else 0))
