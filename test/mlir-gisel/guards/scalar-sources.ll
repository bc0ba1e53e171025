; An instruction may read one or two scalar registers, and these have three.
; DEFINE: %{compile} = gisel-opt %s -verify-machineinstrs --emit=asm
; RUN: %{compile} -mcpu=gfx900 | FileCheck %s
; RUN: %{compile} -mcpu=gfx1030 -O0 | FileCheck %s
; RUN: %{compile} -mcpu=gfx1100 | FileCheck %s
; RUN: %{compile} -mcpu=gfx1200 -mattr=+real-true16 | FileCheck %s
; RUN: %exits 4 %{compile} -mcpu=gfx900 %without=limitScalarSources

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: median:
; CHECK: v_med3_{{.*}}-v
define half @median(half inreg %a, half inreg %b, half inreg %c) {
  %x = fneg half %a
  %y = fneg half %b
  %z = fneg half %c
  %r = call half @llvm.amdgcn.fmed3(half %x, half %y, half %z)
  ret half %r
}

; CHECK-LABEL: packed:
; CHECK: v_pk_fma_f16
define <2 x half> @packed(<2 x half> inreg %a, <2 x half> inreg %b, <2 x half> inreg %c) {
  %x = fneg <2 x half> %a
  %z = fneg <2 x half> %c
  %r = call <2 x half> @llvm.fma(<2 x half> %x, <2 x half> %b, <2 x half> %z)
  ret <2 x half> %r
}

; CHECK-LABEL: mixed:
; CHECK: {{_fma|_mad}}
define float @mixed(half inreg %a, half inreg %b, half inreg %c) {
  %x = fpext half %a to float
  %y = fpext half %b to float
  %z = fpext half %c to float
  %r = call float @llvm.fma(float %x, float %y, float %z)
  ret float %r
}
