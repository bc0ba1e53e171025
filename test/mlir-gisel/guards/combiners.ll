; RUN: gisel-opt %s -mcpu=gfx1030 --emit=mir | FileCheck %s --check-prefix=FLAGS
; RUN: gisel-opt %s -mcpu=gfx1030 --emit=mir %without=skipCombiners | not FileCheck %s --check-prefix=FLAGS
; RUN: gisel-opt %s -mcpu=gfx900 -O1 -verify-machineinstrs --emit=asm | FileCheck %s
; RUN: gisel-opt %s -mcpu=gfx900 -O1 --emit=asm %without=skipCombiners | grep s_swappc
; RUN: %exits 4 gisel-opt %s -mcpu=gfx900 -O1 --emit=asm %without=skipCombiners,isolateBounds
; RUN: %exits 4 gisel-opt %s -mcpu=gfx900 -O1 --emit=asm %without=lowerArithmeticFences

target triple = "amdgcn-amd-amdhsa"

; The sum does not wrap, but the difference that it equals may.
; FLAGS-LABEL: name: regrouped
; FLAGS: = G_SUB
; FLAGS: = nuw G_MUL
define i32 @regrouped(i32 %a, i32 %b, i32 %c) {
  %first = sub i32 %a, %b
  %second = sub i32 %b, %c
  %total = add nuw i32 %first, %second
  %r = mul nuw i32 %total, %a
  ret i32 %r
}

; The bound is also copied to a physical register.
; CHECK-LABEL: clamped_constant:
; CHECK: s_swappc
declare void @callee(<4 x float>)
define void @clamped_constant() {
  %low = call float @llvm.maximumnum(float 0.0, float 0.0)
  %r = call float @llvm.minimumnum(float %low, float 0.0)
  %v = insertelement <4 x float> zeroinitializer, float %r, i64 0
  call void @callee(<4 x float> %v)
  ret void
}

; CHECK-LABEL: fenced:
; CHECK: v_mul_f64
; CHECK: v_add_f64
define double @fenced(double %a, double %c) {
  %product = fmul fast double %a, 3.0
  %fenced = call double @llvm.arithmetic.fence(double %product)
  %r = fadd fast double %fenced, %c
  ret double %r
}

; CHECK-LABEL: fenced_lanes:
; CHECK-NOT: {{fma|mad|mac}}
; CHECK: s_setpc
define <3 x half> @fenced_lanes(<3 x half> %a, <3 x half> %b, <3 x half> %c) {
  %product = fmul fast <3 x half> %a, %b
  %fenced = call <3 x half> @llvm.arithmetic.fence(<3 x half> %product)
  %r = fadd fast <3 x half> %fenced, %c
  ret <3 x half> %r
}
