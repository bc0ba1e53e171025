; RUN: gisel-opt %s -mcpu=gfx1010 -verify-machineinstrs --emit=asm | FileCheck %s
; RUN: gisel-opt %s -mcpu=gfx900 --emit=obj | gisel-run - positive_zero 1 1 out:12:- | %words \
; RUN:   | FileCheck %s --check-prefix=MODE

target triple = "amdgcn-amd-amdhsa"

; A flat address may be local, where this processor needs whole alignment.
; CHECK-LABEL: flat_misaligned:
; CHECK-COUNT-4: flat_load_dword v
; CHECK-COUNT-4: flat_store_dword v
define void @flat_misaligned(ptr %from, ptr %to) {
  %v = load <4 x i32>, ptr %from, align 4
  store <4 x i32> %v, ptr %to, align 4
  ret void
}

; The hardware keeps denormals in this mode, and must still do so after a division.
; MODE: {{^ *15 .* 15$}}
define amdgpu_kernel void @positive_zero(ptr addrspace(1) %out) "denormal-fp-math"="positive-zero,positive-zero" {
  %before = call i32 @llvm.amdgcn.s.getreg(i32 6401)
  store volatile i32 %before, ptr addrspace(1) %out
  %middle = getelementptr i32, ptr addrspace(1) %out, i32 1
  %x = load volatile float, ptr addrspace(1) %middle
  %quotient = fdiv float 3.0, %x
  store volatile float %quotient, ptr addrspace(1) %middle
  %after = call i32 @llvm.amdgcn.s.getreg(i32 6401)
  %last = getelementptr i32, ptr addrspace(1) %out, i32 2
  store volatile i32 %after, ptr addrspace(1) %last
  ret void
}
