; Each way through the stages gives the instructions of the one-shot run.
; RUN: gisel-opt %s -mcpu=gfx1100 --emit=asm | grep '^.[svg][_l]' > %t.s
; RUN: FileCheck %s < %t.s

; RUN: llvm-as %s -o %t.bc
; RUN: gisel-opt %t.bc -mcpu=gfx1100 --emit=asm | grep '^.[svg][_l]' | diff %t.s -
; RUN: llc %s -global-isel -mcpu=gfx1100 -stop-before=legalizer -o %t.before.mir
; RUN: gisel-opt %t.before.mir -mcpu=gfx1100 -verify-machineinstrs --emit=asm | grep '^.[svg][_l]' | diff %t.s -
; RUN: gisel-opt %s -mcpu=gfx1100 --emit=mir -o %t.mir
; RUN: gisel-opt %t.mir -mcpu=gfx1100 -verify-machineinstrs --emit=asm | grep '^.[svg][_l]' | diff %t.s -
; RUN: gisel-opt %s -mcpu=gfx1100 --emit=gmir | gisel-opt --gmir-legalize | gisel-opt -x mlir --emit=asm | grep '^.[svg][_l]' | diff %t.s -

; Fourteen bytes need two stores.
; CHECK-COUNT-3: v_pk_add_u16
; CHECK-COUNT-2: global_store
; CHECK-NOT: global_store

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <7 x i16>, ptr addrspace(1) %p, i32 %id
  %x = load <7 x i16>, ptr addrspace(1) %at
  %r = add <7 x i16> %x, splat (i16 3)
  store <7 x i16> %r, ptr addrspace(1) %at
  ret void
}
