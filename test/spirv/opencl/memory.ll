; Masked accesses, block moves, and bytes where the target has none.

; REQUIRES: opencl
; RUN: %pack %t.in 8i 1 2 3 4 5 6 7 8
; DEFINE: %{check} = spirv-val %t.spv && gisel-run-opencl %t.spv k 1 1 in:%t.in out:96:%t.out && \
; DEFINE:   od -An -v -tx4 %t.out | FileCheck %s
; RUN: gisel-opt %s --emit=obj -o %t.spv && %{check}
; RUN: gisel-opt %s -mattr=-int8,-int16 --emit=obj -o %t.spv && %{check}
; RUN: gisel-opt %s -mtriple=spirv64v1.2 --emit=obj -o %t.spv && %{check}

target triple = "spirv64"

@text = private constant [5 x i8] c"abcde"

define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load <5 x i32>, ptr addrspace(1) %in, align 4
  %odd = trunc <5 x i32> %x to <5 x i1>
  %three = extractelement <5 x i32> %x, i32 2

  ; CHECK: 00000004 cdcdcdcd 00000006 cdcdcdcd
  ; CHECK-NEXT: 00000008 00000008 00000009 00000004
  %from = getelementptr i32, ptr addrspace(1) %in, i32 3
  %loaded = call <5 x i32> @llvm.masked.load(ptr addrspace(1) align 4 %from, <5 x i1> %odd, <5 x i32> splat (i32 9))
  call void @llvm.masked.store(<5 x i32> %loaded, ptr addrspace(1) align 4 %out, <5 x i1> %odd)

  ; CHECK-NEXT: 00000009 00000002 cdcdcdcd cdcdcdcd
  %sources = getelementptr i32, ptr addrspace(1) %in, <5 x i32> %x
  %gathered = call <5 x i32> @llvm.masked.gather(<5 x ptr addrspace(1)> align 4 %sources, <5 x i1> %odd, <5 x i32> splat (i32 9))
  %changed = insertelement <5 x i32> %gathered, i32 8, i32 4
  %places = sub <5 x i32> splat (i32 10), %x
  %targets = getelementptr i32, ptr addrspace(1) %out, <5 x i32> %places
  call void @llvm.masked.scatter(<5 x i32> %changed, <5 x ptr addrspace(1)> align 4 %targets, <5 x i1> splat (i1 true))

  ; CHECK-NEXT: 62616261 cdcd6563 030303cd cdcdcdcd
  %bytes = getelementptr i8, ptr addrspace(1) %out, i32 48
  %second = getelementptr i8, ptr addrspace(1) %out, i32 49
  %third = getelementptr i8, ptr addrspace(1) %out, i32 50
  %ninth = getelementptr i8, ptr addrspace(1) %out, i32 57
  %byte = trunc i32 %three to i8
  call void @llvm.memcpy(ptr addrspace(1) %second, ptr @text, i32 5, i1 false)
  call void @llvm.memcpy(ptr addrspace(1) %bytes, ptr @text, i32 %three, i1 false)
  call void @llvm.memmove(ptr addrspace(1) %third, ptr addrspace(1) %bytes, i32 %three, i1 false)
  call void @llvm.memset(ptr addrspace(1) %ninth, i8 %byte, i32 %three, i1 false)

  ; The padding of an aggregate is left alone.
  ; CHECK-NEXT: cdcdcd03 00000003 cdcdcd01 cdcdcdcd
  %a = insertvalue { i8, i32, i1 } { i8 0, i32 0, i1 true }, i8 %byte, 0
  %b = insertvalue { i8, i32, i1 } %a, i32 %three, 1
  %struct = getelementptr i8, ptr addrspace(1) %out, i32 64
  store { i8, i32, i1 } %b, ptr addrspace(1) %struct

  ; CHECK-NEXT: fffffffe cdcdcdcd 00000001 cdcdcdcd
  %cell = getelementptr i8, ptr addrspace(1) %out, i32 80
  %result = getelementptr i8, ptr addrspace(1) %out, i32 88
  %exchange = cmpxchg ptr addrspace(1) %cell, i32 u0xcdcdcdcd, i32 5 acq_rel acquire
  %stored = extractvalue { i32, i1 } %exchange, 1
  %flag = zext i1 %stored to i32
  store atomic i32 %flag, ptr addrspace(1) %result release, align 4
  atomicrmw nand ptr addrspace(1) %cell, i32 %three seq_cst
  ret void
}
