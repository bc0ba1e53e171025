; Shapes whose general expansion is many times longer than they need.
; RUN: gisel-opt %s -mcpu=gfx900 -verify-machineinstrs --validate --emit=asm | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: uniform_lane:
; CHECK-NOT: v_cndmask
; CHECK: s_set_gpr_idx_on
define float @uniform_lane(<13 x float> %v, i32 inreg %i) {
  %r = extractelement <13 x float> %v, i32 %i
  ret float %r
}

; CHECK-LABEL: minus_reciprocal:
; CHECK: v_cvt_f32_f16_e64 v0, -v0
; CHECK-NEXT: v_rcp_f32
; CHECK-NEXT: v_cvt_f16_f32
; CHECK-NEXT: s_setpc
define half @minus_reciprocal(half %x) {
  %r = fdiv half -1.0, %x
  ret half %r
}

; CHECK-LABEL: one_bool:
; CHECK: codeLenInByte = {{[12]?[0-9][0-9]$}}
define i128 @one_bool(i128 %bits, i1 %bit, i32 %i) {
  %v = bitcast i128 %bits to <128 x i1>
  %changed = insertelement <128 x i1> %v, i1 %bit, i32 %i
  %r = bitcast <128 x i1> %changed to i128
  ret i128 %r
}

; CHECK-LABEL: high_products:
; CHECK-COUNT-2: v_mul_hi_i32
; CHECK-NEXT: s_setpc
define <2 x i32> @high_products(<2 x i32> %a, <2 x i32> %b) {
  %x = sext <2 x i32> %a to <2 x i64>
  %y = sext <2 x i32> %b to <2 x i64>
  %product = mul <2 x i64> %x, %y
  %high = lshr <2 x i64> %product, splat (i64 32)
  %r = trunc <2 x i64> %high to <2 x i32>
  ret <2 x i32> %r
}

; CHECK-LABEL: rotation:
; CHECK: v_sub
; CHECK-NEXT: v_alignbit
; CHECK-NEXT: s_setpc
define i32 @rotation(i32 %x, i32 %amount) {
  %r = call i32 @llvm.fshl(i32 %x, i32 %x, i32 %amount)
  ret i32 %r
}

; CHECK-LABEL: odd_pointer:
; CHECK: v_mov_b32_e32 v0, 16
define ptr addrspace(999) @odd_pointer() {
  ret ptr addrspace(999) inttoptr (i64 16 to ptr addrspace(999))
}
