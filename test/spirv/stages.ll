; Each stage can be stored and resumed, and legalizing twice changes nothing.

; RUN: gisel-opt %s --emit=obj -o %t.spv && spirv-val %t.spv
; RUN: gisel-opt %s --emit=gmir -o %t.mlir && gisel-opt %t.mlir --emit=obj | cmp - %t.spv
; RUN: gisel-opt %t.mlir --gmir-legalize -o %t.legal.mlir && gisel-opt %t.legal.mlir --gmir-legalize | diff - %t.legal.mlir
; RUN: gisel-opt %t.legal.mlir --gmir-combine --convert-gmir-to-spirv -o %t.spirv.mlir && FileCheck %s < %t.spirv.mlir
; RUN: gisel-opt %t.spirv.mlir --emit=obj | cmp - %t.spv
; RUN: gisel-opt %s --emit=asm | spirv-as --target-env spv1.4 -o - | spirv-val
; RUN: %exits 1 gisel-opt %t.mlir --convert-gmir-to-spirv 2>&1 | FileCheck %s --check-prefix=ILLEGAL

; RUN: gisel-opt %S/vulkan/addressing.ll --emit=legal -o %t.shader.mlir
; RUN: gisel-opt %t.shader.mlir --gmir-legalize --convert-gmir-to-spirv -o %t.structured.mlir
; RUN: gisel-opt %t.structured.mlir --emit=obj | spirv-val --target-env vulkan1.3
; RUN: gisel-opt %t.structured.mlir --emit=asm | not grep OpUndef

; CHECK: spirv.module Physical64 OpenCL requires #spirv.vce<v1.4,
; CHECK: spirv.func @[[POPCOUNT:gmir.raw.CL.popcount.[0-9]+]](i32) -> i32 {{.*}} "gmir.raw CL.popcount"
; CHECK: spirv.FunctionCall @[[POPCOUNT]]
; CHECK: spirv.CL.u_min
; CHECK: spirv.EntryPoint "Kernel" @k

; ILLEGAL: this op is not legal for SPIR-V; run --gmir-legalize first

target triple = "spirv64"

@table = internal addrspace(2) constant [2 x i24] [i24 7, i24 -1]

define spir_kernel void @k(ptr addrspace(1) %out, i32 %i) {
  %p = getelementptr i24, ptr addrspace(2) @table, i32 %i
  %x = load i24, ptr addrspace(2) %p
  %ones = call i24 @llvm.ctpop(i24 %x)
  %least = call i24 @llvm.umin(i24 %ones, i24 9)
  store i24 %least, ptr addrspace(1) %out
  ret void
}
