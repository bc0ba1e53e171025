; HLSL's intrinsics, also on more lanes than a vector has, and pow's special cases.

; REQUIRES: vulkan
; DEFINE: %{check} = spirv-val --target-env vulkan1.3 %t.spv && \
; DEFINE:   gisel-run-vulkan %t.spv main 1 1 in:%t.in out:192:%t.out && od -An -v -w24 -tf4 %t.out | FileCheck %s
; RUN: %pack %t.in 6f -2 -0.75 0 1 2.5 4
; RUN: gisel-opt %s --emit=obj -o %t.spv && %{check}
; RUN: gisel-opt %s -mattr=-half --emit=obj -o %t.spv && %{check}

target triple = "spirv-unknown-vulkan1.3-compute"

%Rows = type target("spirv.VulkanBuffer", [0 x [6 x float]], 12, 1)

define internal ptr addrspace(11) @row(i32 %binding, i32 %index) {
  %buffer = call %Rows @llvm.spv.resource.handlefrombinding(i32 0, i32 %binding, i32 1, i32 0, ptr null)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Rows %buffer, i32 %index)
  ret ptr addrspace(11) %p
}

define internal void @put(i32 %index, <6 x float> %x) {
  %p = call ptr addrspace(11) @row(i32 1, i32 %index)
  store <6 x float> %x, ptr addrspace(11) %p, align 4
  ret void
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %p = call ptr addrspace(11) @row(i32 0, i32 0)
  %x = load <6 x float>, ptr addrspace(11) %p, align 4

  ; CHECK: 0 0.25 0 0 0.5 0
  %halves = fptrunc <6 x float> %x to <6 x half>
  %frac = call <6 x half> @llvm.spv.frac(<6 x half> %halves)
  %v0 = fpext <6 x half> %frac to <6 x float>
  call void @put(i32 0, <6 x float> %v0)

  ; CHECK-NEXT: 0 0.625 1 1.5 2.25 3
  %v2 = call <6 x float> @llvm.spv.lerp(<6 x float> %x, <6 x float> splat (float 2.0), <6 x float> splat (float 0.5))
  call void @put(i32 1, <6 x float> %v2)

  ; CHECK-NEXT: 0 0 0 1 1 1
  %v3 = call <6 x float> @llvm.spv.saturate(<6 x float> %x)
  call void @put(i32 2, <6 x float> %v3)

  ; CHECK-NEXT: -1 -1 0 1 1 1
  %sign = call <6 x i32> @llvm.spv.sign(<6 x float> %x)
  %v4 = sitofp <6 x i32> %sign to <6 x float>
  call void @put(i32 3, <6 x float> %v4)

  ; CHECK-NEXT: 0 -1 -1 0 1 2
  %whole = fptosi <6 x float> %x to <6 x i32>
  %high = call <6 x i32> @llvm.spv.firstbitshigh(<6 x i32> %whole)
  %v5 = sitofp <6 x i32> %high to <6 x float>
  call void @put(i32 4, <6 x float> %v5)

  ; CHECK-NEXT: 27.8125 1 0 0 0 0
  %dot = call float @llvm.spv.fdot(<6 x float> %x, <6 x float> %x)
  %any = call i1 @llvm.spv.any(<6 x float> %x)
  %all = call i1 @llvm.spv.all(<6 x float> %x)
  %any.f = uitofp i1 %any to float
  %all.f = uitofp i1 %all to float
  %v6 = insertelement <6 x float> zeroinitializer, float %dot, i32 0
  %v7 = insertelement <6 x float> %v6, float %any.f, i32 1
  %v8 = insertelement <6 x float> %v7, float %all.f, i32 2
  call void @put(i32 5, <6 x float> %v8)

  ; CHECK-NEXT: -8 nan inf 1 1 0.0625
  %v9 = call <6 x float> @llvm.pow(<6 x float> %x, <6 x float> <float 3.0, float 0.5, float -1.0, float 0x7FF8000000000000, float 0.0, float -2.0>)
  call void @put(i32 6, <6 x float> %v9)

  ; CHECK-NEXT: -1 -0.75 0 1 2 2
  %v10 = call <6 x float> @llvm.spv.nclamp(<6 x float> %x, <6 x float> splat (float -1.0), <6 x float> splat (float 2.0))
  call void @put(i32 7, <6 x float> %v10)
  ret void
}
