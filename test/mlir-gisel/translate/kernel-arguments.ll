; An aggregate argument of a kernel is read from memory, and has no registers.
; RUN: gisel-opt %s -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -verify-machineinstrs --emit=asm | FileCheck %s
; CHECK: global_store_b16

define amdgpu_kernel void @k({bfloat, i64} %v, ptr addrspace(1) %p) {
  store {bfloat, i64} %v, ptr addrspace(1) %p
  ret void
}
