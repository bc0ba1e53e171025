; RUN: gisel-opt %s -mcpu=gfx1100 -verify-machineinstrs --emit=asm | FileCheck %s
; RUN: gisel-opt %s -mcpu=gfx1100 --emit=asm %without=exposeFolds | not FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: masked_shift:
; CHECK-NOT: v_and
; CHECK: v_lshlrev_b32
define i32 @masked_shift(i32 %x, i32 %y) {
  %by = and i32 %y, 31
  %r = shl i32 %x, %by
  ret i32 %r
}

; CHECK-LABEL: needed_mask:
; CHECK: v_and_b32_e32 v2, 31, v2
define i64 @needed_mask(i64 %x, i32 %y) {
  %low = and i32 %y, 31
  %by = zext i32 %low to i64
  %r = shl i64 %x, %by
  ret i64 %r
}

; CHECK-LABEL: stack_arguments:
; CHECK: scratch_store_b32 off, {{v[0-9]+}}, s32 offset:4
declare void @callee(<32 x i32>, i32)
define void @stack_arguments(i32 %x) {
  call void @callee(<32 x i32> poison, i32 %x)
  ret void
}
