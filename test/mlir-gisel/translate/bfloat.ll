; bfloat uses the instructions that a subtarget has for it, and f32 otherwise.
; DEFINE: %{compile} = gisel-opt %s -verify-machineinstrs --emit=asm
; RUN: %{compile} -mcpu=gfx1100 | FileCheck %s --check-prefixes=CHECK,PLAIN
; RUN: %{compile} -mcpu=gfx950 | FileCheck %s --check-prefixes=CHECK,CONVERT,ATOMIC
; RUN: %{compile} -mcpu=gfx1250 | FileCheck %s --check-prefixes=CHECK,PACKED,ATOMIC
; RUN: %{compile} -mcpu=gfx803 -O0 | FileCheck %s --check-prefixes=CHECK,PLAIN

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: sum:
; PLAIN-COUNT-2: v_{{(dual_)?}}add_f32
; CONVERT: v_cvt_pk_bf16_f32
; CONVERT-NOT: v_cvt_pk_bf16_f32
; PACKED: v_pk_add_bf16 v0, v0, v1
define <2 x bfloat> @sum(<2 x bfloat> %x, <2 x bfloat> %y) {
  %r = fadd <2 x bfloat> %x, %y
  ret <2 x bfloat> %r
}

; CHECK-LABEL: accumulate:
; PLAIN: atomic_cmpswap
; ATOMIC: global_atomic_pk_add_bf16
define <2 x bfloat> @accumulate(ptr addrspace(1) %p, <2 x bfloat> %x) {
  %old = atomicrmw fadd ptr addrspace(1) %p, <2 x bfloat> %x syncscope("agent") monotonic,
      !amdgpu.no.fine.grained.memory !{}
  ret <2 x bfloat> %old
}

; CHECK-LABEL: first_lane:
; CHECK-COUNT-2: v_readfirstlane_b32
define <3 x bfloat> @first_lane(<3 x bfloat> %x) {
  %r = call <3 x bfloat> @llvm.amdgcn.readfirstlane(<3 x bfloat> %x)
  ret <3 x bfloat> %r
}
