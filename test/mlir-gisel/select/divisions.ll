; A quotient that may be 2.5 units off is no further off, from denormals to the
; largest numbers. Without that leave it is correctly rounded.
; RUN: gisel-opt %s -mcpu=gfx1030 -verify-machineinstrs --emit=obj -o %t.o
; RUN: python3 %S/Inputs/check_quotients.py %t.o
; RUN: gisel-opt %s -mcpu=gfx1030 --emit=asm | FileCheck %s
; RUN: gisel-opt %s -mcpu=gfx1030 --emit=asm %without=relaxAccuracy | not FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: quotient:
; CHECK: v_frexp_mant
; CHECK-NOT: v_frexp_mant
; CHECK: s_setpc
define internal float @quotient(float %x, float %y) noinline {
  %r = fdiv float %x, %y, !fpmath !0
  ret float %r
}

; CHECK-LABEL: third:
; CHECK: v_mul_f32_e32 v0, 0x3eaaaaab, v0
; CHECK-NEXT: s_setpc
define internal float @third(float %x) noinline {
  %r = fdiv float %x, 3.0, !fpmath !0
  ret float %r
}

define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %start = mul i32 %group, 32
  %id = add i32 %start, %lane
  %from = getelementptr <2 x float>, ptr addrspace(1) %in, i32 %id
  %pair = load <2 x float>, ptr addrspace(1) %from
  %x = extractelement <2 x float> %pair, i32 0
  %y = extractelement <2 x float> %pair, i32 1
  %relaxed = call float @quotient(float %x, float %y)
  %scaled = call float @third(float %x)
  %exact = fdiv float %x, %y
  %first = insertelement <3 x float> poison, float %relaxed, i32 0
  %second = insertelement <3 x float> %first, float %scaled, i32 1
  %all = insertelement <3 x float> %second, float %exact, i32 2
  %to = getelementptr [3 x float], ptr addrspace(1) %out, i32 %id
  store <3 x float> %all, ptr addrspace(1) %to, align 4
  ret void
}

; CHECK-LABEL: unoptimized:
; CHECK-NOT: 0x3eaaaaab
; CHECK: s_setpc
define float @unoptimized(float %x) noinline optnone {
  %r = fdiv float %x, 3.0, !fpmath !0
  ret float %r
}

!0 = !{float 2.5}
