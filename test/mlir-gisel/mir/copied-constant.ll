; The length is also the offset of an argument, so LLVM's translator copies it.
; RUN: gisel-opt %s -mcpu=gfx1100 -O0 -verify-machineinstrs --emit=obj | gisel-run - k 1 1 out:4:%t out:8:- | %words | FileCheck %s
; CHECK: {{^ *}}16843009 16843009{{$}}

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %unused, ptr addrspace(1) noalias %out) {
  store volatile i32 0, ptr addrspace(1) %unused
  call void @llvm.memset(ptr addrspace(1) %out, i8 1, i64 8, i1 false)
  ret void
}
