; Stock llc -global-isel gets each of these wrong, or fails on it.
; RUN: gisel-opt %s -mcpu=gfx1030 -verify-machineinstrs --emit=asm | FileCheck %s
; RUN: gisel-opt %s -mcpu=gfx1100 -verify-machineinstrs --emit=asm | FileCheck %s
; DEFINE: %{compile} = gisel-opt %s -mcpu=gfx1030 -verify-machineinstrs --emit=asm
; RUN: %{compile} %without=foldOrWithOnes | not FileCheck %s
; RUN: %exits 4 %{compile} %without=quietClampedValues
; RUN: %exits 4 %{compile} %without=skipCombiners

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: or_with_ones:
; CHECK: v_mov_b32{{(_e32)?}} v1, -1
define i64 @or_with_ones(i64 %x) {
  %r = or i64 %x, -3
  ret i64 %r
}

; CHECK-LABEL: or_with_packed_ones:
; CHECK: v_mov_b32{{(_e32)?}} v0, -1
define <4 x i16> @or_with_packed_ones(<4 x i16> %x) {
  %r = or <4 x i16> %x, <i16 -1, i16 -1, i16 5, i16 6>
  ret <4 x i16> %r
}

; CHECK-LABEL: extend_from_bit_48:
; CHECK-NOT: v0
; CHECK: v_bfe_i32 v1, v1, 0, 16
; CHECK-NEXT: s_setpc
define i64 @extend_from_bit_48(i64 %x) {
  %up = shl i64 %x, 16
  %r = ashr i64 %up, 16
  ret i64 %r
}

; CHECK-LABEL: field_of_32_bits:
; CHECK-NOT: v_bfe
; CHECK: v_lshrrev_b64 v[0:1], 17, v[0:1]
; CHECK-NOT: v_bfe
; CHECK: s_setpc
define i64 @field_of_32_bits(i64 %x) {
  %shifted = lshr i64 %x, 17
  %r = and i64 %shifted, 4294967295
  ret i64 %r
}

; CHECK-LABEL: clamped_quotient:
; CHECK: v_div_fixup_f32
; CHECK-SAME: clamp
define float @clamped_quotient(float %x, float %y) {
  %q = fdiv float %x, %y
  %low = call float @llvm.maximumnum(float %q, float 0.0)
  %r = call float @llvm.minimumnum(float %low, float 1.0)
  ret float %r
}

; CHECK-LABEL: median_with_zero_and_one:
; CHECK: clamp
define float @median_with_zero_and_one(float %x) {
  %r = call float @llvm.amdgcn.fmed3(float %x, float 0.0, float 1.0)
  ret float %r
}

; CHECK-LABEL: narrowed_shift:
; CHECK: v_lshlrev_b32{{(_e32)?}} v0, 12, v0
define i16 @narrowed_shift(i24 %x, i16 %y) {
  %wide = shl i24 %x, 12
  %narrow = trunc i24 %wide to i16
  %r = mul i16 %narrow, %y
  ret i16 %r
}

; CHECK-LABEL: lane_of_uniform_load:
; CHECK: s_load_{{dwordx4|b128}}
; CHECK: s_endpgm
define amdgpu_kernel void @lane_of_uniform_load(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
entry:
  %x = load <4 x i32>, ptr addrspace(1) %in
  %at = getelementptr i8, ptr addrspace(1) %in, i32 16
  %any = load i32, ptr addrspace(1) %at
  %index = and i32 %any, 3
  %r = extractelement <4 x i32> %x, i32 %index
  store i32 %r, ptr addrspace(1) %out
  ret void
}
