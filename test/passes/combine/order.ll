; Each lane goes through the whole chain before the next one starts.
; RUN: gisel-opt %s -mcpu=gfx1100 --emit=asm -stop-before=regbankselect | FileCheck %s
; CHECK: G_FFLOOR
; CHECK-NOT: G_FFLOOR
; CHECK: G_FADD
; CHECK: G_FFLOOR

target triple = "amdgcn-amd-amdhsa"

define <16 x float> @chain(<16 x float> %x) {
  %low = call <16 x float> @llvm.floor(<16 x float> %x)
  %high = call <16 x float> @llvm.ceil(<16 x float> %x)
  %product = fmul <16 x float> %low, %high
  %r = fadd <16 x float> %product, %x
  ret <16 x float> %r
}
