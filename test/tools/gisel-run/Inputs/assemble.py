"""assemble.py PROCESSOR < BODY > OBJECT: makes a kernel `k` of instructions that leave their results in v2 to v9.

The kernel takes a buffer, in which each lane has eight words. v0 holds the lane's number.
"""

import subprocess
import sys

processor = sys.argv[1]
kernel = rf"""
define amdgpu_kernel void @k(ptr addrspace(1) %out) {{
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %results = call <8 x i32> asm sideeffect "{sys.stdin.read()}",
      "={{v[2:9]}},{{v0}},~{{v[10:15]}},~{{s[20:27]}},~{{vcc}},~{{scc}},~{{memory}}"(i32 %id)
  %place = getelementptr <8 x i32>, ptr addrspace(1) %out, i32 %id
  store <8 x i32> %results, ptr addrspace(1) %place
  ret void
}}
"""
sys.exit(subprocess.run(["llc", "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={processor}", "-filetype=obj"],
                        input=kernel.encode()).returncode)
