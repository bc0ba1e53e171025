"""check_triangle.py VERTEX PIXEL PREFIX: draws the triangle of triangle.hlsl, and checks each pixel."""

import struct
import subprocess
import sys
from pathlib import Path

vertex, pixel, prefix = sys.argv[1:]
SIZE, LEFT_EDGE, TAG, BACKGROUND = 16, 3, 5, (-1.0,) * 4
# The long side passes through no pixel's centre.
LEG = 15.5
corners = [(0, 0, (1, 0, 0, TAG)), (LEG, 0, (0, 1, 0, 8)), (0, LEG, (0, 0, 1, 9))]


def write(name, numbers):
    Path(prefix + name).write_bytes(struct.pack(f"<{len(numbers)}f", *numbers))
    return prefix + name


vertices = write(".vertices", [n for x, y, colour in corners
                               for n in (2 * x / SIZE - 1, 2 * y / SIZE - 1, 0, 1, *colour)])
image = write(".image", BACKGROUND * SIZE * SIZE)
subprocess.run(["gisel-run-vulkan", pixel, "main", "3", "1", f"draw:{vertex}:2:{vertices}",
                f"target:rgba32f:{SIZE}:{image}:{image}", "spec:7:" + write(".edge", [LEFT_EDGE])], check=True)
for index, found in enumerate(struct.iter_unpack("<4f", Path(image).read_bytes())):
    x, y = index % SIZE + 0.5, index // SIZE + 0.5
    is_drawn = x + y < LEG and x > LEFT_EDGE
    wanted = (1 - (x + y) / LEG, x / LEG, y / LEG, TAG + 1 / LEG) if is_drawn else BACKGROUND
    if not all(abs(a - b) < 1e-4 for a, b in zip(found, wanted)):
        sys.exit(f"error: the pixel at {x}, {y} is {found}, not {wanted}")
