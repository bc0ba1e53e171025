; A uniform index into 64-bit lanes in scalar registers.
; RUN: %pack %t.in 8qi 10 11 12 13 14 15 16 17 2
; DEFINE: %{compile} = gisel-opt %s -verify-machineinstrs --emit=obj
; DEFINE: %{run} = gisel-run - k 1 1 in:%t.in out:72:- | od -An -v -td8 -w72
; RUN: %{compile} -mcpu=gfx900 | %{run} | FileCheck %s
; RUN: %{compile} -mcpu=gfx1100 | %{run} | FileCheck %s
; RUN: %{compile} -mcpu=gfx1200 -O0 | %{run} | FileCheck %s
; RUN: %{compile} -mcpu=gfx1100 %without=doublePairIndices | %{run} | not FileCheck %s
; CHECK: {{^ *}}11 12 99 14 15 16 17 18 13{{$}}

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(4) %in, ptr addrspace(1) %out) {
  %loaded = load <8 x i64>, ptr addrspace(4) %in, align 16
  %v = add <8 x i64> %loaded, splat (i64 1)
  %from = getelementptr i8, ptr addrspace(4) %in, i32 64
  %index = load i32, ptr addrspace(4) %from
  %lane = extractelement <8 x i64> %v, i32 %index
  %changed = insertelement <8 x i64> %v, i64 99, i32 %index
  store <8 x i64> %changed, ptr addrspace(1) %out, align 16
  %to = getelementptr i8, ptr addrspace(1) %out, i32 64
  store i64 %lane, ptr addrspace(1) %to
  ret void
}
