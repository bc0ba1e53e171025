; `pow` has C's values at its special operands. Each pair of floats is a base and
; an exponent.
; RUN: echo -1 nan  1 nan  -1 inf  nan 0  -2 3  -2 2  -2 0.5  -inf 0.5 | python3 -c "import array, sys; \
; RUN:   array.array('f', map(float, input().split())).tofile(sys.stdout.buffer)" > %t.in
; RUN: gisel-opt %s -mcpu=gfx1100 --emit=obj -o %t.o
; RUN: gisel-run %t.o k 8 8 in:%t.in out:32:%t.out && od -An -v -w32 -tf4 %t.out | FileCheck %s
; CHECK: nan 1 1 1 -8 4 nan inf

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr <2 x float>, ptr addrspace(1) %in, i32 %id
  %pair = load <2 x float>, ptr addrspace(1) %from
  %x = extractelement <2 x float> %pair, i32 0
  %y = extractelement <2 x float> %pair, i32 1
  %power = call float @llvm.pow(float %x, float %y)
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %power, ptr addrspace(1) %to
  ret void
}
