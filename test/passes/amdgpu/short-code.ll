; Shapes that the rules and write-out choose for the sake of LLVM's later folds.
; RUN: gisel-opt %s -mcpu=gfx1030 -verify-machineinstrs --validate --emit=asm | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: clamped_lanes:
; CHECK-COUNT-2: v_add_f32{{.*}} clamp
; CHECK-NEXT: s_setpc
define <2 x float> @clamped_lanes(<2 x float> %x, <2 x float> %y) {
  %sum = fadd <2 x float> %x, %y
  %low = call <2 x float> @llvm.maximumnum(<2 x float> %sum, <2 x float> zeroinitializer)
  %r = call <2 x float> @llvm.minimumnum(<2 x float> %low, <2 x float> splat (float 1.0))
  ret <2 x float> %r
}

; The select cannot always read a high half in place, but the others can.
; CHECK-LABEL: high_half:
; CHECK-DAG: v_cvt_f32_f16_sdwa
; CHECK-DAG: v_cmp_u_f16_sdwa
; CHECK: s_setpc
define <2 x half> @high_half(<2 x half> %x, <2 x half> %y, ptr addrspace(1) %out) {
  %wide = fpext <2 x half> %x to <2 x float>
  store <2 x float> %wide, ptr addrspace(1) %out
  %unordered = fcmp uno <2 x half> %x, %y
  %r = select <2 x i1> %unordered, <2 x half> %x, <2 x half> splat (half 1.0)
  ret <2 x half> %r
}

; CHECK-LABEL: extended_bytes:
; CHECK-NOT: v_bfe
; CHECK-COUNT-2: v_pk_ashrrev_i16
; CHECK-NEXT: s_setpc
define <4 x i16> @extended_bytes(i32 %word) {
  %bytes = bitcast i32 %word to <4 x i8>
  %r = sext <4 x i8> %bytes to <4 x i16>
  ret <4 x i16> %r
}

; CHECK-LABEL: scaled_half:
; CHECK: v_med3_i32
; CHECK-NEXT: v_ldexp_f16
; CHECK-NEXT: s_setpc
define half @scaled_half(half %x, i32 %exponent) {
  %r = call half @llvm.ldexp(half %x, i32 %exponent)
  ret half %r
}

; CHECK-LABEL: saturated_bytes:
; CHECK-COUNT-2: v_pk_sub_i16{{.*}} clamp
; CHECK-NEXT: v_perm_b32
; CHECK-NEXT: s_setpc
define i32 @saturated_bytes(i32 %a, i32 %b) {
  %x = bitcast i32 %a to <4 x i8>
  %y = bitcast i32 %b to <4 x i8>
  %difference = call <4 x i8> @llvm.ssub.sat(<4 x i8> %x, <4 x i8> %y)
  %r = bitcast <4 x i8> %difference to i32
  ret i32 %r
}

; CHECK-LABEL: half_reciprocal:
; CHECK: v_rcp_f32
; CHECK-NEXT: v_cvt_f16_f32
; CHECK-NEXT: s_setpc
define half @half_reciprocal(half %x) {
  %r = fdiv half 1.0, %x
  ret half %r
}

; CHECK-LABEL: double_to_half:
; CHECK: v_min_u32
; CHECK-NEXT: v_or_b32
; CHECK-NEXT: v_cvt_f32_f64
; CHECK-NEXT: v_cvt_f16_f32
; CHECK-NEXT: s_setpc
define half @double_to_half(double %x) {
  %r = fptrunc double %x to half
  ret half %r
}
