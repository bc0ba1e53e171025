; The lowering of fat pointers copies this function's compile unit.
; RUN: opt -passes=debugify %s -o %t.bc
; RUN: gisel-opt %t.bc -mcpu=gfx1100 --emit=asm | FileCheck %s
; RUN: not gisel-opt %t.bc -mcpu=gfx1100 --emit=asm %without=listCompileUnits

target triple = "amdgcn-amd-amdhsa"

; CHECK: buffer_load_b32
define i32 @f(ptr addrspace(8) inreg %resource) {
  %pointer = addrspacecast ptr addrspace(8) %resource to ptr addrspace(7)
  %r = load i32, ptr addrspace(7) %pointer
  ret i32 %r
}
