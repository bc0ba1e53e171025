; The lanes come back at the start of the block after a waterfall loop, so that the
; register allocator's copies go behind that.
; DEFINE: %{compile} = gisel-opt %s -mcpu=gfx90a -verify-machineinstrs --emit=asm -stop-before=phi-node-elimination
; RUN: %{compile} | FileCheck %s
; RUN: %{compile} %without=reconvergeFirst | not FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK: SI_WATERFALL_LOOP
; CHECK: $exec = S_MOV_B64 {{.*}}%
define void @divergent_call(ptr %callee) {
  call void %callee()
  ret void
}
