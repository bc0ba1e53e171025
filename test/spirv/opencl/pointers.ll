; An address steps through the type that it accesses, and otherwise through bytes.

; REQUIRES: opencl
; RUN: gisel-opt %s --emit=asm | FileCheck %s --check-prefix=CODE
; RUN: gisel-opt %s --rule-order=bottom-up --emit=asm | FileCheck %s --check-prefix=CODE
; RUN: gisel-opt %s --emit=legal | gisel-opt -x mlir --emit=asm | FileCheck %s --check-prefix=CODE
; RUN: %pack %t.in 16i -2 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25
; DEFINE: %{check} = spirv-val %t.spv && gisel-run-opencl %t.spv k 1 1 in:%t.in out:32:%t.out && \
; DEFINE:   od -An -v -td4 %t.out | FileCheck %s
; RUN: gisel-opt %s --emit=obj -o %t.spv && %{check}
; RUN: gisel-opt %s -mattr=-int8,-int16 --emit=obj -o %t.spv && %{check}

target triple = "spirv64"

; CODE-LABEL: %element = OpFunction
; CODE: [[INDEX:%[0-9]+]] = OpFunctionParameter %uint
; CODE-NEXT: OpLabel
; CODE-NEXT: OpBitcast %_ptr_CrossWorkgroup_uint
; CODE-NEXT: OpInBoundsPtrAccessChain %_ptr_CrossWorkgroup_uint {{%[0-9]+}} [[INDEX]]
; CODE-NEXT: OpLoad %uint
define i32 @element(ptr addrspace(1) %p, i32 %index) {
  %at = getelementptr inbounds i32, ptr addrspace(1) %p, i32 %index
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

; The product wraps, so the index itself is out of bounds.
; CODE-LABEL: %wrapped = OpFunction
; CODE: OpPtrAccessChain %_ptr_CrossWorkgroup_uint
define i32 @wrapped(ptr addrspace(1) %p, i64 %index) {
  %bytes = shl i64 %index, 2
  %at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 %bytes
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

; CODE-LABEL: %other_stride = OpFunction
; CODE: OpIMul
; CODE-NEXT: OpInBoundsPtrAccessChain %_ptr_CrossWorkgroup_uchar
define i32 @other_stride(ptr addrspace(1) %p, i32 %index) {
  %at = getelementptr inbounds [3 x i32], ptr addrspace(1) %p, i32 %index
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

; Three lanes take the room of four.
; CODE-LABEL: %three_lanes = OpFunction
; CODE-NOT: OpIMul
; CODE: OpInBoundsPtrAccessChain %_ptr_CrossWorkgroup_v3uint
define i32 @three_lanes(ptr addrspace(1) %p, i32 %index) {
  %at = getelementptr inbounds <3 x i32>, ptr addrspace(1) %p, i32 %index
  %lanes = load <3 x i32>, ptr addrspace(1) %at, align 16
  %x = extractelement <3 x i32> %lanes, i32 2
  ret i32 %x
}

; CODE-LABEL: %backwards = OpFunction
; CODE: OpPtrAccessChain %_ptr_CrossWorkgroup_uint {{%[0-9]+}} %ulong_18446744073709551613
define i32 @backwards(ptr addrspace(1) %p) {
  %at = getelementptr i8, ptr addrspace(1) %p, i64 -12
  %x = load i32, ptr addrspace(1) %at
  ret i32 %x
}

; Of several types, the largest wins.
; CODE-LABEL: %mixed = OpFunction
; CODE: OpInBoundsPtrAccessChain %_ptr_CrossWorkgroup_v4float {{%[0-9]+}} %ulong_2
define { i24, <5 x float>, <4 x i32>, i64 } @mixed(ptr addrspace(1) %p) {
  %at = getelementptr inbounds i8, ptr addrspace(1) %p, i64 32
  %a = load i24, ptr addrspace(1) %at, align 4
  %b = load <5 x float>, ptr addrspace(1) %at, align 32
  %c = load <4 x i32>, ptr addrspace(1) %at, align 16
  %d = load i64, ptr addrspace(1) %at, align 8
  %s0 = insertvalue { i24, <5 x float>, <4 x i32>, i64 } poison, i24 %a, 0
  %s1 = insertvalue { i24, <5 x float>, <4 x i32>, i64 } %s0, <5 x float> %b, 1
  %s2 = insertvalue { i24, <5 x float>, <4 x i32>, i64 } %s1, <4 x i32> %c, 2
  %s3 = insertvalue { i24, <5 x float>, <4 x i32>, i64 } %s2, i64 %d, 3
  ret { i24, <5 x float>, <4 x i32>, i64 } %s3
}

; CHECK: 19 19 15 16
; CHECK-NEXT: 18
define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %minus_two = load i32, ptr addrspace(1) %in
  %eleventh = getelementptr i32, ptr addrspace(1) %in, i32 11
  %twelfth = getelementptr i32, ptr addrspace(1) %in, i32 12
  %long = sext i32 %minus_two to i64
  %huge = xor i64 %long, u0x4000000000000000
  %a = call i32 @element(ptr addrspace(1) %eleventh, i32 %minus_two)
  %b = call i32 @wrapped(ptr addrspace(1) %eleventh, i64 %huge)
  %c = call i32 @other_stride(ptr addrspace(1) %eleventh, i32 %minus_two)
  %d = call i32 @three_lanes(ptr addrspace(1) %twelfth, i32 %minus_two)
  %e = call i32 @backwards(ptr addrspace(1) %eleventh)
  %v0 = insertelement <5 x i32> poison, i32 %a, i32 0
  %v1 = insertelement <5 x i32> %v0, i32 %b, i32 1
  %v2 = insertelement <5 x i32> %v1, i32 %c, i32 2
  %v3 = insertelement <5 x i32> %v2, i32 %d, i32 3
  %v4 = insertelement <5 x i32> %v3, i32 %e, i32 4
  store <5 x i32> %v4, ptr addrspace(1) %out, align 4
  ret void
}
