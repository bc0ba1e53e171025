; LLVM's constant folder would give these five lanes.
; RUN: gisel-opt %s -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 --emit=asm | FileCheck %s
; RUN: gisel-opt %s -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 --emit=asm %without=splitUnevenBitcasts | not FileCheck %s
; RUN: gisel-opt %s -mtriple=spirv-unknown-vulkan1.3-compute --emit=asm | FileCheck %s --check-prefix=SHADER

; CHECK-LABEL: instruction:
; CHECK: v_mov_b32_e32 v0, 0x500
; SHADER: OpConstant %uint 1280
define i32 @instruction() {
  %x = add <5 x i64> <i64 0, i64 1, i64 2, i64 3, i64 4>, splat (i64 1)
  %y = bitcast <5 x i64> %x to <8 x i40>
  %lane = extractelement <8 x i40> %y, i32 6
  %high = lshr i40 %lane, 8
  %r = trunc i40 %high to i32
  ret i32 %r
}

; CHECK-LABEL: expression:
; CHECK: v_mov_b32_e32 v0, 0x50000
; SHADER: OpConstant %uint 327680
define i32 @expression() {
  %lane = extractelement <8 x i40> bitcast (<5 x i64> <i64 1, i64 2, i64 3, i64 4, i64 5> to <8 x i40>), i32 6
  %r = trunc i40 %lane to i32
  ret i32 %r
}
