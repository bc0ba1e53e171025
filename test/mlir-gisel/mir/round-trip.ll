; Without our improvements, legal code comes out as stock llc compiles it: in one
; run, from stock's own legalized MIR, and through a .mlir file or its bytecode.
; RUN: llc %s -global-isel -mcpu=gfx1030 -stop-after=legalizer -o %t.mir
; RUN: llc %t.mir -global-isel -mcpu=gfx1030 -start-after=legalizer -o %t.s
; RUN: gisel-opt %t.mir -mcpu=gfx1030 -verify-machineinstrs %unimproved --emit=asm | diff %t.s -
; RUN: gisel-opt %t.mir -mcpu=gfx1030 --emit=gmir -o %t.mlir
; RUN: gisel-opt %t.mlir -verify-machineinstrs %unimproved --emit=asm | diff %t.s -
; RUN: gisel-opt %t.mlir --emit-bytecode -o %t.mlirbc
; RUN: gisel-opt %t.mlirbc %unimproved --emit=asm | diff %t.s -
; RUN: llc %s -global-isel -mcpu=gfx1030 -o %t.direct.s
; RUN: gisel-opt %s -mcpu=gfx1030 %unimproved --emit=asm | diff %t.direct.s -
; RUN: gisel-opt %s -mcpu=gfx1030 --legalizer=llvm --emit=asm | diff %t.direct.s -

; The details survive in the MIR itself.
; RUN: gisel-opt %t.mlir --emit=mir | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

@table = internal addrspace(4) constant [2 x i32] [i32 1, i32 2]
@shared = internal addrspace(3) global i32 poison

; CHECK-LABEL: name: memory
; CHECK: G_LOAD {{.*}} :: (volatile load (s32) from %ir.p, !tbaa !{{[0-9]+}}, !range !{{[0-9]+}}, addrspace 1)
; CHECK: G_ATOMICRMW_ADD {{.*}} :: (load store syncscope("workgroup") acq_rel (s32) on @shared, addrspace 3)
; CHECK: SI_PC_ADD_REL_OFFSET target-flags(amdgpu-rel32-lo) @table
; CHECK: G_FENCE 4, 1
define i32 @memory(ptr addrspace(1) %p, i64 %i) {
  %x = load volatile i32, ptr addrspace(1) %p, !tbaa !0, !range !3
  %old = atomicrmw add ptr addrspace(3) @shared, i32 %x syncscope("workgroup") acq_rel
  %at = getelementptr inbounds i32, ptr addrspace(4) @table, i64 %i
  %y = load i32, ptr addrspace(4) %at
  fence acquire
  %r = add nuw i32 %old, %y
  ret i32 %r
}

; CHECK-LABEL: name: branches
; CHECK: successors: %bb.1(0x60000000), %bb.2(0x20000000)
; CHECK: :sreg_32_xm0_xexec(s32) = SI_IF
; CHECK: INLINEASM &"v_add_nc_u32 $0, 1, $1", {{.*}} def [[OUT:%[0-9]+]], {{.*}}(tied-def 3)
; CHECK: nnan contract G_FMUL
define float @branches(i32 %x, float %f) {
entry:
  %c = icmp ult i32 %x, 9
  br i1 %c, label %then, label %join, !prof !4
then:
  %y = call i32 asm sideeffect "v_add_nc_u32 $0, 1, $1", "=v,0"(i32 %x)
  %g = uitofp i32 %y to float
  %h = fmul nnan contract float %g, %f
  br label %join
join:
  %r = phi float [ %f, %entry ], [ %h, %then ]
  ret float %r
}

; CHECK-LABEL: name: stack
; CHECK: G_FRAME_INDEX %fixed-stack.
; CHECK: G_SI_CALL %{{.*}}, @external, csr_amdgpu, implicit $vgpr0
define i32 @stack([32 x i32] %registers, i32 %first, i32 %second) {
  %slot = alloca i32, addrspace(5)
  %difference = sub i32 %first, %second
  store i32 %difference, ptr addrspace(5) %slot
  %r = call i32 @external(ptr addrspace(5) %slot)
  ret i32 %r
}

declare i32 @external(ptr addrspace(5))

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
!3 = !{i32 0, i32 100}
!4 = !{!"branch_weights", i32 3, i32 1}
