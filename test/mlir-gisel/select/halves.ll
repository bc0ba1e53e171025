; Where registers have halves with names, an instruction reads them in place.
; RUN: gisel-opt %s -mcpu=gfx1100 -verify-machineinstrs --emit=asm | FileCheck %s
; RUN: gisel-opt %s -mcpu=gfx1100 --emit=asm %without=readHalvesInPlace | not FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: both_halves:
; CHECK: v_add_f16_e32 v0.l, v0.l, v0.h
define half @both_halves(<2 x half> %x) {
  %low = extractelement <2 x half> %x, i32 0
  %high = extractelement <2 x half> %x, i32 1
  %r = fadd half %low, %high
  ret half %r
}

; CHECK-LABEL: mixed:
; CHECK-NOT: v_mov_b16
; CHECK: v_fma_mix_f32 v0, v0, v1, v2
define float @mixed(<2 x half> %x, <2 x half> %y, float %z) {
  %a = extractelement <2 x half> %x, i32 0
  %b = extractelement <2 x half> %y, i32 0
  %wide.a = fpext half %a to float
  %wide.b = fpext half %b to float
  %r = call float @llvm.fma(float %wide.a, float %wide.b, float %z)
  ret float %r
}
