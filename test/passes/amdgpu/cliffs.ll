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

; CHECK-LABEL: changed_lane:
; CHECK-NOT: v_cndmask
; CHECK: s_set_gpr_idx_on
define <7 x double> @changed_lane(<7 x double> %v, double %x, i32 inreg %i) {
  %r = insertelement <7 x double> %v, double %x, i32 %i
  ret <7 x double> %r
}

; CHECK-LABEL: packed_lane:
; CHECK: v_lshrrev_b64
; CHECK-NEXT: s_setpc
define i16 @packed_lane(<4 x i16> %v, i32 %i) {
  %r = extractelement <4 x i16> %v, i32 %i
  ret i16 %r
}

; CHECK-LABEL: shifted_divisor:
; CHECK-NOT: v_rcp
; CHECK: s_setpc
define i32 @shifted_divisor(i32 %x, i32 %amount) {
  %divisor = shl i32 4096, %amount
  %r = udiv i32 %x, %divisor
  ret i32 %r
}

; CHECK-LABEL: odd_funnel:
; CHECK-NOT: v_rcp
; CHECK: s_setpc
define i24 @odd_funnel(i24 %x, i24 %y, i24 %amount) {
  %r = call i24 @llvm.fshl(i24 %x, i24 %y, i24 %amount)
  ret i24 %r
}

; CHECK-LABEL: finite_bfloat:
; CHECK: v_cmp
; CHECK-NOT: v_cmp
; CHECK: s_setpc
define i1 @finite_bfloat(bfloat %x) {
  %r = call i1 @llvm.is.fpclass(bfloat %x, i32 504)
  ret i1 %r
}

; CHECK-LABEL: far_words:
; CHECK: v_add_co_u32
; CHECK-NOT: v_add_co_u32
; CHECK: s_setpc
define i32 @far_words(ptr addrspace(1) %base) {
  %p = getelementptr i8, ptr addrspace(1) %base, i64 16000
  %q = getelementptr i8, ptr addrspace(1) %base, i64 17000
  %x = load i32, ptr addrspace(1) %p
  %y = load i32, ptr addrspace(1) %q
  %r = xor i32 %x, %y
  ret i32 %r
}

; CHECK-LABEL: uneven_copy:
; CHECK-COUNT-2: global_store_dwordx4
; CHECK-NOT: global_store
; CHECK: s_setpc
define void @uneven_copy(ptr addrspace(1) %to, ptr addrspace(1) %from) {
  call void @llvm.memcpy(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 31, i1 false)
  ret void
}

; CHECK-LABEL: butterfly_partner:
; CHECK-NOT: v_cndmask
; CHECK: s_setpc
define i32 @butterfly_partner() {
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
  %start = and i32 %lane, -32
  %end = add i32 %start, 32
  %partner = xor i32 %lane, 4
  %inside = icmp slt i32 %partner, %end
  %r = select i1 %inside, i32 %partner, i32 %lane
  ret i32 %r
}

; CHECK-LABEL: fast_exponential:
; CHECK: v_mul_f32
; CHECK-NEXT: v_exp_f32
; CHECK-NEXT: v_mul_f32_e32 v0, v0, v0
define float @fast_exponential(float %x) {
  %r = call afn float @llvm.exp(float %x)
  ret float %r
}

; CHECK-LABEL: flushed_logarithm:
; CHECK: s_waitcnt
; CHECK-NEXT: v_log_f32
; CHECK-NEXT: s_setpc
define float @flushed_logarithm(float %x) "denormal-fp-math-f32"="ieee,preserve-sign" {
  %r = call float @llvm.log2(float %x)
  ret float %r
}
