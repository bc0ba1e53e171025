; RUN: gisel-opt %s -mcpu=gfx90a -verify-machineinstrs --emit=obj -o %t.o
; RUN: gisel-run %t.o in_callee 1 1 out:4:- | %words | FileCheck %s --check-prefix=CALLEE
; DEFINE: %{run} = gisel-run - dynamic 1 1 out:12:- --dynamic-local=40 | %words
; RUN: cat %t.o | %{run} | FileCheck %s --check-prefix=DYNAMIC
; RUN: gisel-opt %s -mcpu=gfx90a --emit=mir | gisel-opt -x mir -mcpu=gfx90a --emit=obj | %{run} \
; RUN:   | FileCheck %s --check-prefix=DYNAMIC
; RUN: gisel-opt %s -mcpu=gfx90a --emit=obj %without=markDynamicLocalMemory | %{run} \
; RUN:   | not FileCheck %s --check-prefix=DYNAMIC

target triple = "amdgcn-amd-amdhsa"

@shared = internal addrspace(3) global i32 poison
@fixed = internal addrspace(3) global [3 x i32] poison
@words = external addrspace(3) global [0 x i32], align 4
@pairs = external addrspace(3) global [0 x i64], align 4

define internal i32 @keep(i32 %x) noinline {
  store volatile i32 %x, ptr addrspace(3) @shared
  %r = load volatile i32, ptr addrspace(3) @shared
  ret i32 %r
}

; CALLEE: {{^ *7$}}
define amdgpu_kernel void @in_callee(ptr addrspace(1) %out) {
  %r = call i32 @keep(i32 7)
  store i32 %r, ptr addrspace(1) %out
  ret void
}

; The runtime passes the size, and the arrays without one are the same memory.
; DYNAMIC: {{^ *40 +2 +1$}}
define amdgpu_kernel void @dynamic(ptr addrspace(1) %out) {
  store volatile i32 1, ptr addrspace(3) @fixed
  store volatile i32 2, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @words, i32 8)
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %place = getelementptr i8, ptr addrspace(4) %hidden, i64 120
  %size = load i32, ptr addrspace(4) %place
  %same = load volatile i32, ptr addrspace(3) getelementptr (i64, ptr addrspace(3) @pairs, i32 4)
  %kept = load volatile i32, ptr addrspace(3) @fixed
  %first = insertelement <3 x i32> poison, i32 %size, i32 0
  %second = insertelement <3 x i32> %first, i32 %same, i32 1
  %all = insertelement <3 x i32> %second, i32 %kept, i32 2
  store <3 x i32> %all, ptr addrspace(1) %out, align 4
  ret void
}

; LLVM places a constant only as it selects the kernel, in front of the array.
@late = internal addrspace(3) constant i32 poison
define amdgpu_kernel void @placed_late() {
  %x = load volatile i32, ptr addrspace(3) @late
  store volatile i32 %x, ptr addrspace(3) @words
  ret void
}
