; Stock passes in front of the legalizer fail on the loop, and lose the order of
; the truncated lanes.
; RUN: gisel-opt %s -mcpu=gfx1100 -verify-machineinstrs --emit=obj -o %t.o
; RUN: printf 'aaaaAAAAbbbbBBBB' > %t.in
; RUN: gisel-run %t.o reorder 1 1 in:%t.in out:16:%t.out
; RUN: FileCheck %s --check-prefix=ORDER < %t.out
; RUN: gisel-run %t.o rotate 1 1 in:%t.in out:6:%t.out
; RUN: FileCheck %s --check-prefix=LOOP < %t.out
; RUN: gisel-opt %s -mcpu=gfx1100 --emit=obj %without=skipCombiners \
; RUN:   | gisel-run - reorder 1 1 in:%t.in out:16:- | not FileCheck %s --check-prefix=ORDER
; RUN: %exits 4 gisel-opt %s -mcpu=gfx1100 --emit=obj %without=skipOddLanes

; ORDER: bbbbaaaaaaaabbbb
; LOOP: aAAaaa

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @reorder(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load <2 x i64>, ptr addrspace(1) %in
  %lanes = shufflevector <2 x i64> %x, <2 x i64> poison, <4 x i32> <i32 1, i32 0, i32 0, i32 1>
  %r = trunc <4 x i64> %lanes to <4 x i32>
  store <4 x i32> %r, ptr addrspace(1) %out
  ret void
}

; Swaps two lanes 0x61 times.
define amdgpu_kernel void @rotate(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %start = load <2 x i24>, ptr addrspace(1) %in
  %trips = load volatile i8, ptr addrspace(1) %in
  br label %loop
loop:
  %n = phi i8 [ 0, %entry ], [ %next, %loop ]
  %v = phi <2 x i24> [ %start, %entry ], [ %r, %loop ]
  %r = shufflevector <2 x i24> %v, <2 x i24> poison, <2 x i32> <i32 1, i32 0>
  %next = add i8 %n, 1
  %more = icmp ult i8 %next, %trips
  br i1 %more, label %loop, label %done
done:
  store <2 x i24> %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @across_blocks(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %trips) {
entry:
  %words = load <2 x i32>, ptr addrspace(1) %in
  %start = trunc <2 x i32> %words to <2 x i24>
  br label %loop
loop:
  %n = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = phi <2 x i24> [ %start, %entry ], [ %r, %loop ]
  %r = shufflevector <2 x i24> %v, <2 x i24> %start, <2 x i32> <i32 1, i32 3>
  %next = add i32 %n, 1
  %more = icmp ult i32 %n, %trips
  br i1 %more, label %loop, label %done
done:
  %wide = zext <2 x i24> %r to <2 x i32>
  store <2 x i32> %wide, ptr addrspace(1) %out
  ret void
}
