; An extension is used only where it is allowed. Otherwise its work is emulated, or refused with its name.

; RUN: rm -rf %t && split-file %s %t
; RUN: gisel-opt %t/emulated.ll --emit=obj -o %t/plain.spv && spirv-val %t/plain.spv
; RUN: spirv-dis %t/plain.spv | FileCheck %s --check-prefix=PLAIN --implicit-check-not=OpExtension
; PLAIN: OpAtomicCompareExchange

; RUN: gisel-opt %t/emulated.ll --spirv-ext=+SPV_EXT_shader_atomic_float_add,+SPV_KHR_integer_dot_product \
; RUN:   --emit=obj -o %t/extended.spv && spirv-val %t/extended.spv
; RUN: spirv-dis %t/extended.spv | FileCheck %s --check-prefix=EXTENDED
; EXTENDED-DAG: OpExtension "SPV_EXT_shader_atomic_float_add"
; EXTENDED-DAG: OpExtension "SPV_KHR_integer_dot_product"
; EXTENDED: OpAtomicFAddEXT
; EXTENDED: OpSDot

; RUN: %if opencl %{ %pack %t/in 2f8b 1.5 2 1 -2 3 4 5 6 -7 8 && \
; RUN:   gisel-run-opencl %t/plain.spv k 1 1 inout:%t/in:%t/out && %words %t/out | FileCheck %s --check-prefix=WORDS %}
; WORDS: 1080033280 4

; RUN: %exits 1 gisel-opt %t/pointer.ll --emit=obj -o %t/pointer.spv 2>&1 | FileCheck %s --check-prefix=REFUSED
; REFUSED: error: {{.*}}--spirv-ext=+SPV_INTEL_function_pointers
; Debian 12's spirv-val does not know that this constant may precede its function.
; RUN: gisel-opt %t/pointer.ll --spirv-ext=all --emit=obj -o %t/pointer.spv
; RUN: spirv-dis %t/pointer.spv | FileCheck %s --check-prefix=POINTER
; POINTER: [[TYPE:%[_a-zA-Z0-9]+]] = OpTypeFunction %uint %uint
; POINTER: [[POINTER:%[_a-zA-Z0-9]+]] = OpTypePointer {{.*}} [[TYPE]]
; POINTER: OpConstantFunctionPointerINTEL [[POINTER]]
; POINTER: OpFunctionPointerCallINTEL

; RUN: %exits 1 gisel-opt %t/emulated.ll --spirv-ext=+KHR_bfloat16 --emit=obj 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; UNKNOWN: error: '+KHR_bfloat16' is not a SPIR-V feature

;--- emulated.ll
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %second = getelementptr i8, ptr addrspace(1) %p, i32 4
  %x = load float, ptr addrspace(1) %second
  %old = atomicrmw fadd ptr addrspace(1) %p, float %x monotonic
  %at = getelementptr i8, ptr addrspace(1) %p, i32 8
  %both = load <8 x i8>, ptr addrspace(1) %at, align 4
  %a = shufflevector <8 x i8> %both, <8 x i8> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %b = shufflevector <8 x i8> %both, <8 x i8> poison, <4 x i32> <i32 4, i32 5, i32 6, i32 7>
  %dot = call i32 @_Z3dotDv4_cS_(<4 x i8> %a, <4 x i8> %b)
  store i32 %dot, ptr addrspace(1) %second
  ret void
}

declare i32 @_Z3dotDv4_cS_(<4 x i8>, <4 x i8>)

;--- pointer.ll
target triple = "spirv64-unknown-unknown"

define internal spir_func i32 @twice(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define spir_func i32 @choose(i1 %own, ptr %other, i32 %x) {
  %callee = select i1 %own, ptr @twice, ptr %other
  %r = call spir_func i32 %callee(i32 %x)
  ret i32 %r
}
