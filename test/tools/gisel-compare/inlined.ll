; A function that is always inlined counts in its caller, also in isolation.

; UNSUPPORTED: asan
; RUN: gisel-compare %s --repeats=1 -o %t
; RUN: python3 %S/Inputs/columns.py %t/report.csv side function vgprs | FileCheck %s
; CHECK: ours|main|{{[1-4]}}|

target triple = "amdgcn-amd-amdhsa"

define i32 @twice(i32 %x) alwaysinline {
  %r = shl i32 %x, 1
  ret i32 %r
}

define amdgpu_kernel void @main(ptr addrspace(1) %p, i32 %x) {
  %r = call i32 @twice(i32 %x)
  store i32 %r, ptr addrspace(1) %p
  ret void
}
