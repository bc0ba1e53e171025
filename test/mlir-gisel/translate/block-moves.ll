; A function with bfloat takes the typed route, and keeps its block moves.
; RUN: %pack %t.in 4I 1 2 3 1065353216
; DEFINE: %{level} =
; DEFINE: %{run} = gisel-opt %s -mcpu=gfx942 -verify-machineinstrs --emit=obj %{level} \
; DEFINE:   | gisel-run - k 1 1 in:%t.in out:36:- | %words | FileCheck %s
; RUN: %{run}
; REDEFINE: %{level} = -O0
; RUN: %{run}
; CHECK: {{^ *}}1 2 3 2 3 0 0 1 16256{{$}}

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  call void @llvm.memcpy(ptr addrspace(1) %out, ptr addrspace(1) %in, i64 12, i1 false)
  %second = getelementptr i8, ptr addrspace(1) %out, i64 4
  %moved = getelementptr i8, ptr addrspace(1) %out, i64 12
  call void @llvm.memmove(ptr addrspace(1) %moved, ptr addrspace(1) %second, i64 8, i1 false)
  %cleared = getelementptr i8, ptr addrspace(1) %out, i64 20
  call void @llvm.memset(ptr addrspace(1) %cleared, i8 0, i64 16, i1 false)
  %inlined = getelementptr i8, ptr addrspace(1) %out, i64 28
  call void @llvm.memcpy.inline(ptr addrspace(1) %inlined, ptr addrspace(1) %in, i64 4, i1 false)

  %source = getelementptr i8, ptr addrspace(1) %in, i64 12
  %last = getelementptr i8, ptr addrspace(1) %out, i64 32
  %one = load float, ptr addrspace(1) %source
  %short = fptrunc float %one to bfloat
  store bfloat %short, ptr addrspace(1) %last
  ret void
}
