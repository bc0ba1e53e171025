; A pair with only its high lane set needs no shift if halves are registers.
; RUN: gisel-opt %s -mcpu=gfx1100 -verify-machineinstrs --emit=asm | FileCheck %s --implicit-check-not=lshl
; RUN: gisel-opt %s -mcpu=gfx1100 -mattr=-real-true16 -verify-machineinstrs --emit=asm | FileCheck %s --check-prefix=WHOLE

; CHECK: v_mul_f16_e32 v0.h, v0.l, v1.l
; CHECK-NEXT: ; return to shader

; WHOLE: v_mul_f16_e32 v0, v0, v1
; WHOLE: v_lshlrev_b32_e32 v0, 16, v0

target triple = "amdgcn--amdpal"

define amdgpu_ps <2 x half> @scale(half %x, half %gain) {
  %scaled = fmul half %x, %gain
  %pair = insertelement <2 x half> poison, half %scaled, i32 1
  ret <2 x half> %pair
}
