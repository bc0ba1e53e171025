; Only in a wave of 32 is the count of the lanes below always less than 32.
; RUN: gisel-opt %s -mcpu=gfx1100 --validate --emit=asm | FileCheck %s --check-prefix=NARROW
; RUN: gisel-opt %s -mcpu=gfx1100 -mattr=+wavefrontsize64 --validate --emit=obj \
; RUN:   | gisel-run - k 64 64 out:4:- | %words | FileCheck %s --check-prefix=WIDE
; NARROW-NOT: v_mbcnt
; NARROW: s_endpgm
; WIDE: {{^ *}}32{{$}}

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %below = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %bit = and i32 %below, 32
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %isLast = icmp eq i32 %id, 63
  br i1 %isLast, label %last, label %done
last:
  store i32 %bit, ptr addrspace(1) %out
  br label %done
done:
  ret void
}
