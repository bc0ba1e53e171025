; Each step gives what LLVM's selection alone does not.
; DEFINE: %{compile} = gisel-opt %s -mcpu=gfx942 -verify-machineinstrs --emit=asm
; RUN: %{compile} | FileCheck %s
; RUN: %{compile} %without=planScalars | not FileCheck %s
; RUN: %{compile} %without=forwardConditions | not FileCheck %s
; RUN: %{compile} %without=fuseSums | not FileCheck %s
; RUN: %{compile} %without=fuseTriples | not FileCheck %s
; RUN: %{compile} %without=selectPairLanes | not FileCheck %s
; RUN: %{compile} %without=shareBases | not FileCheck %s
; RUN: %{compile} %without=shortenAccesses | not FileCheck %s
; RUN: %{compile} %without=shortenCopies | not FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: uniform_loop:
; CHECK-NOT: {{v_mul|v_add|v_xor}}
; CHECK: s_mul_i32
; CHECK-NOT: {{v_mul|v_add|v_xor}}
; CHECK: s_cmp_
; CHECK-NEXT: s_cbranch_scc
; CHECK: s_endpgm
define amdgpu_kernel void @uniform_loop(ptr addrspace(1) %out, i32 %trips) {
entry:
  br label %loop
loop:
  %n = phi i32 [ 0, %entry ], [ %next, %loop ]
  %hash = phi i32 [ 7, %entry ], [ %mixed, %loop ]
  %product = mul i32 %hash, %trips
  %mixed = xor i32 %product, %n
  %next = add i32 %n, 1
  %more = icmp ult i32 %next, %trips
  br i1 %more, label %loop, label %done
done:
  store i32 %mixed, ptr addrspace(1) %out
  ret void
}

; The sum overwrites the condition, and to repeat it is shorter than to save it.
; CHECK-LABEL: one_condition:
; CHECK-NOT: s_cmp_lg
; CHECK: s_setpc
define i32 @one_condition(i32 inreg %a, i32 inreg %b, i32 inreg %c, i32 inreg %d) {
  %less = icmp ult i32 %a, %b
  %x = select i1 %less, i32 %c, i32 %d
  %sum = add i32 %x, %a
  %r = select i1 %less, i32 %sum, i32 %b
  ret i32 %r
}

