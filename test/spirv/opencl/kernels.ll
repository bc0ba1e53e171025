; Arguments that no host can pass as they are, local memory with an initial value, and a stack that grows.

; REQUIRES: opencl
; RUN: gisel-opt %s --emit=obj -o %t.spv 2>&1 | FileCheck %s --check-prefix=WARNING
; RUN: spirv-val %t.spv && spirv-dis %t.spv | FileCheck %s --implicit-check-not=OpEntryPoint
; RUN: %pack %t.flag B 1 && %pack %t.odd I 0x55fffffe && %pack %t.count I 5
; RUN: gisel-run-opencl %t.spv arguments 1 1 out:4:%t.out value:%t.flag value:%t.odd
; RUN: %words %t.out | FileCheck %s --check-prefix=ARGUMENTS
; RUN: gisel-run-opencl %t.spv initialized 4 2 out:16:%t.out && %words %t.out | FileCheck %s --check-prefix=INITIALIZED
; RUN: gisel-run-opencl %t.spv stack 1 1 out:4:%t.out value:%t.count && %words %t.out | FileCheck %s --check-prefix=STACK

; CHECK-COUNT-3: OpEntryPoint
; CHECK: LinkageAttributes "private" Export

target triple = "spirv64-unknown-unknown"

; ARGUMENTS: -2
define spir_kernel void @arguments(ptr addrspace(4) %out, i1 %flag, i24 %odd) {
  %wide = sext i24 %odd to i32
  %r = select i1 %flag, i32 %wide, i32 0
  store i32 %r, ptr addrspace(4) %out
  ret void
}

; WARNING: warning: the kernel 'private' takes a pointer to private memory, which no host can pass
define spir_kernel void @private(ptr %p) {
  store i32 0, ptr %p
  ret void
}

@counters = internal addrspace(3) global [2 x i32] [i32 10, i32 20]

; INITIALIZED: 10 20 10 20
define spir_kernel void @initialized(ptr addrspace(1) %out) {
  %id = call i64 @__spirv_GlobalInvocationId_x()
  %own = call i64 @__spirv_BuiltInLocalInvocationId(i32 0)
  %counter = getelementptr i32, ptr addrspace(3) @counters, i64 %own
  %old = atomicrmw add ptr addrspace(3) %counter, i32 1 monotonic
  %place = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %old, ptr addrspace(1) %place
  ret void
}

; Each turn's array outlives the turn, and holds the address of the one before.
; STACK: 15
define spir_kernel void @stack(ptr addrspace(1) %out, i32 %count) {
entry:
  br label %grow
grow:
  %n = phi i32 [ 1, %entry ], [ %next, %grow ]
  %before = phi ptr [ null, %entry ], [ %node, %grow ]
  %next = add i32 %n, 1
  %node = alloca i64, i32 %next
  store ptr %before, ptr %node
  %last = getelementptr i64, ptr %node, i32 %n
  store i32 %n, ptr %last
  %more = icmp ult i32 %n, %count
  br i1 %more, label %grow, label %sum
sum:
  %k = phi i32 [ %count, %grow ], [ %fewer, %sum ]
  %at = phi ptr [ %node, %grow ], [ %link, %sum ]
  %total = phi i32 [ 0, %grow ], [ %added, %sum ]
  %link = load ptr, ptr %at
  %end = getelementptr i64, ptr %at, i32 %k
  %value = load i32, ptr %end
  %added = add i32 %total, %value
  %fewer = sub i32 %k, 1
  %left = icmp ne i32 %fewer, 0
  br i1 %left, label %sum, label %done
done:
  store i32 %added, ptr addrspace(1) %out
  ret void
}

declare i64 @__spirv_GlobalInvocationId_x()
declare i64 @__spirv_BuiltInLocalInvocationId(i32)
