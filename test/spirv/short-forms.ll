; OpenCL has one instruction for each of these.
; RUN: gisel-opt %s --emit=obj | spirv-val
; RUN: gisel-opt %s --emit=asm | FileCheck %s --implicit-check-not=OpSelect --implicit-check-not=OpLoopMerge

target triple = "spirv64"

; CHECK: OpDecorate {{.*}} SaturatedConversion
; CHECK: [[FLOATS:%.*]] = OpTypePointer CrossWorkgroup %float

; CHECK: %copy = OpFunction
; CHECK: OpCopyMemorySized
define spir_kernel void @copy(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 %size) {
  call void @llvm.memcpy(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 %size, i1 false)
  ret void
}

; CHECK: %odd_length = OpFunction
; CHECK: OpCopyMemorySized
define spir_kernel void @odd_length(ptr addrspace(1) %to, ptr addrspace(1) %from, i32 %word) {
  %size = trunc i32 %word to i24
  call void @llvm.memcpy(ptr addrspace(1) %to, ptr addrspace(1) %from, i24 %size, i1 false)
  ret void
}

; CHECK: %saturate = OpFunction
; CHECK-NEXT: OpFunctionParameter [[FLOATS]]
; CHECK-NOT: OpBitcast
; CHECK: OpConvertFToS
define spir_kernel void @saturate(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load float, ptr addrspace(1) %in
  %r = call i32 @llvm.fptosi.sat(float %x)
  store i32 %r, ptr addrspace(1) %out
  ret void
}