; CHECK-LABEL: address:
; CHECK: v_lshl_add_u64 v[0:1], v[{{.*}}], 0, v[
; CHECK-NEXT: s_setpc
define ptr @address(ptr %base, i64 %offset) {
  %r = getelementptr i8, ptr %base, i64 %offset
  ret ptr %r
}

; CHECK-LABEL: three_floats:
; CHECK: v_max3_f32
define float @three_floats(float %x, float %y, float %z) {
  %a = fmul float %x, %y
  %b = fmul float %y, %z
  %c = fmul float %x, %z
  %first = call float @llvm.maxnum(float %a, float %b)
  %r = call float @llvm.maxnum(float %first, float %c)
  ret float %r
}

; CHECK-LABEL: clamped:
; CHECK: v_med3_i32 v0, v0, 0, 15
define i32 @clamped(i32 %x) {
  %low = call i32 @llvm.smax(i32 %x, i32 0)
  %r = call i32 @llvm.umin(i32 %low, i32 15)
  ret i32 %r
}

; CHECK-LABEL: two_halves:
; CHECK: v_perm_b32
define <2 x half> @two_halves(half %x, half %y) {
  %first = insertelement <2 x half> poison, half %x, i32 0
  %r = insertelement <2 x half> %first, half %y, i32 1
  ret <2 x half> %r
}

; CHECK-LABEL: copied_sign:
; CHECK: v_bfi_b32
define float @copied_sign(float %x, float %y) {
  %r = call float @llvm.copysign(float %x, float %y)
  ret float %r
}

; CHECK-LABEL: literal_addend:
; CHECK: v_fmaak_f32 v0, v0, v1, 0x42280000
define float @literal_addend(float %x, float %y) {
  %r = call float @llvm.fma(float %x, float %y, float 42.0)
  ret float %r
}

; CHECK-LABEL: literal_factor:
; CHECK: v_fmamk_f32 v0, v0, 0x42280000, v1
define float @literal_factor(float %x, float %y) {
  %r = call float @llvm.fma(float %x, float 42.0, float %y)
  ret float %r
}

; CHECK-LABEL: scalar_base:
; CHECK-NOT: v_mov_b32
; CHECK: v_lshl_add_u64 v[0:1], {{.*}}s[
define ptr @scalar_base(ptr inreg %base, i64 inreg %step, i64 %offset) {
  %uniform = getelementptr i8, ptr %base, i64 %step
  %r = getelementptr i8, ptr %uniform, i64 %offset
  ret ptr %r
}

; CHECK-LABEL: negated_splat:
; CHECK-NOT: {{v_xor|v_mov}}
; CHECK: v_pk_fma_f32 v[0:1], v[0:1], v[2:3], 1.0 op_sel_hi:[1,0,0] neg_lo:[1,0,0] neg_hi:[1,0,0]
define <2 x float> @negated_splat(<2 x float> %x, <2 x float> %y) {
  %negated = fneg <2 x float> %x
  %low = shufflevector <2 x float> %y, <2 x float> poison, <2 x i32> zeroinitializer
  %r = call <2 x float> @llvm.fma(<2 x float> %negated, <2 x float> %low, <2 x float> splat (float 1.0))
  ret <2 x float> %r
}

; CHECK-LABEL: far_pairs:
; CHECK: v_add_u32_e32 v[[BASE:[0-9]+]], 0x1000, v0
; CHECK-DAG: ds_read2_b32 {{.*}}, v[[BASE]] offset0:2 offset1:3
; CHECK-DAG: ds_read2_b32 {{.*}}, v[[BASE]] offset0:64 offset1:65
define i64 @far_pairs(ptr addrspace(3) %base) {
  %p = getelementptr i8, ptr addrspace(3) %base, i32 4104
  %q = getelementptr i8, ptr addrspace(3) %base, i32 4352
  %x = load i64, ptr addrspace(3) %p, align 4
  %y = load i64, ptr addrspace(3) %q, align 4
  %r = xor i64 %x, %y
  ret i64 %r
}

; CHECK-LABEL: variable_field:
; CHECK: v_bfe_u32 v0, v0, v1, 4
define i32 @variable_field(i32 %x, i32 %at) {
  %moved = lshr i32 %x, %at
  %r = and i32 %moved, 15
  ret i32 %r
}

; CHECK-LABEL: local_element:
; CHECK: v_lshl_add_u32 v0, v1, 2, v0
define ptr addrspace(3) @local_element(ptr addrspace(3) %base, i32 %index) {
  %r = getelementptr i32, ptr addrspace(3) %base, i32 %index
  ret ptr addrspace(3) %r
}

; CHECK-LABEL: buffer_member:
; CHECK: buffer_load_dword v0, v0, s[0:3], 0 offen offset:4
define float @buffer_member(ptr addrspace(8) inreg %buffer, i32 %start) {
  %at = or disjoint i32 %start, 4
  %r = call float @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %buffer, i32 %at, i32 0, i32 0)
  ret float %r
}

; CHECK-LABEL: three_arguments:
; CHECK: s_load_dwordx4 {{.*}}, 0x8
; CHECK-NOT: s_load_dword {{.*}}, 0x10
; CHECK: s_endpgm
define amdgpu_kernel void @three_arguments(i64, i32 %x, i32 %y, i32 %z) {
  %product = mul i32 %x, %y
  %sum = add i32 %product, %z
  store i32 %sum, ptr addrspace(3) null
  ret void
}

; CHECK-LABEL: one_divisor:
; CHECK: v_div_fixup_f32
; CHECK-NOT: v_div_
; CHECK: s_setpc
define float @one_divisor(float %x, float %y, float %divisor) {
  %first = fdiv arcp float %x, %divisor
  %second = fdiv arcp float %y, %divisor
  %r = fadd float %first, %second
  ret float %r
}

; A pair and one of its words are two scalars.
; CHECK-LABEL: word_and_pair:
; CHECK: v_mad_u64_u32
define i64 @word_and_pair(ptr addrspace(4) inreg %p, i32 %lane) {
  %n = load i64, ptr addrspace(4) %p
  %wide = zext i32 %lane to i64
  %product = mul i64 %n, %wide
  %r = add i64 %product, %n
  ret i64 %r
}

; CHECK-LABEL: small_step:
; CHECK: v_lshl_add_u64 v[0:1], {{.*}}16
define i64 @small_step(i64 %x) {
  %r = add i64 %x, 16
  ret i64 %r
}
