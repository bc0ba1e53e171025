; On gfx8, LLVM's operand folding drops the clamp of a sum with a literal.
; RUN: gisel-opt %s -mcpu=gfx803 -verify-machineinstrs --emit=obj | gisel-run - k 2 2 out:16:- | %words | FileCheck %s
; CHECK: {{^ *}}-1000 0 -1 1000{{$}}

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x = mul i32 %id, 2000
  %sum = call i32 @llvm.uadd.sat(i32 %x, i32 -1000)
  %difference = call i32 @llvm.usub.sat(i32 %x, i32 1000)
  %first = insertelement <2 x i32> poison, i32 %sum, i32 0
  %both = insertelement <2 x i32> %first, i32 %difference, i32 1
  %at = getelementptr <2 x i32>, ptr addrspace(1) %out, i32 %id
  store <2 x i32> %both, ptr addrspace(1) %at
  ret void
}
