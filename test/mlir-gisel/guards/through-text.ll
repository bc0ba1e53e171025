; What must survive MIR text: the padding of the user SGPRs, after which the
; hardware puts the group's ID.
; RUN: gisel-opt %s -mcpu=gfx1100 --emit=asm | FileCheck %s
; RUN: gisel-opt %s -mcpu=gfx1100 --emit=gmir | gisel-opt -x mlir --emit=asm | FileCheck %s
; RUN: gisel-opt %s -mcpu=gfx1100 --emit=mir | gisel-opt -x mir -mcpu=gfx1100 --emit=asm | FileCheck %s
; RUN: gisel-opt %s -mcpu=gfx1100 --emit=mir %without=recordUserRegisterPadding \
; RUN:   | gisel-opt -x mir -mcpu=gfx1100 --emit=asm %without=recordUserRegisterPadding | not FileCheck %s
; RUN: llc %s -global-isel -mcpu=gfx1100 -stop-before=legalizer -o - | gisel-opt -x mir -mcpu=gfx1100 --emit=asm | FileCheck %s

; CHECK: v_cmpx
; CHECK: v_{{.*}}mov_b32{{.*}} v{{[0-9]+}}, s13
; CHECK: s_or_b32 exec_lo
; CHECK: .amdhsa_user_sgpr_count 13

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %c = icmp ult i32 %lane, 5
  br i1 %c, label %then, label %join
then:
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  store volatile i32 1, ptr addrspace(3) null
  br label %join
join:
  %r = phi i32 [ 7, %entry ], [ %group, %then ]
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %r, ptr addrspace(1) %at
  ret void
}
