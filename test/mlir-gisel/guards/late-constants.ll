; An index that only LLVM's last combiner makes constant picks the right lane.
; RUN: gisel-opt %s -mcpu=gfx1030 -O0 -verify-machineinstrs --emit=obj -o %t.o
; RUN: gisel-run %t.o k 1 1 out:4:%t.out && %words %t.out | grep -w 1
; RUN: gisel-opt %s -mcpu=gfx1030 -O0 --emit=obj -o %t.o %without=hideConstantIndices
; RUN: gisel-run %t.o k 1 1 out:4:%t.out && %words %t.out | grep -w 7

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lanes = insertelement <8 x i32> splat (i32 1), i32 7, i32 2
  %one = extractelement <8 x i32> %lanes, i32 1
  %index = and i32 %one, 7
  %lane = extractelement <8 x i32> %lanes, i32 %index
  store i32 %lane, ptr addrspace(1) %out
  ret void
}
