; A 2x3 matrix with a stride of 3, times its transpose.

; REQUIRES: vulkan
; RUN: gisel-opt %s --emit=obj -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
; RUN: %pack %t.in 8f 1 4 0 2 5 0 3 6
; RUN: gisel-run-vulkan %t.spv main 1 1 inout:%t.in:%t.out && od -An -tf4 %t.out | FileCheck %s

; CHECK: 14 32 0 2
; CHECK-NEXT: 32 77 3 6

target triple = "spirv-unknown-vulkan1.3-compute"

%Floats = type target("spirv.VulkanBuffer", [0 x float], 12, 1)

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %buffer = call %Floats @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Floats %buffer, i32 0)
  %plain = addrspacecast ptr addrspace(11) %p to ptr
  %a = call <6 x float> @llvm.matrix.column.major.load.v6f32.i64(ptr %plain, i64 3, i1 false, i32 2, i32 3)
  %b = call <6 x float> @llvm.matrix.transpose(<6 x float> %a, i32 2, i32 3)
  %c = call <4 x float> @llvm.matrix.multiply(<6 x float> %a, <6 x float> %b, i32 2, i32 3, i32 2)
  call void @llvm.matrix.column.major.store.v4f32.i64(<4 x float> %c, ptr %plain, i64 4, i1 false, i32 2, i32 2)
  ret void
}
