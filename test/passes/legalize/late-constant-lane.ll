; The index is constant only once its bits are traced.
; RUN: gisel-opt %s -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O0 --validate --emit=asm | FileCheck %s
; CHECK: v_add_nc_u32_e64 v0, v0, v

define i8 @f(<2 x i32> %v, i32 %n, i8 %k) {
  %wide = zext i32 %n to i64
  %words = bitcast i64 %wide to <2 x i32>
  %zero = extractelement <2 x i32> %words, i32 1
  %lane = extractelement <2 x i32> %v, i32 %zero
  %byte = trunc i32 %lane to i8
  %r = add i8 %byte, %k
  ret i8 %r
}
