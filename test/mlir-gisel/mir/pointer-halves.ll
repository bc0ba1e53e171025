; Pointers that arrive on the stack are loaded a word at a time. The MIR must say
; so in a way that reads back.
; RUN: gisel-opt %s -mcpu=gfx1100 --emit=mir -o %t.mir
; RUN: FileCheck %s < %t.mir
; RUN: llc %t.mir -global-isel -mcpu=gfx1100 -start-after=legalizer -verify-machineinstrs -o %t.s

; CHECK-COUNT-4: (s32) = G_LOAD {{.*}} (invariant load (s32) from %fixed-stack

target triple = "amdgcn-amd-amdhsa"

define <2 x ptr addrspace(1)> @last([32 x i32] %registers, <2 x ptr addrspace(1)> %pair) {
  ret <2 x ptr addrspace(1)> %pair
}
