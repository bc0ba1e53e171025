; Stock llc -global-isel gets each of these wrong, or fails on it.
; RUN: gisel-opt %s -mcpu=gfx1100 -verify-machineinstrs --emit=asm | FileCheck %s
; RUN: gisel-opt %s -mcpu=gfx1030 -mattr=+wavefrontsize64 -verify-machineinstrs --emit=obj -o %t
; DEFINE: %{compile} = gisel-opt %s -mcpu=gfx1100 -verify-machineinstrs --emit=asm
; RUN: %exits 4 %{compile} %without=bypassHalfRegisters
; RUN: %exits 4 %{compile} %without=constrainTruncatedHalves
; RUN: %exits 4 %{compile} %without=copyInsertedLanes
; RUN: %{compile} %without=forwardScalarBools | not FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; The comparison is uniform, but only the vector unit can do it.
; CHECK-LABEL: uniform_bool_phi:
; CHECK-COUNT-2: v_cmp_{{.*}}_f32
; CHECK: v_cndmask_b32
define amdgpu_kernel void @uniform_bool_phi(i32 %n, float %f, float %g) {
entry:
  %first = fcmp olt float %f, 1.0
  %c = icmp eq i32 %n, 0
  br i1 %c, label %then, label %join
then:
  store volatile i32 1, ptr addrspace(3) null
  %second = fcmp ogt float %g, 2.0
  br label %join
join:
  %flag = phi i1 [ %first, %entry ], [ %second, %then ]
  %r = select i1 %flag, i32 11, i32 13
  store volatile i32 %r, ptr addrspace(3) null
  ret void
}

; CHECK-LABEL: extended_bool:
; CHECK: v_xor_b32
; CHECK: v_bfe_i32 v0, v0, 0, 1
define i32 @extended_bool(i32 %x, i32 %y) {
  %a = trunc i32 %x to i1
  %b = trunc i32 %y to i1
  %c = xor i1 %a, %b
  %r = sext i1 %c to i32
  ret i32 %r
}

; CHECK-LABEL: half_beside_zero:
; CHECK: v_and_b32_e32 v0, 0xffff, v0
define <2 x i16> @half_beside_zero(i32 %x) {
  %low = trunc i32 %x to i16
  %r = insertelement <2 x i16> zeroinitializer, i16 %low, i32 0
  ret <2 x i16> %r
}

; CHECK-LABEL: half_beside_scalar:
; CHECK: v_mov_b16_e32 v0.h, s0
define <2 x i16> @half_beside_scalar(i32 %x, i16 inreg %high) {
  %low = trunc i32 %x to i16
  %pair = insertelement <2 x i16> poison, i16 %low, i32 0
  %r = insertelement <2 x i16> %pair, i16 %high, i32 1
  ret <2 x i16> %r
}

; CHECK-LABEL: mixed_product:
; CHECK: v_fma_mix_f32 v0, |v0|, v1, v2 op_sel_hi:[1,0,0]
define float @mixed_product(half %h, float %y, float %z) {
  %magnitude = call half @llvm.fabs(half %h)
  %x = fpext half %magnitude to float
  %r = call float @llvm.fma(float %x, float %y, float %z)
  ret float %r
}

; CHECK-LABEL: count_plus_half:
; CHECK: v_bcnt_u32_b32
define i16 @count_plus_half(i32 %x, i32 %y) {
  %count = call i32 @llvm.ctpop(i32 %x)
  %short = trunc i32 %count to i16
  %half = trunc i32 %y to i16
  %r = add i16 %short, %half
  ret i16 %r
}

; CHECK-LABEL: inserted_field:
; CHECK: s_bfe_u32 s
define <4 x i32> @inserted_field(<4 x i32> %v, i32 %index, i32 inreg %x) {
  %shifted = lshr i32 %x, 1
  %field = and i32 %shifted, 255
  %r = insertelement <4 x i32> %v, i32 %field, i32 %index
  ret <4 x i32> %r
}

; The bool becomes a mask once. Doing so twice reads the bit of lane 0.
; CHECK-LABEL: frozen_scalar_bool:
; CHECK: {{v_cmp_ne_u32|s_cselect_b32 s[0-9]+, -1, 0}}
; CHECK-NOT: v_cmp_ne_u32
; CHECK: s_setpc
define i32 @frozen_scalar_bool(i32 %x, i32 inreg %a, i32 inreg %b) {
  %flag = icmp ult i32 %a, %b
  %frozen = freeze i1 %flag
  %small = icmp ult i32 %x, 5
  %both = and i1 %small, %frozen
  %r = select i1 %both, i32 %x, i32 9
  ret i32 %r
}
