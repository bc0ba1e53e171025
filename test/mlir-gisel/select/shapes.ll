; Each step gives what LLVM's selection alone does not.
; DEFINE: %{compile} = gisel-opt %s -mcpu=gfx942 -verify-machineinstrs --emit=asm
; RUN: %{compile} | FileCheck %s
; RUN: %{compile} %without=planScalars | not FileCheck %s
; RUN: %{compile} %without=forwardConditions | not FileCheck %s
; RUN: %{compile} %without=fuseSums | not FileCheck %s
; RUN: %{compile} %without=fuseTriples | not FileCheck %s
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
