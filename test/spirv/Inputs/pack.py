"""pack.py FILE FORMAT NUMBER...: writes the numbers to FILE in a format of Python's struct module."""

import ast
import struct
import sys
from pathlib import Path

Path(sys.argv[1]).write_bytes(struct.pack("<" + sys.argv[2], *map(ast.literal_eval, sys.argv[3:])))
