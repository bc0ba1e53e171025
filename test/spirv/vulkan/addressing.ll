; Pointers that are chosen at run time, bytes in words, block moves and atomics.

; REQUIRES: vulkan
; RUN: %pack %t.a 8I 1 2 3 4 5 6 7 8
; RUN: %pack %t.b 8I 10 20 30 40 50 60 70 80
; DEFINE: %{check} = spirv-val --target-env vulkan1.3 %t.spv && \
; DEFINE:   sh -c 'for entry in chosen indirect walk bytes copy atomics; do \
; DEFINE:     gisel-run-vulkan %t.spv $entry 4 4 in:%t.a in:%t.b out:16:%t.out && od -An -tx4 %t.out; \
; DEFINE:   done' | FileCheck %s
; RUN: gisel-opt %s --emit=obj -o %t.spv && %{check}
; RUN: gisel-opt %s -mattr=-int8,-int16,-int64 --emit=obj -o %t.spv && %{check}

target triple = "spirv-unknown-vulkan1.3-compute"

%Words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
%Bytes = type target("spirv.VulkanBuffer", [0 x i8], 12, 1)
%Pair = type { i16, <3 x i32> }

@pairs = internal addrspace(10) constant [2 x %Pair] [%Pair { i16 1, <3 x i32> <i32 2, i32 3, i32 4> },
                                                      %Pair { i16 5, <3 x i32> <i32 6, i32 7, i32 8> }]
@shared = internal addrspace(3) global { i32, float } zeroinitializer

define internal ptr addrspace(11) @word(i32 %binding, i32 %index) {
  %buffer = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 %binding, i32 1, i32 0, ptr null)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %buffer, i32 %index)
  ret ptr addrspace(11) %p
}

; CHECK: 0000000a 00000002 0000001e 00000004
define void @chosen() #0 {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %a = call ptr addrspace(11) @word(i32 0, i32 %id)
  %b = call ptr addrspace(11) @word(i32 1, i32 %id)
  %odd = trunc i32 %id to i1
  %p = select i1 %odd, ptr addrspace(11) %a, ptr addrspace(11) %b
  %x = load i32, ptr addrspace(11) %p
  %out = call ptr addrspace(11) @word(i32 2, i32 %id)
  store i32 %x, ptr addrspace(11) %out
  ret void
}

; Each index comes from memory, the first from one of two buffers.
; CHECK-NEXT: 0000001e 00000028 00000032 0000003c
define void @indirect() #0 {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %a = call ptr addrspace(11) @word(i32 0, i32 %id)
  %b = call ptr addrspace(11) @word(i32 1, i32 %id)
  %always = icmp ult i32 %id, 9
  %p = select i1 %always, ptr addrspace(11) %a, ptr addrspace(11) %b
  %first = load i32, ptr addrspace(11) %p
  %q = call ptr addrspace(11) @word(i32 0, i32 %first)
  %second = load i32, ptr addrspace(11) %q
  %r = call ptr addrspace(11) @word(i32 1, i32 %second)
  %x = load i32, ptr addrspace(11) %r
  %out = call ptr addrspace(11) @word(i32 2, i32 %id)
  store i32 %x, ptr addrspace(11) %out
  ret void
}

; CHECK-NEXT: 00000024 00000023 00000021 0000001e
define void @walk() #0 {
entry:
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %first = call ptr addrspace(11) @word(i32 0, i32 %id)
  %end = call ptr addrspace(11) @word(i32 0, i32 8)
  br label %loop
loop:
  %p = phi ptr addrspace(11) [ %first, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %x = load i32, ptr addrspace(11) %p
  %more = add i32 %sum, %x
  %next = getelementptr i8, ptr addrspace(11) %p, i64 4
  %done = icmp eq ptr addrspace(11) %next, %end
  br i1 %done, label %exit, label %loop
exit:
  %out = call ptr addrspace(11) @word(i32 2, i32 %id)
  store i32 %more, ptr addrspace(11) %out
  ret void
}

; Neighbours store three bytes each into the same words.
; CHECK-NEXT: 00000acd 1e000014 00280000 cdcdcd00
define void @bytes() #0 {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %in = call ptr addrspace(11) @word(i32 1, i32 %id)
  %x = load i24, ptr addrspace(11) %in
  %buffer = call %Bytes @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %offset = mul i32 %id, 3
  %base = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Bytes %buffer, i32 %offset)
  %p = getelementptr i8, ptr addrspace(11) %base, i32 1
  store i24 %x, ptr addrspace(11) %p, align 1
  ret void
}

; CHECK-NEXT: 00000005 0000000d 00000005 0000000d
define void @copy() #0 {
  %own = alloca [100 x %Pair]
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  call void @llvm.memset(ptr %own, i8 0, i64 3200, i1 false)
  %odd = and i32 %id, 1
  %from = getelementptr %Pair, ptr addrspace(10) @pairs, i32 %odd
  %to = getelementptr %Pair, ptr %own, i32 %id
  call void @llvm.memcpy(ptr align 16 %to, ptr addrspace(10) align 16 %from, i64 32, i1 false)
  %pair = load %Pair, ptr %to
  %other = getelementptr %Pair, ptr %to, i32 50
  %zero = load i32, ptr %other
  %tag = extractvalue %Pair %pair, 0
  %lanes = extractvalue %Pair %pair, 1
  %last = extractelement <3 x i32> %lanes, i32 2
  %wide = zext i16 %tag to i32
  %sum = add i32 %wide, %last
  %x = add i32 %sum, %zero
  %out = call ptr addrspace(11) @word(i32 2, i32 %id)
  store i32 %x, ptr addrspace(11) %out
  ret void
}

; CHECK-NEXT: 40c00003 40c00003 40c00003 40c00003
define void @atomics() #0 {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %float = getelementptr i8, ptr addrspace(3) @shared, i32 4
  atomicrmw umax ptr addrspacecast (ptr addrspace(3) @shared to ptr), i32 %id seq_cst
  atomicrmw fadd ptr addrspace(3) %float, float 1.5 monotonic
  fence acq_rel
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  %most = load atomic i32, ptr addrspace(3) @shared acquire, align 4
  %sum = load i32, ptr addrspace(3) %float
  %x = or i32 %most, %sum
  %out = call ptr addrspace(11) @word(i32 2, i32 %id)
  store i32 %x, ptr addrspace(11) %out
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" }
