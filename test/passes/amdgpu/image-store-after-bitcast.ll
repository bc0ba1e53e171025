; An argument of an odd length, read as 16-bit lanes. This shape once made LLVM's
; legalizer loop for ever.
; RUN: gisel-opt %s -mcpu=gfx1030 --emit=gmir | FileCheck %s --check-prefix=BEFORE
; RUN: gisel-opt %s -mcpu=gfx1030 --emit=legal | FileCheck %s --check-prefix=LEGAL \
; RUN:   --implicit-check-not=19xi32 --implicit-check-not=38xi16
; RUN: gisel-opt %s -mcpu=gfx1030 --emit=mir | FileCheck %s --check-prefix=MIR \
; RUN:   --implicit-check-not='19 x s32' --implicit-check-not='38 x s16'
; RUN: gisel-opt %s -mcpu=gfx1030 -verify-machineinstrs --emit=asm | FileCheck %s

; BEFORE: gmir.bitcast %{{.*}} : vector<19xi32> to vector<38xi16>
; LEGAL: "G_AMDGPU_INTRIN_IMAGE_STORE"
; MIR: G_AMDGPU_INTRIN_IMAGE_STORE

; Lane 5 is the high half of the third register.
; CHECK: v_cmp_eq_u16_sdwa {{.*}}, v2, {{.*}} src0_sel:WORD_1
; CHECK: image_store

target triple = "amdgcn--"

define void @paint(<19 x i32> %words, <8 x i32> inreg %image, i32 %x, i32 %y) {
  %halves = bitcast <19 x i32> %words to <38 x i16>
  %lane = extractelement <38 x i16> %halves, i32 5
  %blank = icmp eq i16 %lane, 0
  %red = uitofp i1 %blank to float
  %texel = insertelement <4 x float> zeroinitializer, float %red, i32 0
  call void @llvm.amdgcn.image.store.2d(<4 x float> %texel, i32 15, i32 %x, i32 %y, <8 x i32> %image, i32 0, i32 0)
  ret void
}
