"""run_page.py BUILD PAGE [SCRIPT]: runs the sh blocks of a Markdown page, and then SCRIPT, in one shell.

They run in a new folder outside the checkout, which has links named build and examples. The build's own tools are
not on PATH.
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
    Path(work, "examples").symlink_to(page.parent.parent / "examples")
    commands = "\n".join(blocks + [script.read_text() for script in scripts])
    sys.exit(subprocess.run(["bash", "-euxo", "pipefail", "-c", commands], cwd=work,
                            env={**os.environ, "PATH": os.pathsep.join(path)}).returncode)
